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

static bool is_copy(sx_rows runs, size_t index) {
    const sx_column samples = SX_COLUMN(fit_samples_s);
    for (size_t i = 0; i < index; i++)
        if (sx_rows_agree(runs.at[i], runs.at[index], samples))
            return true;
    return false;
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
    for (size_t i = 0; i < runs.count; i++) {
        sx_samples own = is_copy(runs, i) ? (sx_samples){0} : runs.at[i]->fit_samples_s;
        for (size_t j = 0; j < own.count; j++)
            *next++ = own.values[j];
    }
    *row = *finished;
    return sx_row_set_samples(row, samples, (size_t)(next - samples)) ? row : NULL;
}

static sx_status pool_groups(sx_groups runs, sx_arena *arena, sx_rows *cells, sx_error *error) {
    const sx_row **at = SX_NEW(arena, const sx_row *, runs.count);
    if (!at)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < runs.count; i++) {
        at[i] = runs.at[i].count > 1 ? pooled(runs.at[i], arena) : runs.at[i].at[0];
        if (!at[i])
            return SX_OUT_OF_MEMORY(error);
    }
    *cells = (sx_rows){at, runs.count};
    return SX_OK;
}

sx_status sx_pool_cells(sx_rows rows, const sx_column *apart, size_t apart_count, sx_arena *arena,
                        sx_rows *cells, sx_error *error) {
    sx_column columns[SX_MAX_COLUMNS] = {SX_COLUMN(cell), SX_COLUMN(jobs)};
    size_t count = 2 + sx_machine_columns(columns + 2);
    for (size_t i = 0; i < apart_count; i++)
        columns[count++] = apart[i];
    sx_groups runs;
    SX_TRY(sx_group_by(rows, columns, count, arena, &runs, error));
    return pool_groups(runs, arena, cells, error);
}

sx_status sx_pool_runs(sx_rows rows, sx_arena *arena, sx_rows *cells, sx_error *error) {
    sx_column columns[SX_MAX_COLUMNS];
    size_t count = sx_replicate_columns(columns);
    count += sx_setting_columns(SX_ONLY(SEED) | SX_ONLY(FOLD), columns + count);
    sx_groups runs;
    SX_TRY(sx_group_by(rows, columns, count, arena, &runs, error));
    for (size_t i = 0; i < runs.count; i++)
        SX_TRY(refuse_unlike(runs.at[i], error));
    return pool_groups(runs, arena, cells, error);
}
