#include "data/spellings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/hash.h"

enum { FIRST_SLOTS = 64, MOST_LETTERS = 256, ROWS_A_CLASS = 10 };

/* A word of up to seven bytes is its own key, so that finding it again reads no text. Longer words
 * are hashed, and have the top bit set. */
static uint64_t key_of(sx_field word) {
    if (word.length >= sizeof(uint64_t))
        return sx_hash(0, word.text, word.length) | 1ULL << 63;
    uint64_t key = 1;
    for (size_t i = 0; i < word.length; i++)
        key = key << 8 | (uint8_t)word.text[i];
    return key;
}

/* The slot that holds the word, or the free one where it belongs. */
static sx_spelling_id *find_slot(const sx_spellings *spellings, sx_field word, uint64_t key) {
    for (size_t probe = key * 0x9E3779B97F4A7C15 >> 40;; probe++) {
        sx_spelling_id *slot = &spellings->slots[probe & (spellings->slot_count - 1)];
        if (!*slot)
            return slot;
        const sx_spelling *item = &spellings->items[*slot - 1];
        if (item->key == key &&
            (word.length < sizeof key || (item->field.length == word.length &&
                                          memcmp(item->field.text, word.text, word.length) == 0)))
            return slot;
    }
}

static bool grow_slots(sx_spellings *spellings) {
    size_t count = sx_max(FIRST_SLOTS, 4 * spellings->slot_count);
    sx_spelling_id *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    free(spellings->slots);
    spellings->slots = slots;
    spellings->slot_count = count;
    for (size_t i = 0; i < spellings->count; i++)
        *find_slot(spellings, spellings->items[i].field, spellings->items[i].key) =
            (sx_spelling_id)(i + 1);
    return true;
}

/* Nothing comes from the arena, whose first block would dwarf a column's few words. */
sx_status sx_spellings_add(sx_spellings *spellings, sx_field label, size_t rows, sx_spelling_id *id,
                           sx_error *error) {
    if (4 * spellings->count >= spellings->slot_count && !grow_slots(spellings))
        return SX_OUT_OF_MEMORY(error);
    uint64_t key = key_of(label);
    sx_spelling_id *slot = find_slot(spellings, label, key);
    if (!*slot) {
        if (spellings->count == SX_MAX_SPELLINGS)
            return SX_FAIL(error, SX_ERR_INPUT,
                           "the labels take more than %d different values, so they are no classes",
                           SX_MAX_SPELLINGS);
        if (!sx_reserve(&spellings->items, &spellings->capacity, spellings->count + 1,
                        sizeof(sx_spelling)))
            return SX_OUT_OF_MEMORY(error);
        char *text = calloc(label.length + 1, 1);
        if (!text)
            return SX_OUT_OF_MEMORY(error);
        label.text = memcpy(text, label.text, label.length);
        spellings->items[spellings->count++] = (sx_spelling){label, key, 0};
        *slot = (sx_spelling_id)spellings->count;
    }
    *id = (sx_spelling_id)(*slot - 1);
    spellings->items[*id].rows += rows;
    return SX_OK;
}

void sx_spellings_free(sx_spellings *spellings) {
    for (size_t i = 0; i < spellings->count; i++)
        free((char *)spellings->items[i].field.text);
    free(spellings->items);
    free(spellings->slots);
    sx_arena_free(&spellings->arena);
    *spellings = (sx_spellings){0};
}

/* A word with composed accents, or as bytes if it is ASCII, long or not UTF-8. */
typedef struct {
    sx_field bytes;
    size_t length;
    bool decoded, lower;
    int32_t letters[MOST_LETTERS];
} folded_word;

static void fold(sx_field word, bool lower, folded_word *folded) {
    const utf8proc_option_t options =
        UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_STABLE | (lower ? UTF8PROC_CASEFOLD : 0);
    const uint8_t *bytes = (const uint8_t *)word.text;
    uint8_t all = 0;
    for (size_t i = 0; i < word.length; i++)
        all |= bytes[i];
    ssize_t length = all < 128 ? -1
                               : utf8proc_decompose(bytes, (ssize_t)word.length, folded->letters,
                                                    MOST_LETTERS, options);
    folded->bytes = word;
    folded->lower = lower;
    folded->decoded = length >= 0 && length <= MOST_LETTERS;
    folded->length = folded->decoded
                         ? (size_t)utf8proc_normalize_utf32(folded->letters, length, options)
                         : word.length;
}

