/* The walk that PLA and Pocket share, over an engine: epochs, limits and random draws. */
#ifndef SX_SOLVERS_PERCEPTRON_WALKER_H
#define SX_SOLVERS_PERCEPTRON_WALKER_H

#include "base/random.h"
#include "solvers/perceptron/engine.h"

enum { SX_TRIES_AHEAD = 64 };

/* A copy of this, and of the weights, can take up the walk from the same point. */
typedef struct {
    sx_engine *engine;
    sx_walk walk;
    uint64_t epochs;
    uint64_t last_updated_epoch;
    uint64_t visits; /* rows scored */
    bool over;
    sx_stop stop;

    bool extra_step; /* the next update is with a drawn row, whatever the order */
    sx_random tries, picks;
    uint32_t to_try[SX_TRIES_AHEAD];
    size_t tried;         /* of to_try */
    size_t misses;        /* right rows tried for the next update */
    uint32_t *wrong_rows; /* scratch */
} sx_walker;

/* Starts from the initial weights, updating them in place. */
sx_status sx_walker_start(sx_walker *walker, sx_engine *engine);

/* Walks a short stretch, at most until there have been `until` updates. Returns whether there is
 * more to walk before then, and the engine's watch allows it. */
bool sx_walker_advance(sx_walker *walker, uint64_t until, int rank);

/* Lets the engine pack the rows if the walk so far suggests that it will pay. */
sx_status sx_walker_prepare(const sx_walker *walker);

#endif
