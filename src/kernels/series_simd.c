#include "kernels/series.h"

#include <string.h>

#include "base/arena.h"
#include "kernels/simd/exp.h"

enum {
    GROUP = SX_SERIES_GROUP,
    VECTORS = GROUP / VD_LANES,
    CHAINS = 8 / VD_LANES /* sums across a group go through eight logical lanes at every width */
};

/* Beyond this squared length, a point's terms up to the highest order are all below 1e-50. */
#define FARTHEST 600.0

#define EACH_VECTOR(v) SX_EACH(v, VECTORS)

/* A value for each point of a group. */
typedef struct {
    vd at[VECTORS];
} lanes;

SX_INLINE void multiply(lanes *product, const lanes *a, const lanes *b) {
    EACH_VECTOR(v)
        product->at[v] = a->at[v] * b->at[v];
}

SX_INLINE double dot(const lanes *a, const lanes *b) {
    vd sums[CHAINS] = {{0}};
    EACH_VECTOR(v)
        sums[v % CHAINS] = vd_fma(a->at[v], b->at[v], sums[v % CHAINS]);
    SX_UNROLL
    for (size_t c = CHAINS - 1; c > 0; c--)
        sums[c - (c >= 2 ? 2 : 1)] += sums[c];
    return vd_fold_sum(sums[0])[0];
}

static void find_weights(const lanes *squares, lanes *weights) {
    EACH_VECTOR(v) {
        weights->at[v] = vd_select(vd_lt(squares->at[v], vd_set(FARTHEST)),
                                   vd_exp2(squares->at[v] * (-SX_LOG2_E / 2)), vd_set(0));
    }
}

static double inverse_factorial(size_t n) {
    double factorial = 1;
    for (size_t k = 2; k <= n; k++)
        factorial *= (double)k;
    return 1 / factorial;
}

/* The squares of a point's terms of degree k sum to the Poisson probability of k, for a mean of its
 * squared length. Past the order these fall faster than a geometric series. `scale` is
 * 1 / (order + 1)!. */
static void find_tails(const lanes *squares, const lanes *weights, size_t order, double scale,
                       lanes *tails) {
    const double limit = (double)order + 2;
    lanes mean, power;
    EACH_VECTOR(v)
        power.at[v] = mean.at[v] = vd_min(squares->at[v], vd_set(limit));
    for (int bit = 62 - __builtin_clzll(order + 1); bit >= 0; bit--) {
        multiply(&power, &power, &power);
        if ((order + 1) >> bit & 1)
            multiply(&power, &power, &mean);
    }
    EACH_VECTOR(v) {
        vd beyond = power.at[v] * (scale * limit) / (limit - mean.at[v]);
        tails->at[v] = vd_min(weights->at[v] * vd_sqrt(beyond), vd_set(1));
    }
}

static void tails_of_squares(const double *squares, size_t order, double *tails) {
    lanes given, weights, found;
    memcpy(&given, squares, sizeof given);
    find_weights(&given, &weights);
    find_tails(&given, &weights, order, inverse_factorial(order + 1), &found);
    memcpy(tails, &found, sizeof found);
}

typedef struct {
    const sx_series_basis *basis;
    double tail_scale;
    lanes *table, *stems; /* stems[0] is what all monomials are multiplied by */
    lanes squares, tails;
} group;

SX_INLINE void start_group(group *points, const sx_series_basis *basis, double *scratch) {
    points->basis = basis;
    points->tail_scale = inverse_factorial(basis->order + 1);
    points->table = (lanes *)scratch;
    points->stems = points->table + basis->dims + basis->order;
}

/* Fills the table's first `dims` entries and the squares. Spare lanes repeat the last point. One
 * that is too far to matter moves to the centre, so that its powers stay finite. */
