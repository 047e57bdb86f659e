/* The parameters of a fit. docs/algorithms.md defines them. */
#ifndef SEPARATRIX_PARAMS_H
#define SEPARATRIX_PARAMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "separatrix/error.h"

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
/* For gamma: 1 / (dims * the variance of all training values), which suits data of any scale. As in
 * scikit-learn, rows of weight 0 count in that variance. */
#define SX_GAMMA_SCALE (-1e300)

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
    double gamma; /* 0 is 1 / dims; or SX_GAMMA_SCALE */
    int degree;
    double coef0;
    double tolerance;
    uint64_t max_steps;  /* auto: max(100M, 100 rows) */
    uint64_t max_passes; /* smo-simplified */
    sx_steps steps;      /* pairs: two-variable steps from alpha = 0, and nothing else */
    double cache;        /* the most MiB of kernel values to keep; 0 is 1000 */
    /* Multiplies each class's C. NULL or "none"; "balanced", for rows / (classes * the class's
     * rows); or a list such as "yes:10 no:1", in which a class that is not named gets 1. */
    const char *class_weight;
} sx_params;

/* The defaults for an algorithm. */
sx_params sx_params_default(sx_algorithm algorithm);

/* Sets a member by its name, from text as a sweep file has it: ("kernel", "rbf"), ("gamma",
 * "scale"), ("max_epochs", "none"). The text of `class_weight` is borrowed, not copied. After a
 * failure the parameters are as they were. */
sx_status sx_params_set(sx_params *params, const char *name, const char *value, sx_error *error);

/* Writes a member as the text that sx_params_set takes. */
sx_status sx_params_get(const sx_params *params, const char *name, char *value, size_t size,
                        sx_error *error);

/* The members' names, from 0; NULL past the last. */
const char *sx_params_name(size_t index);

#ifdef __cplusplus
}
#endif

#endif
