/* The updates of a log as candidates for the pocket, and the best of them so far.
 *
 * The best has the fewest mistakes and, among equals, the earliest update. With `extra_step` it is
 * the earliest that beats the pocket at all. Neither depends on the order in which threads offer
 * their counts. An update is named by its index in the log. */
#ifndef SX_SOLVERS_POCKET_CANDIDATES_H
#define SX_SOLVERS_POCKET_CANDIDATES_H

#include "kernels/perceptron/margins.h"
#include "solvers/pocket/update_log.h"

typedef struct {
    sx_perceptron *fit;
    const sx_update_log *log;
    bool first_wins;
    uint32_t pocket_mistakes;
    _Atomic uint64_t best; /* packs the mistakes and the update, so that lower is better */

    /* Those that no filter has ruled out, ascending */
    uint32_t *open;
    size_t count;
    uint32_t
        *lower_bounds; /* by update, on its mistakes; or SX_RULED_OUT. It fills whole chunks. */

    uint32_t *ranking; /* every row, the likeliest mistakes first */
    /* Whole rows and rates give whole scores, so a y * score that is certainly below 1 is a
     * mistake. This catches the many scores of exactly 0, which no error bound can decide. It is
     * the least y * score / length of a row that is right; 0 if scores are not whole. */
    double least_margin;
} sx_candidates;

/* Opens every update of the log. */
void sx_candidates_reset(sx_candidates *all, size_t pocket_mistakes);

/* This update can only be the best with fewer mistakes than its cutoff. Cutoffs never rise with
 * time, nor from an update to a later one. */
uint32_t sx_cutoff(const sx_candidates *all, size_t update);

/* Takes an update's mistakes, or an upper bound on them. */
void sx_offer(sx_candidates *all, size_t update, size_t mistakes);

/* False if none has beaten the pocket. */
bool sx_best_candidate(const sx_candidates *all, size_t *update, size_t *mistakes);

/* Closes the candidates whose lower bound has reached their cutoff. */
void sx_close_beaten(sx_candidates *all);

/* Which of `count` parts of the candidates to take in a turn. Late weights tend to be better, so
 * the last part comes first, to lower the cutoff. The rest go in order, so that a tie loses to the
 * best so far. */
static inline size_t sx_part_in_turn(const sx_candidates *all, size_t turn, size_t count) {
    return all->first_wins ? turn : (turn + count - 1) % count;
}

/* Notes a thread's work, in the unit of tuning.h, and says whether to go on. */
bool sx_search_continues(const sx_candidates *all, int rank, double work);

/* Reports that this share of the log has been searched. Only rank 0 is heard. */
void sx_report_progress(const sx_candidates *all, int rank, double share);

/* The scratch that a team's members may take together. */
static inline size_t sx_team_bytes(const sx_perceptron *fit) {
    return POCKET_TEAM_BYTES + fit->data_bytes / 4;
}

/* The threads that pay for some work and have room for their scratch; at least one. */
static inline size_t sx_search_team(const sx_perceptron *fit, double work, size_t member_bytes) {
    return sx_max(sx_min(sx_perceptron_team(fit, work), sx_team_bytes(fit) / member_bytes), 1);
}

/* About the ranked rows that a candidate has to meet before it is ruled out. */
static inline double sx_rows_to_rule_out(const sx_candidates *all) {
    return (double)sx_min(2 * all->log->usual_mistakes + 64, all->fit->rows.count);
}

#endif
