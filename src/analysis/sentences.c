#include "analysis/sentences.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/selection.h"
#include "base/text.h"

void sx_sentence(sx_sentences *list, sx_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = sx_or_empty(sx_arena_vprintf(arena, format, arguments));
    va_end(arguments);
    bool full = (list->count & (list->count - 1)) == 0; /* it doubles at each power of two */
    const char **at = full ? SX_NEW(arena, const char *, sx_max(1, 2 * list->count)) : list->at;
    if (!at || !*text)
        return;
    for (size_t i = 0; full && i < list->count; i++)
        at[i] = list->at[i];
    at[list->count++] = text;
    list->at = at;
}

void sx_add_new_sentences(sx_sentences *list, sx_arena *arena, sx_sentences more) {
    for (size_t m = 0; m < more.count; m++) {
        size_t i = 0;
        while (i < list->count && strcmp(list->at[i], more.at[m]) != 0)
            i++;
        if (i == list->count)
            sx_sentence(list, arena, "%s", more.at[m]);
    }
}

const char *sx_phrase_measure(sx_arena *arena, sx_column column, double value) {
    char text[SX_HUMAN_TEXT];
    if (isnan(value))
        return NULL;
    if (column.type == SX_COLUMN_SECONDS)
        sx_human_seconds(value, text);
    else if (column.type == SX_COLUMN_BYTES)
        sx_human_bytes(value, text);
    else if (column.offset == offsetof(sx_row, test_auc))
        snprintf(text, sizeof text, "%.3f", value);
    else if (column.type == SX_COLUMN_SHARE)
        snprintf(text, sizeof text, "%.1f%%", 100 * value);
    else if (fabs(value) >= 1000 && fabs(value) < 1e10)
        snprintf(text, sizeof text, "%.0f", value);
    else
        snprintf(text, sizeof text, "%.4g", value);
    return sx_arena_text(arena, text, strlen(text));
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

const char *sx_phrase_values(sx_arena *arena, sx_rows rows, sx_column column) {
    enum { MOST = 4 };
    sx_groups values = sx_grouped(arena, rows, &(sx_columns){{column}, 1});
    const char *list = "";
    size_t count = 0;
    for (size_t i = 0; i < values.count; i++) {
        char buffer[SX_NUMBER_TEXT];
        const char *value = sx_row_text(values.at[i].at[0], column, buffer);
        if (value && count++ < MOST)
            list = sx_joined(arena, list, ", ", SX_PHRASE(arena, "%s", value));
    }
    return count > MOST ? SX_PHRASE(arena, "%s and %zu more", list, count - MOST) : list;
}

typedef struct {
    struct {
        const char *text;
        size_t length, count;
    } at[12]; /* more than the program knows */
    size_t count;
} warning_counts;

static void count_warnings(warning_counts *counts, const char *text, size_t rows) {
    while (text && *text) {
        size_t length = strcspn(text, ";"), i = 0;
        while (i < counts->count &&
               (counts->at[i].length != length || memcmp(counts->at[i].text, text, length) != 0))
            i++;
        if (i < SX_COUNT(counts->at)) {
            counts->count += i == counts->count;
            counts->at[i].text = text;
            counts->at[i].length = length;
            counts->at[i].count += rows;
        }
        text += length + strspn(text + length, "; ");
    }
}

const char *sx_phrase_warnings(sx_arena *arena, sx_rows rows) {
    const sx_column column = SX_COLUMN(warnings);
    sx_groups alike = sx_grouped(arena, rows, &(sx_columns){{column}, 1});
    warning_counts counts = {0};
    for (size_t i = 0; i < alike.count; i++)
        count_warnings(&counts, alike.at[i].at[0]->warnings, alike.at[i].count);
    const char *list = "";
    for (size_t i = 0; i < counts.count; i++)
        list = sx_joined(arena, list, "; ",
                         SX_PHRASE(arena, "%.*s (%zu of %s)", (int)counts.at[i].length,
                                   counts.at[i].text, counts.at[i].count,
                                   sx_counted(arena, rows.count, "cell")));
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
    size_t counts[SX_ROW_STATUS_COUNT] = {0};
    for (size_t i = 0; i < rows.count; i++)
        counts[rows.at[i]->status]++;
    const char *list = "";
    for (sx_row_status status = 0; status < SX_ROW_STATUS_COUNT; status++)
        list = sx_phrase_count(arena, list, counts[status], verbs[status]);
    return list;
}
