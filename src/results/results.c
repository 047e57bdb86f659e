#include "results/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "machine/team.h"
#include "results/field.h"
#include "results/statistics.h"

/* What a file's header says. */
typedef struct {
    const sx_source *source;
    sx_dialect dialect; /* `start` is the first row */
    size_t width;       /* fields in a line */
    size_t format_field;
    struct placed_column {
        sx_column column;
        size_t field;
    } columns[SX_MAX_COLUMNS];
    size_t column_count;
} layout;

static bool has_column(const layout *file, sx_column column, size_t *field) {
    for (size_t i = 0; i < file->column_count; i++) {
        if (file->columns[i].column.offset == column.offset) {
            *field = file->columns[i].field;
            return true;
        }
    }
    return false;
}

/* Columns that are not ours, such as pandas' index, are passed over. */
static sx_status place_columns(const sx_records *records, layout *file, sx_error *error) {
    file->width = records->count;
    file->column_count = 0;
    for (size_t field = 0, index, earlier; field < records->count; field++) {
        if (sx_column_find(records->fields[field].text, &index, NULL) != SX_OK)
            continue;
        sx_column column = sx_column_at(index);
        if (has_column(file, column, &earlier))
            return SX_FAIL_AT(file->source, records->start, error,
                              "columns %zu and %zu are both named %s; remove one", earlier + 1,
                              field + 1, column.name);
        file->columns[file->column_count++] = (struct placed_column){column, field};
    }
    return SX_OK;
}

static sx_status find_header(sx_records *records, layout *file, sx_error *error) {
    enum { MOST_TITLES = 32, FEWEST_NAMES = 3 };
    for (size_t line = 0; line <= MOST_TITLES; line++) {
        SX_TRY(sx_records_next(records, error));
        SX_TRY(place_columns(records, file, error));
        if (file->column_count >= FEWEST_NAMES) {
            file->dialect.start = records->next;
            return SX_OK;
        }
    }
    return SX_FAIL(error, SX_ERR_INPUT,
                   "%s is not a results file: it has no header with the columns format, cell and "
                   "fit_s. `bench --sweep` writes such files",
                   file->source->name);
}

static sx_status refuse_newer(const layout *file, const sx_records *records, sx_error *error) {
    double format;
    if (file->format_field < records->count &&
        sx_field_number(records->fields[file->format_field], file->dialect.point, &format) &&
        format > SX_RESULTS_FORMAT)
        return SX_FAIL_AT(file->source, records->start, error,
                          "these results are in format %.20s, and this program reads format %d; "
                          "use a newer Separatrix",
                          records->fields[file->format_field].text, SX_RESULTS_FORMAT);
    return SX_OK;
}

/* A newer format may lack any column but `format`, so that is looked at first. */
static sx_status check_header(sx_records *records, layout *file, sx_error *error) {
    const sx_column needed[] = {SX_COLUMN(format), SX_COLUMN(cell), SX_COLUMN(status),
                                SX_COLUMN(fit_s), sx_setting_column(SX_SETTING_ALGORITHM)};
    if (has_column(file, SX_COLUMN(format), &file->format_field)) {
        SX_TRY(sx_records_next(records, error));
        SX_TRY(refuse_newer(file, records, error));
    }
    for (size_t i = 0, field; i < SX_COUNT(needed); i++)
        if (!has_column(file, needed[i], &field))
            return SX_FAIL(error, SX_ERR_INPUT,
                           "%s has no column %s; give the results file that the sweep wrote, or a "
                           "copy with all its columns",
                           file->source->name, needed[i].name);
    return SX_OK;
}

static sx_status read_layout(const sx_source *source, layout *file, sx_error *error) {
    *file = (layout){.source = source};
    SX_TRY(sx_dialect_sniff(source, 0, &file->dialect, error));
    file->dialect.start = source->begin;
    sx_records records;
    sx_records_open(&records, source, &file->dialect);
    sx_status status = find_header(&records, file, error);
    if (status == SX_OK)
        status = check_header(&records, file, error);
    sx_records_close(&records);
    return status;
}

