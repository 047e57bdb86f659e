/* One thread's candidates for the pocket, and finding the best of them. */
#ifndef SX_SOLVERS_PERCEPTRON_BATCH_H
#define SX_SOLVERS_PERCEPTRON_BATCH_H

#include "solvers/perceptron/engine.h"

typedef struct {
    size_t index; /* of the candidate */
    size_t mistakes;
} sx_winner;

typedef struct {
    sx_engine *engine;
    int rank;

    /* The question */
    double *weights; /* `count` sets, sx_weights_stride apart */
    size_t count;
    size_t cutoff;           /* a winner has fewer mistakes than this */
    bool first_wins;         /* otherwise the fewest mistakes win, and the first among equals */
    const uint32_t *ranking; /* every place, in the order to count them; NULL is ascending */

    size_t pairs; /* of a row and a candidate that answering it took */

    /* Scratch. Candidates still in the running sit in the first lanes of the panels. */
    sx_word *codes, *panels;
    uint32_t *seated; /* by lane, the candidate */
    int32_t *wrong;   /* by lane */
    uint64_t *finalists;
    float *tally_scratch;
} sx_batch;

/* The scratch that each candidate takes. */
size_t sx_batch_bytes_each(const sx_engine *engine);

/* `capacity` is a multiple of the engine's group. Sets the arena's `failed` without memory. */
sx_batch sx_batch_new(sx_engine *engine, size_t capacity, int rank, sx_arena *arena);

/* The winner's mistakes are the cutoff if there is none. Meaningless once the watch has failed. */
sx_winner sx_batch_judge(sx_batch *batch);

#endif
