/* The linear problem while it is being solved, and the passes over its rows that both methods use.
 *
 * The rows are cut into blocks, by the shape of the data alone. Threads take whole blocks, and the
 * blocks' results are joined in order, so every team gives the same bits. Each block keeps its
 * active rows at its front, so shrinking is parallel too. */
#ifndef SX_SOLVERS_SVM_LINEAR_STATE_H
#define SX_SOLVERS_SVM_LINEAR_STATE_H

#include "kernels/linear/multipliers.h"
#include "kernels/linear/rows.h"
#include "kernels/smo/scan.h"
#include "solvers/solver.h"

/* What a pass finds. Each pass sets the members that it needs. */
typedef struct {
    sx_kkt kkt;
    sx_derivatives derivatives;
    sx_infeasibility infeasibility;
    size_t listed;
    double sum;
} sx_linear_totals;

typedef struct {
    _Alignas(64) sx_multipliers active;
    size_t first, size; /* of all its rows, with the padding */
    uint32_t *list;     /* scratch, for `found.listed` rows or positions */
    double *sums;       /* dims + 1 values, for sx_linear_collect */
    sx_linear_totals found;
} sx_linear_block;

typedef struct {
    sx_job *job;
    sx_linear_rows data;
    const sx_linear_row_kernels *row_kernels;
    const sx_multiplier_kernels *kernels;
    size_t rows, dims;
    sx_multipliers all; /* the blocks' arrays, end to end */
    sx_linear_block *blocks;
    size_t block_count;

    double *weights; /* with the bias last */
    double *implied; /* the sum of beta * x, with the sum of beta last */

    /* Estimates, from a sample of the rows: */
    double *mean;
    double mean_square;
    double row_values;     /* stored in a row */
    double row_weight;     /* its usual weight */
    double largest_square; /* of a row's length */

    /* As the last sx_linear_verify found them: */
    sx_kkt verified;
    double alpha_sum;
} sx_linear_state;

/* Starts at alpha = 0, with every row active. False without memory. */
bool sx_linear_start(sx_linear_state *state, sx_job *job);

/* Sets the alphas, one for each row of the view, or zeros for NULL. Every row becomes active, in
 * its original order. Unless they are zeros, sx_linear_verify must follow. */
void sx_linear_reset(sx_linear_state *state, const double *alphas);

typedef void sx_block_task(const sx_linear_state *state, sx_linear_block *block, void *work);

/* Runs a task on every block, and joins what they found. `values` is roughly how many it reads. */
sx_linear_totals sx_linear_pass(const sx_linear_state *state, sx_block_task *task, void *work,
                                double values);

/* Adds the blocks' sums to a vector, and clears them. */
void sx_linear_collect(const sx_linear_state *state, double *vector);

size_t sx_linear_active(const sx_linear_state *state);

/* Sets aside the rows that their residual holds at a bound by more than the margin. It widens the
 * margin until `least` rows stay, and enough to bring the sum of the betas to 0. Returns whether it
 * has set any aside. */
bool sx_linear_shrink(sx_linear_state *state, double *margin, size_t least);

/* Leaves about `size` random rows active, and returns their share of all. */
double sx_linear_keep_sample(sx_linear_state *state, size_t size);

/* The usual size of the change that a change of the weights makes in an active row's score. */
double sx_linear_drift(const sx_linear_state *state, const double *change);

/* Makes all rows active, computes the residuals of those that were not, and scans them all. The gap
 * is NaN if a residual is not finite. */
sx_kkt sx_linear_unshrink(sx_linear_state *state);

/* Makes the betas sum to 0, and computes the weights and all residuals afresh from them. Returns
 * whether the largest violating pair is within the tolerance. */
bool sx_linear_verify(sx_linear_state *state);

/* Counts Newton steps or rounds of coordinate descent, and says whether the job may go on. */
bool sx_linear_continues(const sx_linear_state *state, uint64_t steps);

#endif
