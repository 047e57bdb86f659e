/* Making one model of many classes from its binary fits. */
#ifndef SX_SOLVERS_JOIN_H
#define SX_SOLVERS_JOIN_H

#include "model/training_set.h"
#include "solvers/solver.h"

/* The fits' support rows are the data's, and a row that supports several is listed once. Frees each
 * fit's model as it goes. The result lacks its `vectors`, and is NULL without memory. */
sx_model *sx_join_fits(const sx_training_set *set, const sx_params *params, sx_binary_result *fits,
                       sx_arena *arena);

#endif
