/* Text for people. */
#ifndef SX_BASE_TEXT_H
#define SX_BASE_TEXT_H

#include <stddef.h>

#include "base/arena.h"

enum { SX_HUMAN_TEXT = 24 };

/* Three significant digits and a unit: "12.3 us", "4.50 s", "2.10 min"; "1.25 MiB". */
char *sx_human_seconds(double seconds, char text[SX_HUMAN_TEXT]);
char *sx_human_bytes(double bytes, char text[SX_HUMAN_TEXT]);

/* False if either is NULL. */
bool sx_same_text(const char *a, const char *b);

/* Finds what a mistyped word was meant to be: start with {.typed = word}, and offer it each
 * candidate. `best` stays NULL while none is close. */
typedef struct {
    const char *typed, *best;
    size_t distance; /* in edits, letter case aside */
} sx_guess;

void sx_guess_offer(sx_guess *guess, const char *candidate);

#define SX_REPLACEMENT_CHARACTER "\xEF\xBF\xBD" /* U+FFFD */

/* A copy in which bytes that are not UTF-8 are U+FFFD. NULL without memory. */
char *sx_valid_utf8(sx_arena *arena, const char *text);

/* The same, with control characters replaced too, so that a terminal shows it and obeys none. */
char *sx_printable(sx_arena *arena, const char *text);

#endif
