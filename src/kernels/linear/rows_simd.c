#include "kernels/linear/rows.h"

#include <math.h>

#include "base/arena.h"
#include "kernels/simd/sum.h"

SX_INLINE size_t stored_row(const sx_linear_rows *data, uint32_t row) {
    return data->index ? data->index[row] : row;
}

SX_INLINE const double *dense_row(const sx_linear_rows *data, uint32_t row) {
    return data->x.values + stored_row(data, row) * data->x.dims;
}

typedef enum { PLAIN, CENTRED, SQUARED } dot_kind;

/* a.b, (a - centre).b or |a - centre|^2. Meanwhile it fetches a row that is needed later. */
SX_INLINE double dense_dot(dot_kind kind, const double *a, const double *centre, const double *b,
                           size_t dims, const double *later) {
    double sum = 0;
    size_t k = 0;
    if (dims >= SUM_LANES) {
        vd lanes[SUM_VECTORS] = {{0}};
        for (; k + SUM_LANES <= dims; k += SUM_LANES) {
            __builtin_prefetch(later + k);
            SX_EACH(v, SUM_VECTORS) {
                size_t at = k + v * VD_LANES;
                vd value = vd_load(a + at);
                if (kind != PLAIN)
                    value -= vd_load(centre + at);
                lanes[v] += value * (kind == SQUARED ? value : vd_load(b + at));
            }
        }
        sum = vd_sum_lanes(lanes);
    }
    SX_UNROLL
    for (size_t tail = 0; tail < SUM_LANES - 1; tail++, k++) {
        if (k == dims)
            break;
        double value = kind == PLAIN ? a[k] : a[k] - centre[k];
        sum += value * (kind == SQUARED ? value : b[k]);
    }
    return sum;
}

/* Several rows at once, so that each sum is loaded and stored less often. */
SX_INLINE void add_dense(const double *const *rows, const double *factors, size_t count,
                         const double *centre, size_t dims, double *restrict sums) {
    size_t k = 0;
    for (; k + VD_LANES <= dims; k += VD_LANES) {
        vd sum = (vd_load(rows[0] + k) - vd_load(centre + k)) * factors[0];
        SX_EACH(i, count - 1)
            sum += (vd_load(rows[i + 1] + k) - vd_load(centre + k)) * factors[i + 1];
        vd_store(sums + k, vd_load(sums + k) + sum);
    }
    for (; k < dims; k++) {
        double sum = (rows[0][k] - centre[k]) * factors[0];
        SX_EACH(i, count - 1)
            sum += (rows[i + 1][k] - centre[k]) * factors[i + 1];
        sums[k] += sum;
    }
}

/* Four sums, since one would wait for its own additions. */
SX_INLINE double sparse_dot(const sx_features *x, size_t start, size_t count,
                            const double *weights) {
    const double *values = x->values + start;
    const uint32_t *columns = x->columns + start;
    double a = 0, b = 0, c = 0, d = 0;
    size_t k = 0;
    for (; k + 4 <= count; k += 4) {
        a += values[k] * weights[columns[k]];
        b += values[k + 1] * weights[columns[k + 1]];
        c += values[k + 2] * weights[columns[k + 2]];
        d += values[k + 3] * weights[columns[k + 3]];
    }
    for (; k < count; k++)
        a += values[k] * weights[columns[k]];
    return (a + b) + (c + d);
}

SX_INLINE void add_sparse(const sx_features *x, size_t start, size_t count, double factor,
                          double *restrict sums) {
    const double *values = x->values + start;
    const uint32_t *columns = x->columns + start;
#pragma GCC unroll 2
    for (size_t k = 0; k < count; k++)
        sums[columns[k]] += factor * values[k];
}

/* The CPU's own prefetching takes over in a long row. A loop that ended with a short row would be
 * mispredicted. */
SX_INLINE void fetch_sparse(const sx_features *x, size_t start, size_t count) {
    SX_EACH(line, 3)
        __builtin_prefetch(x->columns + start + sx_min(16 * line, count));
    SX_EACH(line, 6)
        __builtin_prefetch(x->values + start + sx_min(8 * line, count));
}

static double dot(const double *a, const double *b, size_t count) {
    return dense_dot(PLAIN, a, NULL, b, count, a);
}

static void subtract_scores(const sx_linear_rows *shared, const uint32_t *rows, size_t count,
                            const double *weights, double *values) {
    const sx_linear_rows data = *shared;
    const size_t dims = data.x.dims, ahead = 1 + 256 / (dims + 16);
    const double bias = weights[dims];
    for (size_t i = 0; data.x.starts && i < count; i++) {
        const size_t *start = data.x.starts + stored_row(&data, rows[i]);
        values[i] -= sparse_dot(&data.x, start[0], start[1] - start[0], weights) + bias;
    }
    for (size_t i = 0; !data.x.starts && i < count; i++) {
        const double *row = dense_row(&data, rows[i]);
        const double *later = dense_row(&data, rows[sx_min(i + ahead, count - 1)]);
        values[i] -= dense_dot(CENTRED, row, data.centre, weights, dims, later) + bias;
    }
}

