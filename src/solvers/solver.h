/* The solvers, and what a solver is handed. */
#ifndef SX_SOLVERS_SOLVER_H
#define SX_SOLVERS_SOLVER_H

#include "base/arena.h"
#include "data/view.h"
#include "machine/parallel.h"
#include "model/params.h"
#include "separatrix/fit.h"

/* One binary fit in progress. The parameters, the shape and the labels have been validated; the
 * values are unread, so a solver answers one that is not finite with SX_ERR_NUMERIC. */
typedef struct {
    sx_view view;
    sx_params params;   /* gamma and the limits resolved */
    sx_context context; /* isa resolved and available */
    sx_arena arena;     /* all scratch; the caller frees it */
    sx_error *error;
    sx_outcome outcome;   /* the solver sets stop, epochs, updates and, above 1, threads_used */
    sx_model *model;      /* the solver sets it on success */
    sx_parallel parallel; /* polls this job, and fails once the arena has */
    double gap;           /* SMO: the largest KKT violation by a pair (not the duality gap) */
    double deadline, next_progress;

    /* SMO may use either of these, and both may be NULL. */
    const double *start;        /* an alpha for each row, from a related fit */
    struct sx_kmatrix *kmatrix; /* over rows that include the view's, kept from earlier fits */
} sx_job;

typedef struct {
    sx_model *model; /* NULL if a side has no rows */
    sx_outcome outcome;
} sx_binary_result;

#define SX_PROGRESS_SECONDS 0.2

/* Runs the solver on a job that has its view, parameters, context, error and clocks. Afterwards
 * `outcome` is set, with a stop that agrees with the independent check, and on success `model`. */
sx_status sx_job_solve(sx_job *job);

/* Call between blocks of work, on the calling thread: it costs a clock reading. Reports progress
 * from `outcome` and `gap`, and gives SX_ERR_TIMEOUT or SX_ERR_CANCELLED when the fit must end. */
sx_status sx_job_poll(sx_job *job, double gap);

/* sx_parallel_run on the job's own team, whose size it records in the outcome. */
sx_status sx_job_run(sx_job *job, int threads, void (*leader)(void *work), void *work);

/* An algorithm's code. model/params.c has its name, its traits and which backends it has. */
typedef struct {
    sx_status (*fit[SX_BACKEND_COUNT])(sx_job *job);
} sx_solver;

extern const sx_solver sx_solver_pla, sx_solver_pocket, sx_solver_smo, sx_solver_smo_simplified;

#endif
