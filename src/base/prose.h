/* Building sentences in an arena. Nothing here returns NULL: without memory it gives "", so that
 * phrases can be nested and the arena's `failed` tested once. */
#ifndef SX_BASE_PROSE_H
#define SX_BASE_PROSE_H

#include "base/arena.h"

static inline const char *sx_or_empty(const char *text) {
    return text ? text : "";
}

#define SX_PHRASE(arena, ...) sx_or_empty(sx_arena_printf(arena, __VA_ARGS__))

/* "first, second", or whichever of them is not empty. */
const char *sx_joined(sx_arena *arena, const char *first, const char *separator,
                      const char *second);

/* "a, b and c". */
const char *sx_listed(sx_arena *arena, const char *const *items, size_t count);

/* The ending of a noun that is counted: "" or "s". */
static inline const char *sx_plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* "1 cell", "3 cells". */
const char *sx_counted(sx_arena *arena, size_t count, const char *noun);

const char *sx_capitalised(sx_arena *arena, const char *text);

#endif