static void gather(group *into, sx_row_set points, size_t first, size_t count) {
    const sx_series_basis *basis = into->basis;
    size_t dims = basis->dims;
    const double *point[GROUP];
    for (size_t i = 0; i < GROUP; i++)
        point[i] = sx_row_at(points, first + sx_min(i, count - 1), dims);
    lanes squares = {{{0}}};
    for (size_t j = 0; j < dims; j++) {
        EACH_VECTOR(v) {
            vd values = {0};
            SX_UNROLL
            for (size_t i = 0; i < VD_LANES; i++)
                values[i] = point[v * VD_LANES + i][j];
            into->table[j].at[v] = values = (values - basis->centre[j]) * basis->stretch;
            squares.at[v] = vd_fma(values, values, squares.at[v]);
        }
    }
    into->squares = squares;
    for (size_t j = 0; j < dims; j++)
        EACH_VECTOR(v) {
            md near = vd_lt(squares.at[v], vd_set(FARTHEST));
            into->table[j].at[v] = vd_select(near, into->table[j].at[v], vd_set(0));
        }
}

static void load_group(group *into, sx_row_set points, size_t first, size_t count) {
    size_t order = into->basis->order;
    gather(into, points, first, count);
    lanes *powers = into->table + into->basis->dims - 1, last = *powers, power;
    EACH_VECTOR(v)
        power.at[v] = vd_set(1);
    for (size_t k = 0; k <= order; k++) {
        EACH_VECTOR(v)
            powers[k].at[v] = power.at[v];
        multiply(&power, &power, &last);
    }
    find_weights(&into->squares, into->stems);
    find_tails(&into->squares, into->stems, order, into->tail_scale, &into->tails);
}

static void add_group(const group *points, double *moments) {
    const sx_series_basis *basis = points->basis;
    lanes *table = points->table, *stems = points->stems;
    for (size_t r = 0; r < basis->run_count; r++) {
        sx_series_run run = basis->runs[r];
        lanes stem;
        multiply(&stem, &stems[run.degree], &table[run.entry]);
        EACH_VECTOR(v)
            stems[run.degree + 1].at[v] = stem.at[v];
        for (size_t k = 0; k < run.count; k++)
            *moments++ += dot(&stem, &table[run.first + k]);
    }
}

static double add(const sx_series_basis *basis, sx_row_set points, const double *coefficients,
                  size_t first, size_t last, double *scratch, double *moments) {
    group sources;
    start_group(&sources, basis, scratch);
    double tail_mass = 0;
    for (; first < last; first += GROUP) {
        size_t count = sx_min(GROUP, last - first);
        lanes factors = {{{0}}};
        memcpy(&factors, coefficients + first, count * sizeof *coefficients);
        load_group(&sources, points, first, count);
        multiply(sources.stems, sources.stems, &factors);
        add_group(&sources, moments);
        EACH_VECTOR(v)
            factors.at[v] = vd_abs(factors.at[v]);
        tail_mass += dot(&factors, &sources.tails);
    }
    return tail_mass;
}

static void evaluate_group(const group *points, const double *moments, lanes *sums) {
    const sx_series_basis *basis = points->basis;
    lanes *table = points->table, *stems = points->stems;
    for (size_t r = 0; r < basis->run_count; r++) {
        sx_series_run run = basis->runs[r];
        lanes inner = {{{0}}};
        for (size_t k = 0; k < run.count; k++) {
            vd moment = vd_set(*moments++);
            EACH_VECTOR(v)
                inner.at[v] = vd_fma(moment, table[run.first + k].at[v], inner.at[v]);
        }
        EACH_VECTOR(v) {
            vd stem = stems[run.degree].at[v] * table[run.entry].at[v];
            stems[run.degree + 1].at[v] = stem;
            sums->at[v] = vd_fma(stem, inner.at[v], sums->at[v]);
        }
    }
}

static void evaluate(const sx_series_basis *basis, sx_row_set points, const double *moments,
                     size_t first, size_t last, double *scratch, double *sums, double *tails) {
    group targets;
    start_group(&targets, basis, scratch);
    for (size_t done = 0; first + done < last; done += GROUP) {
        size_t count = sx_min(GROUP, last - first - done);
        lanes found = {{{0}}};
        load_group(&targets, points, first + done, count);
        evaluate_group(&targets, moments, &found);
        EACH_VECTOR(v)
            targets.tails.at[v] += 0 * targets.squares.at[v]; /* NaN unless finite */
        memcpy(sums + done, &found, count * sizeof *sums);
        memcpy(tails + done, &targets.tails, count * sizeof *tails);
    }
}

const sx_series_kernels SX_ISA_NAME(sx_series) = {tails_of_squares, add, evaluate};
