/* The parts of a path, from its text alone. */
#ifndef SX_BASE_PATH_H
#define SX_BASE_PATH_H

#include "base/arena.h"

/* The last part, within `path`. A folder's closing slash stays with its name. */
const char *sx_base_name(const char *path);

/* What comes before the last slash; "." for a bare name. NULL without memory. */
const char *sx_folder_of(sx_arena *arena, const char *path);

#endif
