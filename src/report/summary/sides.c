/* The tables of a summary in which groups stand side by side: one setting across the columns, and
 * the overview of an experiment with more groups than a screen has lines. */
#include <math.h>
#include <string.h>

#include "analysis/algorithms.h"
#include "report/summary/parts.h"

enum { MOST_SIDES = 4, LEAST_LINES = 12 };

typedef struct {
    sx_tabular table;
    sx_columns headings; /* what tells the sides apart; may be empty */
    sx_groups sides;
    sx_columns shown;
    sx_texts titles; /* of the shown columns of each side in turn */
    const char *(*phrase)(sx_arena *arena, sx_rows rows, sx_column column);
    bool starred;
} sided_table;

/* There is no room for a status, so a star marks a side in which not every fit converged. */
static void add_sides(sided_table *view, sx_rows line) {
    sx_arena *arena = view->table.document->arena;
    for (size_t s = 0; s < view->sides.count && !arena->failed; s++) {
        sx_rows own = sx_keep_like(arena, line, view->sides.at[s].at[0], view->headings);
        const char *status = sx_worst_status(arena, own);
        for (size_t c = 0; c < view->shown.count; c++) {
            const char *text = view->phrase(arena, own, view->shown.at[c]);
            view->starred |= c == 0 && status && text;
            if (c == 0 && status)
                text = text ? sx_joined(arena, text, "", "*") : status;
            sx_tabular_cell(&view->table, view->titles.at[s * view->shown.count + c], text);
        }
    }
}

static void add_lines(sided_table *view, sx_groups lines, const sx_columns *keys) {
    for (size_t i = 0; i < lines.count; i++) {
        sx_tabular_line(&view->table, lines.at[i].at[0], keys);
        add_sides(view, lines.at[i]);
    }
}

static void print_sides(const sided_table *view) {
    sx_tabular_print(&view->table);
    if (view->starred)
        sx_say(view->table.document, SX_ITEM, "* Some fits stopped at a limit, or gave no result.");
}

/* Divides the settings that tell groups apart between the lines and the headings. One that some
 * value of `across` lacks, as PLA lacks a kernel, goes to the headings, where it leaves no gaps. */
static void divide_keys(sx_arena *arena, const sx_section *section, sx_column across,
                        sx_columns *lines, sx_columns *headings) {
    sx_groups sides = sx_values(arena, section->firsts, across);
    sx_setting_set keys = section->keys;
    for (size_t s = 0; s < sides.count; s++)
        keys |= sx_distinguishing_settings(arena, sides.at[s],
                                           sx_cell_settings() & ~SX_REPLICATE_SETTINGS);
    sx_columns all = sx_columns_of(keys);
    *lines = (sx_columns){0};
    *headings = SX_COLUMNS(across);
    for (const sx_column *key = all.at; key < all.at + all.count; key++) {
        bool shared = !sx_same_column(*key, across);
        for (size_t s = 0; s < sides.count; s++)
            shared &= sx_rows_first_with(sides.at[s], *key) != NULL;
        sx_columns_add(shared ? lines : headings, *key);
    }
}

/* "smo rbf C=10": words stand alone, and numbers do not. */
static const char *side_name(sx_arena *arena, const sx_row *row, const sx_columns *headings) {
    const char *name = "";
    for (const sx_column *key = headings->at; key < headings->at + headings->count; key++) {
        const char *value =
            key == headings->at ? sx_phrase_key(row, *key) : sx_held_text(row, *key);
        if (value && (strcmp(value, "none") == 0 || !isnan(sx_row_number(row, *key))))
            value = sx_joined(arena, key->name, "=", value);
        name = sx_joined(arena, name, " ", sx_or_empty(value));
    }
    return *name ? name : sx_joined(arena, "no", " ", headings->at->name);
}

void sx_print_across(sx_document *document, const sx_section *section, const sx_columns *shown,
                     sx_column across) {
    sx_arena *arena = document->arena;
    sided_table view = {{.document = document}, .shown = *shown, .phrase = sx_phrase_mean};
    sx_columns keys;
    divide_keys(arena, section, across, &keys, &view.headings);
    sx_rows ordered = sx_concatenated(arena, sx_values(arena, section->rows, across));
    view.sides = sx_grouped(arena, ordered, view.headings);
    for (const sx_rows *side = view.sides.at; side < view.sides.at + view.sides.count; side++)
        for (size_t c = 0; c < shown->count; c++)
            SX_APPEND(arena, view.titles.at, view.titles.count,
                      sx_joined(arena, side_name(arena, side->at[0], &view.headings), " ",
                                shown->count > 1 ? sx_short_heading(shown->at[c]) : ""));
    add_lines(&view, sx_grouped(arena, section->rows, keys), &keys);
    print_sides(&view);
    if (shown->count == 1)
        sx_say(document, SX_ITEM, "The table shows %s.", shown->at->name);
}

