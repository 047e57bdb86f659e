#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

typedef struct {
    double size;
    const char *name;
} unit;

static char *with_unit(double value, const unit *units, size_t count, char text[SX_HUMAN_TEXT]) {
    const double rounds_up = 0.9995;
    while (count > 1 && !(value >= units[count - 1].size * rounds_up))
        count--;
    double scaled = value / units[count - 1].size;
    int decimals = count == 1 || scaled >= 100 * rounds_up ? 0 : scaled >= 10 * rounds_up ? 1 : 2;
    snprintf(text, SX_HUMAN_TEXT, "%.*f %s", decimals, scaled, units[count - 1].name);
    return text;
}

char *sx_human_seconds(double seconds, char text[SX_HUMAN_TEXT]) {
    static const unit units[] = {{1e-9, "ns"}, {1e-6, "us"}, {1e-3, "ms"},
                                 {1, "s"},     {60, "min"},  {3600, "h"}};
    return with_unit(seconds, units, SX_COUNT(units), text);
}

char *sx_human_bytes(double bytes, char text[SX_HUMAN_TEXT]) {
    static const unit units[] = {
        {1, "B"}, {0x1p10, "KiB"}, {0x1p20, "MiB"}, {0x1p30, "GiB"}, {0x1p40, "TiB"}};
    return with_unit(bytes, units, SX_COUNT(units), text);
}

bool sx_same_text(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours each count one. */
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 40 };
    size_t a_length = strnlen(a, LONGEST), b_length = strnlen(b, LONGEST);
    size_t edits[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= LONGEST; i++)
        edits[i][0] = edits[0][i] = i;
    for (size_t i = 1; i <= a_length; i++) {
        for (size_t j = 1; j <= b_length; j++) {
            size_t best = sx_min(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = sx_min(best, edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = sx_min(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[a_length][b_length];
}

/* True for a word cut short, and for a later word of a longer name, as "epochs" of "max_epochs". */
static bool begins_a_word(const char *typed, const char *candidate) {
    size_t length = strlen(typed);
    for (const char *at = candidate; length >= 3 && *at; at++)
        if ((at == candidate || strchr("_- ", at[-1])) && strncasecmp(at, typed, length) == 0)
            return true;
    return false;
}

/* A near miss has one slip, or two in a long word. Words of two letters are too short to guess. */
void sx_guess_offer(sx_guess *guess, const char *candidate) {
    size_t distance = edit_distance(guess->typed, candidate);
    if (distance > 1 && begins_a_word(guess->typed, candidate))
        distance = 1;
    size_t longer = sx_max(strlen(guess->typed), strlen(candidate));
    size_t most_slips = longer < 3 ? 0 : longer < 8 ? 1 : 2;
    if (distance <= most_slips && (!guess->best || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

/* Returns the length of the mended text, and writes it to `out` unless that is NULL. */
static size_t mend(const char *text, bool keep_controls, char *out) {
    size_t written = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t read =
            utf8proc_iterate(at, (utf8proc_ssize_t)strnlen((const char *)at, 4), &character);
        size_t length = read > 0 ? (size_t)read : 0;
        bool kept =
            length && (keep_controls || utf8proc_category(character) != UTF8PROC_CATEGORY_CC);
        size_t size = kept ? length : 3;
        if (out)
            memcpy(out + written, kept ? (const char *)at : SX_REPLACEMENT_CHARACTER, size);
        written += size;
        at += sx_max(length, 1);
    }
    return written;
}

static char *mended_copy(sx_arena *arena, const char *text, bool keep_controls) {
    char *copy = SX_ZEROS(arena, char, mend(text, keep_controls, NULL) + 1);
    if (copy)
        mend(text, keep_controls, copy);
    return copy;
}

char *sx_valid_utf8(sx_arena *arena, const char *text) {
    return mended_copy(arena, text, true);
}

char *sx_printable(sx_arena *arena, const char *text) {
    return mended_copy(arena, text, false);
}
