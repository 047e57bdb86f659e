#include "solvers/pocket/update_log.h"

#include <assert.h>
#include <string.h>

#include "kernels/perceptron/margins.h"

/* An update's share of the log, and of the lists that a search makes of it. */
enum { UPDATE_BYTES = 3 * sizeof(uint32_t) };

static size_t stride_of(const sx_update_log *log) {
    return sx_weights_stride(log->fit->rows.dims);
}

sx_update_log sx_log_new(const sx_perceptron *fit) {
    sx_job *job = fit->job;
    sx_update_log log = {.fit = fit};
    bool chunked = sx_perceptron_can_quantise(fit);
    size_t weights_bytes = stride_of(&log) * sizeof(double);
    size_t chunk_bytes = SX_CHUNK_UPDATES * UPDATE_BYTES + (chunked ? weights_bytes : 0);
    size_t fitting = (POCKET_LOG_BYTES + fit->data_bytes / 16) / chunk_bytes * SX_CHUNK_UPDATES;
    double limit = fmin((double)job->params.max_updates,
                        (double)job->params.max_epochs * (double)fit->rows.count);
    log.capacity = sx_min(fitting, (size_t)fmin(limit, POCKET_LOG_UPDATES));
    log.capacity = sx_round_up(log.capacity + 1, SX_CHUNK_UPDATES);
    log.interval = chunked ? SX_CHUNK_UPDATES : log.capacity;
    log.rows = SX_NEW(&job->arena, uint32_t, log.capacity);
    log.checkpoints = sx_arena_alloc(&job->arena, log.capacity / log.interval, weights_bytes);
    return log;
}

sx_status sx_log_record(sx_update_log *log, sx_trainer *trainer, size_t most) {
    sx_training_progress *at = &trainer->at;
    uint64_t visits_before = at->visits;
    log->updates_before = at->state.updates;
    log->epochs_before = at->epochs;
    log->count = 0;
    at->state.log = log->rows;
    for (most = sx_min(most, log->capacity); !at->over && log->count < most;) {
        memcpy(log->checkpoints + log->count / log->interval * stride_of(log), at->state.weights,
               stride_of(log) * sizeof(double));
        SX_TRY(
            sx_trainer_run(trainer, at->state.updates + sx_min(most - log->count, log->interval)));
        log->count = at->state.updates - log->updates_before;
    }
    at->state.log = NULL;
    log->epochs = at->epochs - log->epochs_before;
    log->usual_mistakes = log->fit->rows.count * log->count / (at->visits - visits_before + 1);
    return SX_OK;
}

size_t sx_log_distinct_rows(const sx_update_log *log) {
    sx_arena *arena = &log->fit->job->arena;
    sx_arena_mark mark = sx_arena_here(arena);
    bool *seen = SX_ZEROS(arena, bool, log->fit->rows.count);
    size_t distinct = 0;
    for (size_t t = 0, count = seen ? log->count : 0; t < count; t++) {
        distinct += !seen[log->rows[t]];
        seen[log->rows[t]] = true;
    }
    sx_arena_rewind(arena, mark);
    return distinct;
}

sx_log_cursor sx_log_cursor_new(const sx_update_log *log) {
    return (sx_log_cursor){SX_NEW(&log->fit->job->arena, double, stride_of(log)), SIZE_MAX};
}

/* It goes on from where it is, unless a checkpoint is nearer. */
const double *sx_log_seek(const sx_update_log *log, sx_log_cursor *cursor, size_t update) {
    assert(update < log->count);
    const sx_perceptron *fit = log->fit;
    size_t checkpoint = update / log->interval;
    if (cursor->done > update + 1 || cursor->done < checkpoint * log->interval) {
        memcpy(cursor->weights, log->checkpoints + checkpoint * stride_of(log),
               stride_of(log) * sizeof(double));
        cursor->done = checkpoint * log->interval;
    }
    fit->kernels->update(&fit->rows, fit->job->params.rate, log->rows + cursor->done,
                         update + 1 - cursor->done, cursor->weights);
    cursor->done = update + 1;
    return cursor->weights;
}

void sx_log_replay(const sx_update_log *log, const uint32_t *updates, size_t count, double *each) {
    const sx_perceptron *fit = log->fit;
    size_t stride = stride_of(log);
    for (size_t k = 0, run = 0; k < count; k += run) {
        sx_log_cursor cursor = {each + k * stride, k ? updates[k - 1] + 1 : SIZE_MAX};
        if (k > 0)
            memcpy(cursor.weights, cursor.weights - stride, stride * sizeof(double));
        sx_log_seek(log, &cursor, updates[k]);
        run = updates[count - 1] - updates[k] == count - 1 - k ? count - k : 1;
        while (k + run < count && updates[k + run] == updates[k] + run)
            run++;
        fit->kernels->replay(&fit->rows, fit->job->params.rate, log->rows + cursor.done, run - 1,
                             cursor.weights, cursor.weights + stride);
    }
}

/* Without checkpoints, each update counts for the share of the log that follows it. */
void sx_log_mean(const sx_update_log *log, double *mean) {
    const sx_perceptron *fit = log->fit;
    size_t stride = stride_of(log);
    memcpy(mean, log->checkpoints, stride * sizeof(double));
    for (size_t t = 0; t < log->count; t += SX_CHUNK_UPDATES) {
        if (log->count <= log->interval) {
            double rate = fit->job->params.rate * (1 - (double)t / (double)log->count);
            fit->kernels->update(&fit->rows, rate, log->rows + t,
                                 sx_min(SX_CHUNK_UPDATES, log->count - t), mean);
            continue;
        }
        const double *checkpoint = log->checkpoints + t / log->interval * stride;
#pragma omp simd
        for (size_t j = 0; j < stride; j++)
            mean[j] += checkpoint[j];
    }
}
