#include "report/plot/wording.h"

#include <math.h>
#include <string.h>

#include "analysis/algorithms.h"
#include "base/path.h"
#include "report/plot/draw/style.h"

enum { SHORT_PATH = 24 };

typedef struct {
    const char *column, *title;
    const char *noun; /* what its numbers count */
    bool plain;       /* its values need no introduction */
} column_words;

static column_words words_of(sx_column column) {
    static const column_words words[] = {
        {"fit_s", .title = "fit time"},
        {"cpu_s", .title = "CPU time"},
        {"predict_s", .title = "prediction time"},
        {"train_accuracy", .title = "training accuracy"},
        {"memory_bytes", .title = "scratch memory"},
        {"test_balanced_accuracy", .title = "balanced test accuracy"},
        {"test_auc", .title = "test AUC"},
        {"isa", .title = "instruction set"},
        {"isa_used", .title = "instruction set used"},
        {"peak_gflops", .title = "peak GFLOP/s"},
        {"bandwidth_gbs", .title = "memory GB/s"},
        {"rows", .noun = "row"},
        {"dims", .title = "features", .noun = "feature"},
        {"threads", .noun = "thread"},
        {"cores", .noun = "core"},
        {"jobs", .noun = "job"},
        {"experiment", .plain = true},
        {"machine", .plain = true},
        {"cpu", .plain = true},
        {"data", .plain = true},
        {"algorithm", .plain = true},
        {"backend", .plain = true},
        {"kernel", .plain = true},
        {"order", .plain = true},
    };
    for (size_t i = 0; i < SX_COUNT(words); i++)
        if (strcmp(words[i].column, column.name) == 0)
            return words[i];
    return (column_words){0};
}

const char *sx_column_title(sx_arena *arena, sx_column column) {
    const char *given = words_of(column).title;
    if (given || column.type == SX_COLUMN_SETTING)
        return given ? given : column.name;
    char *title = sx_arena_printf(arena, "%s", column.name);
    for (char *c = title; c && *c; c++)
        if (*c == '_')
            *c = ' ';
    return sx_or_empty(title);
}

sx_unit sx_column_unit(sx_column column) {
    sx_setting_id id = sx_column_setting(column);
    switch (column.type) {
    case SX_COLUMN_COUNT:
        return SX_UNIT_COUNT;
    case SX_COLUMN_SECONDS:
        return SX_UNIT_SECONDS;
    case SX_COLUMN_SHARE:
        return SX_UNIT_SHARE;
    case SX_COLUMN_BYTES:
        return SX_UNIT_BYTES;
    case SX_COLUMN_SETTING:
        return id != SX_SETTING_SEED && sx_settings[id].type < SX_TYPE_REAL ? SX_UNIT_COUNT
                                                                            : SX_UNIT_NUMBER;
    default:
        return SX_UNIT_NUMBER;
    }
}

const char *sx_value_text(sx_arena *arena, const sx_row *row, sx_column column) {
    char buffer[SX_NUMBER_TEXT];
    const char *text = sx_or_empty(sx_row_text(row, column, buffer));
    sx_setting_id id = sx_column_setting(column);
    bool setting = id != SX_SETTING_COUNT;
    double number = sx_row_number(row, column);
    if (!isnan(number) && (setting ? sx_setting_is_numeric(id) : sx_column_holds_number(column))) {
        /* A setting is exact: round ones are shortened, and the others written out. */
        sx_unit unit = sx_column_unit(column);
        if (setting && (id == SX_SETTING_SEED || (unit == SX_UNIT_COUNT && fmod(number, 100) != 0)))
            return text;
        return sx_quantity(arena, number, unit, setting && unit == SX_UNIT_COUNT ? 13 : 4);
    }
    if (id == SX_SETTING_ALGORITHM)
        return sx_algorithm_title(text);
    /* A short path stays whole, since its folder may be what tells two files apart. */
    bool long_path = setting && sx_settings[id].type == SX_TYPE_PATH && strlen(text) > SHORT_PATH;
    return SX_PHRASE(arena, "%s", long_path ? sx_base_name(text) : text);
}

const char *sx_value_phrase(sx_arena *arena, const sx_row *row, sx_column column) {
    column_words words = words_of(column);
    const char *value = sx_value_text(arena, row, column);
    if (sx_same_column(column, SX_SETTING(KERNEL)) && *value)
        return SX_PHRASE(arena, "%s kernel", value);
    if (!*value || words.plain)
        return value;
    if (words.noun && strcmp(value, "auto") != 0)
        return SX_PHRASE(arena, "%s %s%s", value, words.noun, strcmp(value, "1") == 0 ? "" : "s");
    return SX_PHRASE(arena, "%s = %s", column.name, value);
}

const char *sx_values_phrase(sx_arena *arena, const sx_row *row, const sx_columns *columns) {
    const char *phrase = "";
    bool family = sx_columns_have(columns, SX_SETTING(ALGORITHM)) &&
                  sx_columns_have(columns, SX_SETTING(KERNEL));
    for (const sx_column *column = columns->at; column < columns->at + columns->count; column++)
        if (family && sx_same_column(*column, SX_SETTING(ALGORITHM)))
            phrase = sx_joined(arena, phrase, ", ", sx_family_title(arena, row));
        else if (!family || !sx_same_column(*column, SX_SETTING(KERNEL)))
            phrase = sx_joined(arena, phrase, ", ", sx_value_phrase(arena, row, *column));
    return phrase;
}

const char *sx_column_explanation(sx_arena *arena, sx_rows rows, sx_column column) {
    if (column.type != SX_COLUMN_SETTING || words_of(column).noun || words_of(column).plain)
        return "";
    if (!sx_same_column(column, SX_SETTING(SEPARATION)))
        return SX_PHRASE(arena, "The setting %s: %s.", column.name,
                         sx_settings[sx_column_setting(column)].help);
    bool alike = !sx_rows_vary(rows, SX_SETTING(DATA));
    if (alike && sx_row_reads(rows.at[0], SX_SETTING(DATA), "gaussian"))
        return "Separation is the distance between the two classes' means, in standard deviations: "
               "at 1 they overlap heavily, and at 8 hardly at all.";
    if (alike && sx_row_reads(rows.at[0], SX_SETTING(DATA), "margin"))
        return "Separation is the width of the empty gap between the two classes.";
    return "The larger the separation, the less the two classes overlap.";
}
