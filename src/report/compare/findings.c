/* The sentences of a comparison: where the lead changes hands, what differed, what was left out. */
#include <math.h>
#include <string.h>

#include "report/compare/parts.h"

enum { MOST_ITEMS = 5 };

/* The values of a setting at which one side leads, within one algorithm and kernel. */
static const char *leading_values(const sx_view *view, sx_scoreboard board, const sx_row *family,
                                  sx_setting_id setting, sx_verdict leader) {
    const char *list = "";
    size_t count = 0;
    for (const sx_score *score = board.at; score < board.at + board.count; score++) {
        const sx_row *row = score->worst->other;
        if (row->settings[setting] && sx_score_leader(score, view->threshold) == leader &&
            sx_rows_agree(row, family, sx_setting_column(SX_SETTING_ALGORITHM)) &&
            sx_rows_agree(row, family, sx_setting_column(SX_SETTING_KERNEL)) &&
            count++ < MOST_ITEMS)
            list = sx_joined(view->arena, list, ", ", row->settings[setting]);
    }
    return count > MOST_ITEMS ? sx_joined(view->arena, list, ", ", "...") : list;
}

static size_t print_changes_along(const sx_view *view, sx_scoreboard families,
                                  sx_setting_id setting) {
    sx_column keys[3];
    size_t found = 0;
    sx_setting_set settings = SX_ONLY(ALGORITHM) | SX_ONLY(KERNEL) | SX_SETTING_BIT(setting);
    sx_scoreboard board = sx_view_scores(view, keys, sx_setting_columns(settings, keys));
    for (size_t f = 0; f < families.count; f++) {
        const sx_row *family = families.at[f].worst->other;
        const char *base = leading_values(view, board, family, setting, SX_SLOWER);
        const char *other = leading_values(view, board, family, setting, SX_FASTER);
        if (!*base || !*other)
            continue;
        sx_terminal_say(view->terminal, "  %s: %s leads at %s = %s; %s at %s.",
                        sx_phrase_family(view->arena, family), view->matchup->base,
                        sx_settings[setting].name, base, view->matchup->other, other);
        found++;
    }
    return found;
}

static const char *leading_families(const sx_view *view, sx_scoreboard families,
                                    sx_verdict leader) {
    const char *list = "";
    for (const sx_score *score = families.at; score < families.at + families.count; score++)
        if (sx_score_leader(score, view->threshold) == leader)
            list = sx_joined(view->arena, list, ", ",
                             sx_phrase_family(view->arena, score->worst->other));
    return list;
}

void sx_print_lead_changes(const sx_view *view) {
    const sx_matchup *matchup = view->matchup;
    size_t faster = view->total.verdicts[SX_FASTER], slower = view->total.verdicts[SX_SLOWER];
    if (faster == 0 || slower == 0) {
        if (faster + slower > 0)
            sx_terminal_heading(view->terminal,
                                "The lead never changes hands: in no cell is %s clearly ahead.",
                                faster ? matchup->base : matchup->other);
        return;
    }
    sx_terminal_heading(view->terminal, "Where the lead changes hands:");
    sx_scoreboard families = sx_view_families(view);
    const char *base = leading_families(view, families, SX_SLOWER);
    const char *other = leading_families(view, families, SX_FASTER);
    size_t found = *base && *other;
    if (found)
        sx_terminal_say(view->terminal, "  %s leads for %s; %s for %s.", matchup->base, base,
                        matchup->other, other);
    sx_setting_set axes =
        view->telling & ~(SX_ONLY(ALGORITHM) | SX_ONLY(KERNEL) | SX_ONLY(SEED) | SX_ONLY(FOLD));
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (axes & SX_SETTING_BIT(id))
            found += print_changes_along(view, families, id);
    if (found == 0)
        sx_terminal_say(view->terminal, "  In scattered cells; no one setting explains them.");
}

