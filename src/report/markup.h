/* Text as each format needs it. */
#ifndef SX_REPORT_MARKUP_H
#define SX_REPORT_MARKUP_H

#include <stdio.h>

#include "base/prose.h"

/* Text is 80 columns wide. LaTeX has a `tabular` for each table and comments for the rest, so that
 * a paper can \input it. JSON and CSV hold records at full precision: see export.h. */
typedef enum { SX_AS_TEXT, SX_AS_MARKDOWN, SX_AS_LATEX, SX_AS_JSON, SX_AS_CSV } sx_report_format;

/* Valid UTF-8 that the format shows as it is, whatever `text` holds; "" without memory. In a
 * figure, such as "12.3 us +-4%" or "2.31x", the signs become the format's own. */
const char *sx_marked_up(sx_arena *arena, sx_report_format format, const char *text, bool figure);

/* The columns that valid UTF-8 takes on a terminal, which is also how gnuplot measures it. */
size_t sx_text_width(const char *text);

/* The bytes of its first line, which ends at a space if it can and has at least one character. */
size_t sx_line_length(const char *text, size_t columns);

/* A stream whose text ends up in an arena. Without memory, the arena's `failed` is set. */
typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} sx_capture;

bool sx_capture_start(sx_capture *capture, sx_arena *arena);
const char *sx_capture_end(sx_capture *capture, sx_arena *arena);

#endif
