/* The perceptron's walk over a stretch of rows, in three layouts that give the same bits. */
#ifndef SX_KERNELS_PERCEPTRON_WALK_H
#define SX_KERNELS_PERCEPTRON_WALK_H

#include "kernels/perceptron/code.h"

/* Columns suit rows of up to SX_NARROW_DIMS features. The slack follows each column. */
enum { SX_NARROW_DIMS = 8, SX_COLUMN_SLACK = 16 };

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

static inline void sx_walk_updated(sx_walk *walk, size_t place) {
    walk->weights = walk->trail;
    walk->trail += walk->stride;
    walk->clean_since = place + 1;
    walk->updates++;
}

/* Columns are y * x for each feature and then y, by place, this far apart. An odd number of cache
 * lines keeps them from competing for one cache set. */
static inline size_t sx_column_stride(size_t rows) {
    return ((rows + SX_COLUMN_SLACK) / 16 + 1) * 16 + 8;
}

/* Each walk goes on until `next` is `end` or `updates` is `until`, which both start below. */
typedef struct {
    /* On the rows as given. False if a score is not finite. */
    bool (*walk_rows)(sx_walk *walk, size_t end, uint64_t until);

    /* These two need tame rows. `code` is scratch for one code. */
    void (*walk_columns)(sx_walk *walk, size_t end, uint64_t until, const double *columns);
    void (*walk_codes)(sx_walk *walk, size_t end, uint64_t until, const sx_word *codes,
                       sx_word *code);

    /* Writes places begin to end of the columns. False unless all are tame. */
    bool (*pack_columns)(const sx_course *course, size_t begin, size_t end, double *columns);

    /* Counts the mistakes among the first `count` places, and lists their rows in `wrong` unless
     * that is NULL. SIZE_MAX if a score is not finite. */
    size_t (*mistakes)(const sx_course *course, size_t count, const double *weights,
                       uint32_t *wrong);

    void (*update)(sx_walk *walk, size_t row, size_t place);
} sx_walk_kernels;

SX_KERNEL_FAMILY(sx_walk_kernels, sx_walk)

#endif
