/* One field of a results file, in any of the forms that spreadsheets, R and pandas give it. */
#ifndef SX_RESULTS_FIELD_H
#define SX_RESULTS_FIELD_H

#include "base/arena.h"
#include "data/records.h"
#include "results/columns.h"

/* Reads one column of one file. It remembers a few texts, since most recur from row to row. */
typedef struct {
    sx_column column;
    char point; /* the file's usual decimal mark */
    struct sx_known_text {
        sx_field raw;
        const char *text;
    } known[16];
} sx_field_reader;

/* Sets the reader's column of an empty row. Text and samples go to the arena. */
sx_status sx_field_read(sx_field_reader *reader, sx_field field, sx_arena *arena, sx_row *row,
                        sx_error *error);

#endif
