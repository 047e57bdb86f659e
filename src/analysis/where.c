#include "analysis/where.h"

#include <math.h>
#include <string.h>

#include "analysis/sentences.h"
#include "base/text.h"
#include "settings/list.h"

enum { BELOW = 1, EQUAL = 2, ABOVE = 4, MOST_VALUES_LISTED = 12 };

typedef struct {
    const char *text;
    double number; /* NaN for a word */
} wanted_value;

typedef struct {
    sx_arena *arena;
    sx_column column;
    unsigned accepted; /* how a row's value may stand to the wanted one */
    wanted_value *values;
    size_t count;
} condition;

static bool is_ordering(const condition *c) {
    return !(c->accepted & BELOW) != !(c->accepted & ABOVE);
}

static const char *trimmed(sx_arena *arena, const char *text, size_t length) {
    for (; length > 0 && *text == ' '; length--)
        text++;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return SX_PHRASE(arena, "%.*s", (int)length, text);
}

/* A number may have one of the units that tables show. */
static wanted_value value_of(const char *text) {
    static const struct {
        const char *name;
        double times, over;
    } units[] = {{"", 1, 1},        {"k", 1e3, 1},  {"M", 1e6, 1},      {"%", 1, 100},
                 {"ns", 1, 1e9},    {"us", 1, 1e6}, {"µs", 1, 1e6},     {"ms", 1, 1e3},
                 {"s", 1, 1},       {"min", 60, 1}, {"KiB", 0x1p10, 1}, {"MiB", 0x1p20, 1},
                 {"GiB", 0x1p30, 1}};
    double number;
    text = sx_or_empty(text);
    const char *unit = sx_scan_double(text, text + strlen(text), '.', &number);
    for (size_t i = 0; unit && i < SX_COUNT(units); i++)
        if (strcmp(unit + strspn(unit, " "), units[i].name) == 0)
            return (wanted_value){text, number * units[i].times / units[i].over};
    return (wanted_value){text, NAN};
}

/* A setting's values are written as in a sweep file, ranges and "10k" included. */
static sx_status parse_setting_values(sx_arena *arena, const char *text, condition *c,
                                      sx_error *error) {
    sx_list list;
    SX_TRY(sx_list_parse(arena, sx_column_setting(c->column), text, &list, error));
    for (size_t i = 0; i < list.count; i++)
        SX_APPEND(arena, c->values, c->count,
                  value_of(list.values[i].text ? list.values[i].text : "none"));
    return SX_OK;
}

/* The whole text is one of the values too, for a name with commas or quotes in it. */
static void split_values(sx_arena *arena, const char *text, condition *c) {
    SX_APPEND(arena, c->values, c->count, value_of(text));
    for (const char *item = strchr(text, ',') ? text : ""; *item;) {
        size_t length = strcspn(item, ",");
        SX_APPEND(arena, c->values, c->count, value_of(trimmed(arena, item, length)));
        item += length + (item[length] == ',');
    }
}

static sx_status parse(sx_arena *arena, const char *text, condition *c, sx_error *error) {
    static const struct {
        const char *sign;
        unsigned accepted;
    } relations[] = {{"!=", BELOW | ABOVE}, {"<=", BELOW | EQUAL}, {">=", ABOVE | EQUAL},
                     {"==", EQUAL},         {"=", EQUAL},          {"<", BELOW},
                     {">", ABOVE}};
    size_t length = strcspn(text, "!<>="), relation = 0;
    while (relation < SX_COUNT(relations) &&
           strncmp(text + length, relations[relation].sign, strlen(relations[relation].sign)) != 0)
        relation++;
    if (relation == SX_COUNT(relations))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "write a column, one of = != < <= > >=, and a value, as in dims=2");
    *c = (condition){arena, .accepted = relations[relation].accepted};
    SX_TRY(sx_column_find(trimmed(arena, text, length), &c->column, error));

    const char *rest = text + length + strlen(relations[relation].sign);
    const char *values = trimmed(arena, rest, strlen(rest));
    if (c->column.type == SX_COLUMN_SETTING)
        SX_TRY(parse_setting_values(arena, values, c, error));
    else
        split_values(arena, values, c);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (c->column.type == SX_COLUMN_SHARE && c->values->number > 1)
        return SX_FAIL(error, SX_ERR_INPUT, "%s runs from 0 to 1; write 0.9 or 90%%",
                       c->column.name);
    if (is_ordering(c) && (c->count != 1 || isnan(c->values->number)))
        return SX_FAIL(error, SX_ERR_INPUT, "%s takes one number", relations[relation].sign);
    return SX_OK;
}

/* A measured value also equals what a table shows for it. */
static double as_shown(const condition *c, double number) {
    sx_arena_mark mark = sx_arena_here(c->arena);
    if (sx_column_holds_number(c->column))
        number = value_of(sx_phrase_measure(c->arena, c->column, number)).number;
    sx_arena_rewind(c->arena, mark);
    return number;
}

static bool meets(const sx_row *row, const void *argument) {
    const condition *c = argument;
    double number = sx_row_number(row, c->column);
    if (is_ordering(c)) {
        double bound = c->values->number;
        return !isnan(number) && c->accepted & (number < bound   ? BELOW
                                                : number > bound ? ABOVE
                                                                 : EQUAL);
    }
    const char *text = isnan(number) ? sx_text_in(c->arena, row, c->column) : "";
    if (isnan(number) && !*text && c->column.type == SX_COLUMN_SETTING &&
        sx_column_applies(row, c->column))
        text = "none";
    double shown = as_shown(c, number);
    bool listed = false, of_setting = c->column.type == SX_COLUMN_SETTING;
    for (const wanted_value *value = c->values; value < c->values + c->count && !listed; value++)
        listed = !*text       ? number == value->number || shown == value->number
                 : of_setting ? strcmp(text, value->text) == 0 /* canonical, or a path */
                              : sx_same_word(text, value->text);
    return listed == (c->accepted == EQUAL);
}

static bool meets_or_is_spared(const sx_row *row, const void *argument) {
    const condition *c = argument;
    sx_setting_id id = sx_column_setting(c->column);
    bool of_solver = id != SX_SETTING_COUNT && !sx_setting_shapes_data(id);
    return (of_solver && !sx_column_applies(row, c->column)) || meets(row, c);
}

static sx_status narrow(sx_results *results, const char *text, sx_error *error) {
    sx_arena *arena = &results->arena;
    condition c;
    SX_TRY(parse(arena, text, &c, error));
    if (sx_keep(arena, results->rows, meets, &c).count == 0 && !arena->failed) {
        const char *values = sx_phrase_groups(arena, sx_values(arena, results->rows, c.column),
                                              c.column, MOST_VALUES_LISTED);
        return SX_FAIL(error, SX_ERR_INPUT, "no row meets it; %s is %s", c.column.name,
                       *values ? values : "empty");
    }
    for (size_t f = 0; f < results->file_count; f++)
        results->files[f].rows = sx_keep(arena, results->files[f].rows, meets_or_is_spared, &c);
    results->rows = sx_rows_of_files(arena, results->files, results->file_count);
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

sx_status sx_results_where(sx_results *results, const char *const *conditions, size_t count,
                           sx_error *error) {
    sx_status status = SX_OK;
    for (size_t i = 0; i < count && status == SX_OK; i++) {
        status = narrow(results, conditions[i], error);
        if (status != SX_OK)
            sx_error_prefix(error, "--where %s: ", conditions[i]);
    }
    return status;
}
