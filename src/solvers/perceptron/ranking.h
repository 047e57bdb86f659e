/* Ordering the rows, likeliest mistakes first, so that poor weights reach a cutoff early. The order
 * changes no result. */
#ifndef SX_SOLVERS_PERCEPTRON_RANKING_H
#define SX_SOLVERS_PERCEPTRON_RANKING_H

#include "solvers/perceptron/engine.h"

typedef struct {
    uint32_t *places;
    int readers;

    /* Scratch */
    double *mean;
    sx_word *code;
    uint8_t *grades; /* by place */
    float *scratch;
} sx_ranking;

size_t sx_ranking_bytes(const sx_engine *engine);

/* The places are left to fill. Sets the arena's `failed` without memory. */
sx_ranking sx_ranking_new(const sx_engine *engine, sx_arena *arena);

/* Writes every place, in order of its margin under the mean of `count` sets of weights. */
void sx_rank(const sx_engine *engine, const double *weights, size_t count,
             const sx_ranking *ranking);

#endif
