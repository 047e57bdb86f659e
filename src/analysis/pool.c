/* Several runs of one cell on one machine, as one row. */
#include "analysis/cells.h"
#include "analysis/lists.h"

static bool is_copy(sx_rows runs, size_t index) {
    const sx_column samples = SX_COLUMN(fit_samples_s);
    for (size_t i = 0; i < index; i++)
        if (sx_rows_agree(runs.at[i], runs.at[index], samples))
            return true;
    return false;
}

/* Gives the row the samples of one kind from all the runs. */
static void pool_times(sx_arena *arena, sx_rows runs, sx_time_kind kind, sx_row *row) {
    double *values = NULL;
    size_t count = 0;
    for (size_t i = 0; i < runs.count; i++) {
        sx_samples own = is_copy(runs, i) ? (sx_samples){0} : sx_row_samples(runs.at[i], kind);
        for (size_t j = 0; j < own.count; j++)
            SX_APPEND(arena, values, count, own.values[j]);
    }
    if (count > 0 && !sx_row_set_times(row, kind, (sx_samples){values, count}))
        arena->failed = true;
}

/* The first run that finished, with the samples of all. */
static const sx_row *pool_runs(sx_arena *arena, sx_rows runs) {
    size_t first = 0;
    while (first < runs.count && !sx_row_finished(runs.at[first]))
        first++;
    sx_row *row = first < runs.count ? SX_NEW(arena, sx_row, 1) : NULL;
    if (!row)
        return runs.at[0];
    *row = *runs.at[first];
    for (sx_time_kind kind = 0; kind < SX_TIME_COUNT; kind++)
        pool_times(arena, runs, kind, row);
    row->disturbed = sx_rows_mean(runs, SX_COLUMN(disturbed));
    return row;
}

sx_rows sx_pooled(sx_arena *arena, sx_rows runs, sx_columns apart) {
    sx_columns identity =
        sx_columns_union(sx_columns_with(sx_pooling_columns(), SX_COLUMN(cell)), apart);
    sx_groups cells = sx_grouped(arena, runs, identity);
    const sx_row **at = SX_NEW(arena, const sx_row *, cells.count);
    for (size_t i = 0; at && i < cells.count; i++)
        at[i] = cells.at[i].count > 1 ? pool_runs(arena, cells.at[i]) : cells.at[i].at[0];
    return (sx_rows){at, arena->failed ? 0 : cells.count};
}

sx_rows sx_cells_once(sx_arena *arena, sx_rows runs, sx_columns apart) {
    return sx_pooled(arena, runs, sx_columns_with(apart, SX_COLUMN(experiment)));
}

sx_status sx_check_settings_intact(sx_arena *arena, sx_rows rows, sx_error *error) {
    sx_groups alike =
        sx_grouped(arena, rows, sx_columns_and(sx_replicate_columns(), SX_REPLICATE_SETTINGS));
    for (const sx_rows *runs = alike.at; runs < alike.at + alike.count; runs++)
        for (size_t i = 1; i < runs->count; i++)
            if (!sx_rows_agree(runs->at[0], runs->at[i], SX_COLUMN(cell)))
                return SX_FAIL(error, SX_ERR_INPUT,
                               "cells %s and %s differ, yet show the same settings: a column of "
                               "settings was rounded or removed",
                               runs->at[0]->cell, runs->at[i]->cell);
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}