static void add_rows(const sx_linear_rows *shared, const uint32_t *rows, size_t count,
                     const double *factors, double *sums) {
    const sx_linear_rows data = *shared;
    const double *group[SUM_LANES];
    vd totals[SUM_VECTORS] = {{0}};
    size_t i = 0, dims = data.x.dims;
    for (; !data.x.starts && i + SUM_LANES <= count; i += SUM_LANES) {
        SX_EACH(k, SUM_LANES)
            group[k] = dense_row(&data, rows[i + k]);
        add_dense(group, factors + i, SUM_LANES, data.centre, dims, sums);
        SX_EACH(v, SUM_VECTORS)
            totals[v] += vd_load(factors + i + v * VD_LANES);
    }
    double total = vd_sum_lanes(totals);
    for (; i < count; total += factors[i++]) {
        if (data.x.starts) {
            const size_t *start = data.x.starts + stored_row(&data, rows[i]);
            add_sparse(&data.x, start[0], start[1] - start[0], factors[i], sums);
        } else {
            group[0] = dense_row(&data, rows[i]);
            add_dense(group, factors + i, 1, data.centre, dims, sums);
        }
    }
    sums[dims] += total;
}

static sx_coordinate measure(const sx_linear_rows *data, uint32_t row, const double *mean,
                             double mean_square) {
    const sx_features *x = &data->x;
    size_t stored = stored_row(data, row), start = x->starts ? x->starts[stored] : stored * x->dims;
    size_t count = x->starts ? x->starts[stored + 1] - start : x->dims;
    const double *values = x->values + start;
    sx_coordinate found = {start, (uint32_t)count, .row = row};
    if (x->starts) {
        found.mean_product = sparse_dot(x, start, count, mean);
        found.square = fabs(dot(values, values, count) - 2 * found.mean_product + mean_square);
    } else {
        found.square = dense_dot(SQUARED, values, data->centre, NULL, count, values);
    }
    return found;
}

SX_INLINE double residual_of(const sx_linear_rows *data, const sx_coordinate *at,
                             const sx_coordinate *later, const sx_descent *d) {
    const sx_features *x = &data->x;
    double product = 0;
    if (x->starts) {
        fetch_sparse(x, later->start, later->count);
        product = sparse_dot(x, at->start, at->count, d->weights);
    } else {
        product = dense_dot(CENTRED, x->values + at->start, data->centre, d->weights, x->dims,
                            x->values + later->start);
    }
    double rest =
        d->bias - d->mean_product + d->imbalance * (d->penalty + d->mean_square - at->mean_product);
    return copysign(1, at->bound) - rest - product;
}

SX_INLINE void move_to(const sx_linear_rows *data, sx_coordinate *at, double beta, sx_descent *d) {
    const double change = beta - at->beta, *row = data->x.values + at->start;
    if (data->x.starts)
        add_sparse(&data->x, at->start, at->count, change, d->weights);
    else
        add_dense(&row, &change, 1, data->centre, data->x.dims, d->weights);
    at->beta = beta;
    d->imbalance += change;
    d->mean_product += change * at->mean_product;
    d->values += at->count;
}

static size_t descend(const sx_linear_rows *shared, sx_coordinate *coordinates, size_t count,
                      sx_descent *descent) {
    const sx_linear_rows data = *shared;
    const size_t ahead = data.x.starts ? 4 : 1;
    sx_descent d = *descent;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        sx_coordinate at = coordinates[i];
        double residual = residual_of(&data, &at, coordinates + sx_min(i + ahead, count - 1), &d);
        d.values += at.count;
        if (at.beta != sx_clip_beta(copysign(HUGE_VAL, residual), at.bound)) {
            at.violation = fabs(residual);
            d.top = residual > d.top ? residual : d.top;
            d.bottom = residual < d.bottom ? residual : d.bottom;
            double beta = at.beta + residual * (d.relaxation / (at.square + d.penalty));
            move_to(&data, &at, sx_clip_beta(beta, at.bound), &d);
        } else {
            at.violation = coordinates[i].violation = -fabs(residual);
        }
        if (at.violation < -d.margin)
            continue;
        coordinates[i] = coordinates[kept];
        coordinates[kept++] = at;
    }
    *descent = d;
    return kept;
}

const sx_linear_row_kernels SX_ISA_NAME(sx_linear_rows) = {dot, subtract_scores, add_rows, measure,
                                                           descend};