static int32_t letter_at(const folded_word *word, size_t i) {
    if (word->decoded)
        return word->letters[i];
    uint8_t byte = (uint8_t)word->bytes.text[i];
    return word->lower && byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

static int compare_letters(sx_field a, sx_field b, bool lower) {
    folded_word first, second;
    fold(a, lower, &first);
    fold(b, lower, &second);
    for (size_t i = 0; i < first.length && i < second.length; i++)
        if (letter_at(&first, i) != letter_at(&second, i))
            return letter_at(&first, i) < letter_at(&second, i) ? -1 : 1;
    return (first.length > second.length) - (first.length < second.length);
}

int sx_word_compare(sx_field a, sx_field b) {
    return compare_letters(a, b, true);
}

static sx_field without_quotes(sx_field label) {
    bool quoted = label.length > 2 && (*label.text == '\'' || *label.text == '"') &&
                  label.text[label.length - 1] == *label.text;
    return quoted ? (sx_field){label.text + 1, label.length - 2} : label;
}

double sx_label_number(sx_field label) {
    double value = 0;
    label = without_quotes(label);
    bool number = sx_field_number(label, '.', &value) || sx_field_number(label, ',', &value);
    return number && isfinite(value) ? value : (double)NAN;
}

int sx_label_compare(sx_field a, sx_field b) {
    double first = sx_label_number(a), second = sx_label_number(b);
    if (isnan(first) && isnan(second))
        return sx_word_compare(without_quotes(a), without_quotes(b));
    if (isnan(first) || isnan(second))
        return isnan(first) ? 1 : -1;
    if (first == second && fabs(first) >= 0x1p53) /* a double has lost their last digits */
        return sx_word_compare(without_quotes(a), without_quotes(b));
    return (first > second) - (first < second);
}

static int closing_zeros(sx_field number) {
    int count = 0;
    while (number.length && number.text[--number.length] == '0')
        count++;
    return count;
}

int sx_label_compare_exactly(sx_field a, sx_field b) {
    int order = sx_label_compare(a, b);
    if (order)
        return order;
    double number = sx_label_number(a);
    if (isnan(number))
        return compare_letters(without_quotes(a), without_quotes(b), false);
    return number == floor(number)
               ? 0
               : closing_zeros(without_quotes(a)) - closing_zeros(without_quotes(b));
}

static sx_field without_full_stop(sx_field label) {
    label.length -= label.length > 1 && label.text[label.length - 1] == '.';
    return label;
}

size_t sx_label_find(const char *const *names, size_t count, sx_field label, bool exact) {
    int (*compare)(sx_field, sx_field) = exact ? sx_label_compare_exactly : sx_label_compare;
    for (size_t i = 0; i < count; i++)
        if (strncmp(names[i], label.text, label.length) == 0 && !names[i][label.length])
            return i;
    for (size_t i = 0; i < count; i++)
        if (compare(sx_field_of(names[i]), label) == 0)
            return i;
    for (size_t i = 0; i < count; i++)
        if (compare(without_full_stop(sx_field_of(names[i])), without_full_stop(label)) == 0)
            return i;
    return count;
}

bool sx_first_may_be_a_header(const sx_spellings *labels) {
    size_t rows = 0, alike = 0;
    for (size_t i = 0; i < labels->count; i++) {
        const sx_spelling *item = &labels->items[i];
        rows += item->rows;
        alike += sx_label_compare(item->field, labels->items->field) == 0 ? item->rows : 0;
    }
    return alike == 1 && rows >= ROWS_A_CLASS * labels->count &&
           isnan(sx_label_number(labels->items->field)) && !sx_field_missing(labels->items->field);
}
