#include "report/phrases.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

const char *sx_phrase_measure(sx_arena *arena, sx_column column, double value) {
    char text[SX_HUMAN_TEXT];
    if (isnan(value))
        return NULL;
    if (column.type == SX_COLUMN_SECONDS)
        sx_human_seconds(value, text);
    else if (column.type == SX_COLUMN_BYTES)
        sx_human_bytes(value, text);
    else if (column.type == SX_COLUMN_SHARE)
        snprintf(text, sizeof text, "%.1f%%", 100 * value);
    else if (fabs(value) >= 1000 && fabs(value) < 1e10)
        snprintf(text, sizeof text, "%.0f", value);
    else
        snprintf(text, sizeof text, "%.4g", value);
    return sx_arena_text(arena, text, strlen(text));
}

const char *sx_phrase_settings(sx_arena *arena, const sx_row *row, sx_setting_set settings) {
    const char *list = "";
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (settings & SX_SETTING_BIT(id) && row->settings[id])
            list = sx_joined(arena, list, ", ",
                             sx_joined(arena, sx_settings[id].name, " = ", row->settings[id]));
    return list;
}

sx_groups sx_groups_of(sx_arena *arena, sx_rows rows, const sx_column *columns,
                       size_t column_count) {
    sx_groups groups;
    if (sx_group_by(rows, columns, column_count, arena, &groups, NULL) == SX_OK)
        return groups;
    arena->failed = true;
    return (sx_groups){0};
}

const char *sx_phrase_values(sx_arena *arena, sx_rows rows, sx_column column) {
    enum { MOST = 4 };
    sx_groups values = sx_groups_of(arena, rows, &column, 1);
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
    sx_groups alike = sx_groups_of(arena, rows, &column, 1);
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

sx_setting_set sx_telling_settings(sx_arena *arena, sx_rows rows, sx_setting_set candidates) {
    uint32_t *numbers = SX_NEW(arena, uint32_t, rows.count);
    sx_column columns[SX_SETTING_COUNT];
    sx_setting_set telling = 0;
    candidates &= sx_varying_settings(rows);
    size_t taken = 0, told_apart = 1, count = 0;
    for (sx_setting_id id = 0; numbers && id < SX_SETTING_COUNT && told_apart < rows.count; id++) {
        columns[taken] = sx_setting_column(id);
        if (!(candidates & SX_SETTING_BIT(id)))
            continue;
        if (sx_number_groups(rows, columns, taken + 1, numbers, &count, NULL) != SX_OK)
            arena->failed = true;
        if (count > told_apart) {
            told_apart = count;
            telling |= SX_SETTING_BIT(id);
            taken++;
        }
    }
    return telling;
}
