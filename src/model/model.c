#include "model/model.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/score.h"

size_t sx_fit_count(const sx_params *params, size_t class_count) {
    bool by_pairs = class_count == 2 || sx_has_trait(params, SX_TRAIT_DUAL);
    return by_pairs ? class_count * (class_count - 1) / 2 : class_count;
}

sx_class_pair sx_fit_classes(const sx_params *params, size_t class_count, size_t fit) {
    if (class_count > 2 && !sx_has_trait(params, SX_TRAIT_DUAL))
        return (sx_class_pair){(int32_t)fit, SX_NO_CLASS};
    size_t low = 0;
    for (; fit >= class_count - 1 - low; low++)
        fit -= class_count - 1 - low;
    return (sx_class_pair){(int32_t)(low + 1 + fit), (int32_t)low};
}

static int32_t class_by_votes(size_t class_count, const double *scores) {
    int32_t votes[SX_MAX_CLASSES];
    memset(votes, 0, class_count * sizeof *votes);
    size_t best = 0;
    for (size_t low = 0; low < class_count; low++) {
        int32_t wins = 0;
        for (size_t high = low + 1; high < class_count; high++, scores++) {
            votes[high] += *scores > 0;
            wins += !(*scores > 0);
        }
        votes[low] += wins;
        best = votes[low] > votes[best] ? low : best;
    }
    return (int32_t)best;
}

int32_t sx_class_of_scores(const sx_model *model, const double *scores) {
    if (model->class_count == 2)
        return scores[0] > 0;
    if (sx_has_trait(&model->params, SX_TRAIT_DUAL))
        return class_by_votes(model->class_count, scores);
    size_t best = 0;
    for (size_t c = 1; c < model->class_count; c++)
        best = scores[c] > scores[best] ? c : best;
    return (int32_t)best;
}

/* Cuts an array from the front of what remains of a block. */
static void *cut(char **rest, size_t count, size_t size) {
    void *array = *rest;
    *rest += count * size;
    return array;
}

/* The vectors have a block of their own, so that they can be given up alone. */
static bool allocate_vectors(sx_model *model, sx_model_shape shape) {
    size_t count = shape.support_count;
    size_t values = shape.sparse ? shape.stored_values : count * shape.dims;
    size_t sparse_bytes = (count + 1) * sizeof(size_t) + values * sizeof(uint32_t);
    char *rest = sx_alloc_large(values * sizeof(double) + (shape.sparse ? sparse_bytes : 1), 1);
    if (!rest)
        return false;
    model->vectors.values = cut(&rest, values, sizeof(double));
    model->vectors.rows = count;
    if (shape.sparse) {
        model->vectors.starts = cut(&rest, count + 1, sizeof(size_t));
        model->vectors.columns = cut(&rest, values, sizeof(uint32_t));
    }
    return true;
}

sx_model *sx_model_new(const sx_params *params, sx_model_shape shape) {
    assert(shape.class_count >= 2 && shape.class_count <= SX_MAX_CLASSES);
    if (shape.dims > SX_MAX_SPARSE_DIMS || shape.support_count > SX_MAX_ROWS)
        return NULL;
    bool linear = sx_params_linear(params);
    size_t fits = sx_fit_count(params, shape.class_count), count = shape.support_count;
    size_t weights = linear ? fits * shape.dims : 0, coefficients = (shape.class_count - 1) * count;
    char *rest = sx_alloc_large(
        sizeof(sx_model) + (weights + coefficients + fits + shape.class_count) * sizeof(double) +
            fits * sizeof(sx_fit_record) + count * (sizeof(uint32_t) + sizeof(int32_t)),
        1);
    if (!rest)
        return NULL;
    sx_model *model = cut(&rest, 1, sizeof *model);
    *model = (sx_model){.params = *params,
                        .dims = shape.dims,
                        .class_count = shape.class_count,
                        .fit_count = fits,
                        .support_count = count,
                        .vectors.dims = shape.dims};
    model->params.class_weight = NULL;
    model->weights = linear ? cut(&rest, weights, sizeof(double)) : NULL;
    model->coefficients = cut(&rest, coefficients, sizeof(double));
    model->biases = cut(&rest, fits, sizeof(double));
    model->class_weights = cut(&rest, shape.class_count, sizeof(double));
    model->records = cut(&rest, fits, sizeof(sx_fit_record));
    model->support_rows = cut(&rest, count, sizeof(uint32_t));
    model->support_classes = cut(&rest, count, sizeof(int32_t));
    memset(model->records, 0, fits * sizeof *model->records);
    for (size_t c = 0; c < shape.class_count; c++)
        model->class_weights[c] = 1;
    if (linear || allocate_vectors(model, shape))
        return model;
    free(model);
    return NULL;
}

