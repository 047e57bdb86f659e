#include "kernels/predict/scoring.h"

#include <string.h>

#include "base/arena.h"
#include "kernels/score.h"
#include "kernels/simd/exp.h"

/* Two vectors of rows at once, since each sum is one chain of dependent additions. */
enum { CHAINS = 2, CHAINED_ROWS = CHAINS * VD_LANES };

/* Adds the products of `width` features. Reads a whole vector of each row. */
SX_INLINE void add_features(vd sums[CHAINS], const double *weights, const double *rows, size_t dims,
                            size_t width) {
    SX_UNROLL
    for (size_t chain = 0; chain < CHAINS; chain++) {
        vd square[VD_LANES];
        SX_UNROLL
        for (size_t i = 0; i < VD_LANES; i++)
            square[i] = vd_load(rows + (chain * VD_LANES + i) * dims);
        vd_transpose(square);
        SX_UNROLL
        for (size_t j = 0; j < VD_LANES; j++)
            if (j < width)
                sums[chain] += weights[j] * square[j];
    }
}

static void linear(const double *weights, double bias, const double *rows, size_t count,
                   size_t dims, double *scores) {
    size_t i = 0;
    for (; (i + CHAINED_ROWS) * dims + VD_LANES <= count * dims; i += CHAINED_ROWS) {
        vd sums[CHAINS] = {{0}};
        for (size_t j = 0; j < dims; j += VD_LANES)
            add_features(sums, weights + j, rows + i * dims + j, dims, dims - j);
        for (size_t chain = 0; chain < CHAINS; chain++)
            vd_store(scores + i + chain * VD_LANES, sums[chain] + bias);
    }
    for (; i < count; i++)
        scores[i] = sx_score(weights, bias, rows + i * dims, dims);
}

/* A tile's sums fill three quarters of the registers. It is a few support vectors by a panel of
 * rows, in which each feature's values lie side by side. */
enum {
    TILE_HEIGHT = 6,
    TILE_WIDTH = SX_REGISTERS / 8,
    PANEL_ROWS = TILE_WIDTH * VD_LANES,
    RUN = 4 * TILE_HEIGHT, /* vectors whose kernel values are found together */
    LOGICAL_LANES = 8      /* that a sum across rows goes through, at every width */
};

#define EACH_ROW(r) SX_EACH(r, TILE_WIDTH)
#define EACH_VECTOR(s) SX_EACH(s, TILE_HEIGHT)

/* What gives the kernel values of a vector and some rows. */
typedef union {
    vd product;
    vd_exponent exponent;
} entry;

/* RBF distances come from differences, which stay exact where norms and products would cancel. The
 * last vector stands in for any beyond it. */
SX_INLINE void fill_tile(const sx_expansion *expansion, size_t first, const vd *panel,
                         entry tile[][TILE_WIDTH], bool rbf) {
    size_t dims = expansion->dims, j = 0;
    const double *vector[TILE_HEIGHT];
    vd sums[TILE_HEIGHT][TILE_WIDTH] = {{{0}}};
    EACH_VECTOR(s)
        vector[s] = expansion->vectors + sx_min(first + s, expansion->count - 1) * dims;
    do {
        const vd *rows = panel + j * TILE_WIDTH;
        EACH_VECTOR(s) {
            vd value = vd_set(vector[s][j]);
            EACH_ROW(r) {
                if (rbf)
                    sums[s][r] = vd_fma(rows[r] - value, rows[r] - value, sums[s][r]);
                else
                    sums[s][r] = vd_fma(rows[r], value, sums[s][r]);
            }
        }
    } while (++j < dims);
    double rate = -SX_LOG2_E * expansion->gamma;
    if (rbf)
        EACH_VECTOR(s)
            EACH_ROW(r)
                tile[s][r].exponent = vd_split_exponent(rate * sums[s][r]);
    else
        EACH_VECTOR(s)
            EACH_ROW(r)
                tile[s][r].product = sums[s][r];
}

