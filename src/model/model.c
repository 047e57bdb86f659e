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
    double highest = scores[0];
    for (size_t c = 1; c < model->class_count; c++) {
        best = scores[c] > highest ? c : best;
        highest = scores[c] > highest ? scores[c] : highest;
    }
    return (int32_t)best;
}

/* Cuts an array from the front of what remains of a block. */
static void *cut(char **rest, size_t count, size_t size) {
    void *array = *rest;
    *rest += count * size;
    return array;
}

bool sx_model_allocate_vectors(sx_model *model, bool sparse, size_t sparse_values) {
    if (model->weights)
        return true;
    size_t count = model->support_count, values = sparse ? sparse_values : count * model->dims;
    size_t sparse_bytes = (count + 1) * sizeof(size_t) + values * sizeof(uint32_t);
    char *rest = sx_alloc_large(values * sizeof(double) + (sparse ? sparse_bytes : 1), 1);
    if (!rest)
        return false;
    model->vectors.values = cut(&rest, values, sizeof(double));
    model->vectors.rows = count;
    if (sparse) {
        model->vectors.starts = cut(&rest, count + 1, sizeof(size_t));
        model->vectors.columns = cut(&rest, values, sizeof(uint32_t));
    }
    return true;
}

sx_model *sx_model_new(const sx_params *params, size_t dims, size_t class_count,
                       size_t support_count) {
    assert(class_count >= 2 && class_count <= SX_MAX_CLASSES);
    if (dims > SX_MAX_SPARSE_DIMS || support_count > SX_MAX_ROWS)
        return NULL;
    bool linear = sx_params_linear(params);
    size_t fits = sx_fit_count(params, class_count), count = support_count;
    size_t coefficients = (class_count - 1) * count;
    double *weights = linear ? sx_alloc_large(fits * dims, sizeof(double)) : NULL;
    char *rest = sx_alloc_large(
        sizeof(sx_model) + (coefficients + fits + class_count) * sizeof(double) +
            fits * sizeof(sx_fit_record) + count * (sizeof(uint32_t) + sizeof(int32_t)),
        1);
    if (!rest || (linear && !weights)) {
        free(weights);
        free(rest);
        return NULL;
    }
    sx_model *model = cut(&rest, 1, sizeof *model);
    *model = (sx_model){.params = *params,
                        .dims = dims,
                        .class_count = class_count,
                        .fit_count = fits,
                        .weights = weights,
                        .support_count = count,
                        .vectors.dims = dims};
    model->params.class_weight = NULL;
    model->coefficients = cut(&rest, coefficients, sizeof(double));
    model->biases = cut(&rest, fits, sizeof(double));
    model->class_weights = cut(&rest, class_count, sizeof(double));
    model->records = cut(&rest, fits, sizeof(sx_fit_record));
    model->support_rows = cut(&rest, count, sizeof(uint32_t));
    model->support_classes = cut(&rest, count, sizeof(int32_t));
    memset(model->records, 0, fits * sizeof *model->records);
    for (size_t c = 0; c < class_count; c++)
        model->class_weights[c] = 1;
    return model;
}

void sx_model_free(sx_model *model) {
    if (!model)
        return;
    free((void *)model->vectors.values);
    free(model->weights);
    free(model);
}

static void fill_vectors(sx_model *model, const sx_view *view) {
    double *values = (double *)model->vectors.values; /* they are ours to fill */
    size_t *starts = (size_t *)model->vectors.starts;
    uint32_t *columns = (uint32_t *)model->vectors.columns;
    if (!sx_view_is_sparse(view)) {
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

bool sx_model_copy_vectors(sx_model *model, const sx_view *view) {
    if (model->weights || model->vectors.values)
        return true;
    size_t sparse_values = 0;
    for (size_t s = 0; sx_view_is_sparse(view) && s < model->support_count; s++)
        sparse_values += sx_view_sparse_row(view, model->support_rows[s]).count;
    if (!sx_model_allocate_vectors(model, sx_view_is_sparse(view), sparse_values))
        return false;
    fill_vectors(model, view);
    return true;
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
    sx_model *made = sx_model_new(&linear, dims, 2, 0);
    if (!made)
        return SX_OUT_OF_MEMORY(error);
    memcpy(made->weights, weights, dims * sizeof *weights);
    return hand_over(made, bias, model, error);
}

/* The coefficients sum to zero, so dense rows may be measured from any point. Taking one of them
 * keeps data far from the origin from cancelling. */
void sx_implied_weights(const sx_model *model, const sx_view *view, double *weights) {
    memset(weights, 0, model->dims * sizeof *weights);
    for (size_t s = 0; s < model->support_count; s++) {
        if (sx_view_is_sparse(view)) {
            sx_sparse_row row = sx_view_sparse_row(view, model->support_rows[s]);
            for (size_t k = 0; k < row.count; k++)
                weights[row.columns[k]] += model->coefficients[s] * row.values[k];
            continue;
        }
        const double *origin = sx_view_dense_row(view, model->support_rows[0]);
        const double *row = sx_view_dense_row(view, model->support_rows[s]);
        for (size_t j = 0; j < model->dims; j++)
            weights[j] += model->coefficients[s] * (row[j] - origin[j]);
    }
}

sx_status sx_model_from_alphas(const sx_params *params, const sx_view *view, const double *alphas,
                               const double *weights, double bias, sx_model **model,
                               sx_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < view->rows; i++)
        count += alphas[i] > 0;
    sx_model *made = sx_model_new(params, view->dims, 2, count);
    if (!made)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0, s = 0; s < count; i++) { /* which rows are kept is too random to branch on */
        made->support_rows[s] = (uint32_t)i;
        made->coefficients[s] = view->y[i] * alphas[i];
        made->support_classes[s] = view->y[i] > 0;
        s += alphas[i] > 0;
    }
    if (made->weights && weights)
        memcpy(made->weights, weights, view->dims * sizeof *weights);
    else if (made->weights)
        sx_implied_weights(made, view, made->weights);
    return hand_over(made, bias, model, error);
}
