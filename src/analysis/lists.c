#include "analysis/lists.h"

#include <string.h>

void *sx_with_room(sx_arena *arena, void *items, size_t count, size_t size) {
    if (count & (count - 1))
        return items;
    void *grown = sx_arena_alloc(arena, sx_max(1, 2 * count), size);
    return grown && count > 0 ? memcpy(grown, items, count * size) : grown;
}

size_t sx_find_text(sx_texts list, const char *text) {
    size_t place = 0;
    while (place < list.count && strcmp(list.at[place], text) != 0)
        place++;
    return place;
}

size_t sx_place_of(sx_texts *list, sx_arena *arena, const char *text) {
    size_t place = sx_find_text(*list, text);
    if (place == list->count)
        SX_APPEND(arena, list->at, list->count, text);
    return place;
}

void sx_sentence(sx_texts *list, sx_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = sx_or_empty(sx_arena_vprintf(arena, format, arguments));
    va_end(arguments);
    if (*text)
        SX_APPEND(arena, list->at, list->count, text);
}

void sx_add_new_sentences(sx_texts *list, sx_arena *arena, sx_texts more) {
    for (size_t i = 0; i < more.count; i++)
        sx_place_of(list, arena, more.at[i]);
}
