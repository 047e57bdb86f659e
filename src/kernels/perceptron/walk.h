/* The perceptron's walk over a stretch of rows, in three layouts that give the same bits. */
#ifndef SX_KERNELS_PERCEPTRON_WALK_H
#define SX_KERNELS_PERCEPTRON_WALK_H

#include "kernels/perceptron/code.h"

/* Every `walk` below goes on until `next` is `end` or `updates` is `until`, which both start below.
 */
typedef struct {
    sx_course course;
    double rate;
    double *weights;
    size_t next;        /* the place to visit */
    size_t clean_since; /* the place after the last mistake */
    uint64_t updates;
    uint32_t *log; /* NULL, or where to write the row of the next update */
} sx_walk;

enum { SX_EXACT_LANES = 16 };

/* On the rows as given. */
typedef struct {
    /* False if a score is not finite. */
    bool (*walk)(sx_walk *walk, size_t end, uint64_t until);

    /* Counts the mistakes among the first `count` places, and lists their rows in `wrong` unless
     * that is NULL. SIZE_MAX if a score is not finite. */
    size_t (*mistakes)(const sx_course *course, size_t count, const double *weights,
                       uint32_t *wrong);

    /* The same for SX_EXACT_LANES sets of weights, with value j of set k at
     * weights[j * SX_EXACT_LANES + k], among the rows at some places. Adds to `wrong`. Needs tame
     * rows. */
    void (*tally)(const sx_course *course, const uint32_t *places, size_t count,
                  const double *weights, uint32_t *wrong);

    void (*update)(sx_walk *walk, size_t row, size_t place);

    /* Repeats `count` logged updates from the weights `start`, writing the weights after each
     * `stride` apart. */
    void (*replay)(const sx_matrix *data, double rate, const uint32_t *log, size_t count,
                   const double *start, double *trail, size_t stride);

    /* Whether the values together are tame, and so any row among them. */
    bool (*tame)(const double *values, size_t count);
} sx_row_kernels;

SX_KERNEL_FAMILY(sx_row_kernels, sx_rows)

/* Columns suit narrow rows. They hold y * x for each feature and then y, by place, and are each
 * followed by a slack of zeros. */
enum { SX_NARROW_DIMS = 8, SX_COLUMN_SLACK = 16 };

/* An odd number of cache lines keeps the columns from competing for one cache set. */
static inline size_t sx_column_stride(size_t rows) {
    return ((rows + SX_COLUMN_SLACK) / 16 + 1) * 16 + 8;
}

typedef struct {
    /* Writes places begin to end. False unless all are tame, which the walk needs. */
    bool (*pack)(const sx_course *course, size_t begin, size_t end, double *columns);
    void (*walk)(sx_walk *walk, size_t end, uint64_t until, const double *columns);
} sx_column_kernels;

SX_KERNEL_FAMILY(sx_column_kernels, sx_columns)

/* Blocks suit all other rows. They hold codes, and the last block is filled up. A row's effect is
 * what an update with it adds to the margins of its block; it is worked out when first needed. */
enum { SX_BLOCK_ROWS = 16 };

typedef struct {
    sx_word *codes; /* block after block; in each, word j of row k is at [j * SX_BLOCK_ROWS + k] */
    float *lengths;
    float (*effects)[SX_BLOCK_ROWS];
    uint16_t *known; /* by block, a bit for each row whose effect is there */
    sx_word *code;   /* scratch for the weights' code */
} sx_blocks;

typedef struct {
    /* As for columns; `begin` starts a block. */
    bool (*pack)(const sx_course *course, size_t begin, size_t end, const sx_blocks *blocks);
    void (*walk)(sx_walk *walk, size_t end, uint64_t until, const sx_blocks *blocks);
} sx_block_kernels;

SX_KERNEL_FAMILY(sx_block_kernels, sx_blocks)

#endif
