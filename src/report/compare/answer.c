/* The first lines of a comparison. */
#include <math.h>

#include "report/compare/parts.h"

static const char *hedge(const sx_score *total, bool inverted) {
    bool at_least = total->bounds[inverted ? SX_AT_MOST : SX_AT_LEAST] > 0;
    bool at_most = total->bounds[inverted ? SX_AT_LEAST : SX_AT_MOST] > 0;
    return at_least && at_most ? "roughly " : at_least ? "at least " : at_most ? "at most " : "";
}

static void print_headline(const sx_view *view, const char *time) {
    sx_terminal *terminal = view->terminal;
    sx_arena *arena = view->arena;
    const sx_score *total = &view->total;
    const char *base = view->matchup->base, *other = view->matchup->other;
    const char *by = time ? SX_PHRASE(arena, " by %s", time) : "";
    sx_verdict leader = sx_score_leader(total, view->threshold);
    bool behind = total->logs.mean < 0;
    if (leader == SX_SAME)
        sx_terminal_say(terminal, "%s is about as fast as %s%s: %s.", other, base, by,
                        sx_phrase_score(arena, total));
    else
        sx_terminal_say(terminal, "%s %s %s%s %s than %s%s%s.", other,
                        leader == SX_UNSURE ? "measured" : "is", hedge(total, behind),
                        sx_phrase_ratio(arena, exp(fabs(total->logs.mean))),
                        behind ? "slower" : "faster", base, by,
                        leader == SX_UNSURE ? ", but no cell rules out noise" : "");
}

/* Adds "3 faster" to a list, unless the count is 0. */
static const char *with_count(sx_arena *arena, const char *list, size_t count, const char *what) {
    return count ? sx_joined(arena, list, ", ", SX_PHRASE(arena, "%zu %s", count, what)) : list;
}

static void print_spread(const sx_view *view) {
    sx_terminal *terminal = view->terminal;
    sx_arena *arena = view->arena;
    const sx_score *total = &view->total;
    const char *verdicts = with_count(arena, "", total->verdicts[SX_FASTER], "faster");
    verdicts = with_count(arena, verdicts, total->verdicts[SX_SLOWER], "slower");
    verdicts = with_count(arena, verdicts, total->verdicts[SX_SAME],
                          SX_PHRASE(arena, "the same within %g%%", 100 * view->threshold));
    verdicts = with_count(arena, verdicts, total->verdicts[SX_UNSURE], "unsure");
    size_t count = total->logs.count, single = count - total->judged;
    const char *spread =
        count == 1 ? "That is from one cell"
                   : SX_PHRASE(arena,
                               "That is the geometric mean of %zu cells, with speedups from "
                               "%s to %s",
                               count, sx_phrase_speedup(arena, total->worst),
                               sx_phrase_speedup(arena, total->best));
    sx_terminal_say(terminal, "%s: %s%s.", spread, verdicts,
                    single ? SX_PHRASE(arena, " (%zu timed only once)", single) : "");
}

static void print_work(const sx_view *view) {
    sx_terminal *terminal = view->terminal;
    sx_arena *arena = view->arena;
    const size_t *works = view->total.works, count = view->total.logs.count;
    const char *list = with_count(arena, "", works[SX_WORK_SAME], "with identical models");
    list = with_count(arena, list, works[SX_WORK_TOLERANCE], "equal to the solver's tolerance");
    list = with_count(arena, list, works[SX_WORK_UNKNOWN], "with no model to check");
    if (works[SX_WORK_DIFFERENT] > 0)
        sx_terminal_say(terminal,
                        "NOT the same work: the data or the model differs in %zu of %s%s.",
                        works[SX_WORK_DIFFERENT], sx_counted(arena, count, "cell"),
                        *list ? SX_PHRASE(arena, " (%s)", list) : "");
    else if (works[SX_WORK_SAME] == count)
        sx_terminal_say(terminal, "Both did the same work: every model is identical, bit for bit.");
    else if (works[SX_WORK_UNKNOWN] < count)
        sx_terminal_say(terminal, "Both did the same work: %s.", list);
}

static void print_battery(sx_terminal *terminal, const char *name, sx_rows rows) {
    size_t unplugged = 0;
    for (size_t i = 0; i < rows.count; i++)
        unplugged += rows.at[i]->power && sx_same_word(rows.at[i]->power, "battery");
    if (unplugged > 0)
        sx_terminal_say(terminal,
                        "WARNING: %s ran on battery (%zu of %s), which slows a machine down. Plug "
                        "it in and run again.",
                        name, unplugged, sx_counted(terminal->arena, rows.count, "cell"));
}

void sx_print_answer(const sx_view *view, const char *time) {
    const sx_matchup *matchup = view->matchup;
    if (view->total.logs.count == 0) {
        sx_terminal_say(view->terminal, "No cell has a time on both %s and %s.", matchup->base,
                        matchup->other);
        return;
    }
    print_headline(view, time);
    print_spread(view);
    print_work(view);
    print_battery(view->terminal, matchup->base, view->base_rows);
    print_battery(view->terminal, matchup->other, view->other_rows);
    if (matchup->pairing.left_out_count > 0)
        sx_terminal_say(view->terminal,
                        "This leaves out %s without a time on both sides: see below.",
                        sx_counted(view->arena, matchup->pairing.left_out_count, "cell"));
}
