#include "analysis/gate.h"

#include <math.h>

typedef struct {
    sx_speedups all;
    size_t slower, lost;
    size_t far_slower;    /* unsure, yet measured so */
    size_t slower_in_all; /* only with no fit set aside */
} gate_counts;

/* A cell that the base could not run either is no loss. */
static bool is_lost(const sx_unpaired *cell) {
    if (!cell->base || cell->base->status > SX_ROW_TIMEOUT)
        return false;
    return !cell->other || cell->other->status != cell->base->status;
}

/* The share of unsure cells that may pass must not hide a doubling. Noise may shrink that to 1.5,
 * or the threshold may be wider still. */
static bool is_far_slower(const sx_pair *pair, double threshold) {
    return 1 / pair->speedup.value > fmax(1.5, 1 + threshold);
}

/* Interleaved sides met the same disturbances. If one is slower in the fits that were set aside, it
 * may have caused that itself, as by starting more threads than there are cores. */
static void count_comparison(gate_counts *counts, const sx_comparison *comparison) {
    const sx_pairing *pairing = &comparison->pairing;
    const double threshold = comparison->threshold;
    for (const sx_pair *pair = pairing->pairs; pair < pairing->pairs + pairing->pair_count;
         pair++) {
        sx_verdict verdict = sx_verdict_of(pair->speedup, threshold);
        sx_speedups_add(&counts->all, pair, threshold);
        if (pair->bound == SX_AT_MOST)
            counts->lost++;
        else if (verdict == SX_SLOWER)
            counts->slower++;
        else if (verdict == SX_UNSURE && pair->bound == SX_MEASURED &&
                 is_far_slower(pair, threshold))
            counts->far_slower++;
        else if (comparison->run.count > 0)
            counts->slower_in_all += sx_verdict_of(pair->speedup_all, threshold) == SX_SLOWER;
    }
    for (size_t i = 0; i < pairing->left_out_count; i++)
        counts->lost += is_lost(&pairing->left_out[i]);
}

sx_gate sx_gate_of(sx_arena *arena, const sx_comparisons *comparisons) {
    gate_counts counts = {0};
    sx_comparisons parts = sx_parts_of(arena, *comparisons);
    for (size_t p = 0; p < parts.count; p++)
        count_comparison(&counts, &parts.at[p]);
    const char *worse = sx_phrase_count(arena, "", counts.slower, "slower");
    worse =
        sx_phrase_count(arena, worse, counts.all.works[SX_WORK_DIFFERENT], "with different work");
    worse = sx_phrase_count(arena, worse, counts.lost, "now missing, failed or timed out");
    if (counts.slower + counts.all.works[SX_WORK_DIFFERENT] + counts.lost > 0)
        return (sx_gate){SX_GATE_FAILED, worse};
    if (counts.all.count == 0)
        return (sx_gate){SX_GATE_UNJUDGED, "no cell could be judged, since none ran on both sides"};
    if (counts.all.judged == 0)
        return (sx_gate){SX_GATE_UNJUDGED,
                         "no cell could be judged; that takes several samples of each, so run with "
                         "more repeats or a larger budget"};
    if (counts.far_slower + counts.slower_in_all == 0 && !sx_speedups_lacks_verdicts(&counts.all))
        return (sx_gate){SX_GATE_PASSED, ""};
    const char *doubts = SX_PHRASE(arena, "%zu of %s unsure", counts.all.verdicts[SX_UNSURE],
                                   sx_counted(arena, counts.all.count, "cell"));
    doubts = sx_phrase_count(arena, doubts, counts.far_slower, "of them measured far slower");
    doubts = sx_phrase_count(arena, doubts, counts.slower_in_all, "slower by fit_all_s");
    return (sx_gate){SX_GATE_INCONCLUSIVE,
                     SX_PHRASE(arena,
                               "inconclusive: %s; add samples with --resume and a larger --budget",
                               doubts)};
}
