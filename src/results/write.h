/* Rows as CSV and as JSON. */
#ifndef SX_RESULTS_WRITE_H
#define SX_RESULTS_WRITE_H

#include <jansson.h>
#include <stdio.h>

#include "results/results.h"

/* The header and a line a row. A failed write shows in ferror(), where sx_output_commit finds it.
 */
void sx_results_write(FILE *stream, sx_rows rows);

/* An object with a member for every column, null where it is empty. NULL without memory. */
json_t *sx_row_json(const sx_row *row);

#endif
