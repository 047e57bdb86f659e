/* The two steps of the training loop that fix its bits: the sign of a score, and an update. */
#ifndef SX_KERNELS_PERCEPTRON_EXACT_H
#define SX_KERNELS_PERCEPTRON_EXACT_H

#include <string.h>

#include "kernels/perceptron/training.h"
#include "kernels/perceptron/vectors.h"
#include "kernels/score.h"

/* Whether a sum of `count` products, taken in any order, has the sign of the exact score. Each such
 * sum is within count * 2^-53 * size of the truth, where `size` adds up the absolute products. */
SX_INLINE bool has_exact_sign(double sum, double size, size_t count) {
    return fabs(sum) * 0x1p51 > size * (double)(int64_t)count && size < SX_MOST_WEIGHT_SQUARE;
}

/* A number with the sign of a dense row's exact score, and finite only if that is. */
SX_INLINE double signed_score(row_shape shape, const double *weights, const double *row) {
    if (shape.dims > PLA_SCALAR_DIMS) {
        vd sum = vd_load(weights + shape.whole) * last_of_row(shape, row), size = vd_abs(sum);
        size_t j = 0;
        for (; j + QUAD <= shape.whole; j += QUAD) {
            vd p[4];
            SX_EACH(k, 4)
                p[k] = vd_load(weights + j + k * VD_LANES) * vd_load(row + j + k * VD_LANES);
            sum += (p[0] + p[1]) + (p[2] + p[3]);
            size += (vd_abs(p[0]) + vd_abs(p[1])) + (vd_abs(p[2]) + vd_abs(p[3]));
        }
        for (; j < shape.whole; j += VD_LANES) {
            vd product = vd_load(weights + j) * vd_load(row + j);
            sum += product;
            size += vd_abs(product);
        }
        double score = vd_fold_sum(sum)[0];
        if (has_exact_sign(score, vd_fold_sum(size)[0], shape.dims + 1))
            return score;
    }
    return sx_score(weights, weights[shape.dims], row, shape.dims);
}

/* Long rows are fetched this far ahead of their use. */
enum { ROW_VALUES_AHEAD = 128 };

/* Updates that have yet to reach the weights. */
typedef struct {
    const double *rows[SX_PLA_BLOCK_ROWS];
    double steps[SX_PLA_BLOCK_ROWS];
    size_t count;
} update_queue;

SX_INLINE void enqueue(update_queue *queue, const sx_examples *rows, size_t dims, double rate,
                       size_t row) {
    queue->rows[queue->count] = sx_dense_example(rows, row, dims);
    queue->steps[queue->count++] = rate * rows->y[row];
}

SX_INLINE void apply_to_vectors(const update_queue *queue, size_t j, size_t vectors,
                                const double *from, double *to, size_t stride) {
    vd w[4];
    SX_EACH(v, vectors)
        w[v] = vd_load(from + j + v * VD_LANES);
    for (size_t i = 0; i < queue->count; i++) {
        SX_EACH(v, vectors) {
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
    for (; j + QUAD + ROW_VALUES_AHEAD <= shape.whole; j += QUAD) {
        for (size_t i = 0; i < queue->count; i++)
            SX_EACH(line, (QUAD + LINE_DOUBLES - 1) / LINE_DOUBLES)
                __builtin_prefetch(queue->rows[i] + j + ROW_VALUES_AHEAD + line * LINE_DOUBLES);
        apply_to_vectors(queue, j, 4, from, to, stride);
    }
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

typedef struct {
    const double *values;
    const uint32_t *columns;
    size_t count;
} sparse_row;

SX_INLINE sparse_row sparse_row_at(const sx_examples *rows, size_t i) {
    const size_t *start = rows->starts + sx_list_item(rows->index, i);
    return (sparse_row){rows->values + *start, rows->columns + *start, start[1] - *start};
}

/* Gathering is quickest into narrow vectors, on every instruction set. */
typedef double pair __attribute__((vector_size(16), aligned(8)));
typedef int64_t pair_bits __attribute__((vector_size(16)));

/* A number with the sign of the exact score, and finite only if that is. Short rows are summed in
 * order, for the next row's sum can start meanwhile. */
SX_INLINE double sparse_signed_score(const double *weights, double bias, sparse_row x) {
    if (x.count >= PLA_SCALAR_VALUES) {
        pair sum = {bias, 0}, size = {fabs(bias), 0};
        size_t k = 0;
        for (; k + 4 <= x.count; k += 4) {
            pair p[2];
            SX_EACH(h, 2) {
                const uint32_t *at = x.columns + k + 2 * h;
                p[h] =
                    (pair){weights[at[0]], weights[at[1]]} * *(const pair *)(x.values + k + 2 * h);
            }
            sum += p[0] + p[1];
            size += (pair)((pair_bits)p[0] & INT64_MAX) + (pair)((pair_bits)p[1] & INT64_MAX);
        }
        double score = sum[0] + sum[1], total = size[0] + size[1];
        SX_EACH(back, 3) { /* without a loop of unpredictable length */
            size_t at = x.count - 1 - back;
            double product = weights[x.columns[at]] * x.values[at] * (double)(at >= k);
            score += product;
            total += fabs(product);
        }
        if (has_exact_sign(score, total, x.count + 1))
            return score;
    }
    double sum = 0;
    for (size_t k = 0; k < x.count; k++)
        sum += weights[x.columns[k]] * x.values[k];
    return sum + bias;
}

SX_INLINE void add_sparse_row(double *weights, size_t dims, double step, sparse_row x) {
    for (size_t k = 0; k < x.count; k++)
        weights[x.columns[k]] += step * x.values[k];
    weights[dims] += step;
}

/* Rows that come out of order are fetched in two steps: their offsets, and then their first values.
 */
SX_INLINE void prefetch_sparse_rows(const sx_examples *rows, const uint32_t *list, size_t i,
                                    size_t end) {
    enum { ROWS_AHEAD = 4, PREFETCHED_LINES = 8 };
    if (!(list || rows->index) || i + 2 * ROWS_AHEAD >= end)
        return;
    __builtin_prefetch(rows->starts +
                       sx_list_item(rows->index, sx_list_item(list, i + 2 * ROWS_AHEAD)));
    sparse_row x = sparse_row_at(rows, sx_list_item(list, i + ROWS_AHEAD));
    SX_EACH(line, PREFETCHED_LINES) { /* a fixed number, so that no branch depends on the row */
        __builtin_prefetch(x.values + sx_min(line * LINE_DOUBLES, x.count));
        if (line % 2 == 0)
            __builtin_prefetch(x.columns + sx_min(line * LINE_DOUBLES, x.count));
    }
}

/* The `measure` of training.h, for either storage. */
SX_INLINE bool measure_examples(const sx_examples *rows, size_t begin, size_t end, float *lengths) {
    bool in_range = true;
    for (size_t i = begin, count = 0; i < end; i++) {
        const double *x = sx_example_values(rows, i, &count);
        row_shape shape = shape_of(count);
        double square = vd_fold_sum(squares(x, shape.whole, last_of_row(shape, x)))[0];
        lengths[i] = sx_float_length(sqrt(square));
        in_range &= square <= SX_MOST_ROW_SQUARE;
    }
    return in_range;
}

#endif
