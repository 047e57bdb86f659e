#include "solvers/svm/smo/primal.h"

#include <math.h>
#include <string.h>

#include "kernels/score.h"
#include "solvers/svm/smo/symmetric.h"

enum { TILE_ROWS = 64 };
static const size_t counted_a_feature = 12; /* rows in the Hessian's sample, at first */
static const double flat_enough = 0.1;      /* of the slope at the start, for the line search */
static const double short_step = 0.4;

bool sx_primal_init(sx_primal *primal, sx_dual *dual, double stiffness) {
    sx_arena *arena = &dual->job->arena;
    size_t dims = dual->engine.space.dims, count = dual->count;
    *primal = (sx_primal){
        .dual = dual,
        .dims = dims,
        .springs = {dual->beta, dual->gradient, SX_NEW(arena, double, count),
                    SX_ZEROS(arena, double, count), dual->high, dual->C, stiffness, count},
        .share = 1,
        .weights = SX_ZEROS(arena, double, dims + 1),
        .implied = SX_ZEROS(arena, double, dims + 1),
        .direction = SX_ZEROS(arena, double, dims + 1),
        .moments = sx_symmetric_new(&dual->engine, dims + 1, 0),
        .factor = sx_symmetric_new(&dual->engine, dims + 1, 1),
        .counted = SX_ZEROS(arena, bool, count),
        .most_counted = counted_a_feature * (dims + 16),
        .lists = {SX_NEW(arena, uint32_t, count), SX_NEW(arena, uint32_t, count)},
    };
    size_t stride = primal->moments.stride;
    primal->tile = (sx_block){SX_ZEROS(arena, double, TILE_ROWS *stride), 0, dims, stride};
    if (arena->failed)
        return false;
    for (size_t i = 0; i < TILE_ROWS; i++)
        sx_symmetric_row(primal->tile, i)[dims] = 1;
    sx_symmetric_clear(primal->moments);
    return true;
}

static void add_moments(sx_primal *primal, const uint32_t *rows, size_t count, bool negate) {
    sx_engine *engine = &primal->dual->engine;
    for (size_t first = 0; first < count; first += TILE_ROWS) {
        primal->tile.rows = sx_min(TILE_ROWS, count - first);
        engine->tables[SX_DOUBLE]->gather(&engine->space, rows + first, primal->tile);
        sx_symmetric_add(engine, primal->moments, 0, primal->tile, negate);
    }
}

/* Follows the rows that have become free or ceased to be, or starts afresh if that is less work. */
static void update_moments(sx_primal *primal) {
    const sx_dual *dual = primal->dual;
    uint32_t *entering = primal->lists[0], *leaving = primal->lists[1];
    bool *counted = primal->counted;
    size_t count = primal->springs.count, entered = 0, left = 0, stayed = 0;
    primal->free = sx_dual_survey(dual, count).free;
    for (primal->one_in = 1; primal->free > primal->most_counted * primal->one_in;)
        primal->one_in *= 2;
    uint32_t sampled = (uint32_t)(UINT32_MAX / primal->one_in);
    for (size_t i = 0; i < count; i++) {
        uint32_t row = dual->rows[i];
        bool drawn = sx_mix(row) <= sampled, now = sx_is_free(dual, i) & drawn;
        bool before = counted[row];
        counted[row] = now;
        entering[entered] = leaving[left] = row;
        entered += now & !before;
        left += before & !now;
        stayed += now & before;
    }
    if (stayed < left) {
        sx_symmetric_clear(primal->moments);
        entered = left = 0;
        for (size_t i = 0; i < count; i++) {
            entering[entered] = dual->rows[i];
            entered += counted[dual->rows[i]];
        }
    }
    add_moments(primal, entering, entered, false);
    add_moments(primal, leaving, left, true);
}

