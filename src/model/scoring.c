/* The public functions that score and classify rows of either storage. */
#include "model/predict/predict.h"
#include "model/training_set.h"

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
    return sx_predict_view(model, &view, context, (sx_wanted){.scores = scores}, error);
}

sx_status sx_predict_data(const sx_model *model, const sx_features *rows, const sx_context *context,
                          int32_t *classes, sx_error *error) {
    SX_TRY(check_request(model, rows, classes, error));
    sx_view view = sx_view_of_features(rows);
    return sx_predict_view(model, &view, context, (sx_wanted){.classes = classes}, error);
}

/* The view of a matrix that a model of two classes can take. */
static sx_status view_matrix(const sx_model *model, const sx_matrix *data, const void *results,
                             sx_view *view, sx_error *error) {
    *view = data ? sx_view_of_matrix(data) : (sx_view){0};
    SX_TRY(check_request(model, data ? &view->storage : NULL, results, error));
    if (model->class_count > 2)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "a model of %zu classes needs the functions whose names end in _data",
                       model->class_count);
    return SX_OK;
}

sx_status sx_scores(const sx_model *model, const sx_matrix *data, const sx_context *context,
                    double *scores, sx_error *error) {
    sx_view view;
    SX_TRY(view_matrix(model, data, scores, &view, error));
    return sx_predict_view(model, &view, context, (sx_wanted){.scores = scores}, error);
}

sx_status sx_predict(const sx_model *model, const sx_matrix *data, const sx_context *context,
                     int8_t *labels, sx_error *error) {
    sx_view view;
    SX_TRY(view_matrix(model, data, labels, &view, error));
    return sx_predict_view(model, &view, context, (sx_wanted){.labels = labels}, error);
}
