#include "settings/layer.h"

sx_status sx_layer_set(sx_arena *arena, sx_layer *layer, sx_setting_id id, const char *text,
                       bool is_list, const char *where, sx_error *error) {
    struct {
        sx_entry entry;
        sx_value only;
    } *made = sx_arena_zeros(arena, 1, sizeof *made);
    if (!made || !where)
        return SX_OUT_OF_MEMORY(error);
    made->entry = (sx_entry){{&made->only, 1}, .where = where};
    layer->entries[id] = &made->entry;
    sx_status status = is_list ? sx_list_parse(arena, id, text, &made->entry.list, error)
                               : sx_value_parse(arena, id, text, &made->only, error);
    if (status != SX_OK)
        sx_error_prefix(error, "%s: ", where);
    return status;
}
