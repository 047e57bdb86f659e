/* PLA for several classes at once, each against the rest. Lanes are classes, so a row is read once
 * for all of them, and each score has the bits of sx_score. */
#ifndef SX_KERNELS_ONE_VS_REST_H
#define SX_KERNELS_ONE_VS_REST_H

#include "kernels/isa.h"
#include "separatrix/data.h"

enum { SX_CLASS_LANES = 8 };

typedef struct {
    sx_features x;
    const int32_t *classes;           /* for each row of x */
    double positives[SX_CLASS_LANES]; /* each lane's class */
    double rates[SX_CLASS_LANES];     /* 0 for a lane that is not training */
    uint64_t updates[SX_CLASS_LANES];
    double *weights; /* the lanes' values for each feature in turn, and then their biases */
} sx_class_lanes;

typedef struct {
    /* Visits the listed rows of x in order. False if a score is not finite. */
    bool (*train)(sx_class_lanes *lanes, const uint32_t *rows, size_t count);
} sx_one_vs_rest_kernels;

SX_KERNEL_FAMILY(sx_one_vs_rest_kernels, sx_one_vs_rest)

#endif
