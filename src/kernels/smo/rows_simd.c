#include "kernels/smo/rows.h"

#include <math.h>

#include "base/arena.h"
#include "kernels/simd/exp.h"

enum { DOT_LANES = 8, DOT_VECTORS = DOT_LANES / VD_LANES };

/* Joins the logical lanes by halves, which overwrites them. */
SX_INLINE double lanes_sum(vd lanes[DOT_VECTORS]) {
    SX_UNROLL
    for (int half = DOT_VECTORS / 2; half; half >>= 1) {
        SX_UNROLL
        for (int v = 0; v < half; v++)
            lanes[v] += lanes[v + half];
    }
    return vd_fold_sum(lanes[0])[0];
}

/* (row - centre) . weights, or its own square where there are no weights. */
SX_INLINE double centred_dot(const double *row, const double *centre, const double *weights,
                             bool square, size_t dims, const double *later) {
    double sum = 0;
    size_t k = 0;
    if (dims >= DOT_LANES) {
        vd lanes[DOT_VECTORS] = {{0}};
        for (; k + DOT_LANES <= dims; k += DOT_LANES) {
            if (later)
                __builtin_prefetch(later + k);
            SX_UNROLL
            for (size_t v = 0; v < DOT_VECTORS; v++) {
                size_t at = k + v * VD_LANES;
                vd value = vd_load(row + at) - vd_load(centre + at);
                lanes[v] += value * (square ? value : vd_load(weights + at));
            }
        }
        sum = lanes_sum(lanes);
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
        squares[i] = centred_dot(x + rows[i] * dims, centre, NULL, true, dims, NULL);
}

/* Needs a vector's worth of features. */
SX_INLINE double largest_feature(const sx_space *space, const double *row) {
    vd largest = {0};
    for (size_t k = 0; k < space->dims; k += VD_LANES) {
        size_t at = sx_min(k, space->dims - VD_LANES);
        largest = vd_max(vd_abs(vd_load(row + at) - vd_load(space->centre + at)), largest);
    }
    return vd_fold_max(largest)[0];
}

/* The largest sum of squares among the features whose products share a 16-bit sum. */
SX_INLINE double largest_stretches(const sx_space *space, const double *row) {
    size_t dims = space->dims, words = (dims + 3) / 4;
    double largest = 0;
    for (size_t first = 0; first < words; first += SX_SMO_STRETCH) {
        double squares[2] = {0};
        SX_UNROLL
        for (size_t quarter = 0; quarter < 4; quarter++) {
            size_t begin = sx_min(quarter * words + first, dims);
            size_t count = sx_min(sx_min(SX_SMO_STRETCH, words - first), dims - begin);
            squares[quarter / 2] +=
                centred_dot(row + begin, space->centre + begin, NULL, true, count, NULL);
        }
        largest = fmax(largest, fmax(squares[0], squares[1]));
    }
    return largest;
}

static void steps(const sx_space *space, const uint32_t *rows, size_t count, double *out) {
    for (size_t i = 0; i < count; i++) {
        const double *row = space->x + rows[i] * space->dims;
        out[i] = fmax(largest_feature(space, row) / SX_SMO_LARGEST_BYTE,
                      sqrt(largest_stretches(space, row)) / SX_SMO_LONGEST_STRETCHES) +
                 1e-100;
    }
}

static void subtract_scores(const sx_space *shared, const uint32_t *rows, size_t count,
                            const double *weights, double *values) {
    const sx_space space = *shared;
    size_t ahead = 1 + 256 / (space.dims + 16);
    for (size_t i = 0; i < count; i++) {
        const double *later = space.x + rows[sx_min(i + ahead, count - 1)] * space.dims;
        const double *row = space.x + rows[i] * space.dims;
        values[i] -= centred_dot(row, space.centre, weights, false, space.dims, later);
    }
}

/* Several rows at once, so that each sum is loaded and stored less often. */
SX_INLINE void add_some_rows(const sx_space *space, const uint32_t *rows, size_t count,
                             const double *factors, double *restrict sums) {
    size_t k = 0, dims = space->dims;
    for (; k + VD_LANES <= dims; k += VD_LANES) {
        vd centre = vd_load(space->centre + k), sum = {0};
        SX_UNROLL
        for (size_t i = 0; i < count; i++)
            sum += (vd_load(space->x + rows[i] * dims + k) - centre) * factors[i];
        vd_store(sums + k, vd_load(sums + k) + sum);
    }
    for (; k < dims; k++) {
        double sum = 0;
        SX_UNROLL
        for (size_t i = 0; i < count; i++)
            sum += (space->x[rows[i] * dims + k] - space->centre[k]) * factors[i];
        sums[k] += sum;
    }
    double sum = 0;
    SX_UNROLL
    for (size_t i = 0; i < count; i++)
        sum += factors[i];
    sums[dims] += sum;
}

static void add_rows(const sx_space *shared, const uint32_t *rows, size_t count,
                     const double *factors, double *sums) {
    enum { AT_ONCE = 8 };
    const sx_space space = *shared;
    size_t i = 0;
    for (; i + AT_ONCE <= count; i += AT_ONCE)
        add_some_rows(&space, rows + i, AT_ONCE, factors + i, sums);
    for (; i < count; i++)
        add_some_rows(&space, rows + i, 1, factors + i, sums);
}

static void powers(double *values, size_t count, double factor) {
    size_t i = 0;
    for (; i + VD_LANES <= count; i += VD_LANES)
        vd_store(values + i, vd_exp2(vd_load(values + i) * factor));
    for (; i < count; i++)
        values[i] = vd_exp2(vd_set(values[i] * factor))[0];
}

/* A vector of values from i on, or for the tail, value i in every lane. */
SX_INLINE vd values_at(const double *values, size_t i, bool tail) {
    return tail ? vd_set(values[i]) : vd_load(values + i);
}

typedef struct {
    vd top, bottom, free;
} survey_lanes;

/* Returns the gradient of the free rows, and 0 for the others. */
SX_INLINE vd survey_at(survey_lanes *all, vd beta, vd gradient, vd high, double C) {
    md rises = vd_lt(beta, high), falls = vd_lt(high - C, beta);
    all->top = vd_max(vd_select(rises, gradient, vd_set(-HUGE_VAL)), all->top);
    all->bottom = vd_min(vd_select(falls, gradient, vd_set(HUGE_VAL)), all->bottom);
    all->free += vd_select(rises & falls, vd_set(1), vd_set(0));
    return vd_select(rises & falls, gradient, vd_set(0));
}

static sx_survey survey(const double *beta, const double *gradient, const double *high, double C,
                        size_t count) {
    survey_lanes all = {vd_set(-HUGE_VAL), vd_set(HUGE_VAL), vd_set(0)};
    vd sums[DOT_VECTORS] = {{0}};
    size_t i = 0;
    for (; i + DOT_LANES <= count; i += DOT_LANES) {
        SX_UNROLL
        for (size_t v = 0; v < DOT_VECTORS; v++) {
            size_t at = i + v * VD_LANES;
            sums[v] +=
                survey_at(&all, vd_load(beta + at), vd_load(gradient + at), vd_load(high + at), C);
        }
    }
    double sum = lanes_sum(sums);
    all.free = vd_fold_sum(all.free);
    for (; i < count; i++)
        sum += survey_at(&all, vd_set(beta[i]), vd_set(gradient[i]), vd_set(high[i]), C)[0];
    /* Adding 0 turns -0, which ties with it, into 0. */
    return (sx_survey){vd_fold_max(all.top)[0] + 0.0, vd_fold_min(all.bottom)[0] + 0.0,
                       (size_t)all.free[0], sum};
}

SX_INLINE vd slacks_at(const sx_standing *standing, size_t i, bool tail) {
    vd beta = values_at(standing->beta, i, tail), high = values_at(standing->high, i, tail);
    vd excess = values_at(standing->gradient, i, tail) - standing->bias, far = vd_set(HUGE_VAL);
    return vd_min(vd_select(vd_lt(beta, high), -excess, far),
                  vd_select(vd_lt(high - standing->C, beta), excess, far)) -
           standing->gap / 2;
}

static void slacks(const sx_standing *shared, size_t count, double *out) {
    const sx_standing standing = *shared;
    size_t i = 0;
    for (; i + VD_LANES <= count; i += VD_LANES)
        vd_store(out + i, slacks_at(&standing, i, false));
    for (; i < count; i++)
        out[i] = slacks_at(&standing, i, true)[0];
}

/* The halves of a vector of floats: the gradient's excess over the bias, in gaps, and 1 if beta can
 * rise plus 2 if it can fall. */
SX_INLINE void standing_at(const sx_standing *standing, size_t i, bool tail, vd *excess, vd *ways) {
    vd beta = values_at(standing->beta, i, tail), high = values_at(standing->high, i, tail);
    *excess = (values_at(standing->gradient, i, tail) - standing->bias) * (1 / standing->gap);
    *ways = vd_select(vd_lt(beta, high), vd_set(1), vd_set(0)) +
            vd_select(vd_lt(high - standing->C, beta), vd_set(2), vd_set(0));
}

SX_INLINE vi codes_at(const sx_standing *standing, size_t i, bool tail) {
    vd excesses[2], ways[2];
    standing_at(standing, i, tail, &excesses[0], &ways[0]);
    standing_at(standing, tail ? i : i + VD_LANES, tail, &excesses[1], &ways[1]);
    vf excess = vf_narrow(excesses[0], excesses[1]), way = vf_narrow(ways[0], ways[1]);
    mf rises = vf_eq(way, vf_set(1)), free = vf_eq(way, vf_set(3));
    mf violates = vf_lt(vf_set(0), vf_select(rises, excess, -excess));

    /* A float's bits are nearly its logarithm. */
    vi place = (((vi)vf_set(1) - (vi)vf_abs(excess)) >> 8) * 3 >> 15;
    vu noise = ((vu)vi_lanes() + ((uint32_t)i + standing->salt)) * 0x9E3779B1U;
    noise = ((noise ^ noise >> 15) * 0x85EBCA6BU >> 16) * standing->scatter >> 16;
    place = vi_select(free | violates, place + (vi)noise, SX_RANKS / 2 - place);
    vi group = vi_select(rises, vi_set(SX_RISING), vi_set(SX_FALLING));
    group = vi_select(free, vi_set(SX_FREE), vi_select(violates, group, vi_set(SX_SETTLED)));
    return group * SX_RANKS + vi_min(vi_max(place, vi_set(0)), vi_set(SX_RANKS - 1));
}

static void rank(const sx_standing *shared, size_t count, uint32_t *codes) {
    const sx_standing standing = *shared;
    size_t i = 0;
    for (; i + VF_LANES <= count; i += VF_LANES)
        vu_store(codes + i, (vu)codes_at(&standing, i, false));
    for (; i < count; i++)
        codes[i] = (uint32_t)codes_at(&standing, i, true)[0];
}

typedef struct {
    vd residual, rate, beta, change;
    md within;
} spring_lanes;

SX_INLINE spring_lanes springs_at(const sx_springs *springs, double length, size_t i, bool tail) {
    vd rate = values_at(springs->rate, i, tail), high = values_at(springs->high, i, tail);
    vd residual = values_at(springs->residual, i, tail) + rate * length;
    vd unbounded = values_at(springs->anchor, i, tail) + residual * springs->stiffness;
    vd beta = vd_min(vd_max(unbounded, high - springs->C), high);
    vd change = beta - values_at(springs->beta, i, tail);
    return (spring_lanes){residual, rate, beta, change, vd_eq(beta, unbounded)};
}

SX_INLINE void add_pull(spring_lanes at, vd *pull, vd *squares) {
    *pull += at.change * at.rate;
    *squares += vd_select(at.within, at.rate * at.rate, vd_set(0));
}

static sx_pull pull_at(const sx_springs *springs, double length) {
    vd pull[DOT_VECTORS] = {{0}}, squares[DOT_VECTORS] = {{0}}, tail_pull = {0}, tail_squares = {0};
    size_t i = 0;
    for (; i + DOT_LANES <= springs->count; i += DOT_LANES) {
        SX_UNROLL
        for (size_t v = 0; v < DOT_VECTORS; v++)
            add_pull(springs_at(springs, length, i + v * VD_LANES, false), &pull[v], &squares[v]);
    }
    for (; i < springs->count; i++)
        add_pull(springs_at(springs, length, i, true), &tail_pull, &tail_squares);
    return (sx_pull){lanes_sum(pull) + tail_pull[0],
                     (lanes_sum(squares) + tail_squares[0]) * springs->stiffness};
}

static size_t advance(const sx_springs *shared, double length, const uint32_t *rows,
                      uint32_t *changed, double *changes) {
    const sx_springs springs = *shared;
    size_t i = 0, count = 0;
    for (; i + VD_LANES <= springs.count; i += VD_LANES) {
        spring_lanes at = springs_at(&springs, length, i, false);
        vd_store(springs.residual + i, at.residual);
        vd_store(springs.beta + i, at.beta);
        unsigned moved = md_bits(vd_lt(vd_set(0), vd_abs(at.change)));
        SX_UNROLL
        for (unsigned lane = 0; lane < VD_LANES; lane++) {
            changed[count] = rows[i + lane];
            changes[count] = at.change[lane];
            count += moved >> lane & 1;
        }
    }
    for (; i < springs.count; i++) {
        spring_lanes at = springs_at(&springs, length, i, true);
        changed[count] = rows[i];
        changes[count] = at.change[0];
        count += fabs(changes[count]) > 0;
        springs.residual[i] = at.residual[0];
        springs.beta[i] = at.beta[0];
    }
    return count;
}

static sx_stretch stretch(const sx_springs *springs) {
    vd squares[DOT_VECTORS] = {{0}}, largest = {0};
    size_t i = 0;
    for (; i + DOT_LANES <= springs->count; i += DOT_LANES) {
        SX_UNROLL
        for (size_t v = 0; v < DOT_VECTORS; v++) {
            size_t at = i + v * VD_LANES;
            vd distance = vd_abs(vd_load(springs->beta + at) - vd_load(springs->anchor + at));
            squares[v] += distance * distance;
            largest = vd_max(distance, largest);
        }
    }
    sx_stretch all = {lanes_sum(squares), vd_fold_max(largest)[0]};
    for (; i < springs->count; i++) {
        double distance = fabs(springs->beta[i] - springs->anchor[i]);
        all.squares += distance * distance;
        all.largest = distance > all.largest ? distance : all.largest;
    }
    return all;
}

const sx_smo_row_kernels SX_ISA_NAME(sx_smo_rows) = {
    .norms = norms,
    .steps = steps,
    .subtract_scores = subtract_scores,
    .add_rows = add_rows,
    .powers = powers,
    .survey = survey,
    .slacks = slacks,
    .rank = rank,
    .pull_at = pull_at,
    .advance = advance,
    .stretch = stretch,
};
