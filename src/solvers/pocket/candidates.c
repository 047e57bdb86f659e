#include "solvers/pocket/candidates.h"

#include <assert.h>
#include <string.h>

/* The pocket counts as update number 0, and the log's as 1, 2, ... */
static uint64_t key_of(const sx_candidates *all, uint64_t number, uint64_t mistakes) {
    return all->first_wins ? number << 32 | mistakes : mistakes << 32 | number;
}

static uint64_t pocket_key(const sx_candidates *all) {
    return all->first_wins ? UINT64_MAX : key_of(all, 0, all->pocket_mistakes);
}

void sx_candidates_reset(sx_candidates *all, size_t pocket_mistakes) {
    all->pocket_mistakes = (uint32_t)pocket_mistakes;
    all->best = pocket_key(all);
    all->count = all->log->count;
    memset(all->lower_bounds, 0, sx_round_up(all->count, SX_CHUNK_UPDATES) * sizeof(uint32_t));
    sx_number_from(0, all->open, all->count);
}

/* The best so far may have offered only an upper bound, so it stays open below that. */
uint32_t sx_cutoff(const sx_candidates *all, size_t update) {
    uint64_t best = atomic_load_explicit(&all->best, memory_order_relaxed);
    if (all->first_wins)
        return update < best >> 32 ? all->pocket_mistakes : 0;
    return (uint32_t)(best >> 32) + (update + 1 < (uint32_t)best);
}

void sx_offer(sx_candidates *all, size_t update, size_t mistakes) {
    assert(update < all->log->count);
    uint64_t key = key_of(all, update + 1, mistakes), best = all->best;
    while (mistakes < all->pocket_mistakes && key < best &&
           !atomic_compare_exchange_weak(&all->best, &best, key)) {
    }
}

bool sx_best_candidate(const sx_candidates *all, size_t *update, size_t *mistakes) {
    uint64_t best = all->best, high = best >> 32, low = (uint32_t)best;
    *update = (all->first_wins ? high : low) - 1;
    *mistakes = all->first_wins ? low : high;
    return best != pocket_key(all);
}

void sx_close_beaten(sx_candidates *all) {
    const uint32_t *lower_bounds = all->lower_bounds;
    uint32_t *open = all->open, highest = sx_cutoff(all, 0);
    size_t kept = 0;
    for (size_t k = 0, count = all->count; k < count; k++)
        if (lower_bounds[open[k]] < highest && lower_bounds[open[k]] < sx_cutoff(all, open[k]))
            open[kept++] = open[k];
    all->count = kept;
}

bool sx_search_continues(const sx_candidates *all, int rank, double work) {
    return sx_parallel_continues(&all->fit->job->parallel, rank, sx_seconds_of(work));
}

void sx_report_progress(const sx_candidates *all, int rank, double share) {
    if (rank != 0)
        return;
    const sx_update_log *log = all->log;
    sx_outcome *outcome = &all->fit->job->outcome;
    outcome->updates =
        sx_max(outcome->updates, log->updates_before + (uint64_t)(share * (double)log->count));
    outcome->epochs =
        sx_max(outcome->epochs, log->epochs_before + (uint64_t)(share * (double)log->epochs));
}
