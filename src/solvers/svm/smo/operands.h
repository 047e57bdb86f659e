/* Products of listed rows of the data. Rows are converted as they are needed, so there is no copy
 * of the data, and the precision can change from one product to the next. */
#ifndef SX_SOLVERS_SVM_SMO_OPERANDS_H
#define SX_SOLVERS_SVM_SMO_OPERANDS_H

#include "solvers/svm/smo/engine.h"

typedef struct {
    const sx_engine *engine;
    const sx_smo_kernels *kernels;
    size_t depth; /* reals to a row of either operand */
    bool by_blas;
} sx_multiplier;

sx_multiplier sx_multiplier_for(const sx_engine *engine, sx_precision precision);

static inline void *sx_reals_from(const sx_multiplier *by, const void *reals, size_t first) {
    return (char *)reals + first * by->kernels->size;
}

/* Scratch for each member of the crew, far enough apart to be beyond the reach of prefetching. */
typedef struct {
    char *at;
    size_t stride;
} sx_desks;

sx_desks sx_desks_new(const sx_multiplier *by, size_t reals);

static inline void *sx_desk(sx_desks desks, int rank) {
    return desks.at + (size_t)rank * desks.stride;
}

/* How many rows of an operand stay in the last cache: a multiple of `step`. */
size_t sx_cached_rows(const sx_multiplier *by, size_t step);

/* A product has a row for each row of its left operand, which is filled up to whole tiles, and a
 * column for each row of its right one, which is filled up to whole panels. */
void sx_left_operand(const sx_multiplier *by, const uint32_t *rows, size_t count, void *to);
void sx_right_operand(const sx_multiplier *by, const uint32_t *rows, size_t count, void *to);
void sx_multiply(const sx_multiplier *by, sx_operands operands, sx_block out);

#endif
