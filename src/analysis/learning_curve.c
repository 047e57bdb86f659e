#include "analysis/learning_curve.h"

#include <math.h>

#include "base/clock.h"
#include "model/params.h"

static const double REPLAY_SECONDS = 2;
enum { FEWEST_POINTS = 16, MOST_POINTS = 1500 };

typedef struct {
    sx_data train;
    const sx_model *model;
    sx_context context;
    int32_t *predicted;
    uint64_t updates;
} replay;

static sx_status error_of(const replay *fit, const sx_model *model, double *share,
                          sx_error *error) {
    SX_TRY(sx_predict_data(model, &fit->train.x, &fit->context, fit->predicted, error));
    size_t wrong = 0;
    for (size_t row = 0; row < fit->train.x.rows; row++)
        wrong += fit->predicted[row] != fit->train.classes[row];
    *share = (double)wrong / (double)fit->train.x.rows;
    return SX_OK;
}

static sx_status error_after(const replay *fit, sx_algorithm algorithm, uint64_t updates,
                             double *share, sx_error *error) {
    sx_params params = *sx_model_params(fit->model);
    if (updates == fit->updates && algorithm == params.algorithm)
        return error_of(fit, fit->model, share, error);
    params.algorithm = algorithm;
    if (sx_has_trait(&params, SX_TRAIT_PERCEPTRON)) {
        params.backend = SX_BACKEND_SIMD; /* the same bits, sooner */
        params.max_updates = updates;
    } else {
        params.max_steps = updates;
    }
    sx_model *model;
    SX_TRY(sx_fit_data(&fit->train, &params, &fit->context, &model, NULL, error));
    sx_status status = error_of(fit, model, share, error);
    sx_model_free(model);
    return status;
}

/* A model keeps its class weights as numbers, which go back in as weights of the rows. */
static const double *row_weights(sx_arena *arena, const sx_data *train, const sx_model *model) {
    const double *by_class = sx_model_class_weights(model);
    bool weighted = false;
    for (size_t i = 0; i < train->class_count; i++)
        weighted |= by_class[i] != 1;
    double *weights = weighted ? SX_NEW(arena, double, train->x.rows) : NULL;
    for (size_t row = 0; weights && row < train->x.rows; row++)
        weights[row] = by_class[train->classes[row]] * (train->weights ? train->weights[row] : 1);
    return weights ? weights : train->weights;
}

static sx_status add_points(const replay *fit, size_t wanted, sx_learning_curve *curve,
                            sx_error *error) {
    /* Without its extra steps, Pocket makes exactly the updates of PLA. */
    bool has_current = curve->algorithm == SX_POCKET && !sx_model_params(fit->model)->extra_step;
    for (uint64_t update = 0; update < fit->updates; curve->count++) {
        double spaced = pow((double)fit->updates, (double)(curve->count + 1) / (double)wanted);
        bool skips = wanted < fit->updates && curve->count > 0;
        update = sx_min(fit->updates, sx_max(update + 1, skips ? (size_t)llround(spaced) : 0));
        update = curve->count + 1 == wanted ? fit->updates : update;
        struct sx_curve_point *point = &curve->points[curve->count];
        *point = (struct sx_curve_point){(double)update, .current_error = NAN};
        SX_TRY(error_after(fit, curve->algorithm, update, &point->error, error));
        if (has_current)
            SX_TRY(error_after(fit, SX_PLA, update, &point->current_error, error));
    }
    return SX_OK;
}

sx_status sx_learning_curve_of(sx_arena *arena, const sx_data *train, const sx_model *model,
                               const sx_context *context, sx_learning_curve *curve,
                               sx_error *error) {
    replay fit = {*train, model, context ? *context : (sx_context){0},
                  .predicted = SX_NEW(arena, int32_t, train->x.rows)};
    fit.train.weights = row_weights(arena, train, model);
    fit.context.progress = NULL;
    fit.context.trace = NULL;
    fit.context.time_limit = 0;
    for (size_t i = 0; i < sx_model_fit_count(model); i++)
        fit.updates = sx_max(fit.updates, sx_model_binary_fit(model, i).updates);
    *curve = (sx_learning_curve){sx_model_params(model)->algorithm,
                                 sx_model_stop(model) != SX_STOP_CONVERGED, fit.updates,
                                 .points = SX_NEW(arena, struct sx_curve_point, MOST_POINTS)};
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (fit.updates == 0)
        return SX_OK;
    /* Points spaced on a log scale cost about an eighth of the fit each. */
    double start = sx_now(), share;
    SX_TRY(error_after(&fit, curve->algorithm, fit.updates / 8 + 1, &share, error));
    double affordable = fmin(REPLAY_SECONDS / (sx_now() - start), MOST_POINTS);
    return add_points(&fit, sx_min(fit.updates, sx_max(FEWEST_POINTS, (size_t)affordable)), curve,
                      error);
}
