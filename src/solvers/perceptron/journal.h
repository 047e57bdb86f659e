/* A stretch of the walk, written down so that any thread can rebuild the weights of any part. */
#ifndef SX_SOLVERS_PERCEPTRON_JOURNAL_H
#define SX_SOLVERS_PERCEPTRON_JOURNAL_H

#include "solvers/perceptron/walker.h"

/* All zeros is an empty journal. */
typedef struct {
    uint64_t before;                /* updates before the stretch */
    size_t count;                   /* and in it */
    uint64_t epochs_before, epochs; /* the same in epochs */
    uint64_t visits;                /* the rows that the stretch scored */
    size_t page; /* updates from one checkpoint to the next: a multiple of the engine's group */
    size_t capacity;
    uint32_t *log;       /* each update's row */
    double *checkpoints; /* the weights before each page */
} sx_journal;

/* Replaces the stretch with the walker's next, of `most` updates or as many as the journal holds.
 */
sx_status sx_journal_write(sx_journal *journal, sx_walker *walker, uint64_t most);

/* Writes the weights after each of some updates, which begin at a page. */
void sx_journal_replay(const sx_journal *journal, const sx_engine *engine, sx_span updates,
                       double *weights);

#endif
