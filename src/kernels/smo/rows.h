/* The SMO kernels that work in double precision on the data as given, or on one value a row. Like
 * the others, they give the same bits on every instruction set. */
#ifndef SX_KERNELS_SMO_ROWS_H
#define SX_KERNELS_SMO_ROWS_H

#include "kernels/smo/kernels.h"

/* The gradient's extremes. The largest violating pair is top - bottom. */
typedef struct {
    double top;      /* over the rows whose beta can rise */
    double bottom;   /* over those whose beta can fall */
    size_t free;     /* rows that can do both */
    double free_sum; /* of their gradient */
} sx_survey;

/* A row's code for the choice of a subset is its group times SX_RANKS, plus its rank in the group.
 * Rank 0 is the best, and three ranks make a factor of two. */
enum { SX_FREE, SX_RISING, SX_FALLING, SX_SETTLED, SX_GROUPS };
enum { SX_RANKS = 64 };

typedef struct {
    const double *beta, *gradient, *high;
    double C, bias, gap;
    uint32_t salt,
        scatter; /* an unsettled row's rank is worse by a random number below `scatter` */
} sx_standing;

/* The warm start's rows. Each one's beta is anchor + stiffness * residual, kept within its bounds,
 * and along a line its residual grows by `rate` for each unit of length. */
typedef struct {
    double *beta, *residual, *anchor, *rate;
    const double *high;
    double C, stiffness;
    size_t count;
} sx_springs;

typedef struct {
    double pull;      /* the sum of rate * beta's change */
    double curvature; /* the sum of stiffness * rate^2 over the rows within their bounds */
} sx_pull;

/* Of beta - anchor. */
typedef struct {
    double squares, largest;
} sx_stretch;

typedef struct {
    /* These take x - centre, without the scale. */
    void (*norms)(const sx_space *space, const uint32_t *rows, size_t count, double *squares);
    /* The least steps that keep bytes, and their sums, within the limits in kernels.h. */
    void (*steps)(const sx_space *space, const uint32_t *rows, size_t count, double *steps);
    void (*subtract_scores)(const sx_space *space, const uint32_t *rows, size_t count,
                            const double *weights, double *values);
    /* Each row has a last feature of 1 here. */
    void (*add_rows)(const sx_space *space, const uint32_t *rows, size_t count,
                     const double *factors, double *sums);

    /* values = 2^(factor * values) */
    void (*powers)(double *values, size_t count, double factor);

    sx_survey (*survey)(const double *beta, const double *gradient, const double *high, double C,
                        size_t count);

    /* How far each row is from violating a bias within half the gap of the given one; at most 0 if
     * it does. */
    void (*slacks)(const sx_standing *standing, size_t count, double *slacks);

    /* Free rows and violators rank by their violation, settled rows by nearness to the margin. */
    void (*rank)(const sx_standing *standing, size_t count, uint32_t *codes);

    /* The sums at a length along the line. */
    sx_pull (*pull_at)(const sx_springs *springs, double length);
    /* Goes there, lists the rows whose beta changed and by how much, and returns their number. */
    size_t (*advance)(const sx_springs *springs, double length, const uint32_t *rows,
                      uint32_t *changed, double *changes);
    sx_stretch (*stretch)(const sx_springs *springs);
} sx_smo_row_kernels;

SX_KERNEL_FAMILY(sx_smo_row_kernels, sx_smo_rows)

#endif
