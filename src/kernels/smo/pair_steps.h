/* Two-variable steps on a Gram matrix, for the precision that real.h is set to. The pair is the
 * row that most wants to rise, and the partner with which it gains most (second-order selection).
 */
#ifndef SX_KERNELS_SMO_PAIR_STEPS_H
#define SX_KERNELS_SMO_PAIR_STEPS_H

#include <string.h>

#include "kernels/kmatrix/real.h"
#include "kernels/smo/pairs.h"

/* What the two passes of a step read. A penalty is 0 where beta can move that way and huge where
 * it cannot, so adding or subtracting it takes the row out of a search. */
typedef struct {
    real *gradient, *diagonal, *rise_penalty, *fall_penalty;
    real *indices; /* in their bits */
    size_t width;  /* a whole number of turns */
} pair_lanes;

/* A search runs this many maxima in turn, so that none waits for the one before. */
enum { TURN_VECTORS = 2, TURN = TURN_VECTORS * LANES };

#define EACH_VECTOR(lanes, turn, k)                              \
    for (size_t start = 0; start < (lanes).width; start += TURN) \
    SX_UNROLL for (size_t turn = 0, (k) = start; (turn) < TURN_VECTORS; (turn)++, (k) += LANES)

/* A search keeps each value's index in the value's last bits. One maximum then yields both, and no
 * two values tie, so the order of the comparisons does not matter. */
SX_INLINE vr tagged(pair_lanes lanes, size_t k, vr values) {
    return (vr)(((vr_bits)values & ~(real_bits)(SX_LARGEST_WORKING_SET - 1)) |
                (vr_bits)vr_load(lanes.indices + k));
}

SX_INLINE size_t index_of_largest(const vr best[TURN_VECTORS]) {
    return ((vr_bits)vr_fold_max(vr_max(best[0], best[1])))[0] & (SX_LARGEST_WORKING_SET - 1);
}

/* Applies a step that raised row i and lowered row j, and finds the next row to raise. */
SX_INLINE size_t update_and_pick(pair_lanes lanes, const real *row_i, const real *row_j,
                                 real step) {
    vr best[TURN_VECTORS] = {vr_set(-REAL_HUGE), vr_set(-REAL_HUGE)};
    EACH_VECTOR(lanes, turn, k) {
        vr gradient = vr_fma(vr_load(row_j + k) - vr_load(row_i + k), vr_set(step),
                             vr_load(lanes.gradient + k));
        vr_store(lanes.gradient + k, gradient);
        best[turn] =
            vr_max(tagged(lanes, k, gradient - vr_load(lanes.rise_penalty + k)), best[turn]);
    }
    return index_of_largest(best);
}

SX_INLINE vr slopes_from(pair_lanes lanes, real top, size_t k) {
    return top - (vr_load(lanes.gradient + k) + vr_load(lanes.fall_penalty + k));
}

/* The row to lower that gains most with row i, whose gradient is `top`. */
SX_INLINE size_t pick_partner(pair_lanes lanes, const real *row_i, size_t i, real top) {
    vr best[TURN_VECTORS] = {vr_set(0), vr_set(0)}, diagonal = vr_set(lanes.diagonal[i]);
    EACH_VECTOR(lanes, turn, k) {
        vr slope = vr_max(slopes_from(lanes, top, k), vr_set(0));
        vr curvature =
            vr_fma(vr_load(row_i + k), vr_set(-2), vr_load(lanes.diagonal + k) + diagonal);
        vr gain = slope * slope / vr_max(curvature, vr_set(REAL_TINY));
        best[turn] = vr_max(tagged(lanes, k, gain), best[turn]);
    }
    return index_of_largest(best);
}

/* The largest violation among all partners. */
SX_INLINE real steepest_slope(pair_lanes lanes, real top) {
    vr steepest[TURN_VECTORS] = {vr_set(0), vr_set(0)};
    EACH_VECTOR(lanes, turn, k)
        steepest[turn] = vr_max(slopes_from(lanes, top, k), steepest[turn]);
    return vr_fold_max(vr_max(steepest[0], steepest[1]))[0];
}

SX_INLINE void set_penalties(const sx_pair_problem *problem, pair_lanes lanes, size_t i) {
    static const real penalty[] = {REAL_HUGE, 0};
    lanes.rise_penalty[i] = penalty[problem->beta[i] < sx_upper(problem->bound[i])];
    lanes.fall_penalty[i] = penalty[problem->beta[i] > sx_lower(problem->bound[i])];
}

/* Only differences of the gradient matter. Taking the bias off leaves all digits to them. */
static pair_lanes start_lanes(const sx_pair_problem *problem) {
    size_t count = problem->gram.block.rows, width = sx_round_up(count, TURN);
    real *scratch = problem->scratch;
    pair_lanes lanes = {
        scratch, scratch + width, scratch + 2 * width, scratch + 3 * width, scratch + 4 * width,
        width};
    for (real_bits i = 0; i < width; i++)
        memcpy(lanes.indices + i, &i, sizeof i);
    for (size_t i = 0; i < count; i++) {
        lanes.gradient[i] = (real)(problem->gradient[i] - problem->bias);
        lanes.diagonal[i] = (real)problem->gram.diagonal[i];
        set_penalties(problem, lanes, i);
    }
    for (size_t i = count; i < width; i++) {
        lanes.gradient[i] = lanes.diagonal[i] = 0;
        lanes.rise_penalty[i] = lanes.fall_penalty[i] = REAL_HUGE;
    }
    return lanes;
}

/* Moves the pair by `step`, or exactly to the nearer bound; returns the distance. */
SX_INLINE double move_pair(const sx_pair_problem *problem, size_t i, size_t j, double step) {
    double *beta = problem->beta, high = sx_upper(problem->bound[i]),
           low = sx_lower(problem->bound[j]);
    double room_i = high - beta[i], room_j = beta[j] - low;
    step = step < room_i ? step : room_i;
    step = step < room_j ? step : room_j;
    beta[i] = step < room_i ? beta[i] + step : high;
    beta[j] = step < room_j ? beta[j] - step : low;
    return step;
}

static size_t pair_steps(const sx_pair_problem *problem, double tolerance, size_t limit) {
    pair_lanes lanes = start_lanes(problem);
    size_t count = problem->gram.block.rows, steps = 0;
    size_t i = update_and_pick(lanes, lanes.diagonal, lanes.diagonal, 0);
    for (; steps < limit && i < count; steps++) {
        const real *row_i = sx_gram_row(&problem->gram, i);
        real top = lanes.gradient[i] - lanes.rise_penalty[i];
        size_t j = pick_partner(lanes, row_i, i, top);
        real slope = top - (lanes.gradient[j] + lanes.fall_penalty[j]);
        if (!(slope > 0 &&
              ((double)slope > tolerance || (double)steepest_slope(lanes, top) > tolerance)))
            break;
        real curvature = (lanes.diagonal[i] - row_i[j]) + (lanes.diagonal[j] - row_i[j]);
        real ideal = slope / (curvature > REAL_TINY ? curvature : REAL_TINY);
        double step = move_pair(problem, i, j, (double)ideal);
        set_penalties(problem, lanes, i);
        set_penalties(problem, lanes, j);
        i = update_and_pick(lanes, row_i, sx_gram_row(&problem->gram, j), (real)step);
    }
    return steps;
}

#endif
