#include "analysis/sentences.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

const char *sx_phrase_measure(sx_arena *arena, sx_column column, double value) {
    char text[SX_HUMAN_TEXT];
    if (isnan(value))
        return NULL;
    if (column.type == SX_COLUMN_SECONDS)
        return SX_PHRASE(arena, "%s", sx_human_seconds(value, text));
    if (column.type == SX_COLUMN_BYTES)
        return SX_PHRASE(arena, "%s", sx_human_bytes(value, text));
    if (sx_same_column(column, SX_COLUMN(test_auc)))
        return SX_PHRASE(arena, "%.3f", value);
    if (column.type == SX_COLUMN_SHARE && value >= 0.9995 && value < 1) /* nearly all is not all */
        return SX_PHRASE(arena, "%g%%", floor(1e5 * value + 1e-6) / 1e3);
    if (column.type == SX_COLUMN_SHARE)
        return SX_PHRASE(arena, "%.1f%%", 100 * value);
    return SX_PHRASE(arena, fabs(value) >= 1000 && fabs(value) < 1e10 ? "%.0f" : "%.4g", value);
}

const char *sx_phrase_ratio(sx_arena *arena, double ratio) {
    if (ratio < 0.1)
        return SX_PHRASE(arena, "%.2gx", ratio);
    return SX_PHRASE(arena, "%.*fx", ratio < 9.995 ? 2 : ratio < 99.95, ratio);
}

const char *sx_phrase_family(sx_arena *arena, const sx_row *row) {
    return sx_joined(arena, sx_or_empty(row->settings[SX_SETTING_ALGORITHM]), " ",
                     sx_or_empty(row->settings[SX_SETTING_KERNEL]));
}

const char *sx_phrase_key(const sx_row *row, sx_column column) {
    const char *text = sx_held_text(row, column);
    sx_setting_id id = sx_column_setting(column);
    const sx_word *word = text || id == SX_SETTING_COUNT ? NULL : sx_settings[id].words;
    while (word && word->word && word->value.text)
        word++;
    return word ? word->word : text;
}

const char *sx_phrase_settings(sx_arena *arena, const sx_row *row, sx_setting_set settings) {
    const char *list = "";
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        const char *value =
            settings & SX_SETTING_BIT(id) ? sx_phrase_key(row, sx_setting_column(id)) : NULL;
        if (value)
            list =
                sx_joined(arena, list, ", ", sx_joined(arena, sx_settings[id].name, " = ", value));
    }
    return list;
}

const char *sx_phrase_columns(sx_arena *arena, const sx_row *row, const sx_columns *columns) {
    const char *list = "";
    for (const sx_column *column = columns->at; column < columns->at + columns->count; column++)
        if (sx_row_has(row, *column))
            list = sx_joined(arena, list, ", ",
                             sx_joined(arena, column->name, " ", sx_text_in(arena, row, *column)));
    return list;
}

const char *sx_phrase_groups(sx_arena *arena, sx_groups groups, sx_column column, size_t most) {
    const char *list = "";
    size_t count = 0;
    for (size_t i = 0; i < groups.count; i++)
        if (sx_row_has(groups.at[i].at[0], column) && count++ < most)
            list = sx_joined(arena, list, ", ", sx_text_in(arena, groups.at[i].at[0], column));
    return count > most ? SX_PHRASE(arena, "%s and %zu more", list, count - most) : list;
}

const char *sx_phrase_values(sx_arena *arena, sx_rows rows, sx_column column) {
    return sx_phrase_groups(arena, sx_grouped(arena, rows, SX_COLUMNS(column)), column, 4);
}

const char *sx_phrase_warnings(sx_arena *arena, sx_rows rows) {
    size_t counts[12] = {0}; /* more kinds than the program knows */
    sx_texts kinds = {0};
    sx_groups alike = sx_grouped(arena, rows, SX_COLUMNS(SX_COLUMN(warnings)));
    for (const sx_rows *own = alike.at; own < alike.at + alike.count; own++)
        for (const char *text = sx_or_empty(own->at[0]->warnings);
             *text && kinds.count < SX_COUNT(counts);) {
            size_t length = strcspn(text, ";");
            counts[sx_place_of(&kinds, arena, SX_PHRASE(arena, "%.*s", (int)length, text))] +=
                own->count;
            text += length + strspn(text + length, "; ");
        }
    const char *list = "", *cells = sx_counted(arena, rows.count, "cell");
    for (size_t i = 0; i < kinds.count; i++)
        list = sx_joined(arena, list, "; ",
                         SX_PHRASE(arena, "%s (%zu of %s)", kinds.at[i], counts[i], cells));
    return list;
}

static bool many_set_aside(sx_rows rows) {
    return sx_rows_tally(rows, SX_COLUMN(disturbed)).mean > 0.25;
}

const char *sx_phrase_disturbances(sx_arena *arena, sx_rows rows) {
    double share = sx_rows_tally(rows, SX_COLUMN(disturbed)).mean;
    const char *set_aside = SX_PHRASE(arena, "%.0f%% of the fits were set aside", 100 * share);
    return sx_joined(arena, many_set_aside(rows) ? set_aside : "", "; ",
                     sx_phrase_warnings(arena, rows));
}

const char *sx_phrase_conditions(sx_arena *arena, const char *name, sx_rows rows) {
    size_t unplugged = 0, warned = 0;
    for (size_t i = 0; i < rows.count; i++) {
        unplugged += rows.at[i]->power && sx_same_word(rows.at[i]->power, "battery");
        warned += sx_row_has(rows.at[i], SX_COLUMN(warnings));
    }
    if (unplugged > 0)
        return SX_PHRASE(arena,
                         "WARNING: %s ran on battery (%zu of %s), which slows a machine down. Plug "
                         "it in and run again.",
                         name, unplugged, sx_counted(arena, rows.count, "cell"));
    if (5 * warned <= rows.count && !many_set_aside(rows))
        return "";
    return SX_PHRASE(arena, "WARNING: %s was disturbed: %s.", name,
                     sx_phrase_disturbances(arena, rows));
}

const char *sx_phrase_count(sx_arena *arena, const char *list, size_t count, const char *what) {
    return count ? sx_joined(arena, list, ", ", SX_PHRASE(arena, "%zu %s", count, what)) : list;
}

const char *sx_phrase_outcomes(sx_arena *arena, sx_rows rows) {
    static const char *const verbs[SX_ROW_STATUS_COUNT] = {"converged", "stopped at a limit",
                                                           "timed out", "skipped", "failed"};
    const char *list = "";
    for (sx_row_status status = 0; status < SX_ROW_STATUS_COUNT; status++)
        list = sx_phrase_count(arena, list, sx_count_status(rows, status), verbs[status]);
    return list;
}
