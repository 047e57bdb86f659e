/* Ruling out weights of few features by looking up a lower bound on their mistakes.
 *
 * Each sector of directions has a table of such bounds. A part of it that keeps letting weights
 * through becomes a sector itself, so the bounds grow tight just where the walk goes. */
#ifndef SX_SOLVERS_PERCEPTRON_SIEVE_H
#define SX_SOLVERS_PERCEPTRON_SIEVE_H

#include "solvers/perceptron/batch.h"

typedef struct sx_sieve sx_sieve;

/* Whether to make a sieve, for candidates that would otherwise cost this much work together. */
bool sx_sieve_pays(const sx_matrix *data, double work);

/* Needs tame rows. NULL without memory. */
sx_sieve *sx_sieve_new(const sx_engine *engine, sx_arena *arena);

/* Keeps, in order, the batch's weights that may be under its cutoff, and sets their origins.
 * `later` is how many sets are likely to follow. Threads may share a sieve. */
void sx_sieve_sift(sx_sieve *sieve, sx_batch *batch, size_t later);

#endif
