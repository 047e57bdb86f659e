/* The values of a setting as a sweep writes them: "1, 2, 10..1k x10". */
#ifndef SX_SETTINGS_LIST_H
#define SX_SETTINGS_LIST_H

#include "settings/item.h"
#include "settings/value.h"

typedef struct {
    sx_value *values;
    size_t count;
} sx_list;

/* Gives one value or more, in the arena. A list past SX_MAX_CELLS is refused. */
sx_status sx_list_parse(sx_arena *arena, sx_setting_id id, const char *text, sx_list *list,
                        sx_error *error);

#endif
