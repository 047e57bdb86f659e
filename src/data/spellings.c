#include "data/spellings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SPELLINGS = UINT16_MAX, FIRST_SLOTS = 64 };

/* FNV-1a: labels are a few bytes long, too short to pay for a call. */
static uint32_t hash_of(sx_field label) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < label.length; i++)
        hash = (hash ^ (uint8_t)label.text[i]) * 16777619U;
    return hash;
}

static bool same_bytes(sx_field a, sx_field b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

/* The slot that holds the label, or the free one where it belongs. */
static sx_spelling_id *find_slot(const sx_spellings *spellings, sx_field label, uint32_t hash) {
    for (size_t probe = hash;; probe++) {
        sx_spelling_id *slot = &spellings->slots[probe & (spellings->slot_count - 1)];
        if (!*slot)
            return slot;
        const sx_spelling *item = &spellings->items[*slot - 1];
        if (item->hash == hash && same_bytes(item->field, label))
            return slot;
    }
}

static bool grow_slots(sx_spellings *spellings) {
    size_t count = sx_max(FIRST_SLOTS, 4 * spellings->slot_count);
    sx_spelling_id *slots = SX_ZEROS(&spellings->arena, sx_spelling_id, count);
    if (!slots)
        return false;
    spellings->slots = slots;
    spellings->slot_count = count;
    for (size_t i = 0; i < spellings->count; i++)
        *find_slot(spellings, spellings->items[i].field, spellings->items[i].hash) =
            (sx_spelling_id)(i + 1);
    return true;
}

sx_status sx_spellings_add(sx_spellings *spellings, sx_field label, size_t rows, sx_spelling_id *id,
                           sx_error *error) {
    if (2 * spellings->count >= spellings->slot_count && !grow_slots(spellings))
        return SX_OUT_OF_MEMORY(error);
    uint32_t hash = hash_of(label);
    sx_spelling_id *slot = find_slot(spellings, label, hash);
    if (!*slot) {
        if (spellings->count == MOST_SPELLINGS)
            return SX_FAIL(error, SX_ERR_INPUT,
                           "the labels take more than %d different values, so they are no classes",
                           MOST_SPELLINGS);
        label.text = sx_arena_text(&spellings->arena, label.text, label.length);
        if (!label.text || !sx_reserve(&spellings->items, &spellings->capacity,
                                       spellings->count + 1, sizeof(sx_spelling)))
            return SX_OUT_OF_MEMORY(error);
        spellings->items[spellings->count++] = (sx_spelling){label, hash, 0};
        *slot = (sx_spelling_id)spellings->count;
    }
    *id = (sx_spelling_id)(*slot - 1);
    spellings->items[*id].rows += rows;
    return SX_OK;
}

void sx_spellings_free(sx_spellings *spellings) {
    free(spellings->items);
    sx_arena_free(&spellings->arena);
    *spellings = (sx_spellings){0};
}

/* Takes the next letter, in lower case. The C library's tables would depend on the locale. */
static unsigned take_folded(sx_field *word) {
    static const struct {
        unsigned first, last, to_lower;
    } capitals[] = {{'A', 'Z', 32},     {0xC0, 0xD6, 32},   {0xD8, 0xDE, 32},
                    {0x391, 0x3AB, 32}, {0x400, 0x40F, 80}, {0x410, 0x42F, 32}};
    const uint8_t *bytes = (const uint8_t *)word->text;
    bool pair = word->length > 1 && bytes[0] >> 5 == 6 && bytes[1] >> 6 == 2;
    unsigned code = pair ? (bytes[0] & 31U) << 6 | (bytes[1] & 63U) : bytes[0];
    word->text += 1 + pair;
    word->length -= 1U + pair;
    if (!pair && code > 127)
        return code << 8; /* part of a longer character, which sorts after these */
    for (size_t i = 0; i < SX_COUNT(capitals); i++)
        if (code >= capitals[i].first && code <= capitals[i].last)
            return code + capitals[i].to_lower;
    return code;
}

int sx_word_compare(sx_field a, sx_field b) {
    while (a.length && b.length) {
        unsigned first = take_folded(&a), second = take_folded(&b);
        if (first != second)
            return first < second ? -1 : 1;
    }
    return (a.length > 0) - (b.length > 0);
}

static bool label_number(sx_field label, double *value) {
    return (sx_field_number(label, '.', value) || sx_field_number(label, ',', value)) &&
           isfinite(*value);
}

int sx_label_compare(sx_field a, sx_field b) {
    double first = 0, second = 0;
    bool a_number = label_number(a, &first), b_number = label_number(b, &second);
    if (a_number && b_number)
        return (first > second) - (first < second);
    return a_number || b_number ? b_number - a_number : sx_word_compare(a, b);
}
