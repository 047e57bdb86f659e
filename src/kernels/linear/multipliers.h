/* The linear SVM solver's arithmetic on one value a row, with the same bits on every instruction
 * set. */
#ifndef SX_KERNELS_LINEAR_MULTIPLIERS_H
#define SX_KERNELS_LINEAR_MULTIPLIERS_H

#include "kernels/isa.h"

enum { SX_MULTIPLIER_GROUP = 8 };

/* Some rows' dual variables. `count` is a multiple of SX_MULTIPLIER_GROUP; padding has a bound of
 * 0. In the augmented Lagrangian, beta is previous + penalty * |bound| * residual, clipped. */
typedef struct {
    uint32_t *rows;
    double *beta;     /* y * alpha, between 0 and the bound */
    double *bound;    /* y * C * the row's weight */
    double *residual; /* y - w.x - b */
    double *previous; /* beta at the last update of the multipliers */
    double *rate;     /* of the residual's change along the search direction */
    size_t count;
} sx_multipliers;

/* The rows' part in the derivatives of the augmented Lagrangian along the search direction. */
typedef struct {
    double slope; /* less its value at the start */
    double curvature;
} sx_derivatives;

/* Of (beta - previous) / (penalty * |bound|), which is the residual of a free row. */
typedef struct {
    double largest;
    double squares; /* each times penalty * |bound| */
} sx_infeasibility;

typedef struct {
    /* Lists the positions of the free rows, and of those whose residual is within `margin` of
     * freeing them. Returns their number. */
    size_t (*list_near)(const sx_multipliers *m, double margin, uint32_t *positions);
    sx_derivatives (*derivatives)(const sx_multipliers *m, double penalty, double length);
    /* Goes `length` along the search direction. Lists the rows whose beta changed, overwrites
     * `rate` with their changes, and returns their number. */
    size_t (*advance)(const sx_multipliers *m, double penalty, double length, uint32_t *changed,
                      sx_infeasibility *left);
} sx_multiplier_kernels;

SX_KERNEL_FAMILY(sx_multiplier_kernels, sx_multipliers)

#endif
