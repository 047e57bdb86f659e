/* The walk that PLA and Pocket share, over an engine: epochs, limits and random draws. */
#ifndef SX_SOLVERS_PERCEPTRON_WALKER_H
#define SX_SOLVERS_PERCEPTRON_WALKER_H

#include "base/random.h"
#include "solvers/perceptron/engine.h"

enum { SX_TRIES_AHEAD = 64 };

/* A copy of this, and of the weights, can take up the walk from the same point. */
typedef struct {
    sx_engine *engine;
    int rank; /* of the member that walks */
    sx_walk walk;
    uint64_t epochs;
    uint64_t last_updated_epoch;
    uint64_t prepare_at; /* visits */
    uint64_t visits;     /* rows scored */
    bool over;
    sx_stop stop;

    bool extra_step; /* the next update is with a drawn row, whatever the order */
    sx_random tries, picks;
    uint32_t to_try[SX_TRIES_AHEAD];
    size_t tried;         /* of to_try */
    size_t misses;        /* right rows tried for the next update */
    uint32_t *wrong_rows; /* scratch */
} sx_walker;

sx_status sx_walker_start(sx_walker *walker, sx_engine *engine);

/* Walks until there have been `until` updates, or the walk is over. */
sx_status sx_walker_run(sx_walker *walker, uint64_t until);

#endif
