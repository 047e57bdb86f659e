/* Rows as a reader or a generator delivers them: in the data's order, neither split nor scaled. */
#ifndef SX_DATA_ROWS_H
#define SX_DATA_ROWS_H

#include "data/problem.h"

/* Owns all it points to. All zeros is empty. */
typedef struct {
    size_t count, dims;
    double *x;        /* NaN where a value is missing */
    int8_t *y;        /* +1, -1, or 0 without a label */
    uint32_t *origin; /* each row's place in the file; NULL while none has been removed */
    bool incomplete;  /* some value may be missing */
    sx_schema schema; /* without the fill and the scaling */
    sx_reading reading;
    sx_arena arena;
} sx_raw_rows;

/* Marks a row, in y, for sx_rows_remove_marked. */
enum { SX_REMOVE = 2 };

#define SX_ROWS_NOTE(rows, ...) sx_note(&(rows)->reading.notes, &(rows)->arena, __VA_ARGS__)

/* Refuses a shape past the limits, or too large to hold beside `other_bytes`. */
sx_status sx_rows_check_size(const char *name, size_t count, size_t dims, size_t other_bytes,
                             sx_error *error);

/* Checks the size likewise, and allocates x, uninitialised, for rows->count and rows->dims. */
sx_status sx_rows_allocate(sx_raw_rows *rows, const char *name, size_t other_bytes,
                           sx_error *error);

/* Closes the gaps, in x too unless it is still NULL. */
sx_status sx_rows_remove_marked(sx_raw_rows *rows, sx_error *error);

bool sx_row_incomplete(const double *row, size_t dims);

/* Turns each row that lacks a value into zeros, and returns a flag a row that says which they were;
 * NULL without memory. */
const bool *sx_blank_incomplete_rows(double *x, size_t count, size_t dims, sx_arena *arena);

void sx_rows_free(sx_raw_rows *rows);

/* The threads for a job that takes one thread about `seconds`. Unlike a fit, preparing data does
 * not start a large exact team for a job of microseconds. */
int sx_data_team(const sx_context *context, double seconds);

#endif
