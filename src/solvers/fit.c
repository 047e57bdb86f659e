/* The public functions that fit: they check a request and resolve what it leaves open. */
#include <math.h>

#include "base/clock.h"
#include "solvers/multiclass.h"

static sx_status fit(const sx_data *data, const sx_params *params, const sx_context *context,
                     sx_arena *arena, sx_model **model, sx_outcome *outcome, sx_error *error) {
    if (!data || !params || !model)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "a fit needs data, parameters and a place for the model");
    sx_training_set set;
    sx_fit_request request = {.set = &set};
    SX_TRY(sx_params_check(params, error));
    SX_TRY(sx_context_resolve(context, &request.context, error));
    if (request.context.trace && params->backend != SX_BACKEND_REFERENCE)
        return SX_FAIL(error, SX_ERR_INPUT, "only the reference backend traces its updates");
    double limit = request.context.time_limit;
    request.deadline = limit > 0 ? sx_now() + limit : (double)INFINITY;

    SX_TRY(sx_training_set_of(data, params, NULL, arena, &set, error));
    request.params = sx_params_for_data(*params, data);
    if (!isfinite(request.params.gamma))
        return SX_FAIL(error, SX_ERR_NUMERIC,
                       "the variance that gamma needs is out of range; scale the data");
    sx_outcome unwanted;
    return sx_fit_model(&request, model, outcome ? outcome : &unwanted, error);
}

sx_status sx_fit_data(const sx_data *data, const sx_params *params, const sx_context *context,
                      sx_model **model, sx_outcome *outcome, sx_error *error) {
    if (model)
        *model = NULL;
    sx_arena arena = {0};
    sx_status status = fit(data, params, context, &arena, model, outcome, error);
    sx_arena_free(&arena);
    return status;
}

sx_status sx_fit(const sx_matrix *data, const sx_params *params, const sx_context *context,
                 sx_model **model, sx_outcome *outcome, sx_error *error) {
    if (model)
        *model = NULL;
    sx_arena arena = {0};
    sx_data general;
    sx_status status = sx_data_of_matrix(data, &arena, &general, error);
    if (status == SX_OK)
        status = fit(&general, params, context, &arena, model, outcome, error);
    sx_arena_free(&arena);
    return status;
}
