/* The dual problem while it is being solved; smo.c states it.
 *
 * beta is y * alpha, and lies between 0 and `bound`, which is y * C * weight. `gradient` is
 * y - K beta, each row's residual: the negative of the objective's gradient. At the optimum it
 * equals the bias on the free rows (those strictly within their bounds), is no larger on rows that
 * can only rise, and no smaller on those that can only fall. A row that breaks this is a violator.
 *
 * The arrays are reordered together, so that every subproblem is a prefix of them. An index into
 * them is a row's place. */
#ifndef SX_SOLVERS_SVM_SMO_DUAL_H
#define SX_SOLVERS_SVM_SMO_DUAL_H

#include "base/random.h"
#include "kernels/smo/pairs.h"
#include "kernels/smo/scan.h"
#include "kmatrix/kmatrix.h"
#include "solvers/solver.h"
#include "solvers/svm/smo/policy.h"

typedef struct {
    sx_job *job;
    sx_kmatrix_use kmatrix;
    sx_precision precision; /* of the kernel values in use */
    const sx_scan_kernels *scan;

    size_t count;
    uint32_t *rows; /* of the kernel matrix */
    double *beta, *gradient, *bound;
    double *by_row;   /* scratch, indexed by the kernel matrix's rows */
    uint32_t *places; /* scratch */

    double variance;     /* of the error that rounding has left in a value of the gradient */
    double least_error;  /* that even a fresh gradient has, once that is known */
    double gain;         /* the fall of the objective so far */
    uint64_t step_limit; /* for the job's `updates` */
    uint32_t draws;      /* random choices made */
} sx_dual;

static inline double sx_label(const sx_dual *dual, size_t i) {
    return 2 * (dual->bound[i] > 0) - 1;
}

static inline bool sx_can_rise(const sx_dual *dual, size_t i) {
    return dual->beta[i] < sx_upper(dual->bound[i]);
}

static inline bool sx_can_fall(const sx_dual *dual, size_t i) {
    return dual->beta[i] > sx_lower(dual->bound[i]);
}

static inline bool sx_is_free(const sx_dual *dual, size_t i) {
    return dual->beta[i] != 0 && dual->beta[i] != dual->bound[i];
}

static inline bool sx_has_few_features(const sx_dual *dual) {
    return dual->job->view.dims <= SX_FEW_FEATURES;
}

static inline bool sx_is_linear(const sx_dual *dual) {
    return dual->job->params.kernel == SX_KERNEL_LINEAR;
}

static inline sx_variables sx_dual_variables(const sx_dual *dual, size_t first, size_t count) {
    return (sx_variables){dual->beta + first, dual->gradient + first, dual->bound + first, count};
}

static inline sx_kkt sx_dual_kkt(const sx_dual *dual, size_t count) {
    return dual->scan->kkt(sx_dual_variables(dual, 0, count));
}

/* A range of the bias. */
typedef struct {
    double low, high;
} sx_bias_range;

/* A cheap hash of a counter and the seed, for choices that need only look random. */
static inline uint32_t sx_dual_draw(sx_dual *dual) {
    return sx_cheap_random(++dual->draws, dual->job->params.seed);
}

/* Sets every beta to 0. */
void sx_dual_reset(sx_dual *dual);

/* Moves betas at these places towards 0, free rows first, until their sum is 0. */
void sx_dual_balance(sx_dual *dual, const uint32_t *places, size_t count);

uint64_t sx_dual_steps_left(const sx_dual *dual);

/* False once the job has failed or used up its steps. `values` is the number read since the last
 * call, outside parallel loops, which paces the polls for cancellation. */
bool sx_dual_continues(sx_dual *dual, size_t values);

/* These allocate in the job's arena, and give no entries without memory. */

/* The betas that are not 0. */
sx_subvector sx_dual_support(sx_dual *dual);
/* The first `count` rows, each with its entry in one of the dual's arrays. */
sx_subvector sx_dual_snapshot(sx_dual *dual, const double *values, size_t count);

/* What has changed since a snapshot of beta, which this overwrites. Its rows may have been
 * reordered among themselves. */
sx_subvector sx_dual_changes(sx_dual *dual, sx_subvector snapshot);

/* Updates the gradient at places `begin` to `end` for changes of beta. */
void sx_dual_update(sx_dual *dual, sx_subvector changes, size_t begin, size_t end);

/* Notes the rounding error that changes of beta bring to the gradient. */
void sx_dual_add_error(sx_dual *dual, sx_subvector changes);

/* Lists in `places` the rows that would be violators under some bias in the range, and returns
 * their number. */
size_t sx_dual_list_violators(sx_dual *dual, sx_bias_range range);

/* Moves the rows at these places, which ascend, to the front. */
void sx_dual_bring_forward(sx_dual *dual, const uint32_t *places, size_t count);

/* The gap to aim for: the tolerance, unless the gradient's rounding error is larger. */
double sx_dual_attainable(const sx_dual *dual);

/* The bytes that a Gram matrix may take. Together with its Cholesky factor, a quarter more. */
size_t sx_dual_gram_budget(const sx_dual *dual);

/* Tells slow progress from none. Start it with `gap` at infinity. */
typedef struct {
    double gap, gain; /* the best so far */
    int idle_rounds;
} sx_stall_test;

/* Call once a round. True when neither the gap nor the objective has improved for several. */
bool sx_has_stalled(sx_stall_test *test, const sx_dual *dual, double gap);

#endif
