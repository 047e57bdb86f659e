#include "solvers/svm/smo/deferred.h"

#include <math.h>
#include <string.h>

void sx_deferred_open(sx_deferred *deferred) {
    sx_dual *dual = deferred->dual;
    deferred->log = sx_subvector_new(&dual->job->arena, dual->count);
    deferred->log.count = 0;
    deferred->included = SX_ZEROS(&dual->job->arena, uint8_t, dual->kmatrix.matrix->view.rows);
}

/* The rounds from `first` on, with one term a row. */
static sx_subvector missed_since(const sx_deferred *deferred, size_t first) {
    sx_subvector log = deferred->log;
    size_t begin = deferred->starts[first];
    double *sums = deferred->dual->by_row;
    sx_subvector missed = sx_subvector_new(&deferred->dual->job->arena, log.count - begin);
    if (!missed.count)
        return missed;
    for (size_t k = begin; k < log.count; k++)
        sums[log.rows[k]] = 0;
    for (size_t k = begin; k < log.count; k++)
        sums[log.rows[k]] += log.values[k];
    missed.count = 0;
    for (size_t k = begin; k < log.count; k++) {
        sx_append_unless_zero(&missed, log.rows[k], sums[log.rows[k]]);
        sums[log.rows[k]] = 0;
    }
    return missed;
}

/* Updates the rows at these places, which have all missed the same rounds. */
static void update_alike(sx_deferred *deferred, size_t included, const uint32_t *places,
                         size_t count) {
    sx_dual *dual = deferred->dual;
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_subvector missed = missed_since(deferred, included),
                 stale = sx_subvector_new(&dual->job->arena, count);
    for (size_t k = 0; k < stale.count; k++) {
        stale.rows[k] = dual->rows[places[k]];
        stale.values[k] = dual->gradient[places[k]] - deferred->drifts[included].shift;
        deferred->included[stale.rows[k]] = (uint8_t)deferred->rounds;
    }
    sx_kmatrix_subtract(&dual->kmatrix, dual->precision, missed, stale);
    for (size_t k = 0; k < stale.count; k++)
        dual->gradient[places[k]] = stale.values[k];
    sx_arena_rewind(&dual->job->arena, mark);
}

/* Updates the rows at the first `count` of the dual's `places`, group by group. */
static void update_rows(sx_deferred *deferred, size_t count) {
    const sx_dual *dual = deferred->dual;
    for (uint32_t *places = dual->places; count > 0;) {
        size_t included = deferred->included[dual->rows[places[0]]], alike = 0;
        while (alike < count && deferred->included[dual->rows[places[alike]]] == included)
            alike++;
        for (size_t k = alike; k < count; k++) {
            uint32_t place = places[k];
            places[k] = places[alike];
            places[alike] = place;
            alike += deferred->included[dual->rows[place]] == included;
        }
        update_alike(deferred, included, places, alike);
        places += alike;
        count -= alike;
    }
}

void sx_deferred_update_first(sx_deferred *deferred, size_t count) {
    size_t behind = 0;
    for (size_t i = 0; i < count; i++) {
        deferred->dual->places[behind] = (uint32_t)i;
        behind += !sx_deferred_is_current(deferred, i);
    }
    update_rows(deferred, behind);
}

/* Updates the rows that the range takes in, once widened by so many spreads but at most the proven
 * bound.
 */
static bool update_within(sx_deferred *deferred, sx_bias_range range, double spreads) {
    const sx_dual dual = *deferred->dual; /* a copy, which the stores below cannot change */
    const uint8_t *included = deferred->included;
    if (!deferred->rounds)
        return false;
    double reaches[SX_DEFERRED_ROUNDS + 1], *slacks = dual.by_row;
    for (size_t r = 0; r < deferred->rounds; r++)
        reaches[r] = fmin(spreads * deferred->drifts[r].spread, deferred->drifts[r].max_error) +
                     (range.high - range.low) / 2;
    reaches[deferred->rounds] = NAN; /* which takes in no row */
    dual.scan->slacks(sx_dual_variables(&dual, 0, dual.count), (range.low + range.high) / 2,
                      slacks);
    size_t count = 0, behind = 0;
    for (size_t i = 0; i < dual.count; i++) {
        size_t rounds = included[dual.rows[i]];
        dual.places[count] = (uint32_t)i;
        count += slacks[i] <= reaches[rounds];
        behind += rounds < deferred->rounds;
    }
    /* A few stragglers would later cost a pass each over all the changes that they missed. */
    if ((double)count > SX_UPDATE_ALL_SHARE * (double)behind)
        sx_deferred_update_first(deferred, dual.count);
    else
        update_rows(deferred, count);
    return count > 0;
}

