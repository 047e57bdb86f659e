#include "base/path.h"

#include <string.h>

const char *sx_base_name(const char *path) {
    const char *name = path;
    for (const char *c = path; *c; c++)
        if (c[0] == '/' && c[1])
            name = c + 1;
    return name;
}

const char *sx_folder_of(sx_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? sx_arena_text(arena, path, sx_max((size_t)(slash - path), 1)) : ".";
}
