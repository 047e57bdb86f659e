#include "kernels/kmatrix/rows.h"

#include <math.h>

#include "base/arena.h"
#include "kernels/simd/sum.h"

/* (row - centre) . weights, or its own square where there are no weights. */
SX_INLINE double dense_dot(const sx_points *points, size_t row, size_t later_row,
                           const double *weights, bool square) {
    const double *x = sx_dense_point(points, row), *later = sx_dense_point(points, later_row);
    size_t k = 0, dims = points->dims;
    double sum = 0;
    if (dims >= SUM_LANES) {
        vd lanes[SUM_VECTORS] = {{0}};
        for (; k + SUM_LANES <= dims; k += SUM_LANES) {
            __builtin_prefetch(later + k);
            SX_EACH(v, SUM_VECTORS) {
                size_t at = k + v * VD_LANES;
                vd value = vd_load(x + at) - vd_load(points->centre + at);
                lanes[v] += value * (square ? value : vd_load(weights + at));
            }
        }
        sum = vd_sum_lanes(lanes);
    }
    SX_EACH(tail, SUM_LANES - 1) {
        if (k + tail == dims)
            break;
        double value = x[k + tail] - points->centre[k + tail];
        sum += value * (square ? value : weights[k + tail]);
    }
    return sum;
}

SX_INLINE double sparse_dot(const sx_points *points, size_t row, const double *weights,
                            bool square) {
    const size_t *start = sx_sparse_point(points, row);
    double sum = 0;
    for (size_t k = start[0]; k < start[1]; k++)
        sum += points->values[k] * (square ? points->values[k] : weights[points->columns[k]]);
    return sum;
}

static void square_norms(const sx_points *shared, size_t begin, size_t end, double *squares) {
    const sx_points points = *shared; /* a copy, which the stores cannot change */
    for (size_t i = begin; i < end; i++)
        squares[i] = points.starts ? sparse_dot(&points, i, NULL, true)
                                   : dense_dot(&points, i, sx_min(i + 1, end - 1), NULL, true);
}

static void quantise(const sx_points *shared, size_t begin, size_t end, double factor,
                     int16_t *quantised) {
    const sx_points points = *shared;
    size_t length = sx_round_up(points.dims, 2), step = 4 * (size_t)VD_LANES;
    for (size_t i = begin; i < end; i++) {
        const double *x = sx_dense_point(&points, i);
        int16_t *to = quantised + i * length;
        to[length - 1] = 0;
        size_t k = 0;
        for (; k + step <= points.dims; k += step) {
            vd parts[4];
            SX_EACH(v, 4) {
                size_t at = k + v * VD_LANES;
                parts[v] = (vd_load(x + at) - vd_load(points.centre + at)) * factor;
            }
            vs_store(to + k, vs_round(parts));
        }
        for (; k < points.dims; k++)
            to[k] = (int16_t)lrint((x[k] - points.centre[k]) * factor);
    }
}

static void subtract_scores(const sx_points *shared, const uint32_t *rows, size_t count,
                            const double *weights, double *values) {
    const sx_points points = *shared;
    size_t ahead = 1 + 256 / (points.dims + 16);
    for (size_t i = 0; i < count; i++) {
        uint32_t later = rows[sx_min(i + ahead, count - 1)];
        values[i] -= points.starts ? sparse_dot(&points, rows[i], weights, false)
                                   : dense_dot(&points, rows[i], later, weights, false);
    }
}

enum { ROWS_AT_ONCE = 8 }; /* so that each sum is loaded and stored less often */

SX_INLINE void add_dense_rows(const sx_points *points, const uint32_t *rows, size_t count,
                              const double *factors, double *restrict sums) {
    const double *x[ROWS_AT_ONCE];
    SX_EACH(i, count)
        x[i] = sx_dense_point(points, rows[i]);
    size_t k = 0;
    for (; k + VD_LANES <= points->dims; k += VD_LANES) {
        vd centre = vd_load(points->centre + k), sum = {0};
        SX_EACH(i, count)
            sum += (vd_load(x[i] + k) - centre) * factors[i];
        vd_store(sums + k, vd_load(sums + k) + sum);
    }
    for (; k < points->dims; k++) {
        double sum = 0;
        SX_EACH(i, count)
            sum += (x[i][k] - points->centre[k]) * factors[i];
        sums[k] += sum;
    }
}

static void add_rows(const sx_points *shared, const uint32_t *rows, size_t count,
                     const double *factors, double *sums) {
    const sx_points points = *shared;
    size_t i = 0;
    for (; points.starts && i < count; i++) {
        const size_t *start = sx_sparse_point(&points, rows[i]);
        for (size_t k = start[0]; k < start[1]; k++)
            sums[points.columns[k]] += factors[i] * points.values[k];
    }
    for (; i + ROWS_AT_ONCE <= count; i += ROWS_AT_ONCE)
        add_dense_rows(&points, rows + i, ROWS_AT_ONCE, factors + i, sums);
    for (; i < count; i++)
        add_dense_rows(&points, rows + i, 1, factors + i, sums);
}

const sx_point_kernels SX_ISA_NAME(sx_kmatrix_rows) = {square_norms, quantise, subtract_scores,
                                                       add_rows};
