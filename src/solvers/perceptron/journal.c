#include "solvers/perceptron/journal.h"

#include <string.h>

enum { FIRST_PAGES = 16, GROWTH = 4, MOST_BYTES = 4 << 20 };

static size_t stride_of(const sx_engine *engine) {
    return sx_weights_stride(engine->course.data.dims);
}

/* False if the journal is as large as it gets, or without memory. */
static bool grow(sx_journal *journal, const sx_engine *engine) {
    sx_arena *arena = &engine->watch.job->arena;
    size_t checkpoint_bytes = stride_of(engine) * sizeof(double);
    size_t had = journal->capacity / journal->page;
    size_t most = sx_max(MOST_BYTES / (checkpoint_bytes + journal->page * sizeof(uint32_t)), 1);
    size_t pages = sx_min(had ? had * GROWTH : FIRST_PAGES, most);
    if (pages == had)
        return false;
    uint32_t *log = SX_NEW(arena, uint32_t, pages * journal->page);
    double *checkpoints = sx_arena_alloc(arena, pages, checkpoint_bytes);
    if (arena->failed)
        return false;
    if (had) {
        memcpy(log, journal->log, journal->count * sizeof(uint32_t));
        memcpy(checkpoints, journal->checkpoints, had * checkpoint_bytes);
    }
    journal->log = log;
    journal->checkpoints = checkpoints;
    journal->capacity = pages * journal->page;
    return true;
}

sx_status sx_journal_write(sx_journal *journal, sx_walker *walker, uint64_t most) {
    const sx_engine *engine = walker->engine;
    sx_walk *walk = &walker->walk;
    journal->before = walk->updates;
    journal->epochs_before = walker->epochs;
    uint64_t visits_before = walker->visits;
    journal->count = 0;
    journal->page = engine->group;
    while (!walker->over && journal->count < most &&
           (journal->count < journal->capacity || grow(journal, engine))) {
        memcpy(journal->checkpoints + journal->count / journal->page * stride_of(engine),
               walk->weights, stride_of(engine) * sizeof(double));
        walk->log = journal->log + journal->count;
        SX_TRY(sx_walker_run(walker, walk->updates + journal->page));
        journal->count = walk->updates - journal->before;
    }
    walk->log = NULL;
    journal->epochs = walker->epochs - journal->epochs_before;
    journal->visits = walker->visits - visits_before;
    if (engine->watch.job->arena.failed)
        return SX_OUT_OF_MEMORY(engine->watch.job->error);
    return SX_OK;
}

void sx_journal_replay(const sx_journal *journal, const sx_engine *engine, sx_span updates,
                       double *weights) {
    engine->plain->replay(&engine->course.data, engine->watch.job->params.rate,
                          journal->log + updates.begin, updates.end - updates.begin,
                          journal->checkpoints + updates.begin / journal->page * stride_of(engine),
                          weights);
}
