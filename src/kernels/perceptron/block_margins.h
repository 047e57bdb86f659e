/* The margins of a block of rows under quantised weights, and the bound on their error. */
#ifndef SX_KERNELS_PERCEPTRON_BLOCK_MARGINS_H
#define SX_KERNELS_PERCEPTRON_BLOCK_MARGINS_H

#include "kernels/perceptron/exact.h"

enum { BLOCK_VECTORS = SX_PLA_BLOCK_ROWS / VF_LANES };

static const float cosine_per_product = (float)(1 / (SX_INT16_LENGTH * SX_INT16_LENGTH));

/* A row's margin is y * score over the row's length and the rate. */
typedef struct {
    vf margins[BLOCK_VECTORS];
    vf error; /* the most by which any of them is off */
} bounded_margins;

/* The weights are quantised as if they were somewhat longer, so that one scale lasts for many
 * blocks. An update is with a row whose margin is not positive, so it adds at most that row's
 * squared length to the weights'. Lengths here are divided by the rate. */
typedef struct {
    double scale;
    float length;
    double room; /* what the weights' squared length may still gain */
} weights_scale;

SX_INLINE weights_scale scale_for(const sx_pla_state *state, size_t whole, float row_length) {
    double square = vd_fold_sum(squares(state->weights, whole, vd_load(state->weights + whole)))[0];
    double room = PLA_RESCALE_UPDATES * (double)row_length * row_length;
    square += room * state->rate * state->rate;
    if (!sx_can_normalise(square))
        return (weights_scale){0, INFINITY, -1};
    double length = sqrt(square);
    return (weights_scale){SX_INT16_LENGTH / length, sx_float_length(length / state->rate), room};
}

/* A bit for each row whose margin is certainly above zero, or certainly below. */
SX_INLINE unsigned certainly(const bounded_margins *current, bool right) {
    unsigned bits = 0;
    SX_EACH(v, BLOCK_VECTORS) {
        vf margin = current->margins[v];
        bits |= mf_bits(right ? vf_lt(current->error, margin) : vf_lt(margin, -current->error))
                << v * VF_LANES;
    }
    return bits;
}

/* Each vector that goes into a margin adds this many times its length to the error: two
 * quantisation errors, and 2^-19 for some twenty roundings in single precision. Callers add 1e-30
 * for underflow. */
SX_INLINE float margin_precision(size_t dims) {
    return 2 * sx_quantisation_error(dims) / SX_COSINE_UNIT * cosine_per_product + 0x1p-19F;
}

#endif
