#include "kernels/scoring.h"

#include <string.h>

#include "base/arena.h"
#include "kernels/score.h"
#include "kernels/simd/exp.h"

enum { TILE_HEIGHT = 6, TILE_WIDTH = SX_REGISTERS / 8 };

typedef vd vd_vector;
#define real double
#define V(name) vd_##name
#include "kernels/scoring_tile.h"

typedef vf vf_vector;
#define real float
#define V(name) vf_##name
#include "kernels/scoring_tile.h"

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
    vd_pack(panels, rows, count, dims, NULL, 1);
    memset(sums, 0, sx_round_up(count, vd_panel_rows) * sizeof *sums);
    for (size_t first = 0; first < expansion->count; first += TILE_HEIGHT) {
        for (size_t i = 0; i < count; i += vd_panel_rows) {
            if (expansion->degree)
                add_tile(expansion, first, panels + i * dims, sums + i, false);
            else
                add_tile(expansion, first, panels + i * dims, sums + i, true);
        }
    }
}

static void roughen(const sx_rough_expansion *rough, const double *vectors, size_t first,
                    size_t last) {
    size_t dims = rough->dims;
    for (size_t s = first; s < last; s++) {
        float *to = rough->vectors + s * dims;
        for (size_t j = 0; j < dims; j++)
            to[j] = (float)((vectors[s * dims + j] - rough->centre[j]) * rough->stretch);
        vd squares = {0};
        size_t j = 0;
        for (; j + VD_LANES <= dims; j += VD_LANES)
            squares += vd_widen(to + j) * vd_widen(to + j);
        double square = vd_fold_sum(squares)[0];
        for (; j < dims; j++)
            square += (double)to[j] * to[j];
        rough->half_squares[s] = (float)(square / 2);
    }
}

static void measure_panel(const float *panel, size_t dims, float *half_squares) {
    for (size_t lane = 0; lane < vf_panel_rows; lane += VF_LANES) {
        vf square = {0};
        for (size_t j = 0; j < dims; j++) {
            vf values = vf_load(panel + j * vf_panel_rows + lane);
            square = vf_fma(values, values, square);
        }
        vf_store(half_squares + lane, square / 2);
    }
}

SX_INLINE void add_rough_tile(const sx_rough_expansion *rough, size_t first, size_t present,
                              const float *panel, const float *half_squares, vf sums[TILE_WIDTH],
                              vf doubts[TILE_WIDTH]) {
    vf tile[TILE_HEIGHT][TILE_WIDTH];
    SX_UNROLL
    for (size_t s = 0; s < TILE_HEIGHT; s++) {
        SX_UNROLL
        for (size_t r = 0; r < TILE_WIDTH; r++)
            tile[s][r] = -vf_load(half_squares + r * VF_LANES) -
                         rough->half_squares[first + sx_min(s, present - 1)];
    }
    vf_accumulate(tile, panel, rough->vectors + first * rough->dims, present, rough->dims, false);
    SX_UNROLL
    for (size_t r = 0; r < TILE_WIDTH; r++) {
        vf sum = {0}, doubt = {0};
        SX_UNROLL
        for (size_t s = 0; s < TILE_HEIGHT; s++) {
            if (s >= present)
                continue;
            vf kernel = vf_exp2(tile[s][r]);
            sum = vf_fma(vf_set(rough->coefficients[first + s]), kernel, sum);
            doubt = vf_fma(vf_set(rough->doubts[first + s]), kernel, doubt);
        }
        sums[r] += sum;
        doubts[r] += doubt;
    }
}

/* As many vectors as one single-precision sum may take. */
enum { ROUGH_RUN = TILE_HEIGHT * (SX_ROUGH_SUM_ROUNDINGS - TILE_HEIGHT) };

static void add_rough_run(const sx_rough_expansion *rough, size_t first, const float *panel,
                          size_t row, sx_rough_sums out) {
    vf sums[TILE_WIDTH] = {{0}}, doubts[TILE_WIDTH] = {{0}};
    size_t last = sx_min(first + ROUGH_RUN, rough->count);
    const float *half_squares = out.half_squares + row;
    for (; first + TILE_HEIGHT <= last; first += TILE_HEIGHT)
        add_rough_tile(rough, first, TILE_HEIGHT, panel, half_squares, sums, doubts);
    if (first < last)
        add_rough_tile(rough, first, last - first, panel, half_squares, sums, doubts);
    for (size_t i = 0; i < vf_panel_rows; i++) {
        out.sums[row + i] += ((const float *)sums)[i];
        out.doubts[row + i] += ((const float *)doubts)[i];
    }
}

static void expand_roughly(const sx_rough_expansion *rough, const double *rows, size_t count,
                           float *panels, sx_rough_sums out) {
    size_t dims = rough->dims, padded = sx_round_up(count, vf_panel_rows);
    vf_pack(panels, rows, count, dims, rough->centre, rough->stretch);
    memset(out.sums, 0, padded * sizeof *out.sums);
    memset(out.doubts, 0, padded * sizeof *out.doubts);
    for (size_t i = 0; i < count; i += vf_panel_rows)
        measure_panel(panels + i * dims, dims, out.half_squares + i);
    for (size_t first = 0; first < rough->count; first += ROUGH_RUN)
        for (size_t i = 0; i < count; i += vf_panel_rows)
            add_rough_run(rough, first, panels + i * dims, i, out);
}

const sx_scoring_kernels SX_ISA_NAME(sx_scoring) = {linear, expand, roughen, expand_roughly};
