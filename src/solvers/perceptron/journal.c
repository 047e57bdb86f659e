#include "solvers/perceptron/journal.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 * SX_PAGE, GROWTH = 32, MOST_BYTES = 4 << 20 };

static size_t stride_of(const sx_engine *engine) {
    return sx_weights_stride(engine->course.data.dims);
}

size_t sx_journal_limit(const sx_engine *engine) {
    size_t page_bytes = stride_of(engine) * sizeof(double) + 2 * sizeof(uint32_t) * SX_PAGE;
    return sx_max(MOST_BYTES / page_bytes, 1) * SX_PAGE;
}

void sx_journal_start(sx_journal *journal, const sx_walker *walker) {
    journal->before = walker->walk.updates;
    journal->epochs_before = walker->epochs;
    journal->visits_before = walker->visits;
    journal->count = 0;
}

sx_status sx_journal_reserve(sx_journal *journal, const sx_engine *engine, size_t updates) {
    sx_job *job = engine->watch.job;
    size_t capacity = sx_round_up(sx_min(updates, sx_journal_limit(engine)), SX_PAGE);
    if (capacity <= journal->capacity)
        return SX_OK;
    size_t checkpoint_bytes = stride_of(engine) * sizeof(double);
    uint32_t *log = SX_NEW(&job->arena, uint32_t, capacity);
    double *checkpoints = sx_arena_alloc(&job->arena, capacity / SX_PAGE, checkpoint_bytes);
    journal->floors = SX_NEW(&job->arena, uint32_t, capacity);
    if (job->arena.failed)
        return SX_OUT_OF_MEMORY(job->error);
    if (journal->count > 0) {
        memcpy(log, journal->log, journal->count * sizeof(uint32_t));
        memcpy(checkpoints, journal->checkpoints, sx_journal_pages(journal) * checkpoint_bytes);
    }
    journal->log = log;
    journal->checkpoints = checkpoints;
    journal->capacity = capacity;
    return SX_OK;
}

sx_status sx_journal_write(sx_journal *journal, sx_walker *walker, uint64_t count) {
    const sx_engine *engine = walker->engine;
    sx_walk *walk = &walker->walk;
    size_t most = sx_min(count, sx_journal_limit(engine));
    while (!walker->over && journal->count < most) {
        if (journal->count == journal->capacity)
            SX_TRY(sx_journal_reserve(journal, engine,
                                      sx_max(journal->count * GROWTH, FIRST_CAPACITY)));
        memcpy(journal->checkpoints + journal->count / SX_PAGE * stride_of(engine), walk->weights,
               stride_of(engine) * sizeof(double));
        walk->log = journal->log + journal->count;
        SX_TRY(sx_walker_run(walker, walk->updates + sx_min(most - journal->count, SX_PAGE)));
        journal->count = walk->updates - journal->before;
    }
    walk->log = NULL;
    journal->epochs = walker->epochs - journal->epochs_before;
    journal->usual_mistakes =
        engine->course.data.rows * journal->count / (walker->visits - journal->visits_before + 1);
    return SX_OK;
}

/* Its epochs, which only tell of progress, are in proportion. */
sx_journal sx_journal_part(const sx_journal *journal, const sx_engine *engine, sx_span updates) {
    sx_journal part = *journal;
    part.before += updates.begin;
    part.count = part.capacity = updates.end - updates.begin;
    part.epochs_before += journal->epochs * updates.begin / (journal->count + 1);
    part.epochs = journal->epochs * part.count / (journal->count + 1);
    part.log += updates.begin;
    part.floors += updates.begin;
    part.checkpoints += updates.begin / SX_PAGE * stride_of(engine);
    return part;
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
