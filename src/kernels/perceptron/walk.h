/* The perceptron's walk over a stretch of rows, in three layouts that give the same bits. */
#ifndef SX_KERNELS_PERCEPTRON_WALK_H
#define SX_KERNELS_PERCEPTRON_WALK_H

#include "kernels/perceptron/code.h"

/* Columns suit rows of up to SX_NARROW_DIMS features. The slack follows each column. */
enum { SX_NARROW_DIMS = 8, SX_COLUMN_SLACK = 16, SX_BLOCK_ROWS = 16 };

/* An update reads `weights` and writes `trail`, which then moves on by `stride`. So a stride of 0
 * updates in place, and sx_weights_stride leaves every set of weights behind. */
typedef struct {
    sx_course course;
    double rate;
    double *weights, *trail;
    size_t stride;
    size_t next;        /* the place to visit */
    size_t clean_since; /* the place after the last mistake */
    uint64_t updates;
} sx_walk;

/* Columns are y * x for each feature and then y, by place, this far apart. An odd number of cache
 * lines keeps them from competing for one cache set. */
static inline size_t sx_column_stride(size_t rows) {
    return ((rows + SX_COLUMN_SLACK) / 16 + 1) * 16 + 8;
}

/* Places in blocks, the last one filled up. A row's effect is what an update with it adds to the
 * margins of the rows of its block; it is worked out when first needed. */
typedef struct {
    sx_word *codes; /* block after block; in each, word j of row k is at [j * SX_BLOCK_ROWS + k] */
    float *lengths;
    float (*effects)[SX_BLOCK_ROWS];
    uint16_t *known; /* by block, a bit for each row whose effect is there */
    sx_word *code;   /* scratch for the weights' code */
} sx_blocks;

/* Each walk goes on until `next` is `end` or `updates` is `until`, which both start below. */
typedef struct {
    /* On the rows as given. False if a score is not finite. */
    bool (*walk_rows)(sx_walk *walk, size_t end, uint64_t until);

    /* These two need tame rows.  */
    void (*walk_columns)(sx_walk *walk, size_t end, uint64_t until, const double *columns);
    void (*walk_blocks)(sx_walk *walk, size_t end, uint64_t until, const sx_blocks *blocks);

    /* These write places begin, which starts a block, to end. False unless all are tame. */
    bool (*pack_columns)(const sx_course *course, size_t begin, size_t end, double *columns);
    bool (*pack_blocks)(const sx_course *course, size_t begin, size_t end, const sx_blocks *blocks);

    /* Counts the mistakes among the first `count` places, and lists their rows in `wrong` unless
     * that is NULL. SIZE_MAX if a score is not finite. */
    size_t (*mistakes)(const sx_course *course, size_t count, const double *weights,
                       uint32_t *wrong);

    void (*update)(sx_walk *walk, size_t row, size_t place);
} sx_walk_kernels;

SX_KERNEL_FAMILY(sx_walk_kernels, sx_walk)

#endif
