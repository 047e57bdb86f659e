/* The header of a results file: which of its fields holds which column. */
#ifndef SX_RESULTS_LAYOUT_H
#define SX_RESULTS_LAYOUT_H

#include "data/records.h"
#include "results/columns.h"

typedef struct {
    const sx_source *source;
    sx_dialect dialect; /* `start` is the first row */
    size_t width;       /* fields in a line */
    size_t format_field;
    sx_setting_set implied; /* the settings that it lacks, and that have a value for that case */
    bool has_sampling;      /* the column, which release 0.1.0 did not write */
    char foreign[48];       /* the first column with a name that is not ours, or "" */
    struct sx_placed_column {
        sx_column column;
        size_t field;
    } columns[SX_MAX_COLUMNS]; /* in the order of the fields */
    size_t column_count;
} sx_layout;

/* Passes over titles. Refuses a file that lacks the header or a column that no row can do without.
 */
sx_status sx_layout_read(const sx_source *source, sx_layout *file, sx_error *error);

/* Fails if the present record is in a later format than this program's. */
sx_status sx_layout_refuse_newer(const sx_layout *file, const sx_records *records, sx_error *error);

#endif
