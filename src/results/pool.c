#include "results/pool.h"

#include "results/group.h"

static sx_status refuse_unlike(sx_rows runs, sx_error *error) {
    for (size_t i = 1; i < runs.count; i++)
        if (!sx_rows_agree(runs.at[0], runs.at[i], SX_COLUMN(cell)))
            return SX_FAIL(error, SX_ERR_INPUT,
                           "cells %s and %s differ, yet show the same settings: a column of "
                           "settings was rounded or removed, or a data file changed between runs",
                           runs.at[0]->cell, runs.at[i]->cell);
    return SX_OK;
}

/* The first run that finished, with the samples of all. NULL without memory. */
static const sx_row *pooled(sx_rows runs, sx_arena *arena) {
    const sx_row *finished = NULL;
    size_t count = 0;
    for (size_t i = runs.count; i-- > 0;) {
        finished = sx_row_finished(runs.at[i]) ? runs.at[i] : finished;
        count += runs.at[i]->fit_samples_s.count;
    }
    if (!finished || count == 0)
        return finished ? finished : runs.at[0];

    sx_row *row = SX_NEW(arena, sx_row, 1);
    double *samples = SX_NEW(arena, double, count), *next = samples;
    if (!row || !samples)
        return NULL;
    for (size_t i = 0; i < runs.count; i++)
        for (size_t j = 0; j < runs.at[i]->fit_samples_s.count; j++)
            *next++ = runs.at[i]->fit_samples_s.values[j];
    *row = *finished;
    return sx_row_set_samples(row, samples, count) ? row : NULL;
}

sx_status sx_pool_runs(sx_rows rows, sx_arena *arena, sx_rows *cells, sx_error *error) {
    sx_column columns[SX_MAX_COLUMNS];
    size_t count = sx_replicate_columns(columns);
    count += sx_setting_columns(SX_ONLY(SEED) | SX_ONLY(FOLD), columns + count);
    sx_groups runs;
    SX_TRY(sx_group_by(rows, columns, count, arena, &runs, error));
    const sx_row **at = SX_NEW(arena, const sx_row *, runs.count);
    if (!at)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < runs.count; i++) {
        SX_TRY(refuse_unlike(runs.at[i], error));
        at[i] = runs.at[i].count > 1 ? pooled(runs.at[i], arena) : runs.at[i].at[0];
        if (!at[i])
            return SX_OUT_OF_MEMORY(error);
    }
    *cells = (sx_rows){at, runs.count};
    return SX_OK;
}
