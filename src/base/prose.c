#include "base/prose.h"

const char *sx_joined(sx_arena *arena, const char *first, const char *separator,
                      const char *second) {
    if (!*first || !*second)
        return *first ? first : second;
    return SX_PHRASE(arena, "%s%s%s", first, separator, second);
}

const char *sx_counted(sx_arena *arena, size_t count, const char *noun) {
    return SX_PHRASE(arena, "%zu %s%s", count, noun, sx_plural(count));
}

const char *sx_listed(sx_arena *arena, const char *const *items, size_t count) {
    const char *list = "";
    for (size_t i = 0; i < count; i++)
        list = sx_joined(arena, list, i + 1 < count ? ", " : " and ", items[i]);
    return list;
}

const char *sx_capitalised(sx_arena *arena, const char *text) {
    if (*text < 'a' || *text > 'z')
        return text;
    return SX_PHRASE(arena, "%c%s", *text - 'a' + 'A', text + 1);
}
