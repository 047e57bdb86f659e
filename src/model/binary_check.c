/* How far an SMO model is from the optimum, worked out afresh from the model and the rows. It takes
 * nothing else from a solver: no gradient, kernel value or claim. */
#include "model/binary_check.h"

#include <math.h>

#include "model/kernel_value.h"
#include "model/predict/predict.h"

static const double allowed_error = 0.01; /* of a score, as a share of the tolerance */

typedef struct {
    const sx_model *model;
    const sx_view *view;
    const sx_context *context;
    sx_arena arena;
    sx_error *error;

    double *scores;        /* the model's own, with its bias */
    double *outputs;       /* what the alphas imply, up to a constant */
    double square;         /* |w|^2 of the model */
    double implied_square; /* alpha' Q alpha */
    bool scores_confirmed;
} check;

static double bound_of(const check *c, size_t row) {
    return c->model->params.C * sx_view_weight(c->view, row);
}

/* A linear model carries its own weights; the dual is judged by those that its alphas give. */
static sx_status score_linear(check *c) {
    const sx_model *model = c->model;
    sx_model difference = *model;
    difference.biases = &(double){0};
    difference.weights = SX_NEW(&c->arena, double, model->dims);
    c->outputs = SX_NEW(&c->arena, double, c->view->rows);
    if (c->arena.failed)
        return SX_OUT_OF_MEMORY(c->error);
    sx_implied_weights(model, c->view, difference.weights);
    for (size_t j = 0; j < model->dims; j++) {
        c->square += model->weights[j] * model->weights[j];
        c->implied_square += difference.weights[j] * difference.weights[j];
        difference.weights[j] -= model->weights[j];
    }
    SX_TRY(sx_predict_view(model, c->view, c->context, (sx_wanted){.scores = c->scores}, c->error));
    SX_TRY(sx_predict_view(&difference, c->view, c->context, (sx_wanted){.scores = c->outputs},
                           c->error));
    for (size_t i = 0; i < c->view->rows; i++)
        c->outputs[i] += c->scores[i];
    c->scores_confirmed = true;
    return SX_OK;
}

/* Prediction shares its arithmetic with the fast solver. So one support vector is scored again by
 * the kernel's plain definition. */
static bool spot_check_agrees(const check *c) {
    const sx_model *model = c->model;
    size_t row = model->support_rows[model->support_count / 2];
    double score = model->biases[0];
    for (size_t s = 0; s < model->support_count; s++)
        score += model->coefficients[s] *
                 sx_kernel_value(&model->params, c->view, model->support_rows[s], row);
    return fabs(score - c->scores[row]) <= model->params.tolerance + 1e-9 * fabs(score);
}

/* Scores some rows of the view, given as `part`. */
static sx_status score_part(check *c, const sx_view *part, const uint32_t *rows) {
    sx_wanted wanted = {SX_NEW(&c->arena, double, part->rows),
                        .allowed = allowed_error * c->model->params.tolerance, .y = part->y};
    if (c->arena.failed)
        return SX_OUT_OF_MEMORY(c->error);
    SX_TRY(sx_predict_view(c->model, part, c->context, wanted, c->error));
    for (size_t i = 0; i < part->rows; i++)
        c->scores[rows[i]] = wanted.scores[i];
    return SX_OK;
}

/* A row without an alpha that lies beyond its margin affects no result, so it needs no exact
 * score. */
static sx_status score_kernel(check *c) {
    const sx_model *model = c->model;
    uint32_t *others = SX_NEW(&c->arena, uint32_t, c->view->rows);
    size_t count = 0;
    for (size_t i = 0, s = 0; others && i < c->view->rows; i++) {
        bool supports = s < model->support_count && model->support_rows[s] == i;
        others[count] = (uint32_t)i;
        s += supports;
        count += !supports;
    }
    sx_view vectors = sx_view_of_features(&model->vectors), rest;
    if (c->arena.failed || !sx_view_select(c->view, others, count, &c->arena, &rest))
        return SX_OUT_OF_MEMORY(c->error);
    SX_TRY(score_part(c, &vectors, model->support_rows));
    SX_TRY(score_part(c, &rest, others));
    for (size_t s = 0; s < model->support_count; s++)
        c->square +=
            model->coefficients[s] * (c->scores[model->support_rows[s]] - model->biases[0]);
    c->outputs = c->scores;
    c->implied_square = c->square;
    c->scores_confirmed = !model->support_count || spot_check_agrees(c);
    return SX_OK;
}