void sx_model_drop_vectors(sx_model *model) {
    free((void *)model->vectors.values);
    model->vectors = (sx_features){.dims = model->dims};
}

void sx_model_free(sx_model *model) {
    if (model)
        sx_model_drop_vectors(model);
    free(model);
}

static void copy_vectors(sx_model *model, const sx_view *view) {
    double *values = (double *)model->vectors.values; /* they are ours to fill */
    size_t *starts = (size_t *)model->vectors.starts;
    uint32_t *columns = (uint32_t *)model->vectors.columns;
    if (!starts) {
        for (size_t s = 0; s < model->vectors.rows; s++)
            sx_view_copy_row(view, model->support_rows[s], values + s * view->dims);
        return;
    }
    starts[0] = 0;
    for (size_t s = 0; s < model->vectors.rows; s++) {
        sx_sparse_row row = sx_view_sparse_row(view, model->support_rows[s]);
        starts[s + 1] = starts[s] + row.count;
        if (row.count == 0)
            continue;
        memcpy(values + starts[s], row.values, row.count * sizeof *values);
        memcpy(columns + starts[s], row.columns, row.count * sizeof *columns);
    }
}

sx_model *sx_model_on_rows(const sx_params *params, size_t class_count, const sx_view *view,
                           const uint32_t *rows, size_t count) {
    sx_model_shape shape = {view->dims, class_count, count, sx_view_is_sparse(view), 0};
    for (size_t s = 0; shape.sparse && s < count; s++)
        shape.stored_values += sx_view_sparse_row(view, rows[s]).count;
    sx_model *model = sx_model_new(params, shape);
    if (model && count > 0)
        memcpy(model->support_rows, rows, count * sizeof *rows);
    if (model)
        copy_vectors(model, view);
    return model;
}

static sx_status hand_over(sx_model *made, double bias, sx_model **model, sx_error *error) {
    made->biases[0] = bias;
    if (!isfinite(bias) || (made->weights && !sx_all_finite(made->weights, made->dims))) {
        sx_model_free(made);
        return SX_FAIL(error, SX_ERR_NUMERIC, "the model is not finite; scale the data");
    }
    *model = made;
    return SX_OK;
}

sx_status sx_model_from_weights(const sx_params *params, size_t dims, const double *weights,
                                double bias, sx_model **model, sx_error *error) {
    sx_params linear = *params;
    linear.kernel = SX_KERNEL_LINEAR;
    sx_model *made = sx_model_new(&linear, (sx_model_shape){.dims = dims, .class_count = 2});
    if (!made)
        return SX_OUT_OF_MEMORY(error);
    memcpy(made->weights, weights, dims * sizeof *weights);
    return hand_over(made, bias, model, error);
}

/* The coefficients sum to zero, so dense rows may be measured from any point. Taking one of them
 * keeps data far from the origin from cancelling. */
static void sum_weights(sx_model *model, const sx_view *view) {
    memset(model->weights, 0, model->dims * sizeof *model->weights);
    for (size_t s = 0; s < model->support_count; s++) {
        if (sx_view_is_sparse(view)) {
            sx_sparse_row row = sx_view_sparse_row(view, model->support_rows[s]);
            for (size_t k = 0; k < row.count; k++)
                model->weights[row.columns[k]] += model->coefficients[s] * row.values[k];
            continue;
        }
        const double *origin = sx_view_dense_row(view, model->support_rows[0]);
        const double *row = sx_view_dense_row(view, model->support_rows[s]);
        for (size_t j = 0; j < model->dims; j++)
            model->weights[j] += model->coefficients[s] * (row[j] - origin[j]);
    }
}

static sx_model *model_on_support(const sx_params *params, const sx_view *view,
                                  const double *alphas) {
    uint32_t *rows = malloc((view->rows + 1) * sizeof *rows);
    if (!rows)
        return NULL;
    size_t count = 0;
    for (size_t i = 0; i < view->rows; i++) { /* which rows are kept is too random to branch on */
        rows[count] = (uint32_t)i;
        count += alphas[i] > 0;
    }
    sx_model *model = sx_model_on_rows(params, 2, view, rows, count);
    free(rows);
    return model;
}

sx_status sx_model_from_alphas(const sx_params *params, const sx_view *view, const double *alphas,
                               const double *weights, double bias, sx_model **model,
                               sx_error *error) {
    sx_model *made = model_on_support(params, view, alphas);
    if (!made)
        return SX_OUT_OF_MEMORY(error);
    for (size_t s = 0; s < made->support_count; s++) {
        size_t row = made->support_rows[s];
        made->coefficients[s] = view->y[row] * alphas[row];
        made->support_classes[s] = view->y[row] > 0;
    }
    if (made->weights && weights)
        memcpy(made->weights, weights, view->dims * sizeof *weights);
    else if (made->weights)
        sum_weights(made, view);
    return hand_over(made, bias, model, error);
}
