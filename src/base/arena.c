#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Lets AddressSanitizer see overruns inside a chunk. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum { LINE = 64, FIRST_CHUNK = 64 << 10, HUGE_PAGE = 2 << 20, LARGEST_SHARED_CHUNK = 8 << 20 };

struct sx_arena_chunk {
    struct sx_arena_chunk *previous;
    size_t size, offset; /* both count this header */
};

static bool total_bytes(size_t count, size_t size, size_t *bytes) {
    return !__builtin_mul_overflow(count, size, bytes) && *bytes <= SIZE_MAX / 4;
}

void *sx_alloc_large(size_t count, size_t size) {
    size_t bytes = 0;
    if (!total_bytes(count, size, &bytes))
        return NULL;
    size_t alignment = bytes < HUGE_PAGE ? LINE : HUGE_PAGE;
    bytes = sx_round_up(sx_max(bytes, 1), alignment);
    void *block = aligned_alloc(alignment, bytes);
#ifdef MADV_HUGEPAGE
    if (block && alignment == HUGE_PAGE)
        madvise(block, bytes, MADV_HUGEPAGE);
#endif
    return block;
}

bool sx_reserve(void *array, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity)
        return true;
    size_t grown = sx_max(sx_max(needed, 8), 2 * *capacity), bytes = 0;
    if (!total_bytes(grown, size, &bytes))
        return false;
    void *items = NULL;
    memcpy(&items, array, sizeof items);
    items = realloc(items, bytes);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return true;
}

static void free_chunks(struct sx_arena_chunk *chunk) {
    while (chunk) {
        struct sx_arena_chunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
}

static void release_from(struct sx_arena_chunk *chunk, size_t offset) {
    chunk->offset = offset;
    ASAN_POISON_MEMORY_REGION((char *)chunk + offset, chunk->size - offset);
}

/* Spares come back in the order they were first needed, so a repeated pattern of requests reuses
 * them all. One that is too small shows that the pattern has changed, and is dropped. */
static struct sx_arena_chunk *take_spare(sx_arena *arena, size_t size) {
    while (arena->spare) {
        struct sx_arena_chunk *chunk = arena->spare;
        arena->spare = chunk->previous;
        if (chunk->size >= size)
            return chunk;
        free(chunk);
    }
    return NULL;
}

static bool add_chunk(sx_arena *arena, size_t bytes) {
    struct sx_arena_chunk *chunk = take_spare(arena, LINE + bytes);
    if (!chunk) {
        size_t shared = sx_min(sx_max(FIRST_CHUNK, 2 * arena->used), LARGEST_SHARED_CHUNK);
        size_t size = sx_max(LINE + bytes, shared);
        size = sx_round_up(size, size < HUGE_PAGE ? LINE : HUGE_PAGE);
        chunk = sx_alloc_large(size, 1);
        if (!chunk)
            return false;
        chunk->size = size;
        release_from(chunk, LINE);
    }
    chunk->previous = arena->chunk;
    arena->chunk = chunk;
    return true;
}

static void *take(sx_arena *arena, size_t count, size_t size, size_t alignment) {
    size_t bytes = 0;
    size_t start = arena->chunk ? sx_round_up(arena->chunk->offset, alignment) : 0;
    bool possible = total_bytes(count, size, &bytes);
    if (possible && (!arena->chunk || start + bytes > arena->chunk->size)) {
        possible = add_chunk(arena, bytes);
        start = LINE;
    }
    if (!possible) {
        arena->failed = true;
        return NULL;
    }
    arena->chunk->offset = start + bytes;
    arena->used += bytes;
    arena->peak = sx_max(arena->peak, arena->used);
    char *block = (char *)arena->chunk + start;
    ASAN_UNPOISON_MEMORY_REGION(block, bytes);
    return block;
}

void *sx_arena_alloc(sx_arena *arena, size_t count, size_t size) {
    return take(arena, count, size, LINE);
}

void *sx_arena_zeros(sx_arena *arena, size_t count, size_t size) {
    void *block = sx_arena_alloc(arena, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

char *sx_arena_text(sx_arena *arena, const char *text, size_t length) {
    char *copy = take(arena, length + 1, 1, 1);
    if (!copy)
        return NULL;
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

char *sx_arena_vprintf(sx_arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = take(arena, size, 1, 1);
    if (text)
        vsnprintf(text, size, format, arguments);
    return text;
}

char *sx_arena_printf(sx_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sx_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

sx_arena_mark sx_arena_here(const sx_arena *arena) {
    return (sx_arena_mark){arena->chunk, arena->chunk ? arena->chunk->offset : 0, arena->used};
}

void sx_arena_rewind(sx_arena *arena, sx_arena_mark mark) {
    while (arena->chunk != mark.chunk) {
        struct sx_arena_chunk *chunk = arena->chunk;
        arena->chunk = chunk->previous;
        chunk->previous = arena->spare;
        arena->spare = chunk;
        release_from(chunk, LINE);
    }
    if (mark.chunk)
        release_from(mark.chunk, mark.offset);
    arena->used = mark.used;
}

void sx_arena_free(sx_arena *arena) {
    free_chunks(arena->chunk);
    free_chunks(arena->spare);
    *arena = (sx_arena){0};
}
