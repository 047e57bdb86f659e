#include "solvers/svm/smo/backlog.h"

#include <math.h>
#include <string.h>

/* A row is likely to be a violator within this many spreads of the margin. */
static double likely_spreads(const sx_dual *dual) {
    return sx_engine_is_narrow(&dual->engine) ? 12 : 3;
}

/* When the log is full, all rows are told. */
static size_t log_capacity(const sx_dual *dual) {
    return dual->count;
}

void sx_backlog_open(sx_backlog *backlog) {
    sx_dual *dual = backlog->dual;
    backlog->log = sx_dual_new_terms(dual, log_capacity(dual));
    backlog->log.count = 0;
    backlog->heard = SX_ZEROS(&dual->job->arena, uint8_t, dual->count);
}

/* The rounds from `first` on, with one term a row. */
static sx_terms missed_since(const sx_backlog *backlog, size_t first) {
    sx_terms log = backlog->log;
    size_t begin = backlog->starts[first];
    double *sums = backlog->dual->by_row;
    sx_terms missed = sx_dual_new_terms(backlog->dual, log.count - begin);
    if (!missed.count)
        return missed;
    for (size_t k = begin; k < log.count; k++)
        sums[log.rows[k]] = 0;
    for (size_t k = begin; k < log.count; k++)
        sums[log.rows[k]] += log.coefficients[k];
    missed.count = 0;
    for (size_t k = begin; k < log.count; k++) {
        sx_add_unless_zero(&missed, log.rows[k], sums[log.rows[k]]);
        sums[log.rows[k]] = 0;
    }
    return missed;
}

/* Tells the rows at these places, which have all heard of the same rounds. */
static void tell_alike(sx_backlog *backlog, size_t heard, const uint32_t *places, size_t count) {
    sx_dual *dual = backlog->dual;
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_terms missed = missed_since(backlog, heard), told = sx_dual_new_terms(dual, count);
    for (size_t k = 0; k < told.count; k++) {
        told.rows[k] = dual->rows[places[k]];
        told.coefficients[k] = dual->gradient[places[k]] - backlog->drifts[heard].shift;
        backlog->heard[told.rows[k]] = (uint8_t)backlog->rounds;
    }
    sx_engine_subtract(&dual->engine, dual->engine.precision, missed, told.rows, told.count,
                       told.coefficients);
    for (size_t k = 0; k < told.count; k++)
        dual->gradient[places[k]] = told.coefficients[k];
    sx_arena_rewind(&dual->job->arena, mark);
}

/* Tells the rows at the first `count` of the dual's `places`, group by group. */
static void tell(sx_backlog *backlog, size_t count) {
    const sx_dual *dual = backlog->dual;
    for (uint32_t *places = dual->places; count > 0;) {
        size_t heard = backlog->heard[dual->rows[places[0]]], alike = 0;
        while (alike < count && backlog->heard[dual->rows[places[alike]]] == heard)
            alike++;
        for (size_t k = alike; k < count; k++) {
            uint32_t place = places[k];
            places[k] = places[alike];
            places[alike] = place;
            alike += backlog->heard[dual->rows[place]] == heard;
        }
        tell_alike(backlog, heard, places, alike);
        places += alike;
        count -= alike;
    }
}

void sx_backlog_tell_first(sx_backlog *backlog, size_t count) {
    size_t behind = 0;
    for (size_t i = 0; i < count; i++) {
        backlog->dual->places[behind] = (uint32_t)i;
        behind += !sx_backlog_has_told(backlog, i);
    }
    tell(backlog, behind);
}

/* Tells the rows that the band takes in, once widened by so many spreads but at most the bound. */
static bool tell_within(sx_backlog *backlog, sx_band band, double spreads) {
    const sx_dual dual = *backlog->dual; /* a copy, which the stores below cannot change */
    const uint8_t *heard = backlog->heard;
    if (!backlog->rounds)
        return false;
    double reaches[SX_BACKLOG_ROUNDS + 1], *slacks = dual.by_row;
    for (size_t r = 0; r < backlog->rounds; r++)
        reaches[r] = fmin(spreads * backlog->drifts[r].spread, backlog->drifts[r].bound);
    reaches[backlog->rounds] = NAN; /* which takes in no row */
    sx_standing standing = {dual.beta,
                            dual.gradient,
                            dual.high,
                            dual.C,
                            .bias = (band.low + band.high) / 2,
                            .gap = band.high - band.low};
    dual.engine.rows->slacks(&standing, dual.count, slacks);
    size_t count = 0;
    for (size_t i = 0; i < dual.count; i++) {
        dual.places[count] = (uint32_t)i;
        count += slacks[i] <= reaches[heard[dual.rows[i]]];
    }
    tell(backlog, count);
    return count > 0;
}

