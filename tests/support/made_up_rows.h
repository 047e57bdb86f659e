/* Rows made up for tests. All of it lasts until the test ends. */
#ifndef SX_TESTS_SUPPORT_MADE_UP_ROWS_H
#define SX_TESTS_SUPPORT_MADE_UP_ROWS_H

#include "results/results.h"
#include "support/support.h"

/* A converged row for settings such as "algorithm=pla rows=1000", with the cell's true id and
 * nine samples within 1% of `seconds`. Its hashes follow from all but backend, isa and threads. */
sx_row *made_up_row(const char *settings, double seconds);

/* The same for a cell that has no result. */
sx_row *unfinished_row(const char *settings, sx_row_status status, const char *note);

/* The row, moved to another machine. */
sx_row *on_machine(sx_row *row, const char *name);

#define ROWS(...)                               \
    ((sx_rows){(const sx_row *[]){__VA_ARGS__}, \
               sizeof((const sx_row *[]){__VA_ARGS__}) / sizeof(void *)})

/* Writes a results file in the scratch folder and returns its path. */
const char *results_file(const char *name, sx_rows rows);

/* The rows of a file that must be readable. */
sx_rows rows_of(const char *path);

/* The message for a file that must not be. */
const char *refusal_of(const char *path);

/* `text` with every `from` replaced. */
const char *replaced(const char *text, const char *from, const char *to);

/* `text` with each run of blanks and line ends as one blank, so that layout does not matter. */
const char *squeezed(const char *text);

#endif
