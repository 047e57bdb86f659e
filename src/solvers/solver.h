/* The solvers table, and what a solver is handed. */
#ifndef SX_SOLVERS_SOLVER_H
#define SX_SOLVERS_SOLVER_H

#include "base/arena.h"
#include "data/view.h"
#include "machine/parallel.h"
#include "separatrix/fit.h"

enum { SX_BACKEND_COUNT = SX_BACKEND_REFERENCE + 1 };

/* One fit in progress. sx_fit has validated the parameters, the shape and the labels; the values
 * are unread, so a solver answers one that is not finite with SX_ERR_NUMERIC. */
typedef struct {
    sx_view view;
    const sx_matrix *data; /* the view as a dense matrix, for a solver without `reads_view` */
    sx_params params;      /* gamma and the limits resolved */
    sx_context context;    /* isa resolved and available */
    sx_arena arena;        /* all scratch; freed by sx_fit */
    sx_error *error;
    sx_outcome outcome;   /* the solver sets stop, epochs, updates and, above 1, threads_used */
    sx_model *model;      /* the solver sets it on success */
    sx_parallel parallel; /* polls this job, and fails once the arena has */
    double gap;           /* SMO: the largest violating pair, for progress reports */
    double deadline, next_progress;
} sx_job;

#define SX_PROGRESS_SECONDS 0.2

/* Call between blocks of work, on the calling thread: it costs a clock reading. Reports progress
 * from `outcome` and `gap`, and gives SX_ERR_TIMEOUT or SX_ERR_CANCELLED when the fit must end. */
sx_status sx_job_poll(sx_job *job, double gap);

/* sx_parallel_run on the job's own team, whose size it records in the outcome. */
sx_status sx_job_run(sx_job *job, int threads, void (*leader)(void *work), void *work);

/* What a solver does, and so which settings apply to it. */
typedef enum {
    SX_TRAIT_WALK = 1,   /* updates weights on mistakes; bit for bit on every backend */
    SX_TRAIT_POCKET = 2, /* keeps the best weights seen */
    SX_TRAIT_DUAL = 4,   /* solves the SVM dual, so sx_check applies */
    SX_TRAIT_PASSES = 8  /* stops after quiet passes */
} sx_trait;

typedef struct {
    const char *name;
    unsigned traits;
    sx_status (*fit[SX_BACKEND_COUNT])(sx_job *job); /* NULL where a backend lacks it */
    bool reads_view;
} sx_solver;

/* Indexed by sx_algorithm. */
extern const sx_solver *const sx_solvers[];
extern const size_t sx_solver_count;

static inline bool sx_has_trait(const sx_params *params, sx_trait trait) {
    return sx_solvers[params->algorithm]->traits & trait;
}

extern const sx_solver sx_solver_pla, sx_solver_pocket, sx_solver_smo, sx_solver_smo_simplified;

/* The enums' spellings, by value. */
extern const char *const sx_backend_names[SX_BACKEND_COUNT];
extern const char *const sx_init_names[2];
extern const char *const sx_order_names[3];
extern const char *const sx_kernel_names[3];
extern const char *const sx_steps_names[2];
extern const char *const sx_stop_names[5];

/* Checks a caller's context, which may be NULL, and settles its instruction set. */
sx_status sx_context_resolve(const sx_context *given, sx_context *resolved, sx_error *error);

/* Refuses a value out of range, and a backend that the algorithm lacks. */
sx_status sx_params_check(const sx_params *params, sx_error *error);

/* Fills in gamma and the automatic limits for data of this shape. */
sx_params sx_params_resolve(sx_params params, size_t rows, size_t dims);

#endif
