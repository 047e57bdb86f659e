/* The fast SMO, for callers that run it inside their own fit. smo.c says how it works. */
#ifndef SX_SOLVERS_SVM_SMO_SMO_H
#define SX_SOLVERS_SVM_SMO_SMO_H

#include "machine/blas.h"
#include "solvers/solver.h"

/* All zeros asks for the optimum, from alpha = 0, on the simd backend. */
typedef struct {
    const sx_blas *blas; /* multiplies blocks of rows, for the blas backend */
    /* An alpha for each row of the view. They are first clipped to their bounds, and then those of
     * one class are lowered until the two classes' sums are equal. */
    const double *start;
    /* For a trial: it ends with SX_STOP_MAX_STEPS after this many further steps. 0 is no limit. */
    uint64_t most_steps;
} sx_smo_request;

/* The arrays are in the job's arena. */
typedef struct {
    double *alphas;  /* one for each row of the view */
    double *weights; /* for the linear kernel, otherwise NULL */
    double bias;
    sx_stop stop;
} sx_svm_solution;

/* Solves the job's problem, and leaves its steps and its last gap in the job. Call it from the
 * leader of sx_job_run. False if the job has failed, which sx_job_run then reports. */
bool sx_smo_solve(sx_job *job, sx_smo_request request, sx_svm_solution *solution);

/* Roughly, the work that threads can share, for a typical share of support vectors. */
double sx_smo_seconds(const sx_view *view);

#endif