static bool differs_somewhere(const sx_view *view, sx_column column) {
    for (size_t i = 0; i < view->base_rows.count; i++) {
        const sx_row *a = view->base_rows.at[i], *b = view->other_rows.at[i];
        if (!sx_rows_agree(a, b, column) && sx_row_finished(a) && sx_row_finished(b))
            return true;
    }
    return false;
}

static const char *fact_difference(const sx_view *view, sx_column column) {
    if (!differs_somewhere(view, column))
        return "";
    const char *base = sx_phrase_values(view->arena, view->base_rows, column);
    const char *other = sx_phrase_values(view->arena, view->other_rows, column);
    if (strcmp(base, other) == 0)
        return "in some cells";
    return SX_PHRASE(view->arena, "%s -> %s", *base ? base : "(none)", *other ? other : "(none)");
}

/* Measurements never quite agree, so they count only beyond the threshold. */
static const char *measure_difference(const sx_view *view, sx_column column) {
    sx_tally base = sx_rows_tally(view->base_rows, column);
    sx_tally other = sx_rows_tally(view->other_rows, column);
    if (!(fabs(log(sx_tally_mean(&base) / sx_tally_mean(&other))) > log1p(view->threshold)))
        return "";
    return SX_PHRASE(view->arena, "%s -> %s", sx_phrase_measure(view->arena, column, base.mean),
                     sx_phrase_measure(view->arena, column, other.mean));
}

void sx_print_warnings(sx_terminal *terminal, const char *name, sx_rows rows) {
    const char *warnings = sx_phrase_warnings(terminal->arena, rows);
    if (*warnings)
        sx_terminal_say(terminal, "  Warnings for %s: %s.", name, warnings);
}

void sx_print_differences(const sx_view *view) {
    const sx_column columns[] = {SX_COLUMN(power),
                                 SX_COLUMN(cpu),
                                 SX_COLUMN(cores),
                                 SX_COLUMN(efficiency_cores),
                                 SX_COLUMN(peak_gflops),
                                 SX_COLUMN(bandwidth_gbs),
                                 sx_setting_column(SX_SETTING_BACKEND),
                                 sx_setting_column(SX_SETTING_ISA),
                                 SX_COLUMN(isa_used),
                                 sx_setting_column(SX_SETTING_THREADS),
                                 SX_COLUMN(threads_used),
                                 SX_COLUMN(jobs),
                                 SX_COLUMN(slowdown),
                                 SX_COLUMN(governor),
                                 SX_COLUMN(blas),
                                 SX_COLUMN(compiler),
                                 SX_COLUMN(os),
                                 SX_COLUMN(version)};
    sx_terminal *terminal = view->terminal;
    sx_terminal_heading(terminal, "What differed (%s -> %s):", view->matchup->base,
                        view->matchup->other);
    size_t found = 0;
    for (size_t c = 0; c < SX_COUNT(columns); c++) {
        const char *difference = columns[c].type == SX_COLUMN_NUMBER
                                     ? measure_difference(view, columns[c])
                                     : fact_difference(view, columns[c]);
        if (*difference)
            sx_terminal_say(terminal, "  %s: %s", columns[c].name, difference);
        found += *difference != '\0';
    }
    if (found == 0)
        sx_terminal_say(terminal, "  Nothing in the machine, build or threads on record.");
    sx_print_warnings(terminal, view->matchup->base, view->base_rows);
    sx_print_warnings(terminal, view->matchup->other, view->other_rows);
}

static const char *cell_name(const sx_view *view, const sx_row *row) {
    const char *settings = sx_phrase_settings(view->arena, row, view->telling);
    return *settings ? settings : row->cell;
}

static void print_other_work(const sx_view *view) {
    size_t count = view->total.works[SX_WORK_DIFFERENT], shown = 0;
    if (count > 0)
        sx_terminal_heading(view->terminal,
                            "Different work%s:", count > MOST_ITEMS ? ", among others" : "");
    for (size_t i = 0; i < view->other_rows.count && shown < sx_min(count, MOST_ITEMS); i++) {
        const sx_pair *pair = &view->matchup->pairing.pairs[i];
        if (pair->same_work != SX_WORK_DIFFERENT)
            continue;
        const char *cause = "the models differ";
        if (!sx_rows_agree(pair->base, pair->other, SX_COLUMN(data_hash)))
            cause = "the data differs";
        else if (!isnan(pair->base->objective) && pair->base->status != pair->other->status)
            cause = "only one converged";
        else if (!isnan(pair->base->objective) && pair->base->status == SX_ROW_LIMIT)
            cause = "neither converged";
        sx_terminal_say(view->terminal, "  %s: %s", cell_name(view, pair->other), cause);
        shown++;
    }
}

