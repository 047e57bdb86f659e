/* The first sentences of a comparison. */
#include <math.h>

#include "analysis/comparison.h"
#include "analysis/machines.h"

/* "2.31x faster", "1.50x slower". */
static const char *factor_phrase(sx_arena *arena, double speedup) {
    return SX_PHRASE(arena, "%s %s", sx_phrase_ratio(arena, fmax(speedup, 1 / speedup)),
                     speedup < 1 ? "slower" : "faster");
}

/* What time-outs make of "faster" or, for a mean below 1, of "slower". */
static const char *bound_phrase(const sx_speedups *total) {
    bool behind = total->speedup.value < 1;
    bool at_least = total->bounds[behind ? SX_AT_MOST : SX_AT_LEAST] > 0;
    bool at_most = total->bounds[behind ? SX_AT_LEAST : SX_AT_MOST] > 0;
    return at_least && at_most ? "roughly " : at_least ? "at least " : at_most ? "at most " : "";
}

static const char *interval_phrase(sx_arena *arena, double lo, double hi) {
    if (!(lo > 0 && isfinite(hi)))
        return "";
    return SX_PHRASE(arena, " (95%% interval %s to %s)", sx_phrase_ratio(arena, lo),
                     sx_phrase_ratio(arena, hi));
}

static const char *why_inconclusive(sx_arena *arena, const sx_speedups *total) {
    sx_estimate mean = total->speedup;
    if (isnan(mean.lo))
        return "too few samples were taken to rule out noise";
    if (mean.lo == 0 || isinf(mean.hi))
        return "time-outs hide the true ratio";
    const char *range = SX_PHRASE(arena, "the 95%% interval runs from %s to %s",
                                  factor_phrase(arena, mean.lo), factor_phrase(arena, mean.hi));
    return sx_speedups_lacks_verdicts(total)
               ? SX_PHRASE(arena, "%s, and over a fifth of the cells are unsure", range)
               : range;
}

static void add_headline(sx_arena *arena, sx_comparison *comparison, const char *time) {
    const sx_speedups *total = &comparison->total;
    sx_estimate mean = total->speedup;
    const char *base =
        time ? SX_PHRASE(arena, "%s by %s", comparison->base, time) : comparison->base;
    const char *other = comparison->modes ? sx_joined(arena, "Overall,", " ", comparison->other)
                                          : comparison->other;
    const char *factor =
        sx_joined(arena, bound_phrase(total), "", factor_phrase(arena, mean.value));
    size_t slower = total->verdicts[SX_SLOWER];
    const char *losses = slower ? SX_PHRASE(arena, " on average, though slower in %s",
                                            sx_counted(arena, slower, "cell"))
                                : "";
    if (total->verdict == SX_UNSURE)
        sx_sentence(&comparison->answer, arena, "Inconclusive%s: %s measured %s than %s, but %s.",
                    losses, comparison->other, factor, base, why_inconclusive(arena, total));
    else if (total->verdict == SX_SAME)
        sx_sentence(&comparison->answer, arena, "%s is about as fast as %s%s: %s%s.", other, base,
                    !slower && total->verdicts[SX_FASTER] ? " on average" : losses,
                    sx_phrase_mean_speedup(arena, total), interval_phrase(arena, mean.lo, mean.hi));
    else
        sx_sentence(&comparison->answer, arena, "%s is %s than %s%s.", other, factor, base,
                    total->verdict == SX_FASTER ? interval_phrase(arena, mean.lo, mean.hi)
                                                : interval_phrase(arena, 1 / mean.hi, 1 / mean.lo));
}

