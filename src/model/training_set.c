#include "model/training_set.h"

#include <float.h>
#include <string.h>

#include "model/class_weights.h"

/* These checks are part of even the shortest fit, so their loops have no branches. */

/* Columns may fall or repeat only where a row begins. */
static bool sparse_rows_are_ordered(const sx_features *rows) {
    const size_t *starts = rows->starts;
    const uint32_t *columns = rows->columns;
    bool backwards = false;
    for (size_t i = 0; i < rows->rows; i++)
        backwards |= starts[i + 1] < starts[i];
    size_t first = starts[0], end = starts[rows->rows];
    if (backwards || first == end)
        return !backwards;
    if (!columns || !rows->values)
        return false;
    uint32_t falls = 0, dims = (uint32_t)rows->dims, outside = columns[first] >= dims;
    for (size_t k = first + 1; k < end; k++) {
        falls += columns[k] <= columns[k - 1];
        outside |= columns[k] >= dims;
    }
    for (size_t i = 0; i < rows->rows; i++)
        if (starts[i] > first && starts[i + 1] > starts[i])
            falls -= columns[starts[i]] <= columns[starts[i] - 1];
    return !falls && !outside;
}

sx_status sx_features_check(const sx_features *rows, sx_error *error) {
    size_t most_dims = rows->starts ? SX_MAX_SPARSE_DIMS : SX_MAX_DIMS;
    if (rows->rows > SX_MAX_ROWS || rows->dims > most_dims)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%zu rows of %zu features are past the limit of %zu by %zu", rows->rows,
                       rows->dims, SX_MAX_ROWS, most_dims);
    if (!rows->starts && rows->rows > 0 && !rows->values)
        return SX_FAIL(error, SX_ERR_INPUT, "the rows' values are NULL");
    if (rows->starts && !sparse_rows_are_ordered(rows))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "sparse rows need starts that do not fall, values, and in each row rising "
                       "columns below %zu",
                       rows->dims);
    return SX_OK;
}

static sx_status check_weights(const sx_data *data, const sx_params *params, sx_error *error) {
    bool dual = sx_has_trait(params, SX_TRAIT_DUAL);
    for (size_t i = 0; data->weights && i < data->x.rows; i++) {
        double weight = data->weights[i];
        if (!(weight >= 0 && weight <= DBL_MAX))
            return SX_FAIL(error, SX_ERR_INPUT, "the weight of row %zu is negative or not finite",
                           i + 1);
        if (!dual && weight != 0 && weight != 1)
            return SX_FAIL(error, SX_ERR_INPUT, "%s takes no row weights but 0 and 1",
                           sx_algorithm_names[params->algorithm]);
    }
    return SX_OK;
}

static sx_status check_data(const sx_data *data, const sx_params *params, sx_error *error) {
    if (!data->classes || !data->x.rows || !data->x.dims)
        return SX_FAIL(error, SX_ERR_INPUT, "training data needs rows, features and labels");
    SX_TRY(sx_features_check(&data->x, error));
    if (data->class_count < 2 || data->class_count > SX_MAX_CLASSES)
        return SX_FAIL(error, SX_ERR_INPUT, "a fit takes 2 to %zu classes, and this data has %zu",
                       SX_MAX_CLASSES, data->class_count);
    uint32_t outside = 0, count = (uint32_t)data->class_count;
    for (size_t i = 0; i < data->x.rows; i++)
        outside |= (uint32_t)data->classes[i] + 1 > count;
    if (outside)
        return SX_FAIL(error, SX_ERR_INPUT, "every class must be from 0 to %zu, or SX_NO_CLASS",
                       data->class_count - 1);
    return check_weights(data, params, error);
}

static bool counts(const sx_data *data, size_t row) {
    return data->classes[row] != SX_NO_CLASS && (!data->weights || data->weights[row] > 0);
}

