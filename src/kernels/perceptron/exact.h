/* The two steps of a walk that fix its bits: the sign of a score, and an update. */
#ifndef SX_KERNELS_PERCEPTRON_EXACT_H
#define SX_KERNELS_PERCEPTRON_EXACT_H

#include "kernels/perceptron/vectors.h"
#include "kernels/perceptron/walk.h"
#include "kernels/score.h"

/* Up to this many features, the exact score is quicker than any bound. */
enum { SCALAR_DIMS = 7 };

/* A number with the sign of the row's exact score, and finite only if that is.
 *
 * A sum of n products in any order is within n * 2^-53 of the sum of their sizes from the truth, so
 * a sum further than twice that from zero has the sign of every other. */
SX_INLINE double signed_score(row_shape shape, const double *weights, const double *row) {
    if (shape.dims > SCALAR_DIMS) {
        vd sum = vd_load(weights + shape.whole) * last_of_row(shape, row), size = vd_abs(sum);
        size_t j = 0;
        for (; j + QUAD <= shape.whole; j += QUAD) {
            vd p[4];
            SX_UNROLL
            for (size_t k = 0; k < 4; k++)
                p[k] = vd_load(weights + j + k * VD_LANES) * vd_load(row + j + k * VD_LANES);
            sum += (p[0] + p[1]) + (p[2] + p[3]);
            size += (vd_abs(p[0]) + vd_abs(p[1])) + (vd_abs(p[2]) + vd_abs(p[3]));
        }
        for (; j < shape.whole; j += VD_LANES) {
            vd product = vd_load(weights + j) * vd_load(row + j);
            sum += product;
            size += vd_abs(product);
        }
        double score = vd_fold_sum(sum)[0], total = vd_fold_sum(size)[0];
        if (fabs(score) * (0x1p51 / (double)(shape.dims + 1)) > total && total < SX_MOST_SQUARE)
            return score;
    }
    return sx_score(weights, weights[shape.dims], row, shape.dims);
}

/* Updates that have yet to reach the weights. */
typedef struct {
    const double *rows[SX_BLOCK_ROWS];
    double steps[SX_BLOCK_ROWS];
    size_t count;
} update_queue;

SX_INLINE void enqueue(update_queue *queue, const sx_matrix *data, size_t dims, double rate,
                       size_t row) {
    queue->rows[queue->count] = data->x + row * dims;
    queue->steps[queue->count++] = rate * data->y[row];
}

SX_INLINE void apply_to_vectors(const update_queue *queue, size_t j, size_t vectors,
                                const double *from, double *to, size_t stride) {
    vd w[4];
    SX_UNROLL
    for (size_t v = 0; v < vectors; v++)
        w[v] = vd_load(from + j + v * VD_LANES);
    for (size_t i = 0; i < queue->count; i++) {
        SX_UNROLL
        for (size_t v = 0; v < vectors; v++) {
            w[v] += queue->steps[i] * vd_load(queue->rows[i] + j + v * VD_LANES);
            vd_store(to + i * stride + j + v * VD_LANES, w[v]);
        }
    }
}

/* Empties the queue, writing the weights after update i to `to + i * stride`. Each weight takes its
 * updates in order, but the rows are read side by side, which memory serves faster. */
SX_INLINE void apply_queue(update_queue *queue, row_shape shape, const double *from, double *to,
                           size_t stride) {
    if (queue->count == 0)
        return;
    size_t j = 0;
    for (; j + QUAD <= shape.whole; j += QUAD)
        apply_to_vectors(queue, j, 4, from, to, stride);
    for (; j < shape.whole; j += VD_LANES)
        apply_to_vectors(queue, j, 1, from, to, stride);
    vd last = vd_load(from + j);
    for (size_t i = 0; i < queue->count; i++) {
        last += queue->steps[i] * last_of_row(shape, queue->rows[i]);
        vd_store(to + i * stride + j, last);
    }
    queue->count = 0;
}

SX_INLINE void record_update(sx_walk *walk, size_t row, size_t place) {
    if (walk->log)
        *walk->log++ = (uint32_t)row;
    walk->clean_since = place + 1;
    walk->updates++;
}

#endif
