/* The pocket, and entering updates of a journal for it from any thread. It ends with the fewest
 * mistakes and the earliest update among equals, in whatever order they are entered. */
#ifndef SX_SOLVERS_PERCEPTRON_CONTEST_H
#define SX_SOLVERS_PERCEPTRON_CONTEST_H

#include "solvers/perceptron/batch.h"
#include "solvers/perceptron/journal.h"

typedef struct {
    sx_engine *engine;
    sx_rules rules;
    const sx_journal *journal;

    atomic_flag busy; /* guards the rest, and whatever else a team shares */
    double *pocket;
    size_t mistakes; /* the pocket's */
    uint64_t update; /* that gave the pocket */
} sx_contest;

/* Some updates of a journal, in order. */
typedef struct {
    const uint32_t *updates; /* NULL: all */
    size_t count;
} sx_shortlist;

void sx_contest_lock(sx_contest *contest);
void sx_contest_unlock(sx_contest *contest);

/* These four need the lock. An update is named by its index in the journal. */

/* The weights of this update need fewer mistakes than this to enter the pocket. */
uint32_t sx_contest_cutoff(const sx_contest *contest, size_t update);

/* Whether later updates can change nothing. */
bool sx_contest_is_decided(const sx_contest *contest);

void sx_contest_offer(sx_contest *contest, const double *weights, size_t mistakes, size_t update);

/* Gives a batch of at least one update its cutoff, and then its weights, having let go of the lock.
 */
void sx_contest_enter(sx_contest *contest, sx_batch *batch);

/* Judges a batch that has been entered, and offers its winner. */
void sx_contest_judge(sx_contest *contest, sx_batch *batch);

/* Tells the job that this share of the journal is done. For the calling thread alone. */
void sx_contest_report(const sx_contest *contest, double share);

/* Enters and judges one update. Needs the lock, and lets go of it meanwhile. */
void sx_contest_try(sx_contest *contest, sx_batch *batch, size_t update);

/* The updates that may still win, by the journal's floors. The list takes the place of those. */
sx_shortlist sx_contest_shortlist(const sx_contest *contest);

#endif
