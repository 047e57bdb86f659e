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

/* Start with {document}, and add the same columns to each line. */
typedef struct {
    sx_document *document;
    size_t key_count, line_count;
    sx_texts headings, cells;
} sx_tabular;

/* Keys say what a line is about, come first, and are set flush left. The other cells hold figures,
 * in which "+-", "us" and the "x" of a ratio become symbols where a format has them. Both texts are
 * borrowed, and NULL is empty. */
void sx_tabular_key(sx_tabular *table, const char *heading, const char *text);
void sx_tabular_cell(sx_tabular *table, const char *heading, const char *text);

/* Starts a line, with a row's values in some columns of text as its first keys. */
void sx_tabular_line(sx_tabular *table, const sx_row *row, const sx_columns *keys);

/* Columns without a value are left out. While plain text is too wide,
 * the first key goes to lines of its own, printed whenever it changes. */
void sx_tabular_print(const sx_tabular *table);

#endif
