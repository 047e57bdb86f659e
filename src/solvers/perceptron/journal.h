/* A stretch of the walk, written down so that any thread can rebuild the weights of any part. */
#ifndef SX_SOLVERS_PERCEPTRON_JOURNAL_H
#define SX_SOLVERS_PERCEPTRON_JOURNAL_H

#include "solvers/perceptron/walker.h"

/* All zeros is an empty journal. */
typedef struct {
    uint64_t before;                /* updates before the stretch */
    size_t count;                   /* and in it */
    uint64_t epochs_before, epochs; /* the same in epochs */
    size_t usual_mistakes;          /* of its weights, going by the rows that it scored */
    size_t capacity;
    uint32_t *log;       /* each update's row */
    uint32_t *floors;    /* for a screen to fill, with a lower bound on the mistakes of each */
    double *checkpoints; /* the weights before each SX_PAGE updates */
} sx_journal;

static inline size_t sx_journal_pages(const sx_journal *journal) {
    return (journal->count + SX_PAGE - 1) / SX_PAGE;
}

/* Replaces the stretch with the walker's next, of `most` updates or as many as the journal holds.
 */
sx_status sx_journal_write(sx_journal *journal, sx_walker *walker, uint64_t most);

/* Writes the weights after each of some updates, which come in order. */
void sx_journal_replay(const sx_journal *journal, const sx_engine *engine, const uint32_t *updates,
                       size_t count, double *weights);

#endif
