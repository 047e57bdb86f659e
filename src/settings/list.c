#include "settings/list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "settings/range.h"

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

typedef struct {
    sx_arena *arena;
    sx_setting_id id;
    sx_value *values; /* malloc'd */
    size_t count, capacity;
    sx_error *error;
} list_builder;

static sx_status make_room(list_builder *list, size_t more) {
    if (more > SX_MAX_CELLS - list->count)
        return SX_FAIL(list->error, SX_ERR_INPUT,
                       "%s has more than 1M values, and a sweep may have at most 1M cells",
                       sx_settings[list->id].name);
    if (!sx_reserve(&list->values, &list->capacity, list->count + more, sizeof *list->values))
        return SX_OUT_OF_MEMORY(list->error);
    return SX_OK;
}

static sx_status add_range(list_builder *list, const char *text) {
    sx_range range;
    SX_TRY(sx_range_parse(text, &range, list->error));
    SX_TRY(make_room(list, range.count));
    bool rounded = range.geometric && sx_settings[list->id].type != SX_TYPE_REAL;
    for (size_t i = 0; i < range.count; i++) {
        double number = sx_range_next(&range);
        SX_TRY(sx_value_from_number(list->arena, list->id, rounded ? round(number) : number,
                                    &list->values[list->count++], list->error));
    }
    return SX_OK;
}

static sx_status add_item(list_builder *list, sx_item item) {
    const char *text = sx_item_unquoted(list->arena, item);
    if (!text)
        return SX_OUT_OF_MEMORY(list->error);
    if (!*text)
        return SX_FAIL(list->error, SX_ERR_INPUT, "%s has an empty value: give one or remove it",
                       sx_settings[list->id].name);
    if (sx_settings[list->id].type < SX_TYPE_TEXT && sx_is_quote(*item.text) && strchr(text, ','))
        return SX_FAIL(list->error, SX_ERR_INPUT,
                       "%s cannot be '%.80s': write a list without quotes, and decimals with '.'",
                       sx_settings[list->id].name, text);
    if (sx_setting_is_numeric(list->id) && strstr(text, ".."))
        return add_range(list, text);
    SX_TRY(make_room(list, 1));
    return sx_value_parse(list->arena, list->id, text, &list->values[list->count++], list->error);
}

/* "0,05" and "10,000" would be lists of two, which nobody means; nor is "0,5" one where 0 is out
 * of range. */
static bool has_comma_in_number(sx_setting_id id, const char *text) {
    if (!sx_setting_is_numeric(id))
        return false;
    for (const char *at = strchr(text, ','); at; at = strchr(at + 1, ','))
        if (at > text && is_digit(at[-1]) && at[1] == '0' && is_digit(at[2]))
            return true;
    return sx_settings[id].above_least && strncmp(text, "0,", 2) == 0 && is_digit(text[2]);
}

static sx_status add_items(list_builder *list, const char *text) {
    sx_setting_type type = sx_settings[list->id].type;
    bool bare_delimiter = type == SX_TYPE_DELIMITER && strlen(text) == 1;
    if (type == SX_TYPE_COLUMNS || bare_delimiter) {
        SX_TRY(make_room(list, 1));
        return sx_value_parse(list->arena, list->id, text, &list->values[list->count++],
                              list->error);
    }
    if (has_comma_in_number(list->id, text))
        return SX_FAIL(list->error, SX_ERR_INPUT,
                       "%s cannot be '%.80s': a comma separates values, so write decimals as 0.05 "
                       "and thousands as 10000 or 10k",
                       sx_settings[list->id].name, text);
    for (const char *rest = text; rest;) {
        sx_item item;
        SX_TRY(sx_next_item(&rest, &item, list->error));
        bool after_last_comma = item.length == 0 && !rest && list->count > 0;
        if (!after_last_comma)
            SX_TRY(add_item(list, item));
    }
    return SX_OK;
}

sx_status sx_list_parse(sx_arena *arena, sx_setting_id id, const char *text, sx_list *list,
                        sx_error *error) {
    list_builder built = {.arena = arena, .id = id, .error = error};
    sx_status status = add_items(&built, text);
    if (status == SX_OK) {
        *list = (sx_list){SX_NEW(arena, sx_value, built.count), built.count};
        if (list->values && built.values)
            memcpy(list->values, built.values, built.count * sizeof *built.values);
        else
            status = SX_OUT_OF_MEMORY(error);
    }
    free(built.values);
    return status;
}
