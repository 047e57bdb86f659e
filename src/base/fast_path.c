#include "base/fast_path.h"

#include <stdlib.h>
#include <string.h>

static sx_path_mode mode_in_environment(const char *name) {
    const char *item = getenv("SEPARATRIX_PATHS");
    for (; item && *item; item += strspn(item, ",")) {
        size_t length = strcspn(item, ",");
        if (length == strlen(name) + 1 && strncmp(item + 1, name, length - 1) == 0)
            return *item == '-' ? SX_PATH_DISABLED : SX_PATH_FORCED;
        item += length;
    }
    return SX_PATH_AUTO;
}

bool sx_take_path(sx_fast_path *path, bool pays) {
    if (path->mode == SX_PATH_UNREAD)
        path->mode = mode_in_environment(path->name);
    bool taken = path->mode == SX_PATH_AUTO ? pays : path->mode == SX_PATH_FORCED;
    if (taken)
        atomic_fetch_add_explicit(&path->runs, 1, memory_order_relaxed);
    return taken;
}
