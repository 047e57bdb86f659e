/* The values of a setting as a sweep writes them: "1, 2, 10..1k x10". */
#ifndef SX_SETTINGS_LIST_H
#define SX_SETTINGS_LIST_H

#include "settings/value.h"

typedef struct {
    sx_value *values;
    size_t count;
} sx_list;

/* Gives one value or more, in the arena. A list past SX_MAX_CELLS is refused. */
sx_status sx_list_parse(sx_arena *arena, sx_setting_id id, const char *text, sx_list *list,
                        sx_error *error);

/* An item as written, quotes included, without outer blanks. */
typedef struct {
    const char *text;
    size_t length;
} sx_item;

/* Takes the text up to the next comma outside quotes and parentheses. `*rest` moves past the
 * comma, and is NULL after the last item. */
sx_status sx_next_item(const char **rest, sx_item *item, sx_error *error);

#endif
