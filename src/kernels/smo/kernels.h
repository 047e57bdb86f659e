/* The arithmetic of the fast SMO.
 *
 * Every result has the same bits on every instruction set: a product sums its features in index
 * order within one lane, and a sum across lanes uses a fixed number of logical lanes and a fixed
 * tree. Widths show only in the layout of scratch. */
#ifndef SX_KERNELS_SMO_KERNELS_H
#define SX_KERNELS_SMO_KERNELS_H

#include "kernels/isa.h"
#include "separatrix/fit.h"

enum {
    SX_SMO_TILE = 6, /* kernels work on whole groups of this many rows, so allocate them */
    SX_SMO_WIDEST_PANEL = 64,
    SX_SMO_LARGEST_SET = 4096 /* rows of a pair problem; a power of two */
};

/* Products of bytes are summed in 16 bits over a stretch of words, which takes a stretch of
 * features from each quarter of a row. The first two quarters share a sum, and so do the others. */
enum { SX_SMO_STRETCH = 32, SX_SMO_LARGEST_BYTE = 63, SX_SMO_LONGEST_STRETCHES = 177 };

/* The rows as kernels see them: (x - centre) * scale. The scale takes gamma out of the formulas:
 * poly is (a.b + coef0)^degree, and RBF is either 2^(-unit |a - b|^2) or 2^(a.b) times a factor a
 * row. */
typedef struct {
    const double *x, *centre;
    size_t dims;
    double scale;
    double reach;  /* the longest row's length, once scaled */
    double *steps; /* for bytes: by row, the part of x - centre that becomes 1 */
    sx_kernel kernel;
    bool by_distance; /* the first form of RBF */
    double distance_unit;
    double coef0;
    int degree;
} sx_space;

/* Rows of `real`, which is float or double as the table of kernels says. */
typedef struct {
    void *at;
    size_t rows, columns;
    size_t stride; /* a multiple of the table's `panel`; the padding may be read and written */
} sx_block;

/* Gathered rows, and packed ones. */
typedef struct {
    const void *left, *right;
} sx_operands;

/* A Gram matrix. If `missing` is not NULL, the rows that it marks are yet to be computed, by
 * `fill`, and `diagonal` stands in for the block's. */
typedef struct sx_gram {
    sx_block block;
    bool *missing;
    double *diagonal;
    void (*fill)(const struct sx_gram *gram, size_t row);
    void *source; /* for `fill` */
} sx_gram;

static inline void sx_gram_need(const sx_gram *gram, size_t row) {
    if (gram->missing && gram->missing[row])
        gram->fill(gram, row);
}

/* A part of the dual problem with its Gram matrix at hand. dual.h explains the variables. */
typedef struct {
    sx_gram gram;
    double *beta;
    const double *gradient, *high;
    double C, bias; /* the bias need only be near */
    void *scratch;  /* 5 of the Gram matrix's rows */
} sx_pair_problem;

/* One table for each precision. The coarse one multiplies 16-bit integers, is otherwise like the
 * single one, and cannot go by distance. The rough one multiplies bytes and ends at `add_sums`. It
 * serves RBF alone, leaves out the first two terms of the series of 2^v, and adds the squares of
 * the terms to further sums, a stride after the first. */
typedef struct {
    size_t size;                  /* of a real */
    size_t (*depth)(size_t dims); /* reals to a row in tiles and panels */
    size_t panel;                 /* rows are packed in multiples of this, feature after feature */

    /* Copies the listed rows to the tile. Its padding is left as it is. */
    void (*gather)(const sx_space *space, const uint32_t *rows, sx_block tile);
    /* The same into whole panels, padded with zeros. */
    void (*pack)(const sx_space *space, const uint32_t *rows, size_t count, void *panels);
    void (*convert)(const double *values, size_t count, void *reals);

    /* Below, v[i][j] is a.b or -unit |a - b|^2, for row i of the left operand and row j of the
     * right. The kernel's last step, k, is 2^v, (v + coef0)^degree or v itself. */

    /* sums[j] += the sum over i of k(v[i][j]) * weights[i], for whole tiles of i and whole panels
     * of j. The block gives the size alone, unless `at` is set: v is then there already. */
    void (*add_sums)(const sx_space *space, sx_operands operands, sx_block block,
                     const void *weights, double *sums);
    /* out = v */
    void (*multiply)(const sx_space *space, sx_operands operands, sx_block out);
    /* block[i][j] = k(block[i][j]) * row_weights[i] * weights[j] */
    void (*finish)(const sx_space *space, sx_block block, const double *row_weights,
                   const void *weights);

    /* Copies the columns from `begin` to `end`, multiples of `panel`, from below the diagonal to
     * the rows above it, starting at a row that is one too. The block has as many rows as whole
     * panels need. */
    void (*mirror)(sx_block square, size_t first_row, size_t begin, size_t end);
    /* Adds each listed row times its factor to the sums, which have room for whole panels. */
    void (*add_rows)(sx_block block, const uint32_t *rows, const double *factors, size_t count,
                     double *sums);

    /* Two-variable steps until the largest violating pair is at most `tolerance`. They change
     * `beta` alone. Returns their number, which is at most `limit`. */
    size_t (*pair_steps)(const sx_pair_problem *problem, double tolerance, size_t limit);
} sx_smo_kernels;

SX_KERNEL_FAMILY(sx_smo_kernels, sx_smo_rough)
SX_KERNEL_FAMILY(sx_smo_kernels, sx_smo_coarse)
SX_KERNEL_FAMILY(sx_smo_kernels, sx_smo_single)
SX_KERNEL_FAMILY(sx_smo_kernels, sx_smo_double)

#endif
