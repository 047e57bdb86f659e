/* RBF sums by the kernel's series, whose cost is linear in the rows. The arguments are those of
 * sx_engine_subtract, and scratch stays in the arena. */
#ifndef SX_SOLVERS_SVM_SMO_EXPANSION_H
#define SX_SOLVERS_SVM_SMO_EXPANSION_H

#include "solvers/svm/smo/engine.h"

/* Subtracts the sums that the series gives to this precision, and returns which those are. NULL if
 * it does not pay. */
const bool *sx_subtract_series(sx_engine *engine, sx_precision precision, sx_terms terms,
                               const uint32_t *rows, size_t count, double *values);

#endif
