/* All that a sweep knows of one cell's times, and the columns that follow from it. */
#ifndef SX_SWEEP_CELL_RECORD_H
#define SX_SWEEP_CELL_RECORD_H

#include "settings/cell.h"
#include "sweep/history.h"
#include "sweep/run_conditions.h"

typedef struct {
    sx_row row; /* its times are set by sx_record_times, and last only as long as that arena */
    const sx_row *earlier; /* the finished row that it continues, or NULL */
    sx_history fits, predictions;
    double tasks_s; /* what this run's samples cost, with their warm-ups and data */
    sx_run_conditions seen;
} sx_cell_record;

/* Carries on from a finished row, which it borrows, under the cell's present timing settings. */
sx_cell_record sx_record_continue(const sx_row *earlier, const sx_cell *cell);

/* The rounds that gave a sample, disturbed or not, and what those samples add up to. */
size_t sx_record_rounds(const sx_cell_record *record);
double sx_record_seconds(const sx_cell_record *record, const sx_cell *cell);

/* Sets the row's time columns once there is a sample. Sets `arena->failed` without memory. */
void sx_record_times(sx_cell_record *record, const sx_cell *cell, const sx_baseline *baseline,
                     sx_arena *arena);

#endif