bool sx_deferred_update_likely(sx_deferred *deferred, sx_bias_range range) {
    return update_within(deferred, range, sx_likely_drifts(sx_has_few_features(deferred->dual)));
}

bool sx_deferred_update_possible(sx_deferred *deferred, sx_bias_range range) {
    return update_within(deferred, range, INFINITY);
}

/* The rows that were updated show how far the others have drifted. Those that changed are left out
 * of the spread, since a row moves its own gradient most.
 *
 * They also give the length of the change in the model, the root of change' K change. By Cauchy and
 * Schwarz no gradient moves by more than that times the root of K(x, x), if K is positive definite.
 */
static sx_drift drift_of(sx_dual *dual, sx_subvector changes, sx_subvector gradients) {
    double *moves = dual->by_row, sum = 0, squares = 0, square_length = 0;
    for (size_t i = 0; i < gradients.count; i++)
        moves[dual->rows[i]] = dual->gradient[i];
    for (size_t i = 0; i < gradients.count; i++) {
        double move = moves[gradients.rows[i]] -= gradients.values[i];
        sum += move;
        squares += move * move;
    }
    double shift = sum / (double)gradients.count;
    for (size_t k = 0; k < changes.count; k++) {
        double move = moves[changes.rows[k]] - shift;
        square_length -= changes.values[k] * move;
        squares -= move * move;
    }
    const sx_kmatrix *matrix = dual->kmatrix.matrix;
    /* Rounding may hide this much of a move, and so of the length. */
    double hidden = SX_DEVIATIONS * sqrt(sx_kmatrix_variance(matrix, dual->precision, changes));
    for (size_t k = 0; k < changes.count; k++)
        square_length = fmax(square_length, 0) + hidden * fabs(changes.values[k]);
    double unchanged = (double)(gradients.count - changes.count);
    return (sx_drift){shift, sqrt(fmax(squares - shift * sum, 0) / (unchanged + 1)),
                      matrix->definite ? sqrt(square_length * matrix->largest) + fabs(shift)
                                       : INFINITY};
}

/* When the log is full, all rows are updated. */
static void clear(sx_deferred *deferred) {
    sx_deferred_update_first(deferred, deferred->dual->count);
    memset(deferred->included, 0, deferred->dual->kmatrix.matrix->view.rows);
    deferred->drifts[0] = (sx_drift){0};
    deferred->rounds = deferred->log.count = 0;
}

static void log_round(sx_deferred *deferred, sx_subvector changes, sx_drift drift) {
    sx_subvector *log = &deferred->log;
    if (deferred->rounds == SX_DEFERRED_ROUNDS ||
        log->count + changes.count > deferred->dual->count)
        clear(deferred);
    deferred->starts[deferred->rounds] = log->count;
    memcpy(log->rows + log->count, changes.rows, changes.count * sizeof *log->rows);
    memcpy(log->values + log->count, changes.values, changes.count * sizeof(double));
    log->count += changes.count;
    for (size_t r = 0; r <= deferred->rounds; r++) {
        sx_drift *all = &deferred->drifts[r];
        all->shift += drift.shift;
        all->spread = sqrt(all->spread * all->spread + drift.spread * drift.spread);
        all->max_error += drift.max_error;
    }
    deferred->drifts[++deferred->rounds] = (sx_drift){0};
}

void sx_deferred_add_round(sx_deferred *deferred, sx_subvector changes, sx_subvector gradients) {
    sx_dual *dual = deferred->dual;
    if (dual->job->arena.failed)
        return;
    sx_drift drift = drift_of(dual, changes, gradients);
    log_round(deferred, changes, drift);
    for (size_t i = 0; i < gradients.count; i++)
        deferred->included[dual->rows[i]] = (uint8_t)deferred->rounds;
    for (size_t i = gradients.count; i < dual->count; i++)
        dual->gradient[i] += drift.shift;
    sx_kkt kkt = sx_dual_kkt(dual, gradients.count);
    sx_deferred_update_likely(deferred, (sx_bias_range){kkt.bottom, kkt.top});
}
