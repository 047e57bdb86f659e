/* The short table of a summary, for an experiment with more groups than a screen has lines. */
#include <math.h>

#include "report/summary/parts.h"

enum { MOST_ACROSS = 4 };

typedef struct {
    sx_tabular table;
    sx_setting_id across; /* the setting whose values stand side by side, or SX_SETTING_COUNT */
    sx_groups sides;      /* the rows by that setting */
    sx_column time, accuracy;
    bool starred;
} overview;

static void choose_sides(overview *view, const sx_section *section) {
    const sx_setting_id candidates[] = {SX_SETTING_ALGORITHM, SX_SETTING_BACKEND,
                                        SX_SETTING_KERNEL};
    for (size_t i = 0; i < SX_COUNT(candidates); i++) {
        if (!(section->keys & SX_SETTING_BIT(candidates[i])))
            continue;
        sx_column column = sx_setting_column(candidates[i]);
        view->across = candidates[i];
        view->sides =
            sx_grouped(view->table.document->arena, section->firsts, &(sx_columns){{column}, 1});
        if (view->sides.count <= MOST_ACROSS)
            return;
    }
    view->across = SX_SETTING_COUNT;
    view->sides = (sx_groups){.count = 1};
}

static bool on_side(const overview *view, const sx_row *row, size_t side) {
    return view->across == SX_SETTING_COUNT ||
           sx_rows_agree(row, view->sides.at[side].at[0], sx_setting_column(view->across));
}

/* A time-out counts as its limit, which makes the mean a lower bound. */
static void add_means(overview *view, sx_rows rows, size_t side) {
    sx_arena *arena = view->table.document->arena;
    sx_tally log_time = {0}, accuracy = {0};
    bool at_least = false, stopped = false;
    for (size_t i = 0; i < rows.count; i++) {
        const sx_row *row = rows.at[i];
        if (!on_side(view, row, side))
            continue;
        at_least |= row->status == SX_ROW_TIMEOUT;
        stopped |= row->status == SX_ROW_LIMIT;
        sx_tally_add(&log_time, log(sx_row_value_or_limit(row, view->time)));
        sx_tally_add(&accuracy, sx_row_number(row, view->accuracy));
    }
    const char *time = sx_phrase_measure(arena, view->time, exp(sx_tally_mean(&log_time)));
    sx_tabular_cell(&view->table,
                    time ? SX_PHRASE(arena, "%s%s%s", at_least ? ">" : "", time, stopped ? "*" : "")
                         : NULL);
    view->starred |= stopped;
    sx_tabular_cell(&view->table,
                    sx_phrase_measure(arena, view->accuracy, sx_tally_mean(&accuracy)));
}

static bool any_ran(sx_rows rows) {
    for (size_t i = 0; i < rows.count; i++)
        if (rows.at[i]->status <= SX_ROW_TIMEOUT)
            return true;
    return false;
}

/* A line for each value of the key at which something ran, or for `most` evenly spaced ones. */
static void add_key(overview *view, sx_rows rows, sx_column key, size_t most) {
    sx_arena *arena = view->table.document->arena;
    sx_groups values = sx_grouped(arena, rows, &(sx_columns){{key}, 1});
    size_t kept = 0;
    for (size_t i = 0; i < values.count; i++)
        if (sx_phrase_key(values.at[i].at[0], key) && any_ran(values.at[i]))
            values.at[kept++] = values.at[i];
    values.count = kept;
    size_t count = sx_min(values.count, most);
    for (size_t i = 0; i < count; i++) {
        sx_rows group = values.at[count > 1 ? i * (values.count - 1) / (count - 1) : 0];
        const char *value = sx_phrase_key(group.at[0], key);
        sx_tabular_cell(&view->table, sx_joined(arena, key.name, " ", value));
        for (size_t side = 0; side < view->sides.count; side++)
            add_means(view, group, side);
    }
}

void sx_print_overview(sx_document *document, const sx_section *section, size_t lines) {
    bool tested = sx_rows_first_with(section->rows, SX_COLUMN(test_accuracy));
    overview view = {.table = {.document = document, .key_count = 1},
                     .time = SX_COLUMN(fit_s),
                     .accuracy = tested ? SX_COLUMN(test_accuracy) : SX_COLUMN(train_accuracy)};
    choose_sides(&view, section);

    sx_tabular_heading(&view.table, "");
    for (size_t side = 0; side < view.sides.count; side++) {
        bool named = view.across != SX_SETTING_COUNT;
        sx_tabular_heading(&view.table,
                           named ? view.sides.at[side].at[0]->settings[view.across] : "time");
        sx_tabular_heading(&view.table, tested ? "test" : "train");
    }
    sx_columns keys = sx_columns_of(section->keys & ~SX_SETTING_BIT(view.across));
    for (size_t k = 0; k < keys.count; k++)
        add_key(&view, section->rows, keys.at[k], sx_max(2, lines / keys.count));
    sx_tabular_print(&view.table);
    sx_say_item(document,
                "Each line averages over the other settings (times geometrically); `bench "
                "summary` on the results file has all %zu combinations.%s",
                section->groups.count, view.starred ? " * Some fits stopped at a limit." : "");
}
