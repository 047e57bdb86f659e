/* A run of updates, written down so that any thread can rebuild the weights after any of them. */
#ifndef SX_SOLVERS_POCKET_UPDATE_LOG_H
#define SX_SOLVERS_POCKET_UPDATE_LOG_H

#include "solvers/perceptron/trainer.h"

typedef struct {
    const sx_perceptron *fit;
    size_t capacity;
    size_t interval;     /* updates from one checkpoint to the next */
    uint32_t *rows;      /* of each update */
    double *checkpoints; /* the weights before each `interval` updates */

    size_t count;
    uint64_t updates_before, epochs_before, epochs;
    size_t usual_mistakes; /* of these weights, going by the rows that training scored */
} sx_update_log;

/* An empty log. Its checkpoints are SX_CHUNK_UPDATES apart if the rows can be quantised, and
 * otherwise there is only the first. Sets the arena's `failed` without memory. */
sx_update_log sx_log_new(const sx_perceptron *fit);

/* Replaces the log by up to `most` further updates. */
sx_status sx_log_record(sx_update_log *log, sx_trainer *trainer, size_t most);

static inline size_t sx_log_checkpoint_count(const sx_update_log *log) {
    return (log->count + log->interval - 1) / log->interval;
}

/* The rows that the log's updates are with. Sets the arena's `failed` without memory. */
size_t sx_log_distinct_rows(const sx_update_log *log);

/* One set of weights that moves along a log. */
typedef struct {
    double *weights;
    size_t done; /* the updates that they hold; SIZE_MAX before the first move */
} sx_log_cursor;

sx_log_cursor sx_log_cursor_new(const sx_update_log *log);

/* Moves to the weights after an update, and returns them. */
const double *sx_log_seek(const sx_update_log *log, sx_log_cursor *cursor, size_t update);

/* Writes the weights after each of some ascending updates, sx_weights_stride apart. */
void sx_log_replay(const sx_update_log *log, const uint32_t *updates, size_t count, double *each);

/* Writes about the mean of the log's weights, times a positive number. */
void sx_log_mean(const sx_update_log *log, double *mean);

#endif