/* Times are averaged geometrically. A time-out counts as its limit, which makes a lower bound. */
static const char *overall_mean(sx_arena *arena, sx_rows rows, sx_column column) {
    if (column.type != SX_COLUMN_SECONDS)
        return sx_phrase_measure(arena, column, sx_rows_mean(rows, column));
    sx_tally logs = {0};
    for (size_t i = 0; i < rows.count; i++)
        sx_tally_add(&logs, log(sx_row_value_or_limit(rows.at[i], column)));
    const char *time = sx_phrase_measure(arena, column, exp(sx_tally_mean(&logs)));
    return time && sx_count_status(rows, SX_ROW_TIMEOUT) > 0 ? SX_PHRASE(arena, ">%s", time) : time;
}

/* A factor is one setting, or the algorithm with its kernel. NULL where it does not apply. */
static const char *level_name(sx_arena *arena, const sx_row *row, sx_setting_set factor) {
    if (factor == SX_FAMILY_SETTINGS)
        return sx_phrase_family(arena, row);
    sx_column column = sx_columns_of(factor).at[0];
    const char *value = sx_phrase_key(row, column);
    return value ? sx_joined(arena, column.name, " ", value) : NULL;
}

static sx_setting_set factor_across(sx_arena *arena, const sx_section *section) {
    const sx_setting_set factors[] = {SX_FAMILY_SETTINGS, SX_ONLY(BACKEND)};
    for (size_t i = 0; i < SX_COUNT(factors); i++)
        if (section->keys & factors[i] &&
            sx_numbered(arena, section->firsts, sx_columns_of(factors[i])).count <= MOST_SIDES)
            return factors[i];
    return 0;
}

/* A line for each level, or for `most` evenly spaced ones. */
static void add_factor(sided_table *view, sx_rows rows, sx_setting_set factor, size_t most) {
    sx_arena *arena = view->table.document->arena;
    sx_groups levels = sx_grouped(arena, rows, sx_columns_of(factor));
    size_t kept = 0;
    for (size_t i = 0; i < levels.count; i++)
        if (level_name(arena, levels.at[i].at[0], factor))
            levels.at[kept++] = levels.at[i];
    size_t count = sx_min(kept, most);
    for (size_t i = 0; i < count; i++) {
        sx_rows level = levels.at[count > 1 ? i * (kept - 1) / (count - 1) : 0];
        sx_tabular_line(&view->table, NULL, NULL);
        sx_tabular_key(&view->table, "", level_name(arena, level.at[0], factor));
        add_sides(view, level);
    }
}

static void add_factors(sided_table *view, sx_rows rows, sx_setting_set keys, size_t lines) {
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
    sx_setting_set across = factor_across(arena, section);
    sx_columns keys = sx_columns_of(section->keys & ~across);
    sx_groups combinations = sx_grouped(arena, section->rows, keys);
    bool whole = across && combinations.count <= sx_max(lines, LEAST_LINES);
    sided_table view = {{.document = document},
                        sx_columns_of(across),
                        sx_grouped(arena, section->firsts, sx_columns_of(across)),
                        SX_COLUMNS(SX_COLUMN(fit_s), sx_accuracy_column(section->rows)),
                        .phrase = overall_mean};
    for (const sx_rows *side = view.sides.at; side < view.sides.at + view.sides.count; side++) {
        SX_APPEND(arena, view.titles.at, view.titles.count,
                  across ? level_name(arena, side->at[0], across) : "time");
        SX_APPEND(arena, view.titles.at, view.titles.count, sx_short_heading(view.shown.at[1]));
    }
    if (whole)
        add_lines(&view, combinations, &keys);
    else
        add_factors(&view, section->rows, section->keys & ~across, lines);
    print_sides(&view);
    if (!whole)
        sx_say(document, SX_ITEM,
               "Each line averages over the other settings (times geometrically); `bench "
               "summary` on the results file has all %zu combinations.",
               section->groups.count);
}