static void add_verdicts(sx_arena *arena, sx_comparison *comparison) {
    const sx_speedups *total = &comparison->total;
    const char *list = sx_phrase_count(arena, "", total->verdicts[SX_FASTER], "faster");
    list = sx_phrase_count(arena, list, total->verdicts[SX_SLOWER], "slower");
    list = sx_phrase_count(arena, list, total->verdicts[SX_SAME],
                           SX_PHRASE(arena, "the same within %g%%", 100 * comparison->threshold));
    list = sx_phrase_count(arena, list, total->verdicts[SX_UNSURE], "unsure");
    const char *notes = sx_phrase_count(arena, "", total->count - total->judged, "timed only once");
    notes = sx_phrase_count(arena, notes, total->count - total->bounds[SX_MEASURED],
                            "bounded by a time-out");
    if (*notes)
        list = SX_PHRASE(arena, "%s (%s)", list, notes);
    if (total->count == 1)
        sx_sentence(&comparison->answer, arena, "That is from one cell: %s.", list);
    else
        sx_sentence(&comparison->answer, arena,
                    "That is the geometric mean of %zu cells, with speedups from %s to %s: %s.",
                    total->count, sx_phrase_speedup(arena, total->worst),
                    sx_phrase_speedup(arena, total->best), list);
}

SX_PRINTF(3, 4)
static void add_note(sx_arena *arena, sx_comparison *comparison, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *sentence = sx_or_empty(sx_arena_vprintf(arena, format, arguments));
    va_end(arguments);
    sx_sentence(&comparison->answer, arena, "%s", sentence);
    sx_sentence(&comparison->notes, arena, "%s", sentence);
}

/* Sides that were interleaved shared one run, and so its conditions. */
static void add_conditions(sx_arena *arena, sx_comparison *comparison) {
    if (comparison->run.count > 0) {
        add_note(arena, comparison, "%s", sx_phrase_conditions(arena, "the run", comparison->run));
        return;
    }
    add_note(arena, comparison, "%s",
             sx_phrase_conditions(arena, comparison->base, comparison->base_rows));
    add_note(arena, comparison, "%s",
             sx_phrase_conditions(arena, comparison->other, comparison->other_rows));
}

/* What the speedups allow for, and what the ratio is without that. */
static void add_allowances(sx_arena *arena, sx_comparison *comparison) {
    const sx_pairing *pairing = &comparison->pairing;
    const double threshold = log1p(comparison->threshold), notable_drift = 0.02;
    size_t differing = 0, resampled = 0, moved = 0;
    sx_tally shifts = {0}, drifts = {0}; /* logarithms */
    for (const sx_pair *pair = pairing->pairs; pair < pairing->pairs + comparison->total.count;
         pair++) {
        double shift = log(pair->speedup_all.value / pair->speedup.value / pair->clock_drift);
        sx_tally_add(&shifts, shift);
        sx_tally_add(&drifts, log(pair->clock_drift));
        differing += fabs(shift) > threshold;
        resampled += pair->methods_differ;
        moved +=
            pair->cores_moved && sx_verdict_of(pair->speedup, comparison->threshold) == SX_UNSURE;
    }
    double timed = comparison->total.speedup.value * exp(drifts.mean);
    if (fabs(drifts.mean) > notable_drift)
        add_note(arena, comparison,
                 "The CPU's clock ran %.0f%% %s for %s. The ratios allow for that; as "
                 "timed, it was %s.",
                 100 * fabs(expm1(drifts.mean)), drifts.mean > 0 ? "faster" : "slower",
                 comparison->other, factor_phrase(arena, timed));
    if (fabs(shifts.mean) > threshold / 2 || 20 * differing >= comparison->total.count)
        add_note(arena, comparison,
                 "With no fit set aside (fit_all_s), which is what was delivered, %s "
                 "measured %s; the two views are over %g%% apart in %s.",
                 comparison->other, factor_phrase(arena, timed * exp(shifts.mean)),
                 100 * comparison->threshold, sx_counted(arena, differing, "cell"));
    if (resampled > 0)
        add_note(arena, comparison,
                 "The two were sampled by different methods in %s, so a verdict there "
                 "must hold both with and without the disturbed fits.",
                 sx_counted(arena, resampled, "cell"));
    if (moved > 0)
        add_note(arena, comparison,
                 "The cores were much further apart in one run, as when a host moves "
                 "virtual CPUs, which leaves %s unsure.",
                 sx_counted(arena, moved, "cell"));
}

