/* The full table of a summary. */
#include <math.h>
#include <string.h>

#include "report/summary/parts.h"

const char *sx_phrase_mean(sx_arena *arena, sx_column column, const sx_tally *tally) {
    const char *mean = sx_phrase_measure(arena, column, sx_tally_mean(tally));
    double error = sx_tally_error(tally);
    if (!mean || !(error > 0))
        return mean;
    if (column.type == SX_COLUMN_SHARE)
        return SX_PHRASE(arena, "%s +-%.1f", mean, 100 * error);
    if (column.type == SX_COLUMN_SECONDS || column.type == SX_COLUMN_BYTES)
        return SX_PHRASE(arena, "%s +-%.0f%%", mean, 100 * error / tally->mean);
    /* Two digits of the error, but no more than four of the mean. */
    double decimals = fmin(1 - floor(log10(error)), 3 - floor(log10(fabs(tally->mean))));
    if (decimals > 6 || decimals < -7)
        return SX_PHRASE(arena, "%s +-%.1g", mean, error);
    int shown = (int)fmax(decimals, 0);
    return SX_PHRASE(arena, "%.*f +-%.*f", shown, tally->mean, shown, error);
}

static const char *heading_of(sx_column column) {
    static const char *const short_names[][2] = {{"fit_s", "time"},
                                                 {"train_accuracy", "train"},
                                                 {"test_accuracy", "test"},
                                                 {"test_balanced_accuracy", "balanced"},
                                                 {"update_bound", "bound"}};
    for (size_t i = 0; i < SX_COUNT(short_names); i++)
        if (strcmp(column.name, short_names[i][0]) == 0)
            return short_names[i][1];
    return column.name;
}

/* The worst status in a group and, unless all have it, how many do. NULL if all converged. */
static const char *worst_status(sx_arena *arena, sx_rows group) {
    sx_row_status worst = SX_ROW_CONVERGED;
    size_t count = 0;
    for (size_t i = 0; i < group.count; i++) {
        if (group.at[i]->status > worst) {
            worst = group.at[i]->status;
            count = 0;
        }
        count += group.at[i]->status == worst;
    }
    if (worst == SX_ROW_CONVERGED)
        return NULL;
    const char *name = sx_row_status_name(worst);
    return count == group.count ? name : SX_PHRASE(arena, "%zu %s", count, name);
}

static bool equal_sizes(sx_groups groups) {
    for (size_t g = 1; g < groups.count; g++)
        if (groups.at[g].count != groups.at[0].count)
            return false;
    return true;
}

static void add_group(sx_terminal_table *table, sx_rows group, const sx_column_list *keys,
                      const sx_column_list *shown, bool with_size) {
    sx_arena *arena = table->terminal->arena;
    for (size_t k = 0; k < keys->count; k++)
        sx_terminal_cell(table, sx_held_text(group.at[0], keys->at[k]));
    sx_terminal_cell(table, with_size ? SX_PHRASE(arena, "%zu", group.count) : NULL);
    for (size_t c = 0; c < shown->count; c++) {
        sx_tally tally = sx_rows_tally(group, shown->at[c]);
        sx_terminal_cell(table, sx_phrase_mean(arena, shown->at[c], &tally));
    }
    sx_terminal_cell(table, worst_status(arena, group));
}

void sx_print_groups(sx_terminal *terminal, const sx_section *section,
                     const sx_column_list *shown) {
    sx_column_list keys;
    keys.count = sx_setting_columns(section->keys, keys.at);
    sx_terminal_table table = {.terminal = terminal,
                               .column_count = keys.count + 1 + shown->count + 1,
                               .key_count = keys.count};
    for (size_t k = 0; k < keys.count; k++)
        sx_terminal_cell(&table, keys.at[k].name);
    sx_terminal_cell(&table, "n");
    for (size_t c = 0; c < shown->count; c++)
        sx_terminal_cell(&table, heading_of(shown->at[c]));
    sx_terminal_cell(&table, "status");

    bool with_size = !equal_sizes(section->groups);
    for (size_t g = 0; g < section->groups.count; g++)
        add_group(&table, section->groups.at[g], &keys, shown, with_size);
    sx_terminal_table_print(&table);
}
