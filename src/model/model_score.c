/* The public functions that score and classify rows of either storage. */
#include <string.h>

#include "model/check.h"
#include "model/model_check.h"
#include "model/training_set.h"

sx_status sx_check_binary(const sx_model *model, const sx_view *view, const sx_context *context,
                          sx_optimality *optimality, int8_t *labels, sx_error *error) {
    sx_arena arena = {0};
    sx_matrix dense, vectors;
    sx_view stored = sx_view_of_features(&model->vectors);
    sx_model copy = *model;
    bool made =
        sx_view_to_matrix(view, &arena, &dense) && sx_view_to_matrix(&stored, &arena, &vectors);
    copy.support_vectors = made ? (double *)vectors.x : NULL;
    sx_status status = made
                           ? sx_check_and_predict(&copy, &dense, context, optimality, labels, error)
                           : SX_OUT_OF_MEMORY(error);
    sx_arena_free(&arena);
    return status;
}

/* Scores with each binary fit in turn, on dense copies. */
static sx_status score_each_fit(const sx_model *model, const sx_view *view,
                                const sx_context *context, sx_arena *arena, double *scores,
                                sx_error *error) {
    sx_matrix dense;
    sx_view stored = sx_view_of_features(&model->vectors);
    double *column = SX_NEW(arena, double, view->rows);
    double *vectors = SX_NEW(arena, double, stored.rows *stored.dims);
    double *coefficients = SX_NEW(arena, double, stored.rows);
    if (!sx_view_to_matrix(view, arena, &dense) || arena->failed)
        return SX_OUT_OF_MEMORY(error);
    for (size_t f = 0; f < model->fit_count; f++) {
        sx_binary_fit fit = sx_model_binary_fit(model, f);
        sx_model part = {.params = model->params,
                         .dims = model->dims,
                         .class_count = 2,
                         .fit_count = 1,
                         .weights = (double *)fit.weights,
                         .bias = fit.bias,
                         .biases = &fit.bias,
                         .coefficients = coefficients,
                         .support_vectors = vectors};
        for (size_t s = 0; s < stored.rows; s++) {
            int32_t own = model->support_classes[s], other = fit.positive + fit.negative - own;
            if (own != fit.positive && own != fit.negative)
                continue;
            double coefficient = sx_coefficients_against(model, (size_t)own, (size_t)other)[s];
            if (coefficient == 0)
                continue;
            sx_view_copy_row(&stored, s, vectors + part.support_count * part.dims);
            coefficients[part.support_count++] = coefficient;
        }
        SX_TRY(sx_scores(&part, &dense, context, column, error));
        for (size_t i = 0; i < view->rows; i++)
            scores[i * model->fit_count + f] = column[i];
    }
    return SX_OK;
}

sx_status sx_classes_of_view(const sx_model *model, const sx_view *view, const sx_context *context,
                             int32_t *classes, sx_error *error) {
    sx_arena arena = {0};
    sx_matrix dense;
    if (model->class_count == 2 && !model->vectors.starts) {
        int8_t *labels = SX_NEW(&arena, int8_t, view->rows);
        sx_status made = labels && sx_view_to_matrix(view, &arena, &dense)
                             ? sx_predict(model, &dense, context, labels, error)
                             : SX_OUT_OF_MEMORY(error);
        for (size_t i = 0; made == SX_OK && i < view->rows; i++)
            classes[i] = labels[i] > 0;
        sx_arena_free(&arena);
        return made;
    }
    double *scores = SX_NEW(&arena, double, view->rows * model->fit_count);
    sx_status status = scores ? score_each_fit(model, view, context, &arena, scores, error)
                              : SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; status == SX_OK && i < view->rows; i++)
        classes[i] = sx_class_of_scores(model, scores + i * model->fit_count);
    sx_arena_free(&arena);
    return status;
}

static sx_status check_request(const sx_model *model, const sx_features *rows, const void *results,
                               sx_error *error) {
    if (!model || !rows || (!results && rows->rows > 0))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "scoring needs a model, rows and a place for the results");
    if (rows->rows > 0 && rows->dims != model->dims)
        return SX_FAIL(error, SX_ERR_INPUT, "the rows have %zu features and the model has %zu",
                       rows->dims, model->dims);
    return sx_features_check(rows, error);
}

sx_status sx_scores_data(const sx_model *model, const sx_features *rows, const sx_context *context,
                         double *scores, sx_error *error) {
    SX_TRY(check_request(model, rows, scores, error));
    sx_view view = sx_view_of_features(rows);
    sx_arena arena = {0};
    sx_status status = score_each_fit(model, &view, context, &arena, scores, error);
    sx_arena_free(&arena);
    return status;
}

sx_status sx_predict_data(const sx_model *model, const sx_features *rows, const sx_context *context,
                          int32_t *classes, sx_error *error) {
    SX_TRY(check_request(model, rows, classes, error));
    sx_view view = sx_view_of_features(rows);
    return sx_classes_of_view(model, &view, context, classes, error);
}