static void add_work(sx_arena *arena, sx_comparison *comparison) {
    const size_t *works = comparison->total.works, count = comparison->total.count;
    const char *list = sx_phrase_count(arena, "", works[SX_WORK_SAME], "with identical models");
    list =
        sx_phrase_count(arena, list, works[SX_WORK_TOLERANCE], "equal to the solver's tolerance");
    list = sx_phrase_count(arena, list, works[SX_WORK_UNKNOWN], "with no model to check");
    if (works[SX_WORK_DIFFERENT] > 0)
        add_note(arena, comparison, "NOT the same work: the model differs in %zu of %s%s.",
                 works[SX_WORK_DIFFERENT], sx_counted(arena, count, "cell"),
                 *list ? SX_PHRASE(arena, " (%s)", list) : "");
    else if (works[SX_WORK_SAME] == count)
        sx_sentence(&comparison->answer, arena,
                    "Both did the same work: every model is identical, bit for bit.");
    else if (works[SX_WORK_UNKNOWN] < count)
        sx_sentence(&comparison->answer, arena, "Both did the same work: %s.", list);
}

/* Moves the pairs whose data differs to the end, and counts the others. */
static size_t put_same_data_first(sx_pairing *pairing) {
    size_t count = 0;
    for (size_t i = 0; i < pairing->pair_count; i++) {
        sx_pair pair = pairing->pairs[i];
        if (sx_data_differs(pair.base, pair.other))
            continue;
        pairing->pairs[i] = pairing->pairs[count];
        pairing->pairs[count++] = pair;
    }
    return count;
}

static void list_rows(sx_arena *arena, sx_comparison *comparison) {
    size_t count = put_same_data_first(&comparison->pairing);
    const sx_row **rows = SX_NEW(arena, const sx_row *, 2 * count);
    if (!rows)
        return;
    for (size_t i = 0; i < count; i++) {
        rows[i] = comparison->pairing.pairs[i].base;
        rows[count + i] = comparison->pairing.pairs[i].other;
        sx_speedups_add(&comparison->total, &comparison->pairing.pairs[i], comparison->threshold);
    }
    comparison->base_rows = (sx_rows){rows, count};
    comparison->other_rows = (sx_rows){rows + count, count};
    comparison->keys =
        sx_distinguishing_settings(arena, comparison->other_rows, sx_cell_settings());
}

void sx_comparison_conclude(sx_arena *arena, sx_comparison *comparison, const char *time) {
    list_rows(arena, comparison);
    size_t other_data = comparison->pairing.pair_count - comparison->total.count;
    if (comparison->total.count == 0) {
        sx_sentence(&comparison->answer, arena, "No cell has %s on both %s and %s.",
                    other_data ? "a time for the same data" : "a time", comparison->base,
                    comparison->other);
        return;
    }
    if (!time && comparison->run.count == 0)
        sx_add_mode_ratios(arena, comparison);
    add_headline(arena, comparison, time);
    add_verdicts(arena, comparison);
    add_conditions(arena, comparison);
    add_allowances(arena, comparison);
    add_work(arena, comparison);
    if (other_data > 0)
        add_note(arena, comparison,
                 "This leaves out %s whose data differs, which is NOT the same work.",
                 sx_counted(arena, other_data, "cell"));
    if (!comparison->modes) /* whose table by workload has every cell */
        sx_sentence(&comparison->answer, arena, "%s", sx_phrase_losses(arena, comparison));
    if (comparison->pairing.left_out_count > 0)
        add_note(arena, comparison, "This leaves out %s without a time on both %s and %s.",
                 sx_counted(arena, comparison->pairing.left_out_count, "cell"), comparison->base,
                 comparison->other);
    if (comparison->modes) {
        sx_sentence(&comparison->answer, arena, "%s",
                    sx_phrase_bottlenecks(arena, comparison->base, comparison->base_rows));
        add_note(arena, comparison, "%s",
                 sx_phrase_bottlenecks(arena, comparison->other, comparison->other_rows));
    }
}
