#include "kernels/kmatrix/rows.h"

#include <math.h>

#include "base/arena.h"
#include "kernels/simd/sum.h"

SX_INLINE double dense_square(const sx_points *points, size_t row, size_t later_row) {
    const double *x = sx_dense_point(points, row), *later = sx_dense_point(points, later_row);
    size_t k = 0;
    vd lanes[SUM_VECTORS] = {{0}};
    for (; k + SUM_LANES <= points->dims; k += SUM_LANES) {
        __builtin_prefetch(later + k);
        SX_EACH(v, SUM_VECTORS) {
            size_t at = k + v * VD_LANES;
            vd value = vd_load(x + at) - vd_load(points->centre + at);
            lanes[v] += value * value;
        }
    }
    double sum = k ? vd_sum_lanes(lanes) : 0;
    for (; k < points->dims; k++)
        sum += (x[k] - points->centre[k]) * (x[k] - points->centre[k]);
    return sum;
}

SX_INLINE double sparse_square(const sx_points *points, size_t row) {
    const size_t *start = sx_sparse_point(points, row);
    double sum = 0;
    for (size_t k = start[0]; k < start[1]; k++)
        sum += points->values[k] * points->values[k];
    return sum;
}

static void square_norms(const sx_points *shared, size_t begin, size_t end, double *squares) {
    const sx_points points = *shared; /* a copy, which the stores cannot change */
    for (size_t i = begin; i < end; i++)
        squares[i] = points.starts ? sparse_square(&points, i)
                                   : dense_square(&points, i, sx_min(i + 1, end - 1));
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

const sx_point_kernels SX_ISA_NAME(sx_kmatrix_rows) = {square_norms, quantise};
