#include "analysis/wording.h"

#include <math.h>
#include <string.h>

const char *sx_quantity(sx_arena *arena, double value, sx_unit unit, int digits) {
    /* Each suffix stands for a thousand times the one before it. */
    static const struct {
        double least;
        const char *suffixes[5];
    } units[] = {[SX_UNIT_NUMBER] = {1, {""}},
                 [SX_UNIT_COUNT] = {1, {"", "k", "M", "G"}},
                 [SX_UNIT_SECONDS] = {1e-9, {" ns", " us", " ms", " s"}},
                 [SX_UNIT_BYTES] = {1, {" B", " kB", " MB", " GB"}},
                 [SX_UNIT_SHARE] = {0.01, {"%"}},
                 [SX_UNIT_RATIO] = {1, {"x"}}};
    if (value == 0)
        return unit == SX_UNIT_SHARE ? "0%" : "0";
    const char *const *suffix = units[unit].suffixes;
    for (value /= units[unit].least; suffix[1] && fabs(value) > 999.999999; suffix++)
        value /= 1000;
    return SX_PHRASE(arena, "%.*g%s", digits, value, *suffix);
}

typedef struct {
    const char *column, *title;
    const char *noun; /* what its numbers count */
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
    };
    for (size_t i = 0; i < SX_COUNT(words); i++)
        if (strcmp(words[i].column, column.name) == 0)
            return words[i];
    return (column_words){0};
}

static bool needs_no_introduction(sx_column column) {
    const sx_columns plain = SX_COLUMNS(SX_COLUMN(experiment), SX_COLUMN(machine), SX_COLUMN(cpu),
                                        SX_SETTING(DATA), SX_SETTING(ALGORITHM),
                                        SX_SETTING(BACKEND), SX_SETTING(KERNEL), SX_SETTING(ORDER));
    return sx_columns_have(&plain, column);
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
    static const sx_unit units[SX_COLUMN_SETTING + 1] = {[SX_COLUMN_COUNT] = SX_UNIT_COUNT,
                                                         [SX_COLUMN_SECONDS] = SX_UNIT_SECONDS,
                                                         [SX_COLUMN_SHARE] = SX_UNIT_SHARE,
                                                         [SX_COLUMN_BYTES] = SX_UNIT_BYTES};
    sx_setting_id id = sx_column_setting(column);
    bool counts =
        id != SX_SETTING_COUNT && id != SX_SETTING_SEED && sx_settings[id].type < SX_TYPE_REAL;
    return counts ? SX_UNIT_COUNT : units[column.type];
}

const char *sx_algorithm_title(const char *algorithm) {
    static const char *const titles[][2] = {
        {"pla", "PLA"}, {"pocket", "Pocket"}, {"smo", "SMO"}, {"smo-simplified", "simplified SMO"}};
    for (size_t i = 0; i < SX_COUNT(titles); i++)
        if (strcmp(titles[i][0], algorithm) == 0)
            return titles[i][1];
    return algorithm;
}

const char *sx_family_title(sx_arena *arena, const sx_row *row) {
    const char *kernel = sx_text_in(arena, row, SX_SETTING(KERNEL));
    return sx_joined(arena, strcmp(kernel, "rbf") == 0 ? "RBF" : kernel, " ",
                     sx_value_text(arena, row, SX_SETTING(ALGORITHM)));
}

const char *sx_value_text(sx_arena *arena, const sx_row *row, sx_column column) {
    const char *text = sx_text_in(arena, row, column);
    sx_setting_id id = sx_column_setting(column);
    double number = sx_row_number(row, column);
    if (isnan(number) || id == SX_SETTING_COUNT || !sx_setting_is_numeric(id))
        return id == SX_SETTING_ALGORITHM ? sx_algorithm_title(text) : text;
    if (sx_column_unit(column) == SX_UNIT_COUNT)
        return fmod(number, 100) == 0 ? sx_quantity(arena, number, SX_UNIT_COUNT, 13) : text;
    /* Only a computed value is rounded, such as the separation of two means. */
    return id != SX_SETTING_SEED && strlen(text) > 12 ? SX_PHRASE(arena, "%.4g", number) : text;
}

const char *sx_value_phrase(sx_arena *arena, const sx_row *row, sx_column column) {
    column_words words = words_of(column);
    const char *value = sx_value_text(arena, row, column);
    if (sx_same_column(column, SX_SETTING(KERNEL)) && *value)
        return SX_PHRASE(arena, "%s kernel", value);
    if (!*value || needs_no_introduction(column))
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
    if (column.type != SX_COLUMN_SETTING || words_of(column).noun || needs_no_introduction(column))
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
