#include "results/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "machine/team.h"
#include "results/field.h"
#include "results/layout.h"
#include "settings/cell.h"
#include "settings/value.h"

/* A spreadsheet may round a time, but several samples are text to it, so they are believed. */
static bool recompute_times(sx_row *row, sx_time_kind kind, sx_samples *samples) {
    for (size_t i = 0; i < samples->count; i++)
        if (samples->values[i] == 0) /* rounded away */
            *samples = (sx_samples){0};
    bool believed = samples->count > 1 || (samples->count == 1 && !(sx_row_time(row, kind) > 0));
    return !believed || sx_row_set_times(row, kind, *samples);
}

static sx_status check_times(sx_row *row, sx_error *error) {
    if (!recompute_times(row, SX_TIME_FIT, &row->fit_samples_s) ||
        !recompute_times(row, SX_TIME_FIT_ALL, &row->fit_all_samples_s) ||
        !recompute_times(row, SX_TIME_PREDICT, &row->predict_samples_s))
        return SX_OUT_OF_MEMORY(error);
    if (row->fit_s > 0)
        return SX_OK;
    return SX_FAIL(error, SX_ERR_INPUT, "fit_s is %s; save the file with all its digits",
                   isnan(row->fit_s) ? "empty, though the fit ended" : "rounded to nothing");
}

static sx_status check_row(sx_row *row, sx_error *error) {
    if (row->format != SX_RESULTS_FORMAT)
        return SX_FAIL(error, SX_ERR_INPUT, "format must be %d", SX_RESULTS_FORMAT);
    if (!row->cell || !row->settings[SX_SETTING_ALGORITHM])
        return SX_FAIL(error, SX_ERR_INPUT, "%s is empty", row->cell ? "algorithm" : "cell");
    return sx_row_finished(row) ? check_times(row, error) : SX_OK;
}

/* Gives a row the settings that its release did not have, where they apply. */
static void fill_implied(sx_row *row, sx_setting_set implied, sx_arena *arena) {
    sx_arena_mark mark = sx_arena_here(arena);
    sx_cell cell = sx_cell_blank();
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        sx_value value;
        if (sx_settings[id].steers && row->settings[id] &&
            sx_value_parse(arena, id, row->settings[id], &value, NULL) == SX_OK)
            sx_cell_set(&cell, id, value);
        if ((implied & SX_SETTING_BIT(id)) && sx_cell_applies(&cell, id))
            row->settings[id] = sx_settings[id].implied;
    }
    sx_arena_rewind(arena, mark);
}

/* The rows in one stretch of a file, read by one thread. */
typedef struct {
    const sx_layout *file;
    sx_arena arena;
    sx_row empty;
    sx_field_reader *readers;
    const sx_row **rows;
    size_t count, capacity;
    sx_status status;
    sx_error error;
} part;

/* Excel may leave off the empty fields at a line's end. That is believed of the last few columns,
 * which often are empty, and only if the line does end. */
static bool lacks_only_conditions(const sx_layout *file, const sx_records *records) {
    if (records->count > file->width || !sx_is_line_end(records->next[-1]))
        return false;
    for (size_t i = 0; i < file->column_count; i++)
        if (file->columns[i].field >= records->count &&
            file->columns[i].column.offset < offsetof(sx_row, power))
            return false;
    return true;
}

static sx_status read_row(part *in, const sx_records *records, sx_row *row, sx_error *error) {
    const sx_layout *file = in->file;
    if (records->count != file->width && !lacks_only_conditions(file, records))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%zu fields where the header has %zu; the file is cut short or was edited",
                       records->count, file->width);
    *row = in->empty;
    row->format = NAN;
    for (size_t i = 0; i < file->column_count && file->columns[i].field < records->count; i++) {
        size_t field = file->columns[i].field;
        sx_status status =
            sx_field_read(&in->readers[i], records->fields[field], &in->arena, row, error);
        if (status != SX_OK) {
            sx_error_prefix(error, "column %zu (%s): ", field + 1, file->columns[i].column.name);
            return status;
        }
    }
    if (file->implied)
        fill_implied(row, file->implied, &in->arena);
    if (in->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    if (!file->has_sampling && sx_row_finished(row))
        row->sampling = SX_SAMPLING_UNCHECKED;
    return check_row(row, error);
}

/* Files joined with `cat` repeat their header. */
static bool repeats_header(const sx_layout *file, const sx_records *records) {
    bool same = records->count == file->width;
    for (size_t i = 0; same && i < file->column_count; i++)
        same = sx_same_word(records->fields[file->columns[i].field].text,
                            file->columns[i].column.name);
    return same;
}

