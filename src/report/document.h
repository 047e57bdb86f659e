/* Sentences and tables, in any of the formats that people read. Users' text stays text in each. */
#ifndef SX_REPORT_DOCUMENT_H
#define SX_REPORT_DOCUMENT_H

#include <stdio.h>

#include "analysis/selection.h"

/* Text is 80 columns wide. LaTeX has a `tabular` for each table and comments for the rest, so that
 * a paper can \input it. JSON and CSV hold records at full precision: see export.h. */
typedef enum {
    SX_AS_TEXT,
    SX_AS_MARKDOWN,
    SX_AS_LATEX,
    SX_AS_JSON,
    SX_AS_CSV,
} sx_report_format;

/* Nothing here returns an error: without memory it prints less and sets arena->failed. */
typedef enum { SX_NO_BLOCK, SX_PARAGRAPH, SX_LIST_ITEM, SX_TABLE_BLOCK } sx_block_kind;

typedef struct {
    FILE *stream;
    sx_arena *arena;
    sx_report_format format;
    sx_block_kind last;
} sx_document;

/* A paragraph, and one that starts a new part. */
void sx_say(sx_document *document, const char *format, ...) SX_PRINTF(2, 3);
void sx_say_heading(sx_document *document, const char *format, ...) SX_PRINTF(2, 3);

/* An item of a list, or a note under a table. */
void sx_say_item(sx_document *document, const char *format, ...) SX_PRINTF(2, 3);

/* The first `key_count` columns say what a line is about, and are set flush left. The others hold
 * figures, in which "+-", "us" and the "x" of a ratio become symbols where a format has them. */
typedef struct {
    sx_document *document;
    size_t key_count, column_count;
    const char **cells;
    size_t count, capacity;
} sx_tabular;

/* Add all the headings, then the cells line by line. Both are borrowed, and NULL is empty. */
void sx_tabular_heading(sx_tabular *table, const char *text);
void sx_tabular_cell(sx_tabular *table, const char *text);

/* Starts a table whose keys are some columns of text, and adds a row's values in them. */
sx_tabular sx_tabular_keyed(sx_document *document, const sx_columns *keys);
void sx_tabular_keys(sx_tabular *table, const sx_row *row, const sx_columns *keys);

/* Prints the table and ends it. Columns without a value are left out. While plain text is too wide,
 * the first key goes to lines of its own, printed whenever it changes. */
void sx_tabular_print(sx_tabular *table);

#endif
