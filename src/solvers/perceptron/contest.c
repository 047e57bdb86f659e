#include "solvers/perceptron/contest.h"

#include <sched.h>
#include <string.h>

/* The lock is held too briefly to sleep on, but its holder may need this core. */
void sx_contest_lock(sx_contest *contest) {
    while (atomic_flag_test_and_set_explicit(&contest->busy, memory_order_acquire))
        sched_yield();
}

void sx_contest_unlock(sx_contest *contest) {
    atomic_flag_clear_explicit(&contest->busy, memory_order_release);
}

static bool comes_before_pocket(const sx_contest *contest, size_t update) {
    return contest->journal->before + update + 1 < contest->update;
}

static bool has_first_winner(const sx_contest *contest) {
    return contest->rules.first_wins && contest->update > contest->journal->before;
}

uint32_t sx_contest_cutoff(const sx_contest *contest, size_t update) {
    return (uint32_t)contest->mistakes + comes_before_pocket(contest, update);
}

bool sx_contest_is_decided(const sx_contest *contest) {
    return has_first_winner(contest) || sx_watch_status(&contest->engine->watch) != SX_OK;
}

void sx_contest_offer(sx_contest *contest, const double *weights, size_t mistakes, size_t update) {
    if (has_first_winner(contest) ? comes_before_pocket(contest, update)
                                  : mistakes < sx_contest_cutoff(contest, update)) {
        memcpy(contest->pocket, weights, (contest->engine->course.data.dims + 1) * sizeof(double));
        contest->mistakes = mistakes;
        contest->update = contest->journal->before + update + 1;
    }
}

void sx_contest_enter(sx_contest *contest, sx_batch *batch) {
    batch->cutoff = sx_contest_cutoff(contest, batch->updates[0]);
    sx_contest_unlock(contest);
    sx_journal_replay(contest->journal, contest->engine, batch->updates, batch->count,
                      batch->weights);
}

void sx_contest_judge(sx_contest *contest, sx_batch *batch) {
    sx_batch_judge(batch);
    if (batch->mistakes == batch->cutoff)
        return;
    size_t stride = sx_weights_stride(contest->engine->course.data.dims);
    sx_contest_lock(contest);
    sx_contest_offer(contest, batch->weights + batch->winner * stride, batch->mistakes,
                     batch->updates[batch->winner]);
    sx_contest_unlock(contest);
}

void sx_contest_report(const sx_contest *contest, double share) {
    const sx_journal *journal = contest->journal;
    sx_outcome *outcome = &contest->engine->watch.job->outcome;
    outcome->updates = journal->before + (uint64_t)(share * (double)journal->count);
    outcome->epochs = journal->epochs_before + (uint64_t)(share * (double)journal->epochs);
}

void sx_contest_try(sx_contest *contest, sx_batch *batch, size_t update) {
    batch->updates[0] = (uint32_t)update;
    batch->count = 1;
    sx_contest_enter(contest, batch);
    sx_contest_judge(contest, batch);
    sx_contest_lock(contest);
}

/* Few pages hold any, and the test for that is quick. */
sx_shortlist sx_contest_shortlist(const sx_contest *contest) {
    uint32_t *floors = contest->journal->floors, loosest = sx_contest_cutoff(contest, 0);
    size_t count = 0;
    for (size_t first = 0; first < contest->journal->count; first += SX_PAGE) {
        size_t end = sx_min(first + SX_PAGE, contest->journal->count);
        uint32_t hopefuls = 0;
        for (size_t i = first; i < end; i++)
            hopefuls += floors[i] < loosest;
        for (size_t i = first; hopefuls > 0 && i < end; i++)
            if (floors[i] < sx_contest_cutoff(contest, i))
                floors[count++] = (uint32_t)i;
    }
    return (sx_shortlist){floors, count};
}
