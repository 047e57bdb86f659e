#include "kernels/predict/scoring.h"

#include <string.h>

#include "base/arena.h"
#include "kernels/score.h"
#include "kernels/simd/exp.h"

#define item double
#define V(name) vd##name
#include "kernels/predict/tile.h"

enum { PANEL_ROWS = TILE_WIDTH * VD_LANES };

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

SX_INLINE vd power(vd base, int exponent) {
    vd result = vd_set(1);
    for (; exponent; exponent >>= 1, base *= base)
        if (exponent & 1)
            result *= base;
    return result;
}

/* Distances come from differences, which stay exact where norms and products would cancel. */
SX_INLINE void add_tile(const sx_expansion *expansion, size_t first, const double *panel,
                        double *sums, bool rbf) {
    size_t present = sx_min(TILE_HEIGHT, expansion->count - first), dims = expansion->dims;
    vd tile[TILE_HEIGHT][TILE_WIDTH] = {{{0}}};
    vd_accumulate(tile, panel, expansion->vectors + first * dims, present, dims, rbf);
    double gamma = rbf ? -SX_LOG2_E * expansion->gamma : expansion->gamma;
    SX_UNROLL
    for (size_t r = 0; r < TILE_WIDTH; r++) {
        vd sum = vd_load(sums + r * VD_LANES);
        SX_UNROLL
        for (size_t s = 0; s < TILE_HEIGHT; s++) {
            if (s >= present)
                continue;
            vd scaled = gamma * tile[s][r];
            vd kernel = rbf ? vd_exp2(scaled) : power(scaled + expansion->coef0, expansion->degree);
            sum = vd_fma(vd_set(expansion->coefficients[first + s]), kernel, sum);
        }
        vd_store(sums + r * VD_LANES, sum);
    }
}

static void expand(const sx_expansion *expansion, const double *rows, size_t count, double *panels,
                   double *sums) {
    size_t dims = expansion->dims;
    for (size_t i = 0; i < sx_round_up(count, PANEL_ROWS); i++)
        vd_place(panels, i, rows + sx_min(i, count - 1) * dims, dims);
    memset(sums, 0, sx_round_up(count, PANEL_ROWS) * sizeof *sums);
    for (size_t first = 0; first < expansion->count; first += TILE_HEIGHT) {
        for (size_t i = 0; i < count; i += PANEL_ROWS) {
            if (expansion->degree)
                add_tile(expansion, first, panels + i * dims, sums + i, false);
            else
                add_tile(expansion, first, panels + i * dims, sums + i, true);
        }
    }
}

const sx_scoring_kernels SX_ISA_NAME(sx_scoring) = {linear, expand};
