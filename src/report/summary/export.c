/* A summary as CSV or JSON. */
#include "report/export.h"

#include "report/summary/parts.h"

/* The numbers from `train_rows` to `memory_bytes`, less the ends of each cell's own intervals. */
static bool is_averaged(sx_column column) {
    size_t at = column.offset;
    bool interval = at == offsetof(sx_row, fit_lo_s) || at == offsetof(sx_row, fit_hi_s) ||
                    at == offsetof(sx_row, predict_lo_s) || at == offsetof(sx_row, predict_hi_s);
    return sx_column_holds_number(column) && at >= offsetof(sx_row, train_rows) &&
           at <= offsetof(sx_row, memory_bytes) && !interval;
}

/* The names are made once, since there may be a million groups. */
typedef struct {
    sx_columns keys, averaged;
    const char *means[SX_MAX_COLUMNS], *errors[SX_MAX_COLUMNS];
} group_fields;

static void write_group(sx_export *out, const group_fields *fields, sx_rows group) {
    for (size_t k = 0; k < fields->keys.count; k++)
        sx_export_column(out, group.at[0], fields->keys.at[k]);
    sx_export_number(out, "cells", (double)group.count);
    for (sx_row_status status = 0; status < SX_ROW_STATUS_COUNT; status++)
        sx_export_number(out, sx_row_status_name(status), (double)sx_count_status(group, status));
    for (size_t c = 0; c < fields->averaged.count; c++) {
        sx_tally tally = sx_rows_tally(group, fields->averaged.at[c]);
        sx_export_number(out, fields->means[c], sx_tally_mean(&tally));
        sx_export_number(out, fields->errors[c], sx_tally_error(&tally));
    }
    sx_export_end_record(out);
}

void sx_export_summary(sx_document *document, sx_rows cells, sx_texts winners) {
    group_fields fields = {.keys = sx_replicate_columns()};
    for (size_t i = 0; i < sx_column_count(); i++) {
        sx_column column = sx_column_at(i);
        if (!is_averaged(column))
            continue;
        fields.means[fields.averaged.count] = SX_PHRASE(document->arena, "%s_mean", column.name);
        fields.errors[fields.averaged.count] = SX_PHRASE(document->arena, "%s_se", column.name);
        sx_columns_add(&fields.averaged, column);
    }
    sx_groups groups = sx_grouped(document->arena, cells, fields.keys);
    sx_export out = sx_export_start(document, "groups");
    const sx_row empty = sx_row_empty(), *only = &empty;
    if (!out.json)
        write_group(&out, &fields, (sx_rows){&only, 1});
    for (size_t g = 0; g < groups.count; g++)
        write_group(&out, &fields, groups.at[g]);
    if (out.json)
        sx_export_texts(&out, "winners", winners);
    sx_export_finish(&out);
}