/* A spreadsheet may round the times, but several samples are text to it, so they are believed. */
static sx_status settle_times(sx_row *row, sx_error *error) {
    sx_samples samples = row->fit_samples_s;
    bool rounded_away = false;
    for (size_t i = 0; i < samples.count; i++)
        rounded_away |= samples.values[i] == 0;
    if (rounded_away)
        row->fit_samples_s = (sx_samples){0};
    else if (samples.count > 1 || (samples.count == 1 && !(row->fit_s > 0)))
        return sx_row_set_samples(row, samples.values, samples.count) ? SX_OK
                                                                      : SX_OUT_OF_MEMORY(error);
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
    return sx_row_finished(row) ? settle_times(row, error) : SX_OK;
}

/* The rows in one stretch of a file, read by one thread. */
typedef struct {
    const layout *file;
    sx_arena arena;
    sx_row empty;
    sx_field_reader *readers;
    const sx_row **rows;
    size_t count, capacity;
    sx_status status;
    sx_error error;
} part;

static sx_status read_row(part *in, const sx_records *records, sx_row *row, sx_error *error) {
    const layout *file = in->file;
    if (records->count != file->width)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%zu fields where the header has %zu; the file is cut short or was edited",
                       records->count, file->width);
    *row = in->empty;
    row->format = NAN;
    for (size_t i = 0; i < file->column_count; i++) {
        size_t field = file->columns[i].field;
        sx_status status =
            sx_field_read(&in->readers[i], records->fields[field], &in->arena, row, error);
        if (status != SX_OK) {
            sx_error_prefix(error, "column %zu (%s): ", field + 1, file->columns[i].column.name);
            return status;
        }
    }
    return check_row(row, error);
}

/* Files joined with `cat` repeat their header. */
static bool repeats_header(const layout *file, const sx_records *records) {
    bool same = records->count == file->width;
    for (size_t i = 0; same && i < file->column_count; i++)
        same = sx_same_word(records->fields[file->columns[i].field].text,
                            file->columns[i].column.name);
    return same;
}

static sx_status read_rows(part *in, sx_records *records, sx_error *error) {
    const layout *file = in->file;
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
        SX_TRY(refuse_newer(file, records, error));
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

/* The first line end at or after a byte of the rows; their two ends stay where they are. */
static const char *cut_at(const layout *file, size_t offset) {
    const char *start = file->dialect.start;
    return offset == 0 ? start : sx_line_end(start + offset, file->source->end);
}

static void read_part(void *parts, sx_member me) {
    part *in = (part *)parts + me.rank;
    const layout *file = in->file;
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
    return sx_rows_join(pieces, count, arena, rows, error);
}

static sx_status read_in_parts(const layout *file, size_t count, sx_results *results, sx_rows *rows,
                               sx_error *error) {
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

static sx_status read_source(sx_source *source, sx_results *results, sx_rows *rows,
                             sx_error *error) {
    const double bytes_a_second = 2e8;
    layout file;
    SX_TRY(sx_source_as_text(source, NULL, error));
    SX_TRY(read_layout(source, &file, error));
    int threads = sx_team_size(NULL, (double)(source->end - source->begin) / bytes_a_second);
    size_t count = sx_min((size_t)threads, SX_RESULTS_READERS);
    sx_status status = read_in_parts(&file, count, results, rows, error);
    /* A cut may have fallen on a line end within quotes, which fails the part before it. */
    if (status == SX_ERR_INPUT && count > 1)
        status = read_in_parts(&file, 1, results, rows, error);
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
        sx_status status = read_source(&source, results, &pieces[i], error);
        sx_source_close(&source);
        SX_TRY(status);
        results->files[results->file_count++] = (sx_results_file){paths[i], pieces[i]};
    }
    return sx_rows_join(pieces, count, &results->arena, &results->rows, error);
}

void sx_results_free(sx_results *results) {
    sx_arena_free(&results->arena);
    for (size_t i = 0; i < SX_RESULTS_READERS; i++)
        sx_arena_free(&results->row_arenas[i]);
    *results = (sx_results){0};
}

sx_status sx_rows_join(const sx_rows *pieces, size_t count, sx_arena *arena, sx_rows *joined,
                       sx_error *error) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += pieces[i].count;
    const sx_row **at = SX_NEW(arena, const sx_row *, total);
    if (!at)
        return SX_OUT_OF_MEMORY(error);
    *joined = (sx_rows){at, total};
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < pieces[i].count; j++)
            *at++ = pieces[i].at[j];
    return SX_OK;
}
