/* Memory that is released all at once. One thread at a time may use an arena. */
#ifndef SX_BASE_ARENA_H
#define SX_BASE_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* All zeros is an empty arena. */
typedef struct {
    struct sx_arena_chunk *chunk;
    struct sx_arena_chunk *spare; /* rewound chunks, kept so that their pages stay mapped */
    size_t used, peak;            /* bytes handed out */
    bool failed;                  /* an allocation failed: test once after a run of them */
} sx_arena;

typedef struct {
    struct sx_arena_chunk *chunk;
    size_t offset, used;
} sx_arena_mark;

/* Uninitialised and 64-byte aligned. NULL, with `failed` set, on overflow or lack of memory. */
void *sx_arena_alloc(sx_arena *arena, size_t count, size_t size);
void *sx_arena_zeros(sx_arena *arena, size_t count, size_t size);
#define SX_NEW(arena, type, count) ((type *)sx_arena_alloc(arena, count, sizeof(type)))
#define SX_ZEROS(arena, type, count) ((type *)sx_arena_zeros(arena, count, sizeof(type)))

/* Terminated strings in the arena; NULL as above. */
char *sx_arena_text(sx_arena *arena, const char *text, size_t length);
char *sx_arena_printf(sx_arena *arena, const char *format, ...) SX_PRINTF(2, 3);
char *sx_arena_vprintf(sx_arena *arena, const char *format, va_list arguments) SX_PRINTF(2, 0);

/* Rewinding gives back everything allocated since the mark. */
sx_arena_mark sx_arena_here(const sx_arena *arena);
void sx_arena_rewind(sx_arena *arena, sx_arena_mark mark);
void sx_arena_free(sx_arena *arena);

/* One 64-byte aligned block, on huge pages when large; release it with free(). NULL on failure. */
void *sx_alloc_large(size_t count, size_t size);

/* Makes room for `needed` items in a malloc'd array (`array` is its address), doubling it. On
 * failure the array is untouched. */
bool sx_reserve(void *array, size_t *capacity, size_t needed, size_t size);

static inline size_t sx_min(size_t a, size_t b) {
    return a < b ? a : b;
}
static inline size_t sx_max(size_t a, size_t b) {
    return a > b ? a : b;
}
static inline size_t sx_round_up(size_t n, size_t step) {
    return (n + step - 1) / step * step;
}

#endif
