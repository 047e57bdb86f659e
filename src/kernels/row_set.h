/* Some of a matrix's rows. */
#ifndef SX_KERNELS_ROW_SET_H
#define SX_KERNELS_ROW_SET_H

#include <stddef.h>
#include <stdint.h>

/* The listed rows or, without a list, the first `count`. */
typedef struct {
    const double *x;
    const uint32_t *rows;
    size_t count;
} sx_row_set;

static inline size_t sx_row_number(sx_row_set set, size_t i) {
    return set.rows ? set.rows[i] : i;
}

static inline const double *sx_row_at(sx_row_set set, size_t i, size_t dims) {
    return set.x + sx_row_number(set, i) * dims;
}

#endif
