/* Ordering the rows, likeliest mistakes first, so that poor weights reach a cutoff early. The order
 * changes no result. */
#ifndef SX_SOLVERS_PERCEPTRON_RANKING_H
#define SX_SOLVERS_PERCEPTRON_RANKING_H

#include "solvers/perceptron/engine.h"

/* Scratch for one thread at a time. */
typedef struct {
    double *mean;
    sx_word *code;
    uint8_t *grades; /* by place */
} sx_ranker;

/* Sets the arena's `failed` without memory. */
sx_ranker sx_ranker_new(const sx_engine *engine, sx_arena *arena);

/* Writes every place, in order of its margin under the mean of `count` sets of weights. */
void sx_rank(const sx_engine *engine, const sx_ranker *ranker, const double *weights, size_t count,
             uint32_t *places);

#endif
