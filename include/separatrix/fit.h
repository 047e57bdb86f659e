/* Fitting a model, scoring rows with it, and checking an SMO solution. */
#ifndef SEPARATRIX_FIT_H
#define SEPARATRIX_FIT_H

#include <stdbool.h>

#include "separatrix/context.h"
#include "separatrix/error.h"
#include "separatrix/matrix.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { SX_PLA, SX_POCKET, SX_SMO, SX_SMO_SIMPLIFIED } sx_algorithm;
typedef enum { SX_BACKEND_SIMD, SX_BACKEND_BLAS, SX_BACKEND_REFERENCE } sx_backend;
typedef enum { SX_INIT_ZEROS, SX_INIT_ONES } sx_init;
typedef enum { SX_ORDER_CYCLIC, SX_ORDER_SHUFFLED, SX_ORDER_RANDOM_MISTAKE } sx_order;
typedef enum { SX_KERNEL_LINEAR, SX_KERNEL_RBF, SX_KERNEL_POLY } sx_kernel;
typedef enum { SX_STEPS_AUTO, SX_STEPS_PAIRS } sx_steps;

#define SX_NO_LIMIT UINT64_MAX
/* For max_updates and max_steps: the limit follows from the order or from the rows. */
#define SX_AUTO_LIMIT (UINT64_MAX - 1)

typedef struct {
    sx_algorithm algorithm;
    sx_backend backend;
    uint64_t seed;

    /* PLA and Pocket */
    uint64_t max_epochs;
    uint64_t max_updates; /* auto: 1000 for random-mistake, otherwise none */
    double rate;
    sx_init init;
    sx_order order;
    bool extra_step; /* Pocket */

    /* SMO */
    sx_kernel kernel;
    double C;
    double gamma; /* 0 is 1 / dims */
    int degree;
    double coef0;
    double tolerance;
    uint64_t max_steps;  /* auto: max(100M, 100 rows) */
    uint64_t max_passes; /* smo-simplified */
    sx_steps steps;      /* pairs: two-variable steps from alpha = 0, and nothing else */
    double cache;        /* the most MiB of kernel values to keep; 0 is 1000 */
} sx_params;

/* Why a fit ended. Reaching a limit is an outcome, not an error. */
typedef enum {
    SX_STOP_CONVERGED,
    SX_STOP_MAX_EPOCHS,
    SX_STOP_MAX_UPDATES,
    SX_STOP_MAX_STEPS,
    SX_STOP_NO_PROGRESS
} sx_stop;

typedef struct {
    sx_stop stop;
    uint64_t epochs;
    uint64_t updates;    /* SMO: steps */
    size_t memory_bytes; /* peak scratch */
    int threads_used;
    sx_isa isa_used;                   /* SX_ISA_AUTO unless the backend is simd */
    uint64_t pair_steps, newton_steps; /* SMO: `updates`, by kind */
} sx_outcome;

/* An SMO model measured against its training rows, by code that no solver shares. Of a linear model
 * without alphas only the primal is known: the objective is then minus that, and the rest NaN. */
typedef struct {
    double objective; /* of the dual, with LIBSVM's sign: negative */
    double kkt_violation;
    double duality_gap; /* (primal - dual) / max(1, primal) */
    bool converged;     /* feasible, and kkt_violation is at most twice the tolerance */
} sx_optimality;

/* Immutable, so any number of threads may share one. */
typedef struct sx_model sx_model;

/* The defaults for an algorithm. */
sx_params sx_params_default(sx_algorithm algorithm);

/* Fits a model, which the caller frees. `outcome` may be NULL. */
sx_status sx_fit(const sx_matrix *data, const sx_params *params, const sx_context *context,
                 sx_model **model, sx_outcome *outcome, sx_error *error);

/* Writes one decision value a row; above 0 predicts the positive class. */
sx_status sx_scores(const sx_model *model, const sx_matrix *data, const sx_context *context,
                    double *scores, sx_error *error);

/* Writes +1 or -1 a row: always the sign that sx_scores gives, and for an RBF model much sooner. */
sx_status sx_predict(const sx_model *model, const sx_matrix *data, const sx_context *context,
                     int8_t *labels, sx_error *error);

/* Checks an SMO model on the rows it was fitted to. */
sx_status sx_check(const sx_model *model, const sx_matrix *data, const sx_context *context,
                   sx_optimality *optimality, sx_error *error);

size_t sx_model_dims(const sx_model *model);
const double *sx_model_weights(const sx_model *model); /* NULL unless the model is linear */
double sx_model_bias(const sx_model *model);
size_t sx_model_support_count(const sx_model *model); /* 0 for PLA and Pocket */
uint64_t sx_model_hash(const sx_model *model);        /* equal for models of equal bits */
void sx_model_free(sx_model *model);

#ifdef __cplusplus
}
#endif

#endif
