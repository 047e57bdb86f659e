/* Lists that grow in an arena. Without memory they stay as they are, and its `failed` is set. */
#ifndef SX_ANALYSIS_LISTS_H
#define SX_ANALYSIS_LISTS_H

#include "base/prose.h"

/* The items with room for one more, which doubles at each power of two. NULL without memory. */
void *sx_with_room(sx_arena *arena, void *items, size_t count, size_t size);

/* For a list that began with a count of 0. */
#define SX_APPEND(arena, items, count, ...)                                                      \
    do {                                                                                         \
        void *room_ = sx_with_room(arena, (void *)(items), count, sizeof(__typeof__(*(items)))); \
        if (room_) {                                                                             \
            (items) = (__typeof__(items))room_;                                                  \
            (items)[count] = (__VA_ARGS__);                                                      \
            (count)++;                                                                           \
        }                                                                                        \
    } while (0)

/* All zeros is none. */
typedef struct {
    const char **at;
    size_t count;
} sx_texts;

/* Where a text is in the list; its count if nowhere. */
size_t sx_find_text(sx_texts list, const char *text);

/* The same, but a new text is added at the end. */
size_t sx_place_of(sx_texts *list, sx_arena *arena, const char *text);

/* Adds one, unless it is empty. */
void sx_sentence(sx_texts *list, sx_arena *arena, const char *format, ...) SX_PRINTF(3, 4);

/* Adds those that the list does not have yet. */
void sx_add_new_sentences(sx_texts *list, sx_arena *arena, sx_texts more);

#endif
