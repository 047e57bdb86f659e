#include "solvers/svm/smo/dual.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "kmatrix/tuning.h"

void sx_dual_reset(sx_dual *dual) {
    for (size_t i = 0; i < dual->count; i++) {
        dual->beta[i] = 0;
        dual->gradient[i] = sx_label(dual, i);
    }
    dual->variance = dual->gain = 0;
}

void sx_dual_balance(sx_dual *dual, const uint32_t *places, size_t count) {
    double sums[2] = {0}; /* by class, so that equal classes cancel exactly */
    for (size_t k = 0; k < count; k++)
        sums[dual->bound[places[k]] > 0] += dual->beta[places[k]];
    double excess = sums[0] + sums[1];
    for (int any_row = 0; any_row < 2; any_row++)
        for (size_t k = 0; k < count && excess != 0; k++) {
            double *beta = &dual->beta[places[k]];
            if ((*beta > 0) != (excess > 0) || !(any_row || sx_is_free(dual, places[k])))
                continue;
            double taken = fabs(*beta) < fabs(excess) ? *beta : excess;
            *beta -= taken;
            excess -= taken;
        }
}

uint64_t sx_dual_steps_left(const sx_dual *dual) {
    uint64_t taken = dual->job->outcome.updates;
    return dual->step_limit > taken ? dual->step_limit - taken : 0;
}

bool sx_dual_continues(sx_dual *dual, size_t values) {
    return sx_parallel_continues(&dual->job->parallel, 0, (double)values * SX_SECONDS_TO_READ) &&
           !dual->job->arena.failed && sx_dual_steps_left(dual);
}

sx_subvector sx_dual_support(sx_dual *dual) {
    sx_subvector support = sx_subvector_new(&dual->job->arena, dual->count);
    size_t count = support.count;
    support.count = 0;
    for (size_t i = 0; i < count; i++)
        sx_append_unless_zero(&support, dual->rows[i], dual->beta[i]);
    return support;
}

sx_subvector sx_dual_snapshot(sx_dual *dual, const double *values, size_t count) {
    sx_subvector snapshot = sx_subvector_new(&dual->job->arena, count);
    if (snapshot.count) {
        memcpy(snapshot.rows, dual->rows, count * sizeof *dual->rows);
        memcpy(snapshot.values, values, count * sizeof *values);
    }
    return snapshot;
}

sx_subvector sx_dual_changes(sx_dual *dual, sx_subvector snapshot) {
    for (size_t i = 0; i < snapshot.count; i++)
        dual->by_row[snapshot.rows[i]] = snapshot.values[i];
    sx_subvector changes = {snapshot.rows, snapshot.values, 0};
    for (size_t i = 0; i < snapshot.count; i++)
        sx_append_unless_zero(&changes, dual->rows[i], dual->beta[i] - dual->by_row[dual->rows[i]]);
    return changes;
}

void sx_dual_update(sx_dual *dual, sx_subvector changes, size_t begin, size_t end) {
    assert(begin <= end && end <= dual->count);
    sx_kmatrix_subtract(&dual->kmatrix, dual->precision, changes,
                        (sx_subvector){dual->rows + begin, dual->gradient + begin, end - begin});
}

void sx_dual_add_error(sx_dual *dual, sx_subvector changes) {
    sx_precision precision = sx_is_linear(dual) ? SX_DOUBLE : dual->precision;
    dual->variance += sx_kmatrix_variance(dual->kmatrix.matrix, precision, changes);
}

size_t sx_dual_list_violators(sx_dual *dual, sx_bias_range range) {
    double *slacks = dual->by_row, reach = (range.high - range.low) / 2;
    dual->scan->slacks(sx_dual_variables(dual, 0, dual->count), range.low + reach, slacks);
    size_t found = 0;
    for (size_t i = 0; i < dual->count; i++) {
        dual->places[found] = (uint32_t)i;
        found += slacks[i] <= reach;
    }
    return found;
}

static void swap_values(double *values, size_t i, size_t j) {
    double value = values[i];
    values[i] = values[j];
    values[j] = value;
}

void sx_dual_bring_forward(sx_dual *dual, const uint32_t *places, size_t count) {
    for (size_t front = 0; front < count; front++) {
        assert(front == 0 || places[front] > places[front - 1]);
        uint32_t i = places[front], row = dual->rows[i];
        dual->rows[i] = dual->rows[front];
        dual->rows[front] = row;
        swap_values(dual->beta, i, front);
        swap_values(dual->gradient, i, front);
        swap_values(dual->bound, i, front);
    }
}

double sx_dual_attainable(const sx_dual *dual) {
    /* A result from int16 products is refined in any case, so the solver can stop sooner. */
    double deviations = dual->precision == SX_INT16_PRODUCTS ? SX_DEVIATIONS : 1;
    return fmax(dual->job->params.tolerance, deviations * sqrt(dual->variance) + dual->least_error);
}

size_t sx_dual_gram_budget(const sx_dual *dual) {
    return dual->count * dual->kmatrix.matrix->row_values * sizeof(double) / 2 + SX_SCRATCH_BYTES;
}

bool sx_has_stalled(sx_stall_test *test, const sx_dual *dual, double gap) {
    bool gained = dual->gain - test->gain > 1e-12 * fabs(dual->gain);
    test->idle_rounds = gained || gap < 0.9 * test->gap ? 0 : test->idle_rounds + 1;
    test->gap = fmin(test->gap, gap);
    test->gain = fmax(test->gain, dual->gain);
    return test->idle_rounds >= SX_IDLE_ROUNDS;
}
