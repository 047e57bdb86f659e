/* Settings as given in one place: a sweep file's top, one of its sections, a results row, or the
 * command line. */
#ifndef SX_SETTINGS_LAYER_H
#define SX_SETTINGS_LAYER_H

#include "settings/list.h"

typedef struct {
    sx_list list;
    const char *where;  /* for messages: "means.cfg:3", or "--rows" */
    bool used;          /* some cell takes its values */
    const char *unused; /* why the first cell that passed it over did so */
} sx_entry;

typedef struct {
    const char *name, *where;            /* of a section; `where` may be NULL */
    sx_entry *entries[SX_SETTING_COUNT]; /* NULL where not given */
} sx_layer;

/* Reads `text` as a list, or as one value, and adds it to the layer. `where` must outlive it. */
sx_status sx_layer_set(sx_arena *arena, sx_layer *layer, sx_setting_id id, const char *text,
                       bool is_list, const char *where, sx_error *error);

#endif
