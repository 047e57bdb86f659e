#include "analysis/where.h"

#include <math.h>
#include <string.h>

#include "analysis/selection.h"
#include "analysis/sentences.h"
#include "base/text.h"
#include "settings/list.h"

enum { BELOW = 1, EQUAL = 2, ABOVE = 4, MOST_VALUES_LISTED = 12 };

typedef struct {
    const char *text;
    double number; /* NaN for a word */
} wanted_value;

typedef struct {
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
    c->values = SX_NEW(arena, wanted_value, list.count);
    for (; c->values && c->count < list.count; c->count++)
        c->values[c->count] = value_of(list.values[c->count].text);
    return SX_OK;
}

/* The whole text is one of the values too, for a name with commas or quotes in it. */
static void split_values(sx_arena *arena, const char *text, condition *c) {
    c->values = SX_NEW(arena, wanted_value, strlen(text) + 2);
    if (!c->values)
        return;
    c->values[c->count++] = value_of(text);
    for (const char *item = strchr(text, ',') ? text : ""; *item;) {
        size_t length = strcspn(item, ",");
        c->values[c->count++] = value_of(trimmed(arena, item, length));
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
    size_t length = strcspn(text, "!<>="), relation = 0, index;
    while (relation < SX_COUNT(relations) &&
           strncmp(text + length, relations[relation].sign, strlen(relations[relation].sign)) != 0)
        relation++;
    if (relation == SX_COUNT(relations))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "write a column, one of = != < <= > >=, and a value, as in dims=2");
    SX_TRY(sx_column_find(trimmed(arena, text, length), &index, error));
    *c = (condition){.column = sx_column_at(index), .accepted = relations[relation].accepted};

    const char *rest = text + length + strlen(relations[relation].sign);
    const char *values = trimmed(arena, rest, strlen(rest));
    if (c->column.type == SX_COLUMN_SETTING)
        SX_TRY(parse_setting_values(arena, values, c, error));
    else
        split_values(arena, values, c);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (is_ordering(c) && (c->count != 1 || isnan(c->values->number)))
        return SX_FAIL(error, SX_ERR_INPUT, "%s takes one number", relations[relation].sign);
    return SX_OK;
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
    char buffer[SX_NUMBER_TEXT];
    const char *text = isnan(number) ? sx_row_text(row, c->column, buffer) : NULL;
    bool listed = false, of_setting = c->column.type == SX_COLUMN_SETTING;
    for (const wanted_value *value = c->values; value < c->values + c->count && !listed; value++)
        listed = !text        ? number == value->number
                 : of_setting ? strcmp(text, value->text) == 0 /* canonical, or a path */
                              : sx_same_word(text, value->text);
    return listed == (c->accepted == EQUAL);
}

static bool meets_or_is_spared(const sx_row *row, const void *argument) {
    const condition *c = argument;
    sx_setting_id id = sx_column_setting(c->column);
    bool of_solver =
        id != SX_SETTING_COUNT && id != SX_SETTING_COPIES && !sx_setting_shapes_data(id);
    return (of_solver && !sx_row_has(row, c->column)) || meets(row, c);
}

static sx_status refuse_unmet(sx_arena *arena, sx_rows rows, sx_column column, sx_error *error) {
    sx_groups values = sx_values(arena, sx_keep_filled(arena, rows, column), column);
    const char *list = "";
    for (size_t i = 0; i < sx_min(values.count, MOST_VALUES_LISTED); i++) {
        char buffer[SX_NUMBER_TEXT];
        const char *text = sx_or_empty(sx_row_text(values.at[i].at[0], column, buffer));
        list = sx_joined(arena, list, ", ", SX_PHRASE(arena, "%s", text));
    }
    return SX_FAIL(error, SX_ERR_INPUT, "no row meets it; %s is %s%s", column.name,
                   *list ? list : "empty", values.count > MOST_VALUES_LISTED ? ", ..." : "");
}

static sx_status narrow(sx_arena *arena, const char *text, sx_rows *rows, sx_error *error) {
    condition c;
    SX_TRY(parse(arena, text, &c, error));
    sx_rows kept = sx_keep(arena, *rows, meets_or_is_spared, &c);
    bool met = sx_keep(arena, kept, meets, &c).count > 0;
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (!met)
        return refuse_unmet(arena, *rows, c.column, error);
    *rows = kept;
    return SX_OK;
}

sx_status sx_rows_where(sx_arena *arena, const char *text, sx_rows *rows, sx_error *error) {
    sx_status status = narrow(arena, text, rows, error);
    if (status != SX_OK)
        sx_error_prefix(error, "--where %s: ", text);
    return status;
}

sx_status sx_results_where(sx_results *results, const char *const *conditions, size_t count,
                           sx_error *error) {
    sx_arena *arena = &results->arena;
    for (size_t i = 0; i < count; i++) {
        condition c;
        SX_TRY(sx_rows_where(arena, conditions[i], &results->rows, error));
        SX_TRY(parse(arena, conditions[i], &c, error));
        for (sx_results_file *file = results->files; file < results->files + results->file_count;
             file++)
            file->rows = sx_keep(arena, file->rows, meets_or_is_spared, &c);
    }
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}