bool sx_backlog_tell_likely(sx_backlog *backlog, sx_band band) {
    return tell_within(backlog, band, likely_spreads(backlog->dual));
}

bool sx_backlog_tell_possible(sx_backlog *backlog, sx_band band) {
    return tell_within(backlog, band, INFINITY);
}

/* The rows that were told show how far the others have drifted. Those that changed are left out of
 * the spread, since a row moves its own gradient most.
 *
 * They also give the length of the change in the model, the root of change' K change. By Cauchy and
 * Schwarz no gradient moves by more than that times the root of K(x, x), if K is positive definite.
 */
static sx_drift drift_of(sx_dual *dual, sx_terms changes, sx_terms gradients) {
    double *moves = dual->by_row, sum = 0, squares = 0, square_length = 0;
    for (size_t i = 0; i < gradients.count; i++)
        moves[dual->rows[i]] = dual->gradient[i];
    for (size_t i = 0; i < gradients.count; i++) {
        double move = moves[gradients.rows[i]] -= gradients.coefficients[i];
        sum += move;
        squares += move * move;
    }
    double shift = sum / (double)gradients.count;
    for (size_t k = 0; k < changes.count; k++) {
        double move = moves[changes.rows[k]] - shift;
        square_length -= changes.coefficients[k] * move;
        squares -= move * move;
    }
    const sx_engine *engine = &dual->engine;
    /* Rounding may hide this much of a move, and so of the length. */
    double hidden = SX_DEVIATIONS * sqrt(sx_engine_variance(engine, changes, engine->precision));
    for (size_t k = 0; k < changes.count; k++)
        square_length = fmax(square_length, 0) + hidden * fabs(changes.coefficients[k]);
    bool definite = engine->space.coef0 >= 0;
    double unchanged = (double)(gradients.count - changes.count);
    return (sx_drift){shift, sqrt(fmax(squares - shift * sum, 0) / (unchanged + 1)),
                      definite ? sqrt(square_length * engine->largest) + fabs(shift) : INFINITY};
}

static void clear(sx_backlog *backlog) {
    sx_backlog_tell_first(backlog, backlog->dual->count);
    memset(backlog->heard, 0, backlog->dual->count);
    backlog->drifts[0] = (sx_drift){0};
    backlog->rounds = backlog->log.count = 0;
}

static void log_round(sx_backlog *backlog, sx_terms changes, sx_drift drift) {
    sx_terms *log = &backlog->log;
    if (backlog->rounds == SX_BACKLOG_ROUNDS ||
        log->count + changes.count > log_capacity(backlog->dual))
        clear(backlog);
    backlog->starts[backlog->rounds] = log->count;
    memcpy(log->rows + log->count, changes.rows, changes.count * sizeof *log->rows);
    memcpy(log->coefficients + log->count, changes.coefficients, changes.count * sizeof(double));
    log->count += changes.count;
    for (size_t r = 0; r <= backlog->rounds; r++) {
        sx_drift *all = &backlog->drifts[r];
        all->shift += drift.shift;
        all->spread = sqrt(all->spread * all->spread + drift.spread * drift.spread);
        all->bound += drift.bound;
    }
    backlog->drifts[++backlog->rounds] = (sx_drift){0};
}

void sx_backlog_add(sx_backlog *backlog, sx_terms changes, sx_terms gradients) {
    sx_dual *dual = backlog->dual;
    if (dual->job->arena.failed)
        return;
    sx_drift drift = drift_of(dual, changes, gradients);
    log_round(backlog, changes, drift);
    for (size_t i = 0; i < gradients.count; i++)
        backlog->heard[dual->rows[i]] = (uint8_t)backlog->rounds;
    for (size_t i = gradients.count; i < dual->count; i++)
        dual->gradient[i] += drift.shift;
    sx_survey survey = sx_dual_survey(dual, gradients.count);
    sx_backlog_tell_likely(backlog, (sx_band){survey.bottom, survey.top});
}