SX_INLINE vd polynomial(const sx_expansion *expansion, vd product) {
    vd result = vd_set(1), base = expansion->gamma * product + expansion->coef0;
    for (int exponent = expansion->degree; exponent; exponent >>= 1, base *= base)
        if (exponent & 1)
            result *= base;
    return result;
}

/* A run's sums over the rows, each of which has a weight. */
typedef struct {
    const double *weights;
    double lanes[RUN][LOGICAL_LANES];
} reflection;

/* For the run of vectors from `first` on, and the panel of rows from `i` on. */
SX_INLINE void add_run(const sx_expansion *expansion, size_t first, const double *panels, size_t i,
                       double *sums, reflection *back, bool rbf) {
    size_t count = sx_min(RUN, expansion->count - first);
    entry run[RUN][TILE_WIDTH];
    for (size_t s = 0; s < count; s += TILE_HEIGHT)
        fill_tile(expansion, first + s, (const vd *)(panels + i * expansion->dims), run + s, rbf);
    vd totals[TILE_WIDTH];
    EACH_ROW(r)
        totals[r] = vd_load(sums + i + r * VD_LANES);
    for (size_t s = 0; s < count; s++) {
        EACH_ROW(r) {
            vd kernel =
                rbf ? vd_join_power(run[s][r].exponent) : polynomial(expansion, run[s][r].product);
            totals[r] = vd_fma(vd_set(expansion->coefficients[first + s]), kernel, totals[r]);
            if (back) {
                size_t row = i + r * VD_LANES;
                double *lanes = back->lanes[s] + row % LOGICAL_LANES;
                vd_store(lanes, vd_fma(vd_load(back->weights + row), kernel, vd_load(lanes)));
            }
        }
    }
    EACH_ROW(r)
        vd_store(sums + i + r * VD_LANES, totals[r]);
}

/* Spare lanes repeat the last row. */
static void start_rows(sx_row_set rows, size_t first, size_t count, size_t dims, double *panels,
                       double *sums) {
    for (size_t i = 0; i < sx_round_up(count, PANEL_ROWS); i++) {
        const double *row = sx_row_at(rows, first + sx_min(i, count - 1), dims);
        size_t lane = i % PANEL_ROWS;
        for (size_t j = 0; j < dims; j++)
            panels[(i - lane) * dims + j * PANEL_ROWS + lane] = row[j];
        sums[i] = 0;
    }
}

static void expand(const sx_expansion *expansion, sx_row_set rows, size_t first, size_t count,
                   double *panels, double *sums) {
    start_rows(rows, first, count, expansion->dims, panels, sums);
    for (size_t s = 0; s < expansion->count; s += RUN) {
        for (size_t i = 0; i < count; i += PANEL_ROWS) {
            if (expansion->degree)
                add_run(expansion, s, panels, i, sums, NULL, false);
            else
                add_run(expansion, s, panels, i, sums, NULL, true);
        }
    }
}

static void expand_both_ways(const sx_expansion *expansion, size_t first, double *panels,
                             double *sums, double *reflected) {
    size_t count = expansion->count - first;
    double weights[SX_SCORING_ROWS] = {0};
    memcpy(weights, expansion->coefficients + first, count * sizeof *weights);
    start_rows((sx_row_set){expansion->vectors, NULL, expansion->count}, first, count,
               expansion->dims, panels, sums);
    for (size_t s = 0; s < expansion->count; s += RUN) {
        reflection back = {.weights = weights};
        for (size_t i = 0; i < count; i += PANEL_ROWS)
            add_run(expansion, s, panels, i, sums, &back, true);
        for (size_t k = 0; k < RUN && s + k < first; k++) {
            double sum = 0;
            for (size_t lane = 0; lane < LOGICAL_LANES; lane++)
                sum += back.lanes[k][lane];
            reflected[s + k] = sum;
        }
    }
}

const sx_scoring_kernels SX_ISA_NAME(sx_scoring) = {PANEL_ROWS, linear, expand, expand_both_ways};
