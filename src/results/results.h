/* Results files in memory. */
#ifndef SX_RESULTS_RESULTS_H
#define SX_RESULTS_RESULTS_H

#include "base/arena.h"
#include "results/columns.h"

/* Some rows, borrowed. Everything that groups, pairs or reports takes one of these. */
typedef struct {
    const sx_row *const *at;
    size_t count;
} sx_rows;

/* The pieces' rows in one list, which lives in the arena. Empty without memory. */
sx_rows sx_rows_join(sx_arena *arena, const sx_rows *pieces, size_t count);

enum { SX_RESULTS_READERS = 16 }; /* the most threads that read one file */

typedef struct {
    const char *path; /* borrowed */
    sx_rows rows;
    const char *foreign_column; /* the first that is not ours, and so was not read; or "" */
} sx_results_file;

typedef struct {
    sx_rows rows; /* of all files, in order */
    sx_results_file *files;
    size_t file_count;
    sx_arena arena; /* holds the lists above, and whatever a caller adds */
    sx_arena row_arenas[SX_RESULTS_READERS];
} sx_results;

/* Reads results files, also those that a spreadsheet or pandas has saved again: settings come back
 * in canonical text, and a finished row always has a positive `fit_s`. Call sx_results_free
 * afterwards, also on failure. */
sx_status sx_results_read(const char *const *paths, size_t count, sx_results *results,
                          sx_error *error);
void sx_results_free(sx_results *results);

#endif
