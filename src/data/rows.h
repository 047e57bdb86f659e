/* Rows as a reader or a generator delivers them: in the data's order, neither split nor scaled. */
#ifndef SX_DATA_ROWS_H
#define SX_DATA_ROWS_H

#include "data/problem.h"

/* Owns all it points to. All zeros is empty. */
typedef struct {
    sx_storage x;
    int32_t *classes; /* a class id for each row, or SX_NO_CLASS */
    uint32_t *origin; /* each row's place in the file; NULL while none has been removed */
    bool incomplete;  /* some value may be missing */
    sx_schema schema; /* without the fill and the scaling */
    sx_reading reading;
    sx_arena arena;
} sx_raw_rows;

#define SX_ROWS_NOTE(rows, ...) sx_note(&(rows)->reading.notes, &(rows)->arena, __VA_ARGS__)

static inline size_t sx_rows_labelled(const sx_raw_rows *rows) {
    uint32_t count = 0; /* enough for SX_MAX_ROWS, and twice as fast as a wider one */
    for (size_t i = 0; i < rows->x.rows; i++)
        count += rows->classes[i] != SX_NO_CLASS;
    return count;
}

static inline void sx_rows_free(sx_raw_rows *rows) {
    sx_storage_free(&rows->x);
    sx_arena_free(&rows->arena);
    *rows = (sx_raw_rows){0};
}

#endif
