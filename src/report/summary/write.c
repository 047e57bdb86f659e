/* A summary as CSV. */
#include "report/summary.h"
#include "report/summary/parts.h"
#include "results/csv.h"
#include "results/pool.h"

/* The numbers from `train_rows` to `memory_bytes`, less the ends of each cell's own interval. */
static sx_column_list measured_columns(void) {
    sx_column_list measured = {.count = 0};
    for (size_t i = 0; i < sx_column_count(); i++) {
        sx_column column = sx_column_at(i);
        size_t at = column.offset;
        if (sx_column_holds_number(column) && at >= offsetof(sx_row, train_rows) &&
            at <= offsetof(sx_row, memory_bytes) && at != offsetof(sx_row, fit_lo_s) &&
            at != offsetof(sx_row, fit_hi_s))
            measured.at[measured.count++] = column;
    }
    return measured;
}

static void write_header(sx_csv *csv, const sx_column_list *keys, const sx_column_list *measured) {
    for (size_t k = 0; k < keys->count; k++)
        sx_csv_text(csv, keys->at[k].name);
    sx_csv_text(csv, "cells");
    for (sx_row_status status = 0; status < SX_ROW_STATUS_COUNT; status++)
        sx_csv_text(csv, sx_row_status_name(status));
    for (size_t c = 0; c < measured->count; c++) {
        char name[64];
        snprintf(name, sizeof name, "%s_mean", measured->at[c].name);
        sx_csv_text(csv, name);
        snprintf(name, sizeof name, "%s_se", measured->at[c].name);
        sx_csv_text(csv, name);
    }
    sx_csv_end_line(csv);
}

static void write_group(sx_csv *csv, sx_rows group, const sx_column_list *keys,
                        const sx_column_list *measured) {
    for (size_t k = 0; k < keys->count; k++)
        sx_csv_value(csv, group.at[0], keys->at[k]);
    sx_csv_number(csv, (double)group.count);
    double counts[SX_ROW_STATUS_COUNT] = {0};
    for (size_t i = 0; i < group.count; i++)
        counts[group.at[i]->status]++;
    for (sx_row_status status = 0; status < SX_ROW_STATUS_COUNT; status++)
        sx_csv_number(csv, counts[status]);
    for (size_t c = 0; c < measured->count; c++) {
        sx_tally tally = sx_rows_tally(group, measured->at[c]);
        sx_csv_number(csv, sx_tally_mean(&tally));
        sx_csv_number(csv, sx_tally_error(&tally));
    }
    sx_csv_end_line(csv);
}

static sx_status write_summary(FILE *stream, sx_rows rows, sx_arena *arena, sx_error *error) {
    sx_rows cells;
    sx_groups groups;
    SX_TRY(sx_pool_runs(rows, arena, &cells, error));
    SX_TRY(sx_group_replicates(cells, arena, &groups, error));
    sx_column_list keys, measured = measured_columns();
    keys.count = sx_replicate_columns(keys.at);
    sx_csv csv = {.stream = stream};
    write_header(&csv, &keys, &measured);
    for (size_t g = 0; g < groups.count; g++)
        write_group(&csv, groups.at[g], &keys, &measured);
    return SX_OK;
}

sx_status sx_summary_write(FILE *stream, sx_rows rows, sx_error *error) {
    sx_arena arena = {0};
    sx_status status = write_summary(stream, rows, &arena, error);
    sx_arena_free(&arena);
    return status;
}
