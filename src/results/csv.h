/* CSV that is safe to open in a spreadsheet.
 *
 * A spreadsheet runs a field that starts with = + - or @ as a formula, quoted or not. So such text
 * is written behind an apostrophe, which the reader takes off again. The same is done after a
 * semicolon, tab or line end within the text, where a spreadsheet set to another separator would
 * start a field. Negative numbers stay as they are. */
#ifndef SX_RESULTS_CSV_H
#define SX_RESULTS_CSV_H

#include <stdio.h>

#include "base/arena.h"
#include "results/columns.h"

/* Start with {.stream = stream}. A failed write shows in ferror(). */
typedef struct {
    FILE *stream;
    bool in_line;
    size_t used;
    char pending[2048]; /* most lines reach the stream in one call */
} sx_csv;

/* One field each. NULL and numbers that are not finite are empty. */
void sx_csv_text(sx_csv *csv, const char *text);
void sx_csv_number(sx_csv *csv, double value);
void sx_csv_value(sx_csv *csv, const sx_row *row, sx_column column);

void sx_csv_end_line(sx_csv *csv);

/* Takes the apostrophes that sx_csv_text put in out of a field, in place. */
void sx_csv_unguard(char *text);

#endif