static void count_classes(const sx_data *data, size_t *class_rows) {
    if (data->class_count > 2 || data->weights) {
        for (size_t i = 0; i < data->x.rows; i++)
            if (counts(data, i))
                class_rows[data->classes[i]]++;
        return;
    }
    uint32_t negatives = 0, positives = 0;
    for (size_t i = 0; i < data->x.rows; i++) {
        negatives += data->classes[i] == 0;
        positives += data->classes[i] == 1;
    }
    class_rows[0] = negatives;
    class_rows[1] = positives;
}

static const uint32_t *list_rows(const sx_data *data, size_t count, sx_arena *arena) {
    uint32_t *index = SX_NEW(arena, uint32_t, count);
    for (size_t i = 0, n = 0; index && n < count; i++) {
        index[n] = (uint32_t)i;
        n += counts(data, i);
    }
    return index;
}

static const int8_t *signs_of(const sx_view *view, const int32_t *restrict classes,
                              int32_t positive, sx_arena *arena) {
    size_t rows = view->rows;
    const uint32_t *index = view->index;
    int8_t *restrict y = SX_NEW(arena, int8_t, rows);
    for (size_t i = 0; y && index && i < rows; i++)
        y[i] = classes[index[i]] == positive ? 1 : -1;
    for (size_t i = 0; y && !index && i < rows; i++)
        y[i] = classes[i] == positive ? 1 : -1;
    return y;
}

static sx_status weigh_rows(sx_training_set *set, double C, sx_arena *arena, sx_error *error) {
    const sx_data *data = set->data;
    bool weighted = data->weights;
    for (size_t c = 0; c < data->class_count; c++)
        weighted |= set->class_weights[c] != 1;
    if (!weighted)
        return SX_OK;
    double *weights = SX_NEW(arena, double, set->view.rows);
    if (!weights)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < set->view.rows; i++) {
        size_t row = sx_view_storage_row(&set->view, i);
        weights[i] =
            set->class_weights[data->classes[row]] * (data->weights ? data->weights[row] : 1);
        if (!(C * weights[i] > 0 && C * weights[i] <= DBL_MAX))
            return SX_FAIL(error, SX_ERR_INPUT, "C times the weight of row %zu is out of range",
                           row + 1);
    }
    set->view.weights = weights;
    return SX_OK;
}

static void group_by_class(sx_training_set *set, sx_arena *arena) {
    size_t class_count = set->data->class_count;
    set->by_class = SX_NEW(arena, uint32_t, set->view.rows);
    set->class_starts = SX_NEW(arena, size_t, class_count);
    if (arena->failed)
        return;
    for (size_t c = 0, end = 0; c < class_count; c++)
        set->class_starts[c] = end += set->class_rows[c];
    for (size_t i = set->view.rows; i-- > 0;) {
        int32_t c = set->data->classes[sx_view_storage_row(&set->view, i)];
        set->by_class[--set->class_starts[c]] = (uint32_t)i;
    }
}

