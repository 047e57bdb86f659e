/* A whole comparison, on the terminal and as CSV. */
#include "report/compare/parts.h"
#include "results/csv.h"

static void print_detail(const sx_view *view, bool every_cell) {
    if (view->other_rows.count > 0) {
        sx_print_by_algorithm(view);
        sx_print_by_way(view);
        sx_print_by_size(view);
        if (every_cell)
            sx_print_cells(view, false);
        sx_print_lead_changes(view);
        sx_print_suspects(view);
        sx_print_differences(view);
    }
    sx_print_left_out(view->terminal, view->matchup, true);
}

static bool in_contest(const sx_comparison *comparison, size_t matchup) {
    for (size_t c = 0; c < comparison->contest_count; c++)
        if (matchup - comparison->contests[c].first_rival < comparison->contests[c].rival_count)
            return true;
    return false;
}

static bool all_skipped(const sx_matchup *matchup) {
    const sx_pairing *pairing = &matchup->pairing;
    for (size_t i = 0; i < pairing->left_out_count; i++)
        if (pairing->left_out[i].other && pairing->left_out[i].other->status != SX_ROW_SKIPPED)
            return false;
    return pairing->pair_count == 0;
}

/* All the answers come before any detail. */
static void print_matchups(sx_terminal *terminal, const sx_comparison *comparison) {
    const sx_compare_options *options = &comparison->options;
    sx_view *views = SX_NEW(terminal->arena, sx_view, comparison->count);
    const char *untimed = ""; /* values of `by` that ran nowhere, such as too many threads */
    size_t count = 0;
    for (size_t m = 0; views && m < comparison->count; m++) {
        const sx_matchup *matchup = &comparison->matchups[m];
        if (in_contest(comparison, m))
            continue;
        if (options->by && all_skipped(matchup)) {
            untimed = sx_joined(terminal->arena, untimed, ", ", matchup->other);
            continue;
        }
        if (count + comparison->contest_count > 0)
            fputc('\n', terminal->stream);
        views[count] = sx_view_of(terminal, matchup, options->threshold);
        sx_print_answer(&views[count++], options->time);
    }
    if (*untimed)
        sx_terminal_heading(terminal, "Skipped in every cell: %s.", untimed);
    for (size_t v = 0; v < count; v++) {
        if (count > 1)
            sx_terminal_heading(terminal, "== %s against %s ==", views[v].matchup->other,
                                views[v].matchup->base);
        print_detail(&views[v], options->every_cell);
    }
}

sx_status sx_comparison_print(FILE *stream, const sx_comparison *comparison, sx_error *error) {
    sx_arena arena = {0};
    sx_terminal terminal = {stream, &arena};
    for (size_t c = 0; c < comparison->contest_count; c++) {
        if (c > 0)
            fputc('\n', stream);
        sx_print_contest(&terminal, comparison, &comparison->contests[c]);
    }
    print_matchups(&terminal, comparison);
    bool failed = arena.failed;
    sx_arena_free(&arena);
    return failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

static void write_pair(sx_csv *csv, const sx_matchup *matchup, const sx_pair *pair,
                       double threshold) {
    static const char *const bounds[] = {NULL, "at least", "at most"};
    sx_csv_text(csv, pair->base->cell);
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        sx_csv_text(csv, pair->base->settings[id]);
    sx_csv_text(csv, matchup->base);
    sx_csv_text(csv, matchup->other);
    sx_csv_number(csv, pair->speedup.value);
    sx_csv_number(csv, pair->speedup.lo);
    sx_csv_number(csv, pair->speedup.hi);
    sx_csv_text(csv, sx_same_work_name(pair->same_work));
    sx_csv_text(csv, sx_verdict_name(sx_pair_verdict(pair, threshold)));
    sx_csv_text(csv, bounds[pair->bound]);
    sx_csv_number(csv, pair->base->fit_s);
    sx_csv_number(csv, pair->other->fit_s);
    sx_csv_number(csv, sx_accuracy_gain(pair));
    sx_csv_text(csv, pair->base->experiment);
    sx_csv_text(csv, pair->other->cell);
    sx_csv_end_line(csv);
}

void sx_comparison_write(FILE *stream, const sx_comparison *comparison) {
    static const char *const names[] = {
        "base",  "other",  "speedup", "speedup_lo",    "speedup_hi", "same_work", "verdict",
        "bound", "base_s", "other_s", "accuracy_gain", "experiment", "other_cell"};
    sx_csv csv = {.stream = stream};
    sx_csv_text(&csv, "cell");
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        sx_csv_text(&csv, sx_settings[id].name);
    for (size_t i = 0; i < SX_COUNT(names); i++)
        sx_csv_text(&csv, names[i]);
    sx_csv_end_line(&csv);
    for (size_t m = 0; m < comparison->count; m++) {
        const sx_matchup *matchup = &comparison->matchups[m];
        for (size_t i = 0; i < matchup->pairing.pair_count; i++)
            write_pair(&csv, matchup, &matchup->pairing.pairs[i], comparison->options.threshold);
    }
}