/* Returns the decrement. The ridges stand in for rounding, and for a bias with no free row. */
static double find_direction(sx_primal *primal) {
    sx_engine *engine = &primal->dual->engine;
    sx_block factor = primal->factor;
    size_t dims = primal->dims;
    double weight = primal->springs.stiffness * (double)primal->one_in;
    memcpy(factor.at, primal->moments.at,
           (factor.rows + SX_SMO_TILE) * factor.stride * sizeof(double));
    for (size_t k = 0; k <= dims; k++) {
        double *row = sx_symmetric_row(factor, k), share = k < dims ? primal->share : 0;
        row[k] += 1e-11 * row[k] + (k < dims ? share / weight : 1e-3);
        row[dims + 1] = (primal->implied[k] - share * primal->weights[k]) / weight;
    }
    if (!sx_cholesky(engine, factor))
        return 0;
    for (size_t k = 0; k <= dims; k++)
        primal->direction[k] = sx_symmetric_row(factor, k)[dims + 1];
    double decrement = weight * sx_score(primal->direction, 0, primal->direction, dims + 1);
    engine->cholesky->back_substitute(factor, primal->direction);
    return decrement;
}

/* Newton's method on the slope along the direction, kept inside a bracket. */
static double line_search(const sx_primal *primal, double decrement) {
    double square = primal->share * sx_score(primal->direction, 0, primal->direction, primal->dims);
    double length = 1, low = 0, high = HUGE_VAL;
    for (int attempt = 0; attempt < 40; attempt++) {
        sx_pull at = primal->dual->engine.rows->pull_at(&primal->springs, length);
        double slope = length * square + at.pull - decrement;
        if (fabs(slope) <= flat_enough * decrement)
            return length;
        *(slope < 0 ? &low : &high) = length;
        length -= slope / (square + at.curvature);
        if (!(length > low && length < high))
            length = isinf(high) ? 2 * low : low > 0 ? sqrt(low * high) : high / 8;
    }
    return low;
}

static void advance(sx_primal *primal, double length) {
    sx_dual *dual = primal->dual;
    sx_arena_mark mark = sx_arena_here(&dual->job->arena);
    sx_terms changes = {primal->lists[0], dual->by_row, 0};
    changes.count = dual->engine.rows->advance(&primal->springs, length, dual->rows, changes.rows,
                                               changes.coefficients);
    const double *moved = sx_engine_weights(&dual->engine, changes);
    for (size_t k = 0; moved && k <= primal->dims; k++) {
        primal->implied[k] += moved[k];
        primal->weights[k] += length * primal->direction[k];
    }
    sx_arena_rewind(&dual->job->arena, mark);
}

void sx_primal_anchor(sx_primal *primal) {
    memcpy(primal->springs.anchor, primal->springs.beta, primal->springs.count * sizeof(double));
    advance(primal, 0);
}

double sx_primal_step(sx_primal *primal) {
    sx_dual *dual = primal->dual;
    size_t count = primal->springs.count;
    dual->job->outcome.updates++;
    update_moments(primal);
    double decrement = find_direction(primal);
    if (!(decrement > 0 && decrement < HUGE_VAL))
        return 0;
    for (size_t i = 0; i < count; i++)
        primal->springs.rate[i] = -primal->direction[primal->dims];
    sx_engine_subtract_scores(&dual->engine, primal->direction, dual->rows, count,
                              primal->springs.rate);
    double length = line_search(primal, decrement);
    advance(primal, length);
    if (primal->one_in > 1 && length < short_step) /* the sample has missed rows that matter */
        primal->most_counted *= 2;
    return length > 0 ? decrement : 0;
}

double sx_primal_mismatch(const sx_primal *primal) {
    double sum = 0, imbalance = primal->implied[primal->dims];
    for (size_t k = 0; k < primal->dims; k++) {
        double difference = primal->weights[k] - primal->implied[k] / primal->share;
        sum += difference * difference;
    }
    double largest = primal->dual->engine.largest;
    return sqrt(sum * largest) + fabs(imbalance) * largest;
}
