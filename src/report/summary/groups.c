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

void sx_print_groups(sx_document *document, const sx_section *section, const sx_columns *shown) {
    sx_arena *arena = document->arena;
    sx_columns keys = sx_columns_of(section->keys);
    sx_tabular table = sx_tabular_keyed(document, &keys);
    sx_tabular_heading(&table, "n");
    for (size_t c = 0; c < shown->count; c++)
        sx_tabular_heading(&table, sx_short_heading(shown->at[c]));
    sx_tabular_heading(&table, "status");

    bool with_size = !equal_sizes(section->groups);
    for (size_t g = 0; g < section->groups.count; g++) {
        sx_rows group = section->groups.at[g];
        sx_tabular_keys(&table, group.at[0], &keys);
        sx_tabular_cell(&table, with_size ? SX_PHRASE(arena, "%zu", group.count) : NULL);
        for (size_t c = 0; c < shown->count; c++)
            sx_tabular_cell(&table, sx_phrase_mean(arena, group, shown->at[c]));
        sx_tabular_cell(&table, worst_status(arena, group));
    }
    sx_tabular_print(&table);
}

/* There is no room for a status, so a star marks a group in which not every fit converged. */
static bool add_side(sx_tabular *table, sx_rows group, const sx_columns *shown) {
    sx_arena *arena = table->document->arena;
    const char *status = worst_status(arena, group);
    bool starred = false;
    for (size_t c = 0; c < shown->count; c++) {
        const char *mean = sx_phrase_mean(arena, group, shown->at[c]);
        starred |= mean && status;
        sx_tabular_cell(table, mean && status  ? sx_joined(arena, mean, "", "*")
                               : mean || c > 0 ? mean
                                               : status);
    }
    return starred;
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
    *headings = (sx_columns){{across}, 1};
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
    sx_columns keys, headings;
    divide_keys(arena, section, across, &keys, &headings);
    sx_rows ordered = sx_concatenated(arena, sx_values(arena, section->rows, across));
    sx_groups sides = sx_grouped(arena, ordered, &headings);
    sx_tabular table = sx_tabular_keyed(document, &keys);
    for (const sx_rows *side = sides.at; side < sides.at + sides.count; side++)
        for (size_t c = 0; c < shown->count; c++)
            sx_tabular_heading(&table,
                               sx_joined(arena, side_name(arena, side->at[0], &headings), " ",
                                         shown->count > 1 ? sx_short_heading(shown->at[c]) : ""));
    sx_groups lines = sx_grouped(arena, section->rows, &keys);
    bool starred = false;
    for (size_t line = 0; line < lines.count && !arena->failed; line++) {
        sx_groups own = sx_grouped(arena, lines.at[line], &headings);
        sx_tabular_keys(&table, lines.at[line].at[0], &keys);
        for (const sx_rows *side = sides.at; side < sides.at + sides.count; side++) {
            size_t i = 0;
            while (i < own.count &&
                   !sx_rows_agree_in(own.at[i].at[0], side->at[0], headings.at, headings.count))
                i++;
            starred |= add_side(&table, i < own.count ? own.at[i] : (sx_rows){0}, shown);
        }
    }
    sx_tabular_print(&table);
    if (shown->count == 1)
        sx_say_item(document, "The table shows %s.", shown->at->name);
    if (starred)
        sx_say_item(document, "* Some fits stopped at a limit, or gave no result.");
}
