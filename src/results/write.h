/* Rows as CSV and as JSON. */
#ifndef SX_RESULTS_WRITE_H
#define SX_RESULTS_WRITE_H

#include <jansson.h>
#include <stdio.h>

#include "results/columns.h"

/* One line each. A failed write shows in ferror(), where sx_output_commit finds it. Rows are
 * written one at a time, so a sweep need not hold them all. */
void sx_results_write_header(FILE *stream);
void sx_results_write_row(FILE *stream, const sx_row *row);

/* An object with a member for every column, null where it is empty. NULL without memory. */
json_t *sx_row_json(const sx_row *row);

#endif
