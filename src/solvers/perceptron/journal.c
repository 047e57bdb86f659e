#include "solvers/perceptron/journal.h"

#include <string.h>

enum { FIRST_PAGES = 16, GROWTH = 32, MOST_BYTES = 4 << 20 };

static size_t stride_of(const sx_engine *engine) {
    return sx_weights_stride(engine->course.data.dims);
}

/* False if the journal is as large as it gets, or without memory. */
static bool grow(sx_journal *journal, const sx_engine *engine) {
    sx_arena *arena = &engine->watch.job->arena;
    size_t checkpoint_bytes = stride_of(engine) * sizeof(double);
    size_t had = journal->capacity / SX_PAGE;
    size_t most = sx_max(MOST_BYTES / (checkpoint_bytes + 2 * SX_PAGE * sizeof(uint32_t)), 1);
    size_t pages = sx_min(had ? had * GROWTH : FIRST_PAGES, most);
    if (pages == had)
        return false;
    uint32_t *log = SX_NEW(arena, uint32_t, pages * SX_PAGE);
    journal->floors = SX_NEW(arena, uint32_t, pages * SX_PAGE);
    double *checkpoints = sx_arena_alloc(arena, pages, checkpoint_bytes);
    if (arena->failed)
        return false;
    if (had) {
        memcpy(log, journal->log, journal->count * sizeof(uint32_t));
        memcpy(checkpoints, journal->checkpoints, had * checkpoint_bytes);
    }
    journal->log = log;
    journal->checkpoints = checkpoints;
    journal->capacity = pages * SX_PAGE;
    return true;
}

sx_status sx_journal_write(sx_journal *journal, sx_walker *walker, uint64_t most) {
    const sx_engine *engine = walker->engine;
    sx_walk *walk = &walker->walk;
    journal->before = walk->updates;
    journal->epochs_before = walker->epochs;
    uint64_t visits_before = walker->visits;
    journal->count = 0;
    while (!walker->over && journal->count < most &&
           (journal->count < journal->capacity || grow(journal, engine))) {
        memcpy(journal->checkpoints + journal->count / SX_PAGE * stride_of(engine), walk->weights,
               stride_of(engine) * sizeof(double));
        walk->log = journal->log + journal->count;
        SX_TRY(sx_walker_run(walker, walk->updates + sx_min(most - journal->count, SX_PAGE)));
        journal->count = walk->updates - journal->before;
    }
    walk->log = NULL;
    journal->epochs = walker->epochs - journal->epochs_before;
    journal->usual_mistakes =
        engine->course.data.rows * journal->count / (walker->visits - visits_before + 1);
    if (engine->watch.job->arena.failed)
        return SX_OUT_OF_MEMORY(engine->watch.job->error);
    return SX_OK;
}

/* How many of the updates follow one another. */
static size_t run_length(const uint32_t *updates, size_t count) {
    size_t run = updates[count - 1] - updates[0] == count - 1 ? count : 1;
    while (run < count && updates[run] == updates[0] + run)
        run++;
    return run;
}

/* Each run starts from its page's checkpoint, or from the last run if that is nearer. */
void sx_journal_replay(const sx_journal *journal, const sx_engine *engine, const uint32_t *updates,
                       size_t count, double *weights) {
    const sx_matrix *data = &engine->course.data;
    double rate = engine->watch.job->params.rate;
    size_t stride = stride_of(engine);
    for (size_t k = 0, run = 0; k < count; k += run) {
        double *trail = weights + k * stride;
        size_t page = updates[k] / SX_PAGE, next = page * SX_PAGE;
        const double *start = journal->checkpoints + page * stride;
        if (k > 0 && updates[k - 1] >= next) {
            next = updates[k - 1] + 1;
            start = trail - stride;
        }
        if (next < updates[k]) {
            engine->plain->replay(data, rate, journal->log + next, updates[k] - next, start, trail,
                                  0);
            start = trail;
        }
        run = run_length(updates + k, count - k);
        engine->plain->replay(data, rate, journal->log + updates[k], run, start, trail, stride);
    }
}
