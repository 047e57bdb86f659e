/* The full table of a summary. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "report/summary/parts.h"

static const char *mean_and_error(sx_arena *arena, sx_column column, const sx_tally *tally) {
    const char *mean = sx_phrase_measure(arena, column, sx_tally_mean(tally));
    double error = sx_tally_error(tally);
    if (!mean || !(error > 0))
        return mean;
    if (column.offset == offsetof(sx_row, test_auc))
        return SX_PHRASE(arena, "%s +-%.3f", mean, error);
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

const char *sx_phrase_mean(sx_arena *arena, sx_rows group, sx_column column) {
    sx_tally tally = {0};
    bool bounded = false;
    for (size_t i = 0; i < group.count; i++) {
        double value = sx_row_value_or_limit(group.at[i], column);
        bounded |= group.at[i]->status == SX_ROW_TIMEOUT && !isnan(value);
        sx_tally_add(&tally, value);
    }
    if (bounded)
        return SX_PHRASE(arena, ">%s", sx_or_empty(sx_phrase_measure(arena, column, tally.mean)));
    return mean_and_error(arena, column, &tally);
}

static const struct {
    const char *column, *heading;
} short_headings[] = {{"fit_s", "time"},         {"train_accuracy", "train"},
                      {"test_accuracy", "test"}, {"test_balanced_accuracy", "balanced"},
                      {"test_auc", "AUC"},       {"update_bound", "bound"}};

const char *sx_short_heading(sx_column column) {
    for (size_t i = 0; i < SX_COUNT(short_headings); i++)
        if (strcmp(column.name, short_headings[i].column) == 0)
            return short_headings[i].heading;
    return column.name;
}

const char *sx_column_headed(const char *heading) {
    for (size_t i = 0; i < SX_COUNT(short_headings); i++)
        if (sx_same_word(heading, short_headings[i].heading))
            return short_headings[i].column;
    return heading;
}

const char *sx_worst_status(sx_arena *arena, sx_rows group) {
    for (sx_row_status status = SX_ROW_FAILED; status > SX_ROW_CONVERGED; status--) {
        size_t count = sx_count_status(group, status);
        const char *name = sx_row_status_name(status);
        if (count > 0)
            return count == group.count ? name : SX_PHRASE(arena, "%zu %s", count, name);
    }
    return NULL;
}

static bool equal_sizes(sx_groups groups) {
    for (size_t g = 1; g < groups.count; g++)
        if (groups.at[g].count != groups.at[0].count)
            return false;
    return true;
}

void sx_print_groups(sx_document *document, const sx_section *section, const sx_columns *shown) {
    sx_arena *arena = document->arena;
    sx_columns keys = sx_columns_of(section->keys);
    sx_tabular table = {.document = document};
    bool with_size = !equal_sizes(section->groups);
    for (size_t g = 0; g < section->groups.count; g++) {
        sx_rows group = section->groups.at[g];
        sx_tabular_line(&table, group.at[0], &keys);
        sx_tabular_cell(&table, "n", with_size ? SX_PHRASE(arena, "%zu", group.count) : NULL);
        for (const sx_column *column = shown->at; column < shown->at + shown->count; column++)
            sx_tabular_cell(&table, sx_short_heading(*column),
                            sx_phrase_mean(arena, group, *column));
        sx_tabular_cell(&table, "status", sx_worst_status(arena, group));
    }
    sx_tabular_print(&table);
}
