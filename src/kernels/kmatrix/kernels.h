/* The arithmetic of the kernel matrix. A block of it is made in two steps: `multiply` gives the
 * products of two lists of rows, and `finish` applies the kernel function (function.h) to them.
 *
 * Each pair of rows has its own lane, which takes the features in a fixed order. So a value has the
 * same bits on every instruction set, in any block, and with its two rows exchanged. */
#ifndef SX_KERNELS_KMATRIX_KERNELS_H
#define SX_KERNELS_KMATRIX_KERNELS_H

#include "kernels/isa.h"
#include "separatrix/fit.h"

enum {
    SX_TILE_ROWS = 6, /* products are computed for whole groups of this many rows */
    SX_WIDEST_PANEL = 64,
    SX_SHORT_SUM = 4 * SX_TILE_ROWS,     /* terms that are added as reals, and then to a double */
    SX_INVERTED_ROWS = 2 * SX_SHORT_SUM, /* the largest block that comes from an inverted index */
    SX_INVERTED_COLUMNS = 8 * SX_WIDEST_PANEL,
    SX_TERM_BYTES = 16, /* of its scratch, for a non-zero */
    SX_LIST_STEP = 16,  /* its lists are read this many entries at a time, and past their ends */
    SX_QUANTISED_LENGTH = 32760 /* of the longest row in int16, so no product can overflow */
};

/* The rows of the matrix. Dense ones are multiplied as (x - centre) * scale, sparse ones as x. */
typedef struct {
    const double *values;
    const uint32_t *index; /* each row's place in the storage, or NULL */
    size_t dims;
    bool by_distance; /* a "product" is -|a - b|^2, which does not suffer from cancellation */

    const double *centre; /* dense */
    double scale;
    const int16_t *quantised; /* dense, once int16 is used: the rows, padded to an even length */

    const size_t *starts; /* sparse: as in sx_features */
    const uint32_t *columns;
    /* Sparse, with an inverted index: each common feature's line, from 1, and 0 for a rare one. */
    const uint16_t *common_lines;
    size_t common_count;
} sx_points;

static inline const double *sx_dense_point(const sx_points *points, size_t row) {
    return points->values + (points->index ? points->index[row] : row) * points->dims;
}

/* Where a sparse row's values begin and, after that, where they end. */
static inline const size_t *sx_sparse_point(const sx_points *points, size_t row) {
    return points->starts + (points->index ? points->index[row] : row);
}

/* Rows of `real`, which is float or double as the table of kernels says. */
typedef struct {
    void *at;
    size_t rows, columns;
    size_t stride; /* leaves room for whole panels; the padding may be read and written */
} sx_block;

/* For each rare feature of a right operand, a list of the rows that have it. */
typedef struct {
    uint16_t *rows;     /* each list's length, and then its rows; the list at 0 is empty */
    void *values;       /* a real beside each of those rows */
    uint32_t *features; /* those that have a list */
    size_t feature_count;
    void *common, *rare; /* scratch: a left block's common non-zeros, and the operand's rare ones */
} sx_inverted_index;

/* Some rows, ready to be multiplied. A left operand is padded to whole tiles and a right one to
 * whole panels, with copies of the last row. */
typedef struct {
    const uint32_t *rows;
    size_t count;
    void *words;   /* the features; a word is a real, or two int16 */
    void *offsets; /* a real for each row */
    /* Sparse, right: each feature's line of `words` or list in `index`, or 0 if it has none. */
    uint32_t *slots;
    sx_inverted_index *index;
} sx_operand;

/* K(a, b) is the kernel's function of product_scale * a.b + offset(a) + offset(b), where offset(a)
 * is offset + offset_per_square * |a - centre|^2. */
typedef struct {
    sx_kernel kernel;
    int degree;
    double product_scale, offset, offset_per_square;
} sx_kernel_function;

/* values[j] -= the sum over i of weights[i] * block[i][j]. */
typedef struct {
    const double *weights;
    double *values;
} sx_product;

/* One table for each precision. The int16 one is for dense rows, and not by distance. */
typedef struct {
    size_t size;              /* of a real */
    size_t features_per_word; /* 1 or 2 */
    size_t panel;             /* columns are computed in multiples of this */

    /* Fills an operand's offsets from the square norms of all rows. */
    void (*load_offsets)(sx_kernel_function function, const double *squares, sx_operand operand,
                         size_t padded_count);
    /* Fills a dense operand's words row after row, as a left one has them. */
    void (*gather)(const sx_points *points, sx_operand operand, size_t padded_count);
    /* Fills a right operand's words. A sparse one has at most SX_WIDEST_PANEL rows, or with an
     * index SX_INVERTED_COLUMNS, and its slots must be 0. */
    void (*pack)(const sx_points *points, sx_operand operand);

    void (*multiply)(const sx_points *points, sx_operand left, sx_operand right, sx_block out);
    /* With weights, the kernel values go into that product, with the bits of subtract_rows, and not
     * into the block. */
    void (*finish)(sx_kernel_function function, sx_operand left, sx_operand right, sx_block block,
                   sx_product product);

    /* values[j] -= the sum over i of weights[i] * block[rows[i]][j]. Without a list, rows[i] is i.
     */
    void (*subtract_rows)(sx_block block, const uint32_t *rows, const double *weights, size_t count,
                          double *values);
    /* Copies a block to `to`, and its first `mirror.columns` rows, transposed, to `mirror`. */
    void (*store)(sx_block block, sx_block to, sx_block mirror);
} sx_kmatrix_ops;

SX_DOT_KERNEL_FAMILY(sx_kmatrix_ops, sx_kmatrix_int16)
SX_KERNEL_FAMILY(sx_kmatrix_ops, sx_kmatrix_single)
SX_KERNEL_FAMILY(sx_kmatrix_ops, sx_kmatrix_double)

#endif
