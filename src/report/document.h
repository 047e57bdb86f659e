/* Sentences and tables, in any of the formats that people read. Users' text stays text in each. */
#ifndef SX_REPORT_DOCUMENT_H
#define SX_REPORT_DOCUMENT_H

#include <stdio.h>

#include "analysis/sentences.h"
#include "report/markup.h"

/* Nothing here returns an error: without memory it prints less and sets arena->failed. */
typedef enum {
    SX_NO_BLOCK,
    SX_HEADING, /* a paragraph that starts a new part */
    SX_PARAGRAPH,
    SX_ITEM, /* of a list, or a note under a table */
    SX_TABLE_BLOCK
} sx_block_kind;

typedef struct {
    FILE *stream;
    sx_arena *arena;
    sx_report_format format;
    sx_block_kind last;
} sx_document;

void sx_say(sx_document *document, sx_block_kind kind, const char *format, ...) SX_PRINTF(3, 4);
void sx_say_each(sx_document *document, sx_block_kind kind, sx_texts sentences);

/* The first `key_count` columns say what a line is about, and are set flush left. The others hold
 * figures, in which "+-", "us" and the "x" of a ratio become symbols where a format has them. */
typedef struct {
    sx_document *document;
    size_t key_count, column_count;
    sx_texts cells;
} sx_tabular;

/* Add all the headings, then the cells line by line. Both are borrowed, and NULL is empty. */
void sx_tabular_heading(sx_tabular *table, const char *text);
void sx_tabular_cell(sx_tabular *table, const char *text);

/* Starts a table whose keys are some columns of text, and adds a row's values in them. */
sx_tabular sx_tabular_keyed(sx_document *document, const sx_columns *keys);
void sx_tabular_keys(sx_tabular *table, const sx_row *row, const sx_columns *keys);

/* Columns without a value are left out. While plain text is too wide,
 * the first key goes to lines of its own, printed whenever it changes. */
void sx_tabular_print(const sx_tabular *table);

#endif
