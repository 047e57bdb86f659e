/* Ruling out most of a journal's updates, by lower bounds on their mistakes.
 *
 * Threads claim stages of the ranked rows, and a method finds the certain mistakes that the open
 * updates make in each. A likely winner is judged now and then, to lower the cutoff. */
#ifndef SX_SOLVERS_PERCEPTRON_SCREEN_H
#define SX_SOLVERS_PERCEPTRON_SCREEN_H

#include "solvers/perceptron/contest.h"

typedef struct {
    sx_contest *contest;
    sx_span updates; /* from the start of a bunch */
    size_t bunch;    /* see ledger.h */
    size_t block;    /* rows */

    /* The method. Every member starts before any counts, with a batch of one group to use. */
    void *method;
    void (*start)(void *method, sx_member me, sx_batch *batch);
    /* Adds to the fresh mistakes for at most a block of places, and returns its work. */
    double (*count)(void *method, const sx_batch *batch, const sx_ledger *ledger,
                    const uint32_t *places, size_t rows);
} sx_screen;

/* What each member takes, besides the method's own. */
size_t sx_screen_bytes(const sx_contest *contest);

/* Raises the journal's floors. */
sx_status sx_screen_run(const sx_screen *screen, size_t team);

#endif