static void print_slowest(const sx_view *view) {
    const sx_pair *slowest[MOST_ITEMS + 1];
    size_t count = 0;
    for (size_t i = 0; i < view->other_rows.count; i++) {
        const sx_pair *pair = &view->matchup->pairing.pairs[i];
        if (sx_pair_verdict(pair, view->threshold) != SX_SLOWER)
            continue;
        size_t at = count;
        for (; at > 0 && slowest[at - 1]->speedup.value > pair->speedup.value; at--)
            slowest[at] = slowest[at - 1];
        slowest[at] = pair;
        count = sx_min(count + 1, MOST_ITEMS);
    }
    if (count > 0)
        sx_terminal_heading(view->terminal, "Where %s is slowest:", view->matchup->other);
    for (size_t i = 0; i < count; i++)
        sx_terminal_say(view->terminal, "  %s at %s", sx_phrase_speedup(view->arena, slowest[i]),
                        cell_name(view, slowest[i]->other));
}

void sx_print_suspects(const sx_view *view) {
    print_slowest(view);
    print_other_work(view);
}

static const char *reason_of(sx_arena *arena, const sx_matchup *matchup, const sx_unpaired *cell) {
    if (!cell->base || !cell->other)
        return sx_joined(arena, "missing from", " ", cell->base ? matchup->other : matchup->base);
    if (cell->base->status == SX_ROW_TIMEOUT && cell->other->status == SX_ROW_TIMEOUT)
        return SX_PHRASE(arena, "timed out on both %s and %s", matchup->base, matchup->other);
    bool other_worse = cell->other->status >= cell->base->status;
    const sx_row *row = other_worse ? cell->other : cell->base;
    return SX_PHRASE(arena, "%s on %s%s%s", sx_row_status_name(row->status),
                     other_worse ? matchup->other : matchup->base, row->note ? ": " : "",
                     sx_or_empty(row->note));
}

void sx_print_left_out(sx_terminal *terminal, const sx_matchup *matchup, bool expect_all) {
    sx_arena *arena = terminal->arena;
    struct {
        const char *text;
        const sx_row *example;
        size_t count;
    } reasons[MOST_ITEMS + 1] = {[MOST_ITEMS] = {.text = "for other reasons"}};
    size_t total = 0;
    for (size_t i = 0; i < matchup->pairing.left_out_count; i++) {
        const sx_unpaired *cell = &matchup->pairing.left_out[i];
        if (!expect_all && (!cell->base || !cell->other))
            continue;
        const char *text = reason_of(arena, matchup, cell);
        size_t r = 0;
        while (r < MOST_ITEMS && reasons[r].text && strcmp(reasons[r].text, text) != 0)
            r++;
        if (reasons[r].count++ == 0)
            reasons[r].example = cell->base ? cell->base : cell->other;
        reasons[r].text = r < MOST_ITEMS ? text : reasons[r].text;
        total++;
    }
    if (total > 0)
        sx_terminal_heading(terminal, "Left out, %s:", sx_counted(arena, total, "cell"));
    for (size_t r = 0; r <= MOST_ITEMS && reasons[r].count > 0; r++)
        sx_terminal_say(terminal, "  %zu %s (%s%s, %s)", reasons[r].count, reasons[r].text,
                        reasons[r].count > 1 ? "such as " : "", reasons[r].example->cell,
                        sx_phrase_settings(arena, reasons[r].example,
                                           SX_ONLY(ROWS) | SX_ONLY(DIMS) | SX_ONLY(ALGORITHM)));
}
