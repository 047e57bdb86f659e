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

/* The rows as kernels see them: (x - centre) * scale. The scale takes gamma out of the formulas:
 * poly is (a.b + coef0)^degree, and RBF is either 2^-|a - b|^2 or 2^(a.b) times a factor a row. */
typedef struct {
    const double *x, *centre;
    size_t dims;
    double scale;
    double reach; /* the longest row's length, once scaled */
    sx_kernel kernel;
    double coef0;
    int degree;
} sx_space;

/* Rows of `real`, which is float or double as the table of kernels says. */
typedef struct {
    void *at;
    size_t rows, columns;
    size_t stride; /* a multiple of the table's `panel`; the padding may be read and written */
} sx_block;

/* A part of the dual problem with its Gram matrix at hand. dual.h explains the variables. */
typedef struct {
    sx_block gram;
    double *beta;
    const double *gradient, *high;
    double C, bias; /* the bias need only be near */
    void *scratch;  /* 4 * gram.stride reals */
} sx_pair_problem;

/* One table for each precision. The coarse one multiplies 16-bit integers, is otherwise like the
 * single one, and has no `distances`. */
typedef struct {
    size_t size;    /* of a real */
    double epsilon; /* the relative error of a product */
    size_t packing; /* features to a real in tiles and panels */
    size_t panel;   /* rows are packed in multiples of this, feature after feature */

    /* Copies the listed rows to the tile. Its padding is left as it is. */
    void (*gather)(const sx_space *space, const uint32_t *rows, sx_block tile);
    /* The same into whole panels, padded with zeros. */
    void (*pack)(const sx_space *space, const uint32_t *rows, size_t count, void *panels);
    /* Converts values, and zeros the rest of the last panel. */
    void (*convert)(const double *values, size_t count, void *reals);

    /* out[i][j] = a.b, or -|a - b|^2, for row i of the tile and row j of the panels. */
    void (*products)(const sx_space *space, const void *tile, const void *panels, sx_block out);
    void (*distances)(const sx_space *space, const void *tile, const void *panels, sx_block out);

    /* With k the kernel's last step (2^v, (v + coef0)^degree or v itself),
     * sums[i] += the sum over j of k(block[i][j]) * weights[j], and
     * block[i][j] = k(block[i][j]) * row_weights[i] * weights[j]. */
    void (*add_sums)(const sx_space *space, sx_block block, const void *weights, double *sums);
    void (*finish)(const sx_space *space, sx_block block, const double *row_weights,
                   const void *weights);

    /* Copies the columns from `begin` to `end`, multiples of `panel`, from below the diagonal to
     * the rows above it. The block has as many rows as whole panels need. */
    void (*mirror)(sx_block square, size_t begin, size_t end);
    /* sums += factor * the block's row */
    void (*add_row)(sx_block block, size_t row, double factor, double *sums);

    /* Two-variable steps until the largest violating pair is at most `tolerance`. They change
     * `beta` alone. Returns their number, which is at most `limit`. */
    size_t (*pair_steps)(const sx_pair_problem *problem, double tolerance, size_t limit);
} sx_smo_kernels;

SX_KERNEL_FAMILY(sx_smo_kernels, sx_smo_coarse)
SX_KERNEL_FAMILY(sx_smo_kernels, sx_smo_single)
SX_KERNEL_FAMILY(sx_smo_kernels, sx_smo_double)

#endif
