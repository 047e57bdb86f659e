/* The parameters of a fit: their spellings, ranges and automatic values. */
#ifndef SX_MODEL_PARAMS_H
#define SX_MODEL_PARAMS_H

#include "base/error.h"
#include "separatrix/context.h"
#include "separatrix/data.h"
#include "separatrix/params.h"

enum { SX_ALGORITHM_COUNT = SX_SMO_SIMPLIFIED + 1, SX_BACKEND_COUNT = SX_BACKEND_REFERENCE + 1 };

/* The enums' spellings, by value. */
extern const char *const sx_algorithm_names[SX_ALGORITHM_COUNT];
extern const char *const sx_backend_names[SX_BACKEND_COUNT];
extern const char *const sx_init_names[2];
extern const char *const sx_order_names[3];
extern const char *const sx_kernel_names[3];
extern const char *const sx_steps_names[2];
extern const char *const sx_stop_names[6];

/* What an algorithm does, and so which settings apply to it. */
typedef enum {
    SX_TRAIT_PERCEPTRON = 1, /* updates weights on mistakes; bit for bit on every backend */
    SX_TRAIT_POCKET = 2,     /* keeps the best weights seen */
    SX_TRAIT_DUAL = 4,       /* solves the SVM dual, so sx_check applies */
    SX_TRAIT_PASSES = 8,     /* stops after passes without a change */
} sx_trait;

bool sx_has_trait(const sx_params *params, sx_trait trait);
bool sx_has_backend(sx_algorithm algorithm, sx_backend backend);

/* True if a fit with these parameters gives a linear model. */
bool sx_params_linear(const sx_params *params);

/* Refuses a value out of range, and a backend that the algorithm lacks. */
sx_status sx_params_check(const sx_params *params, sx_error *error);

/* Fills in the automatic limits, and a gamma of 0, for data of this shape. */
sx_params sx_params_resolve(sx_params params, size_t rows, size_t dims);

/* The same, and SX_GAMMA_SCALE too, from the rows that have a class. Dense and sparse rows give the
 * same bits. Values that overflow give a gamma that sx_params_check refuses. */
sx_params sx_params_for_data(sx_params params, const sx_data *data);

/* Checks a caller's context, which may be NULL, and settles its instruction set. */
sx_status sx_context_resolve(const sx_context *given, sx_context *resolved, sx_error *error);

#endif