static sx_status read_rows(part *in, sx_records *records, sx_error *error) {
    const sx_layout *file = in->file;
    in->empty = sx_row_empty();
    in->readers = SX_NEW(&in->arena, sx_field_reader, file->column_count);
    if (!in->readers)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < file->column_count; i++)
        in->readers[i] =
            (sx_field_reader){.column = file->columns[i].column, .point = file->dialect.point};
    for (;;) {
        SX_TRY(sx_records_next(records, error));
        if (records->count == 0)
            return SX_OK;
        if (repeats_header(file, records))
            continue;
        SX_TRY(sx_layout_refuse_newer(file, records, error));
        sx_row *row = SX_NEW(&in->arena, sx_row, 1);
        if (!row || !sx_reserve(&in->rows, &in->capacity, in->count + 1, sizeof(sx_row *)))
            return SX_OUT_OF_MEMORY(error);
        sx_status status = read_row(in, records, row, error);
        if (status != SX_OK) {
            sx_source_blame(file->source, records->start, error);
            return status;
        }
        in->rows[in->count++] = row;
    }
}

/* The start of the first line after a byte of the rows; their two ends stay where they are. */
static const char *cut_at(const sx_layout *file, size_t offset) {
    const char *start = file->dialect.start, *end = file->source->end;
    const char *line_end = sx_line_end(start + offset, end);
    return offset == 0 ? start : line_end + (line_end < end);
}

static void read_part(void *parts, sx_member me) {
    part *in = (part *)parts + me.rank;
    const sx_layout *file = in->file;
    sx_span share = sx_team_share(me, (size_t)(file->source->end - file->dialect.start), 1);
    sx_records records;
    sx_records_open(&records, file->source, &file->dialect);
    records.next = cut_at(file, share.begin);
    records.end = cut_at(file, share.end);
    in->status = read_rows(in, &records, &in->error);
    sx_records_close(&records);
}

static sx_status join_parts(const part *parts, size_t count, sx_arena *arena, sx_rows *rows,
                            sx_error *error) {
    sx_rows pieces[SX_RESULTS_READERS];
    for (size_t i = 0; i < count; i++) {
        if (parts[i].status != SX_OK)
            return SX_FAIL(error, parts[i].status, "%s", parts[i].error.message);
        pieces[i] = (sx_rows){parts[i].rows, parts[i].count};
    }
    *rows = sx_rows_join(arena, pieces, count);
    return rows->at ? SX_OK : SX_OUT_OF_MEMORY(error);
}

static sx_status read_in_parts(const sx_layout *file, size_t count, sx_results *results,
                               sx_rows *rows, sx_error *error) {
    part parts[SX_RESULTS_READERS];
    for (size_t i = 0; i < count; i++)
        parts[i] = (part){.file = file, .arena = results->row_arenas[i]};
    sx_team_run(NULL, (int)count, read_part, parts);
    sx_status status = join_parts(parts, count, &results->arena, rows, error);
    for (size_t i = 0; i < count; i++) {
        results->row_arenas[i] = parts[i].arena;
        free((void *)parts[i].rows);
    }
    return status;
}

static sx_status read_source(sx_source *source, sx_results *results, sx_results_file *read,
                             sx_error *error) {
    const double bytes_a_second = 2e8;
    sx_layout file;
    if (sx_source_as_text(source, NULL, NULL) != SX_OK)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s is not plain text: a workbook, UTF-16 or an archive? Save it as CSV in "
                       "UTF-8",
                       source->name);
    SX_TRY(sx_layout_read(source, &file, error));
    read->foreign_column = sx_arena_text(&results->arena, file.foreign, strlen(file.foreign));
    if (!read->foreign_column)
        return SX_OUT_OF_MEMORY(error);
    int threads = sx_team_size(NULL, (double)(source->end - source->begin) / bytes_a_second);
    size_t count = sx_min((size_t)threads, SX_RESULTS_READERS);
    sx_status status = read_in_parts(&file, count, results, &read->rows, error);
    /* A cut may have fallen on a line end within quotes, which fails the part before it. */
    if (status == SX_ERR_INPUT && count > 1)
        status = read_in_parts(&file, 1, results, &read->rows, error);
    return status;
}

sx_status sx_results_read(const char *const *paths, size_t count, sx_results *results,
                          sx_error *error) {
    *results = (sx_results){0};
    results->files = SX_ZEROS(&results->arena, sx_results_file, count);
    sx_rows *pieces = SX_ZEROS(&results->arena, sx_rows, count);
    if (!results->files || !pieces)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        sx_source source;
        SX_TRY(sx_source_open(&source, paths[i], error));
        sx_status status = read_source(&source, results, &results->files[i], error);
        sx_source_close(&source);
        SX_TRY(status);
        results->files[results->file_count++].path = paths[i];
        pieces[i] = results->files[i].rows;
    }
    results->rows = sx_rows_join(&results->arena, pieces, count);
    return results->rows.at ? SX_OK : SX_OUT_OF_MEMORY(error);
}

void sx_results_free(sx_results *results) {
    sx_arena_free(&results->arena);
    for (size_t i = 0; i < SX_RESULTS_READERS; i++)
        sx_arena_free(&results->row_arenas[i]);
    *results = (sx_results){0};
}

sx_rows sx_rows_join(sx_arena *arena, const sx_rows *pieces, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += pieces[i].count;
    const sx_row **at = SX_NEW(arena, const sx_row *, total);
    sx_rows joined = {at, 0};
    for (size_t i = 0; at && i < count; i++)
        for (size_t j = 0; j < pieces[i].count; j++)
            at[joined.count++] = pieces[i].at[j];
    return joined;
}