static sx_status select_rows(sx_training_set *set, sx_arena *arena, sx_error *error) {
    const sx_data *data = set->data;
    count_classes(data, set->class_rows);
    size_t present = 0, rows = 0;
    for (size_t c = 0; c < data->class_count; c++) {
        present += set->class_rows[c] > 0;
        rows += set->class_rows[c];
    }
    if (present < 2)
        return SX_FAIL(error, SX_ERR_INPUT,
                       present ? "the training rows are all of one class"
                               : "no row has both a class and a weight above zero");
    set->view.rows = rows;
    set->view.index = rows < data->x.rows ? list_rows(data, rows, arena) : NULL;
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (data->class_count == 2)
        set->view.y = signs_of(&set->view, data->classes, 1, arena);
    else
        group_by_class(set, arena);
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

sx_status sx_training_set_of(const sx_data *data, const sx_params *params,
                             const double *class_weights, sx_arena *arena, sx_training_set *set,
                             sx_error *error) {
    SX_TRY(check_data(data, params, error));
    *set = (sx_training_set){.data = data,
                             .class_rows = SX_ZEROS(arena, size_t, data->class_count),
                             .class_weights = SX_NEW(arena, double, data->class_count),
                             .view = sx_view_of_features(&data->x)};
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(select_rows(set, arena, error));
    bool dual = sx_has_trait(params, SX_TRAIT_DUAL);
    if (class_weights)
        memcpy(set->class_weights, class_weights, data->class_count * sizeof *class_weights);
    else
        SX_TRY(sx_class_weights(dual ? params->class_weight : NULL, data, set->class_rows,
                                set->class_weights, error));
    return dual ? weigh_rows(set, params->C, arena, error) : SX_OK;
}

bool sx_fit_has_both_sides(const sx_training_set *set, sx_class_pair classes) {
    return set->class_rows[classes.positive] > 0 &&
           (classes.negative == SX_NO_CLASS || set->class_rows[classes.negative] > 0);
}

static bool select_pair(const sx_training_set *set, sx_class_pair classes, sx_arena *arena,
                        sx_view *view) {
    const uint32_t *a = set->by_class + set->class_starts[classes.positive];
    const uint32_t *b = set->by_class + set->class_starts[classes.negative];
    size_t a_count = set->class_rows[classes.positive], b_count = set->class_rows[classes.negative];
    uint32_t *rows = SX_NEW(arena, uint32_t, a_count + b_count);
    for (size_t i = 0, j = 0; rows && i + j < a_count + b_count;) {
        bool from_a = j == b_count || (i < a_count && a[i] < b[j]);
        rows[i + j] = from_a ? a[i] : b[j];
        i += from_a;
        j += !from_a;
    }
    return rows && sx_view_select(&set->view, rows, a_count + b_count, arena, view);
}

bool sx_binary_view(const sx_training_set *set, sx_class_pair classes, sx_arena *arena,
                    sx_view *view) {
    *view = set->view;
    if (set->data->class_count == 2)
        return true;
    if (classes.negative != SX_NO_CLASS && !select_pair(set, classes, arena, view))
        return false;
    view->y = signs_of(view, set->data->classes, classes.positive, arena);
    return view->y;
}

size_t sx_binary_alphas(const sx_model *model, sx_class_pair classes, const sx_view *view,
                        double *alphas) {
    size_t high = (size_t)classes.positive, low = (size_t)classes.negative, missing = 0, i = 0;
    const double *of_positive = sx_coefficients_against(model, high, low);
    const double *of_negative = sx_coefficients_against(model, low, high);
    memset(alphas, 0, view->rows * sizeof *alphas);
    for (size_t s = 0; s < model->support_count; s++) {
        bool positive = model->support_classes[s] == classes.positive;
        if (!positive && model->support_classes[s] != classes.negative)
            continue;
        double alpha = positive ? of_positive[s] : -of_negative[s];
        while (i < view->rows && sx_view_storage_row(view, i) < model->support_rows[s])
            i++;
        if (i < view->rows && sx_view_storage_row(view, i) == model->support_rows[s] &&
            (view->y[i] > 0) == positive)
            alphas[i] = alpha;
        else
            missing += alpha != 0;
    }
    return missing;
}

sx_status sx_data_of_matrix(const sx_matrix *matrix, sx_arena *arena, sx_data *data,
                            sx_error *error) {
    static const char *const names[] = {"-1", "1"};
    if (!matrix || !matrix->x || !matrix->y || !matrix->rows || !matrix->dims)
        return SX_FAIL(error, SX_ERR_INPUT, "training data needs rows, features and labels");
    *data =
        (sx_data){.x = sx_view_of_matrix(matrix).storage, .class_count = 2, .class_names = names};
    SX_TRY(sx_features_check(&data->x, error));
    int32_t *restrict classes = SX_NEW(arena, int32_t, matrix->rows);
    if (!classes)
        return SX_OUT_OF_MEMORY(error);
    uint8_t other = 0;
    for (size_t i = 0; i < matrix->rows; i++) {
        classes[i] = matrix->y[i] > 0;
        other |= (uint8_t)((matrix->y[i] + 1) & ~2);
    }
    data->classes = classes;
    return other ? SX_FAIL(error, SX_ERR_INPUT, "every label must be 1 or -1") : SX_OK;
}
