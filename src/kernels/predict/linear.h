/* A linear model's scores of dense rows. Lanes are rows, so each has the bits of sx_score. */
#ifndef SX_KERNELS_PREDICT_LINEAR_H
#define SX_KERNELS_PREDICT_LINEAR_H

#include "kernels/isa.h"
#include "separatrix/data.h"

typedef struct {
    const double *weights, *biases; /* fit after fit */
    size_t count;
    double *scores; /* each fit's begin `stride` after the last one's */
    size_t stride;
} sx_linear_fits;

typedef struct {
    /* For `count` rows from `first` on: those of the index or, without one, those of x. */
    void (*score)(sx_linear_fits fits, const sx_features *x, const uint32_t *index, size_t first,
                  size_t count);
} sx_linear_score_kernels;

SX_KERNEL_FAMILY(sx_linear_score_kernels, sx_predict_linear)

#endif
