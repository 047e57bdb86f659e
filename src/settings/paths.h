/* Finding the data files that a sweep names, and hashing each once. */
#ifndef SX_SETTINGS_PATHS_H
#define SX_SETTINGS_PATHS_H

#include "settings/layer.h"

/* Where a relative path is looked for. */
typedef enum { SX_PATHS_HERE, SX_PATHS_BESIDE, SX_PATHS_HERE_OR_BESIDE } sx_path_rule;

/* All zeros is none yet. Free `files`. */
typedef struct {
    sx_value *files;
    size_t count, capacity;
} sx_known_files;

/* Gives each file among the entry's values its path from the current folder and its content's
 * hash. "Beside" is the folder of the file at `origin`. */
sx_status sx_locate_files(sx_arena *arena, sx_known_files *known, sx_setting_id id, sx_entry *entry,
                          sx_path_rule rule, const char *origin, sx_error *error);

#endif
