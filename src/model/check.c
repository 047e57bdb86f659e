/* sx_check: how far an SMO model is from the optimum, worked out from the model alone. No solver
 * calls anything here. */
#include "model/check.h"

#include <math.h>

#include "model/predict/training.h"

typedef struct {
    const sx_model *model;
    const sx_matrix *data;
    double *scores;  /* the model's own, bias included; infinite where they count for nothing */
    double *outputs; /* what the alphas imply, up to a constant */
    double square;   /* |w|^2 of the model */
} evidence;

static sx_status check_request(const sx_model *model, const sx_matrix *data, sx_error *error) {
    if (!sx_has_trait(&model->params, SX_TRAIT_DUAL))
        return SX_FAIL(error, SX_ERR_INPUT, "only an SMO model can be checked");
    bool fits = data->y && data->rows && data->dims == model->dims;
    for (size_t s = 0; fits && s < model->support_count; s++)
        fits = model->support_rows[s] < data->rows;
    return fits ? SX_OK
                : SX_FAIL(error, SX_ERR_INPUT,
                          "these are not the rows that the model was fitted to");
}

static void find_mean(const sx_matrix *data, double *mean) {
    for (size_t i = 0; i < data->rows; i++)
        for (size_t j = 0; j < data->dims; j++)
            mean[j] += data->x[i * data->dims + j];
    for (size_t j = 0; j < data->dims; j++)
        mean[j] /= (double)data->rows;
}

/* A linear model carries its own weights; the dual is judged by those that its alphas give. */
static void imply_linear_outputs(evidence *seen, double *mean, double *weights) {
    const sx_model *model = seen->model;
    const sx_matrix *data = seen->data;
    size_t dims = data->dims;
    find_mean(data, mean);
    for (size_t s = 0; s < model->support_count; s++) {
        const double *row = data->x + model->support_rows[s] * dims;
        for (size_t j = 0; j < dims; j++)
            weights[j] += model->coefficients[s] * (row[j] - mean[j]);
    }
    for (size_t i = 0; i < data->rows; i++) {
        double output = 0;
        for (size_t j = 0; j < dims; j++)
            output += weights[j] * (data->x[i * dims + j] - mean[j]);
        seen->outputs[i] = output;
    }
}

/* The quadratic term: alpha Q alpha. */
static double implied_square(const evidence *seen) {
    const sx_model *model = seen->model;
    double square = 0;
    for (size_t s = 0; s < model->support_count; s++)
        square += model->coefficients[s] * seen->outputs[model->support_rows[s]];
    return square;
}

static sx_status gather(evidence *seen, const sx_context *context, int8_t *labels, sx_arena *arena,
                        sx_error *error) {
    const sx_model *model = seen->model;
    size_t rows = seen->data->rows;
    seen->scores = SX_NEW(arena, double, rows);
    seen->outputs = SX_NEW(arena, double, rows);
    double *mean = SX_ZEROS(arena, double, model->dims);
    double *weights = SX_ZEROS(arena, double, model->dims);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(sx_training_scores(model, seen->data, context, seen->scores, error));
    for (size_t i = 0; labels && i < rows; i++)
        labels[i] = seen->scores[i] > 0 ? 1 : -1;
    if (model->weights) {
        imply_linear_outputs(seen, mean, weights);
        for (size_t j = 0; j < model->dims; j++)
            seen->square += model->weights[j] * model->weights[j];
    } else {
        for (size_t i = 0; i < rows; i++)
            seen->outputs[i] = seen->scores[i] - model->bias;
        seen->square = implied_square(seen);
    }
    return SX_OK;
}

static double primal_objective(const evidence *seen) {
    double loss = 0;
    for (size_t i = 0; i < seen->data->rows; i++) {
        double shortfall = 1 - seen->data->y[i] * seen->scores[i];
        loss += shortfall > 0 ? shortfall : 0;
    }
    return seen->square / 2 + seen->model->params.C * loss;
}

/* Each row asks for the bias y - output. Where y * alpha can still rise, the bias must be at least
 * that; where it can fall, at most. */
typedef struct {
    double at_least, at_most;
} demands;

static demands gather_demands(const evidence *seen, const double *outputs) {
    const sx_model *model = seen->model;
    demands all = {-INFINITY, INFINITY};
    for (size_t i = 0, s = 0; i < seen->data->rows; i++) {
        bool supports = s < model->support_count && model->support_rows[s] == i;
        double alpha = supports ? fabs(model->coefficients[s++]) : 0;
        bool positive = seen->data->y[i] > 0, below_C = alpha < model->params.C;
        double bias = seen->data->y[i] - outputs[i];
        if ((positive ? below_C : supports) && bias > all.at_least)
            all.at_least = bias;
        if ((positive ? supports : below_C) && bias < all.at_most)
            all.at_most = bias;
    }
    return all;
}

/* How far the alphas' demands overlap, or, if that is more, how far the model's own scores miss
 * them: optimal alphas do not excuse a wrong bias. A row without an alpha that lies beyond its
 * margin never decides this: the overlap that its demand makes is less than the other one's miss.
 */
static double largest_violation(const evidence *seen) {
    demands implied = gather_demands(seen, seen->outputs),
            left = gather_demands(seen, seen->scores);
    return fmax(fmax(0, implied.at_least - implied.at_most), fmax(left.at_least, -left.at_most));
}

static sx_optimality judge(const evidence *seen) {
    const sx_model *model = seen->model;
    double primal = primal_objective(seen);
    if (!model->support_count && seen->square > 0)
        return (sx_optimality){.objective = -primal, .kkt_violation = NAN, .duality_gap = NAN};
    double alphas = 0, balance = 0;
    bool in_box = true;
    for (size_t s = 0; s < model->support_count; s++) {
        double alpha = seen->data->y[model->support_rows[s]] * model->coefficients[s];
        in_box &= alpha > 0 && alpha <= model->params.C;
        alphas += alpha;
        balance += model->coefficients[s];
    }
    double dual = alphas - implied_square(seen) / 2, violation = largest_violation(seen);
    bool feasible = in_box && fabs(balance) <= 1e-6 * alphas;
    return (sx_optimality){.objective = 0 - dual,
                           .kkt_violation = violation,
                           .duality_gap = (primal - dual) / fmax(1, primal),
                           .converged = feasible && violation <= 2 * model->params.tolerance};
}

sx_status sx_check_and_predict(const sx_model *model, const sx_matrix *data,
                               const sx_context *context, sx_optimality *optimality, int8_t *labels,
                               sx_error *error) {
    SX_TRY(check_request(model, data, error));
    sx_arena arena = {0};
    evidence seen = {.model = model, .data = data};
    sx_status status = gather(&seen, context, labels, &arena, error);
    if (status == SX_OK)
        *optimality = judge(&seen);
    sx_arena_free(&arena);
    if (status == SX_OK && !isfinite(optimality->objective))
        return SX_FAIL(error, SX_ERR_NUMERIC, "the objective is not finite; scale the data");
    return status;
}

sx_status sx_check(const sx_model *model, const sx_matrix *data, const sx_context *context,
                   sx_optimality *optimality, sx_error *error) {
    return sx_check_and_predict(model, data, context, optimality, NULL, error);
}
