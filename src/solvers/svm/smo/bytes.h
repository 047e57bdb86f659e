/* RBF sums from products of bytes, which run twice as fast as those of 16 bits.
 *
 * A byte is off by a hundredth of a typical feature. But with many features the exponent v of two
 * rows is small, so nearly all of 2^v is 1 + v ln 2. That part's sum is linear, and is computed
 * exactly. Bytes give only the small rest.
 *
 * The rest is not small for a row and itself, or its near copies. So beside the error that all rows
 * are taken to have, each has its own estimate, in the engine's `byte_errors`. */
#ifndef SX_SOLVERS_SVM_SMO_BYTES_H
#define SX_SOLVERS_SVM_SMO_BYTES_H

#include "solvers/svm/smo/engine.h"

/* Moves the engine from 16 bits to bytes, if these are accurate enough. Needs the rows' steps. */
void sx_consider_bytes(sx_engine *engine);

/* Weights and then a constant, in the arena. The constant less a row's score, times the row's
 * factor, is the linear part of its sum. */
const double *sx_linear_part(sx_engine *engine, sx_terms terms);

/* Notes that a row got this rest, from terms whose squares had this sum. Both are without the row's
 * factor. */
void sx_note_byte_error(const sx_engine *engine, uint32_t row, double rest, double squares);

static inline double sx_byte_error(const sx_engine *engine, uint32_t row) {
    return engine->byte_errors ? engine->byte_errors[row] : 0;
}

#endif
