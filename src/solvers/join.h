/* Making one model of many classes from its binary fits. */
#ifndef SX_SOLVERS_JOIN_H
#define SX_SOLVERS_JOIN_H

#include "model/training_set.h"
#include "solvers/solver.h"

/* Moves a linear fit's weights to their place among those of all fits, so that they are never held
 * twice. Does nothing if `part` or `weights` is NULL. */
void sx_move_weights(sx_model *part, size_t fit, double *weights);

/* The fits' support rows are the data's, and a row that supports several is listed once. The result
 * takes over `*weights`, which becomes NULL. It lacks its `vectors`, and is NULL without memory. */
sx_model *sx_join_fits(const sx_training_set *set, const sx_params *params,
                       const sx_binary_result *fits, double **weights, sx_arena *arena);

#endif
