#include "kernels/smo/rows.h"

#include <math.h>

#include "kernels/simd/exp.h"

enum { DOT_LANES = 8, DOT_VECTORS = DOT_LANES / VD_LANES };

/* (row - centre) . weights, or its own square where there are no weights. */
SX_INLINE double centred_dot(const double *row, const double *centre, const double *weights,
                             bool square, size_t dims) {
    double sum = 0;
    size_t k = 0;
    if (dims >= DOT_LANES) {
        vd lanes[DOT_VECTORS] = {{0}};
        for (; k + DOT_LANES <= dims; k += DOT_LANES) {
            SX_UNROLL
            for (size_t v = 0; v < DOT_VECTORS; v++) {
                size_t at = k + v * VD_LANES;
                vd value = vd_load(row + at) - vd_load(centre + at);
                lanes[v] += value * (square ? value : vd_load(weights + at));
            }
        }
        SX_UNROLL
        for (int half = DOT_VECTORS / 2; half; half >>= 1) {
            SX_UNROLL
            for (int v = 0; v < half; v++)
                lanes[v] += lanes[v + half];
        }
        sum = vd_fold_sum(lanes[0])[0];
    }
    SX_UNROLL
    for (size_t tail = 0; tail < DOT_LANES - 1; tail++, k++) {
        if (k == dims)
            break;
        double value = row[k] - centre[k];
        sum += value * (square ? value : weights[k]);
    }
    return sum;
}

static void norms(const sx_space *space, const uint32_t *rows, size_t count, double *squares) {
    const double *x = space->x, *centre = space->centre;
    size_t dims = space->dims;
    for (size_t i = 0; i < count; i++)
        squares[i] = centred_dot(x + rows[i] * dims, centre, NULL, true, dims);
}

static void subtract_scores(const sx_space *space, const uint32_t *rows, size_t count,
                            const double *weights, double *values) {
    const double *x = space->x, *centre = space->centre;
    size_t dims = space->dims;
    for (size_t i = 0; i < count; i++)
        values[i] -= centred_dot(x + rows[i] * dims, centre, weights, false, dims);
}

static void add_rows(const sx_space *space, const uint32_t *rows, size_t count,
                     const double *factors, double *sums) {
    const double *centre = space->centre;
    size_t dims = space->dims;
    for (size_t i = 0; i < count; i++) {
        const double *row = space->x + rows[i] * dims;
        double factor = factors[i];
        size_t k = 0;
        for (; k + VD_LANES <= dims; k += VD_LANES)
            vd_store(sums + k,
                     vd_load(sums + k) + (vd_load(row + k) - vd_load(centre + k)) * factor);
        for (; k < dims; k++)
            sums[k] += (row[k] - centre[k]) * factor;
    }
}

static void powers(double *values, size_t count, double factor) {
    size_t i = 0;
    for (; i + VD_LANES <= count; i += VD_LANES)
        vd_store(values + i, vd_exp2(vd_load(values + i) * factor));
    for (; i < count; i++)
        values[i] = vd_exp2(vd_set(values[i] * factor))[0];
}

typedef struct {
    vd top, bottom;
    size_t free;
} survey_lanes;

SX_INLINE void survey_add(survey_lanes *all, vd beta, vd gradient, vd high, double C,
                          unsigned counted) {
    md rises = vd_lt(beta, high), falls = vd_lt(high - C, beta);
    all->top = vd_max(vd_select(rises, gradient, vd_set(-HUGE_VAL)), all->top);
    all->bottom = vd_min(vd_select(falls, gradient, vd_set(HUGE_VAL)), all->bottom);
    all->free += (size_t)__builtin_popcount(md_bits(rises & falls) & counted);
}

static sx_survey survey(const double *beta, const double *gradient, const double *high, double C,
                        size_t count) {
    survey_lanes all = {vd_set(-HUGE_VAL), vd_set(HUGE_VAL), 0};
    size_t i = 0;
    for (; i + VD_LANES <= count; i += VD_LANES)
        survey_add(&all, vd_load(beta + i), vd_load(gradient + i), vd_load(high + i), C, ~0U);
    for (; i < count; i++)
        survey_add(&all, vd_set(beta[i]), vd_set(gradient[i]), vd_set(high[i]), C, 1);
    /* Adding 0 turns -0, which ties with it, into 0. */
    return (sx_survey){vd_fold_max(all.top)[0] + 0.0, vd_fold_min(all.bottom)[0] + 0.0, all.free};
}

const sx_row_kernels SX_ISA_NAME(sx_smo_rows) = {norms, subtract_scores, add_rows, powers, survey};
