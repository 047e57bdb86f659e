/* Sentences and tables for a terminal 80 columns wide. Users' text is made printable on the way. */
#ifndef SX_REPORT_TERMINAL_H
#define SX_REPORT_TERMINAL_H

#include <stdio.h>

#include "base/arena.h"

/* Nothing here returns an error: without memory it prints less and sets arena->failed. */
typedef struct {
    FILE *stream;
    sx_arena *arena;
} sx_terminal;

/* One paragraph, wrapped. Blanks at its start indent it, and its later lines a little more. */
void sx_terminal_say(sx_terminal *terminal, const char *format, ...) SX_PRINTF(2, 3);

/* An empty line, then the paragraph. */
void sx_terminal_heading(sx_terminal *terminal, const char *format, ...) SX_PRINTF(2, 3);

/* The first `key_count` columns say what a line is about, and are set flush left. */
typedef struct {
    sx_terminal *terminal;
    size_t column_count, key_count;
    const char **cells;
    size_t count, capacity;
} sx_terminal_table;

/* Adds the next cell, borrowed, from the heading line on. NULL is empty. */
void sx_terminal_cell(sx_terminal_table *table, const char *text);

/* Prints the table and ends it. Columns without a value are left out. While it is too wide, the
 * first key goes to lines of its own, printed whenever it changes. */
void sx_terminal_table_print(sx_terminal_table *table);

#endif
