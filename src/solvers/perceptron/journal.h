/* A stretch of the walk, written down so that any thread can rebuild the weights of any part. */
#ifndef SX_SOLVERS_PERCEPTRON_JOURNAL_H
#define SX_SOLVERS_PERCEPTRON_JOURNAL_H

#include "solvers/perceptron/walker.h"

/* All zeros is an empty journal. */
typedef struct {
    uint64_t before;                /* updates before the stretch */
    size_t count;                   /* and in it */
    uint64_t epochs_before, epochs; /* the same in epochs */
    uint64_t visits_before;
    size_t usual_mistakes; /* of its weights, going by the rows that it scored */
    size_t capacity;
    uint32_t *log;       /* each update's row */
    uint32_t *floors;    /* for a screen to fill, with a lower bound on the mistakes of each */
    double *checkpoints; /* the weights before each SX_PAGE updates */
} sx_journal;

static inline size_t sx_journal_pages(const sx_journal *journal) {
    return (journal->count + SX_PAGE - 1) / SX_PAGE;
}

/* The most updates that a journal holds. */
size_t sx_journal_limit(const sx_engine *engine);

/* Empties the journal, for a stretch that starts where the walker is. */
void sx_journal_start(sx_journal *journal, const sx_walker *walker);

/* Makes room for this many updates, up to the limit. */
sx_status sx_journal_reserve(sx_journal *journal, const sx_engine *engine, size_t updates);

/* Walks on from the end of a page, until the journal has `count` updates, or has reached its limit,
 * or the walk is over. Makes room as it goes. */
sx_status sx_journal_write(sx_journal *journal, sx_walker *walker, uint64_t count);

/* Some updates from the start of a page, as a journal that shares this one's memory. */
sx_journal sx_journal_part(const sx_journal *journal, const sx_engine *engine, sx_span updates);

/* Writes the weights after each of some updates, which come in order. */
void sx_journal_replay(const sx_journal *journal, const sx_engine *engine, const uint32_t *updates,
                       size_t count, double *weights);

#endif
