/* Two-variable steps on a Gram matrix, with second-order choice of the pair. */
#ifndef SX_KERNELS_SMO_PAIRS_H
#define SX_KERNELS_SMO_PAIRS_H

#include "base/arena.h"
#include "kernels/smo/tile.h"

/* What the two passes of a step read. A wall is 0 where beta can move that way and huge where it
 * cannot, so adding or subtracting it takes the row out of a search. */
typedef struct {
    real *gradient, *diagonal, *wall_above, *wall_below;
    size_t width;
} pair_lanes;

/* A search keeps each value's index in the value's last bits. One maximum then yields both, and no
 * two values tie, so the order of the comparisons does not matter. */
SX_INLINE vr tagged(vr values, vr_bits indices) {
    return (vr)(((vr_bits)values & ~(real_bits)(SX_SMO_LARGEST_SET - 1)) | indices);
}

SX_INLINE size_t index_of_largest(vr tags) {
    return ((vr_bits)vr_fold_max(tags))[0] & (SX_SMO_LARGEST_SET - 1);
}

SX_INLINE vr_bits first_indices(void) {
    vr_bits indices = {0};
    for (real_bits lane = 0; lane < LANES; lane++)
        indices[lane] = lane;
    return indices;
}

/* Applies a step that raised row i and lowered row j, and finds the next row to raise. */
SX_INLINE size_t update_and_pick(pair_lanes lanes, const real *row_i, const real *row_j,
                                 real step) {
    vr best = vr_set(-REAL_HUGE);
    vr_bits indices = first_indices();
    for (size_t k = 0; k < lanes.width; k += LANES, indices += LANES) {
        vr gradient = vr_fma(vr_load(row_j + k) - vr_load(row_i + k), vr_set(step),
                             vr_load(lanes.gradient + k));
        vr_store(lanes.gradient + k, gradient);
        best = vr_max(tagged(gradient - vr_load(lanes.wall_above + k), indices), best);
    }
    return index_of_largest(best);
}

/* The row to lower that gains most with row i, and the largest violation among all partners. */
SX_INLINE size_t pick_partner(pair_lanes lanes, const real *row_i, size_t i, real *gap) {
    vr best = vr_set(0), widest = vr_set(0);
    vr top = vr_set(lanes.gradient[i] - lanes.wall_above[i]), diagonal = vr_set(lanes.diagonal[i]);
    vr_bits indices = first_indices();
    for (size_t k = 0; k < lanes.width; k += LANES, indices += LANES) {
        vr slope = top - (vr_load(lanes.gradient + k) + vr_load(lanes.wall_below + k));
        slope = vr_max(slope, vr_set(0));
        vr curvature =
            vr_fma(vr_load(row_i + k), vr_set(-2), vr_load(lanes.diagonal + k) + diagonal);
        vr gain = slope * slope / vr_max(curvature, vr_set(REAL_TINY));
        widest = vr_max(slope, widest);
        best = vr_max(tagged(gain, indices), best);
    }
    *gap = vr_fold_max(widest)[0];
    return index_of_largest(best);
}

SX_INLINE void set_walls(const sx_pair_problem *problem, pair_lanes lanes, size_t i) {
    static const real wall[] = {REAL_HUGE, 0};
    lanes.wall_above[i] = wall[problem->beta[i] < problem->high[i]];
    lanes.wall_below[i] = wall[problem->beta[i] > problem->high[i] - problem->C];
}

/* Only differences of the gradient matter. Taking the bias off leaves all digits to them. */
static pair_lanes start_lanes(const sx_pair_problem *problem) {
    size_t count = problem->gram.rows, width = sx_round_up(count, LANES);
    real *scratch = problem->scratch;
    pair_lanes lanes = {scratch, scratch + width, scratch + 2 * width, scratch + 3 * width, width};
    for (size_t i = 0; i < count; i++) {
        lanes.gradient[i] = (real)(problem->gradient[i] - problem->bias);
        lanes.diagonal[i] = row_of(problem->gram, i)[i];
        set_walls(problem, lanes, i);
    }
    for (size_t i = count; i < width; i++) {
        lanes.gradient[i] = lanes.diagonal[i] = 0;
        lanes.wall_above[i] = lanes.wall_below[i] = REAL_HUGE;
    }
    return lanes;
}

/* Moves the pair by `step`, or exactly to the nearer bound; returns the distance. */
SX_INLINE double move_pair(const sx_pair_problem *problem, size_t i, size_t j, double step) {
    double *beta = problem->beta, high = problem->high[i], low = problem->high[j] - problem->C;
    double room_i = high - beta[i], room_j = beta[j] - low;
    step = step < room_i ? step : room_i;
    step = step < room_j ? step : room_j;
    beta[i] = step < room_i ? beta[i] + step : high;
    beta[j] = step < room_j ? beta[j] - step : low;
    return step;
}

static size_t pair_steps(const sx_pair_problem *problem, double tolerance, size_t limit) {
    pair_lanes lanes = start_lanes(problem);
    size_t count = problem->gram.rows, steps = 0;
    size_t i = update_and_pick(lanes, lanes.diagonal, lanes.diagonal, 0);
    for (; steps < limit && i < count; steps++) {
        const real *row_i = row_of(problem->gram, i);
        real gap = 0;
        size_t j = pick_partner(lanes, row_i, i, &gap);
        real slope = lanes.gradient[i] - (lanes.gradient[j] + lanes.wall_below[j]);
        if (!((double)gap > tolerance && slope > 0))
            break;
        real curvature = (lanes.diagonal[i] - row_i[j]) + (lanes.diagonal[j] - row_i[j]);
        real ideal = slope / (curvature > REAL_TINY ? curvature : REAL_TINY);
        double step = move_pair(problem, i, j, (double)ideal);
        set_walls(problem, lanes, i);
        set_walls(problem, lanes, j);
        i = update_and_pick(lanes, row_i, row_of(problem->gram, j), (real)step);
    }
    return steps;
}

#endif
