/* The short table of a summary, for an experiment with more groups than a screen has lines. */
#include <math.h>

#include "analysis/algorithms.h"
#include "report/summary/parts.h"

enum { MOST_ACROSS = 4, LEAST_LINES = 12 };

/* A factor is one setting, or the algorithm together with its kernel. */
static sx_groups levels_of(sx_arena *arena, sx_rows rows, sx_setting_set factor) {
    sx_columns columns = sx_columns_of(factor);
    return sx_grouped(arena, rows, &columns);
}

/* NULL where the factor does not apply. */
static const char *level_name(sx_arena *arena, const sx_row *row, sx_setting_set factor) {
    if (factor == SX_FAMILY_SETTINGS)
        return sx_phrase_family(arena, row);
    sx_column column = sx_columns_of(factor).at[0];
    const char *value = sx_phrase_key(row, column);
    return value ? sx_joined(arena, column.name, " ", value) : NULL;
}

typedef struct {
    sx_tabular table;
    sx_columns across; /* the factor whose levels stand side by side; may be empty */
    sx_groups sides;   /* the rows by that factor */
    sx_column accuracy;
    bool starred;
} overview;

static sx_setting_set factor_across(sx_arena *arena, const sx_section *section) {
    const sx_setting_set factors[] = {SX_FAMILY_SETTINGS, SX_ONLY(BACKEND)};
    for (size_t i = 0; i < SX_COUNT(factors); i++)
        if (section->keys & factors[i] &&
            levels_of(arena, section->firsts, factors[i]).count <= MOST_ACROSS)
            return factors[i];
    return 0;
}

/* A time-out counts as its limit, which makes the mean a lower bound. */
static void add_side(overview *view, sx_rows rows, const sx_row *side) {
    sx_arena *arena = view->table.document->arena;
    sx_tally log_time = {0}, accuracy = {0};
    bool at_least = false, stopped = false;
    for (size_t i = 0; i < rows.count; i++) {
        const sx_row *row = rows.at[i];
        if (!sx_rows_agree_in(row, side, view->across.at, view->across.count))
            continue;
        at_least |= row->status == SX_ROW_TIMEOUT;
        stopped |= row->status == SX_ROW_LIMIT;
        sx_tally_add(&log_time, log(sx_row_value_or_limit(row, SX_COLUMN(fit_s))));
        sx_tally_add(&accuracy, sx_row_number(row, view->accuracy));
    }
    const char *time = sx_phrase_measure(arena, SX_COLUMN(fit_s), exp(sx_tally_mean(&log_time)));
    sx_tabular_cell(&view->table,
                    time ? SX_PHRASE(arena, "%s%s%s", at_least ? ">" : "", time, stopped ? "*" : "")
                         : NULL);
    view->starred |= stopped;
    sx_tabular_cell(&view->table,
                    sx_phrase_measure(arena, view->accuracy, sx_tally_mean(&accuracy)));
}

static void add_sides(overview *view, sx_rows rows) {
    for (size_t side = 0; side < view->sides.count; side++)
        add_side(view, rows, view->sides.at[side].at[0]);
}

/* A line for each level, or for `most` evenly spaced ones. */
static void add_factor(overview *view, sx_rows rows, sx_setting_set factor, size_t most) {
    sx_arena *arena = view->table.document->arena;
    sx_groups levels = levels_of(arena, rows, factor);
    size_t kept = 0;
    for (size_t i = 0; i < levels.count; i++)
        if (level_name(arena, levels.at[i].at[0], factor))
            levels.at[kept++] = levels.at[i];
    size_t count = sx_min(kept, most);
    for (size_t i = 0; i < count; i++) {
        sx_rows level = levels.at[count > 1 ? i * (kept - 1) / (count - 1) : 0];
        sx_tabular_cell(&view->table, level_name(arena, level.at[0], factor));
        add_sides(view, level);
    }
}

static void add_factors(overview *view, sx_rows rows, sx_setting_set keys, size_t lines) {
    size_t most = sx_max(2, lines / sx_max(1, sx_columns_of(keys).count));
    if (keys & SX_FAMILY_SETTINGS)
        add_factor(view, rows, SX_FAMILY_SETTINGS, SIZE_MAX);
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (keys & ~SX_FAMILY_SETTINGS & SX_SETTING_BIT(id))
            add_factor(view, rows, SX_SETTING_BIT(id), most);
}

/* Where the sides leave few enough lines, each is one combination and nothing is averaged. */
void sx_print_overview(sx_document *document, const sx_section *section, size_t lines) {
    sx_arena *arena = document->arena;
    sx_setting_set across = factor_across(arena, section), keys = section->keys & ~across;
    sx_columns key_columns = sx_columns_of(keys);
    sx_groups combinations = levels_of(arena, section->rows, keys);
    bool whole = across && combinations.count <= sx_max(lines, LEAST_LINES);
    overview view = {{document, .key_count = 1},
                     sx_columns_of(across),
                     levels_of(arena, section->firsts, across),
                     .accuracy = sx_accuracy_column(section->rows)};
    if (whole)
        view.table = sx_tabular_keyed(document, &key_columns);
    else
        sx_tabular_heading(&view.table, "");
    for (const sx_rows *side = view.sides.at; side < view.sides.at + view.sides.count; side++) {
        sx_tabular_heading(&view.table, across ? level_name(arena, side->at[0], across) : "time");
        sx_tabular_heading(&view.table, sx_short_heading(view.accuracy));
    }
    for (size_t i = 0; whole && i < combinations.count; i++) {
        sx_tabular_keys(&view.table, combinations.at[i].at[0], &key_columns);
        add_sides(&view, combinations.at[i]);
    }
    if (!whole)
        add_factors(&view, section->rows, keys, lines);
    sx_tabular_print(&view.table);
    if (!whole)
        sx_say_item(document,
                    "Each line averages over the other settings (times geometrically); `bench "
                    "summary` on the results file has all %zu combinations.",
                    section->groups.count);
    if (view.starred)
        sx_say_item(document, "* Some fits stopped at a limit.");
}
