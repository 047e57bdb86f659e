/* The kernel matrix of a list of rows with itself. */
#ifndef SX_KERNELS_KMATRIX_GRAM_H
#define SX_KERNELS_KMATRIX_GRAM_H

#include "kernels/kmatrix/kernels.h"

/* If `missing` is not NULL, the rows that it marks are yet to be computed, by `fill`. */
typedef struct sx_gram {
    sx_block block;
    const sx_kmatrix_ops *ops; /* which say whether it holds floats or doubles */
    double *diagonal;
    bool *missing;
    void (*fill)(const struct sx_gram *gram, size_t row);
    void *source; /* for `fill` */
} sx_gram;

static inline const void *sx_gram_row(const sx_gram *gram, size_t row) {
    if (gram->missing && gram->missing[row])
        gram->fill(gram, row);
    return (const char *)gram->block.at + row * gram->block.stride * gram->ops->size;
}

static inline double sx_gram_value(const sx_gram *gram, size_t row, size_t column) {
    const void *values = sx_gram_row(gram, row);
    return gram->ops->size == sizeof(float) ? (double)((const float *)values)[column]
                                            : ((const double *)values)[column];
}

#endif
