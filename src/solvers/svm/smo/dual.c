#include "solvers/svm/smo/dual.h"

#include <math.h>
#include <string.h>

enum { PATIENCE = 12 };

void sx_dual_reset(sx_dual *dual) {
    for (size_t i = 0; i < dual->count; i++) {
        dual->beta[i] = 0;
        dual->gradient[i] = sx_label(dual, i);
    }
    dual->variance = dual->gained = 0;
}

uint64_t sx_dual_steps_left(const sx_dual *dual) {
    uint64_t limit = dual->job->params.max_steps, taken = dual->job->outcome.updates;
    limit = limit < dual->trial.steps ? limit : dual->trial.steps;
    return limit > taken ? limit - taken : 0;
}

bool sx_dual_continues(sx_dual *dual, double seconds) {
    return sx_crew_continues(&dual->engine.crew, seconds) && sx_dual_steps_left(dual);
}

sx_terms sx_dual_new_terms(sx_dual *dual, size_t count) {
    sx_arena *arena = &dual->job->arena;
    sx_terms terms = {SX_NEW(arena, uint32_t, count), SX_NEW(arena, double, count), count};
    return arena->failed ? (sx_terms){0} : terms;
}

sx_terms sx_dual_support(sx_dual *dual) {
    sx_terms support = sx_dual_new_terms(dual, dual->count);
    size_t count = support.count;
    support.count = 0;
    for (size_t i = 0; i < count; i++)
        sx_add_unless_zero(&support, dual->rows[i], dual->beta[i]);
    return support;
}

sx_terms sx_dual_snapshot(sx_dual *dual, const double *values, size_t count) {
    sx_terms snapshot = sx_dual_new_terms(dual, count);
    if (snapshot.count) {
        memcpy(snapshot.rows, dual->rows, count * sizeof *dual->rows);
        memcpy(snapshot.coefficients, values, count * sizeof *values);
    }
    return snapshot;
}

sx_terms sx_dual_changes(sx_dual *dual, sx_terms snapshot) {
    for (size_t i = 0; i < snapshot.count; i++)
        dual->by_row[snapshot.rows[i]] = snapshot.coefficients[i];
    sx_terms changes = {snapshot.rows, snapshot.coefficients, 0};
    for (size_t i = 0; i < snapshot.count; i++)
        sx_add_unless_zero(&changes, dual->rows[i], dual->beta[i] - dual->by_row[dual->rows[i]]);
    return changes;
}

void sx_dual_apply(sx_dual *dual, sx_terms changes, size_t begin, size_t end) {
    sx_engine_subtract(&dual->engine, dual->engine.precision, changes, dual->rows + begin,
                       end - begin, dual->gradient + begin);
}

void sx_dual_rescore(sx_dual *dual, const double *weights, double bias, size_t first) {
    for (size_t i = first; i < dual->count; i++)
        dual->gradient[i] = sx_label(dual, i) - bias;
    sx_engine_subtract_scores(&dual->engine, weights, dual->rows + first, dual->count - first,
                              dual->gradient + first);
}

static void swap_values(double *values, size_t i, size_t j) {
    double value = values[i];
    values[i] = values[j];
    values[j] = value;
}

void sx_dual_bring_forward(sx_dual *dual, const uint32_t *places, size_t count) {
    for (size_t front = 0; front < count; front++) {
        uint32_t i = places[front], row = dual->rows[i];
        dual->rows[i] = dual->rows[front];
        dual->rows[front] = row;
        swap_values(dual->beta, i, front);
        swap_values(dual->gradient, i, front);
        swap_values(dual->high, i, front);
    }
}

void sx_dual_sample(sx_dual *dual, size_t count, size_t size) {
    for (size_t i = 0; i < size; i++) {
        size_t first = i * count / size, choices = (i + 1) * count / size - first;
        dual->places[i] = (uint32_t)(first + (sx_dual_draw(dual) >> 8) % choices);
    }
    sx_dual_bring_forward(dual, dual->places, size);
}

double sx_dual_attainable(const sx_dual *dual) {
    /* Integers are refined in any case, so they can stop sooner. */
    double deviations = dual->engine.precision < SX_SINGLE ? SX_DEVIATIONS : 1;
    return fmax(dual->job->params.tolerance, deviations * sqrt(dual->variance) + dual->blur);
}

size_t sx_dual_gram_budget(const sx_dual *dual) {
    return dual->count * dual->job->data->dims * sizeof(double) / 4 * 3 + (22 << 20);
}

size_t sx_dual_largest_set(const sx_dual *dual) {
    size_t values = sx_dual_gram_budget(dual) / sx_engine_gram_kernels(&dual->engine)->size;
    return sx_min((size_t)sqrt((double)values) - SX_SMO_WIDEST_PANEL, SX_SMO_LARGEST_SET);
}

sx_patience sx_patience_start(const sx_dual *dual) {
    return (sx_patience){HUGE_VAL, dual->gained, 0};
}

bool sx_patience_ended(sx_patience *patience, const sx_dual *dual, double gap) {
    bool gained = dual->gained - patience->gained > 1e-12 * fabs(dual->gained);
    patience->idle_rounds =
        gained || gap < 0.9 * patience->best_gap ? 0 : patience->idle_rounds + 1;
    patience->best_gap = fmin(patience->best_gap, gap);
    patience->gained = fmax(patience->gained, dual->gained);
    return patience->idle_rounds >= PATIENCE;
}
