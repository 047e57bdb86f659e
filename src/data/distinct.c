#include "data/distinct.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/prose.h"

enum { SHORTEST_WORD = 3, MOST_NAMED = 4 };

static int by_label(const void *left, const void *right) {
    const sx_spelling *a = left, *b = right;
    return sx_label_compare_exactly(a->field, b->field);
}

static bool is_commoner(const sx_spelling *a, const sx_spelling *b) {
    return a->rows == b->rows ? strcmp(a->field.text, b->field.text) > 0 : a->rows > b->rows;
}

/* Merges neighbours that compare equal. */
static sx_distinct merged(const sx_spelling *sorted, size_t count,
                          int (*compare)(sx_field, sx_field), sx_arena *arena) {
    sx_spelling *items = SX_NEW(arena, sx_spelling, count);
    sx_distinct values = {.items = items};
    for (size_t i = 0; items && i < count;) {
        const sx_spelling *commonest = &sorted[i];
        size_t rows = sorted[i++].rows;
        for (; i < count && compare(sorted[i].field, commonest->field) == 0; i++) {
            rows += sorted[i].rows;
            commonest = is_commoner(&sorted[i], commonest) ? &sorted[i] : commonest;
        }
        items[values.count] = *commonest;
        items[values.count++].rows = rows;
    }
    return values;
}

static bool is_short(sx_field word) {
    size_t characters = 0;
    for (size_t i = 0; i < word.length; i++)
        characters += (word.text[i] & 0xC0) != 0x80 && word.text[i] != '\'';
    return characters < SHORTEST_WORD;
}

/* As in AaBb: neither lower case, upper case nor capitalised. */
static bool has_mixed_case(sx_field word) {
    bool small = false, inner_capital = false;
    for (size_t i = 0; i < word.length; i++) {
        small |= word.text[i] >= 'a' && word.text[i] <= 'z';
        inner_capital |= i && word.text[i] >= 'A' && word.text[i] <= 'Z' && word.text[i - 1] >= 'A';
    }
    return small && inner_capital;
}

/* Whether an item and the next differ only in letter case or closing zeros. */
static bool varies(sx_distinct exact, size_t i) {
    return i + 1 < exact.count && !sx_field_missing(exact.items[i].field) &&
           sx_label_compare(exact.items[i].field, exact.items[i + 1].field) == 0;
}

/* 1.1 and 1.10 are versions or sections. Case counts among short codes, unless they come to two
 * values without it, as y, Y, n and N do; and where mixed case is all that tells the rows apart. */
static bool spelling_matters(sx_distinct exact, sx_distinct loose) {
    size_t values = 0, codes = 0;
    for (size_t i = 0; i < loose.count; i++) {
        bool present = !sx_field_missing(loose.items[i].field);
        values += present;
        codes += present && is_short(loose.items[i].field);
    }
    for (size_t i = 0; i < exact.count; i++)
        if ((varies(exact, i) && !isnan(sx_label_number(exact.items[i].field))) ||
            (values == 1 && has_mixed_case(exact.items[i].field)))
            return true;
    return values != 2 && 2 * codes > values;
}

/* "NO, no; YES, Yes, yes", or "" if no spelling varies. */
static const char *list_variants(sx_distinct exact, sx_arena *arena) {
    const char *text = "";
    for (size_t i = 0, named = 0; i < exact.count; i++) {
        bool follows = i && varies(exact, i - 1);
        if (!follows && !varies(exact, i))
            continue;
        if (!follows && named++ == MOST_NAMED)
            return SX_PHRASE(arena, "%s; ...", text);
        text = sx_joined(arena, text, follows ? ", " : "; ",
                         SX_PHRASE(arena, "%.40s", exact.items[i].field.text));
    }
    return text;
}

sx_distinct sx_distinct_values(const sx_spellings *spellings, sx_arena *arena) {
    sx_spelling *sorted = SX_NEW(arena, sx_spelling, spellings->count);
    if (!sorted || !spellings->count)
        return (sx_distinct){0};
    memcpy(sorted, spellings->items, spellings->count * sizeof *sorted);
    qsort(sorted, spellings->count, sizeof *sorted, by_label);
    sx_distinct loose = merged(sorted, spellings->count, sx_label_compare, arena);
    if (loose.count == spellings->count)
        return loose;
    sx_distinct exact = merged(sorted, spellings->count, sx_label_compare_exactly, arena);
    const char *variants = list_variants(exact, arena);
    if (!*variants)
        return loose;
    exact.exact = spelling_matters(exact, loose);
    sx_distinct values = exact.exact ? exact : loose;
    values.remark = SX_PHRASE(
        arena, "spellings that differ only in letter case%s (%s)",
        exact.exact ? " or closing zeros are different values" : " are one value", variants);
    return values;
}