static double primal_objective(const check *c) {
    double loss = 0;
    for (size_t i = 0; i < c->view->rows; i++) {
        double shortfall = 1 - c->view->y[i] * c->scores[i];
        loss += shortfall > 0 ? sx_view_weight(c->view, i) * shortfall : 0;
    }
    return c->square / 2 + c->model->params.C * loss;
}

/* The KKT conditions, as limits on a bias to add to the outputs. Where y * alpha can still rise, it
 * must be at least y - output; where it can fall, at most that. */
typedef struct {
    double at_least, at_most;
} bias_limits;

static bias_limits find_bias_limits(const check *c, const double *outputs) {
    const sx_model *model = c->model;
    bias_limits all = {-INFINITY, INFINITY};
    for (size_t i = 0, s = 0; i < c->view->rows; i++) {
        bool supports = s < model->support_count && model->support_rows[s] == i;
        double alpha = supports ? fabs(model->coefficients[s++]) : 0;
        bool positive = c->view->y[i] > 0, below_bound = alpha < bound_of(c, i);
        double bias = c->view->y[i] - outputs[i];
        if ((positive ? below_bound : supports) && bias > all.at_least)
            all.at_least = bias;
        if ((positive ? supports : below_bound) && bias < all.at_most)
            all.at_most = bias;
    }
    return all;
}

/* The largest violating pair or, if that is more, the most by which a score of the model's own
 * breaks its condition: optimal alphas do not excuse a wrong bias. */
static double largest_violation(const check *c) {
    bias_limits implied = find_bias_limits(c, c->outputs), own = find_bias_limits(c, c->scores);
    return fmax(fmax(0, implied.at_least - implied.at_most), fmax(own.at_least, -own.at_most));
}

static sx_optimality judge(const check *c) {
    const sx_model *model = c->model;
    double primal = primal_objective(c);
    if (!model->support_count && c->square > 0)
        return (sx_optimality){.objective = -primal, .kkt_violation = NAN, .duality_gap = NAN};
    double alphas = 0, balance = 0;
    bool in_box = true;
    for (size_t s = 0; s < model->support_count; s++) {
        double alpha = c->view->y[model->support_rows[s]] * model->coefficients[s];
        in_box &= alpha > 0 && alpha <= bound_of(c, model->support_rows[s]);
        alphas += alpha;
        balance += model->coefficients[s];
    }
    double dual = alphas - c->implied_square / 2, violation = largest_violation(c);
    bool feasible = in_box && fabs(balance) <= 1e-6 * alphas;
    return (sx_optimality){.objective = 0 - dual,
                           .kkt_violation = violation,
                           .duality_gap = (primal - dual) / fmax(1, primal),
                           .converged = feasible && c->scores_confirmed &&
                                        violation <= 2 * model->params.tolerance};
}

static sx_status check_request(const sx_model *model, const sx_view *view, sx_error *error) {
    if (!sx_has_trait(&model->params, SX_TRAIT_DUAL))
        return SX_FAIL(error, SX_ERR_INPUT, "only an SMO model can be checked");
    bool fits = view->y && view->rows && view->dims == model->dims && model->class_count == 2;
    for (size_t s = 0; fits && s < model->support_count; s++)
        fits = model->support_rows[s] < view->rows;
    return fits ? SX_OK
                : SX_FAIL(error, SX_ERR_INPUT,
                          "these are not the rows that the model was fitted to");
}

sx_status sx_check_binary(const sx_model *model, const sx_view *view, const sx_context *context,
                          sx_optimality *optimality, int8_t *labels, sx_error *error) {
    SX_TRY(check_request(model, view, error));
    check c = {model, view, context, .error = error};
    c.scores = SX_NEW(&c.arena, double, view->rows);
    sx_status status = model->weights ? score_linear(&c) : score_kernel(&c);
    for (size_t i = 0; status == SX_OK && labels && i < view->rows; i++)
        labels[i] = c.scores[i] > 0 ? 1 : -1;
    if (status == SX_OK)
        *optimality = judge(&c);
    sx_arena_free(&c.arena);
    if (status == SX_OK && !isfinite(optimality->objective))
        return SX_FAIL(error, SX_ERR_NUMERIC, "the objective is not finite; scale the data");
    return status;
}
