/* The dual problem while it is being solved, and the steps that work on it.
 *
 * With beta = y * alpha, the task is to minimise beta'K beta / 2 - y'beta, where the betas sum to 0
 * and each lies between high - C and high (C for a positive row, 0 for a negative one). `gradient`
 * is y - K beta, the downhill direction. At the optimum it equals the bias on the free rows, is no
 * larger on rows that can only rise, and no smaller on those that can only fall.
 *
 * The arrays are reordered together, so that every subproblem is a prefix of them. */
#ifndef SX_SOLVERS_SMO_DUAL_H
#define SX_SOLVERS_SMO_DUAL_H

#include "solvers/smo/engine.h"

typedef struct {
    sx_engine engine;
    sx_job *job;
    size_t count;
    uint32_t *rows; /* of the data */
    double *beta, *gradient, *high;
    double *by_row; /* scratch, indexed by the data's rows */
    double C;
    double bias;     /* of the last subproblem solved */
    double variance; /* of the error that rounding has left in a value of the gradient */
    double gained;   /* the fall of the objective so far */
    uint32_t draws;  /* random choices made */
} sx_dual;

static inline bool sx_can_rise(const sx_dual *dual, size_t i) {
    return dual->beta[i] < dual->high[i];
}

static inline bool sx_can_fall(const sx_dual *dual, size_t i) {
    return dual->beta[i] > dual->high[i] - dual->C;
}

static inline double sx_gap(sx_survey survey) {
    return survey.top - survey.bottom;
}

static inline sx_survey sx_dual_survey(const sx_dual *dual, size_t count) {
    return dual->engine.rows->survey(dual->beta, dual->gradient, dual->high, dual->C, count);
}

/* False once the job has failed or used up its steps. `seconds` is as for sx_crew_continues. */
bool sx_dual_continues(sx_dual *dual, double seconds);

/* These three allocate in the arena, and give no terms without memory. */

/* The rows whose beta is not 0. */
sx_terms sx_dual_support(sx_dual *dual);
/* The first `count` rows and their betas. */
sx_terms sx_dual_snapshot(sx_dual *dual, size_t count);
/* What has changed since a snapshot, which this uses up. Its rows may have been reordered. */
sx_terms sx_dual_changes(sx_dual *dual, sx_terms snapshot);

/* What applying these terms in the given precision adds to the gradient's variance. */
double sx_dual_variance(const sx_dual *dual, sx_terms terms, const sx_smo_kernels *precision);

/* Moves the rows whose flag is set, among the first `count`, to the front. Returns their number. */
size_t sx_dual_partition(sx_dual *dual, const uint8_t *flags, size_t count);

/* The gap to aim for: the tolerance, unless rounding has blurred the gradient by more. */
double sx_dual_attainable(const sx_dual *dual);

/* The bytes that a Gram matrix may take. Its factor may take half as many. */
size_t sx_dual_gram_budget(const sx_dual *dual);

/* Tells slow progress from none. */
typedef struct {
    double best_gap, gained;
    int idle_rounds;
} sx_watch;

sx_watch sx_watch_start(const sx_dual *dual);

/* Call once a round. True when neither the gap nor the objective has improved for several. */
bool sx_watch_stalled(sx_watch *watch, const sx_dual *dual, double gap);

/* certify.c: solves the whole problem, in whatever precision that takes. */
sx_stop sx_solve_and_certify(sx_dual *dual);

/* descent.c: steps until the gap of all rows is at most the tolerance, or as small as the present
 * precision can make it. */
void sx_descend(sx_dual *dual);

/* subset.c: moves at most `size` of the first `count` rows to the front, to be solved next. */
typedef struct {
    size_t count;
    bool complete; /* it holds every free row and every violator */
} sx_subset;

sx_subset sx_choose_subset(sx_dual *dual, size_t count, sx_survey survey, size_t size);

/* working_set.c: solves the first `count` rows on their Gram matrix, to a gap of `target`. */
void sx_solve_working_set(sx_dual *dual, size_t count, double target);

/* newton.c: moves the free ones among the Gram matrix's rows to their joint optimum, fixing each
 * that meets a bound on the way. It changes `beta` alone, and returns the steps taken. */
size_t sx_newton_steps(sx_dual *dual, sx_block gram, size_t free);

#endif
