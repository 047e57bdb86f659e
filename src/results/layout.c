#include "results/layout.h"

#include <stdio.h>

static bool has_column(const sx_layout *file, sx_column column, size_t *field) {
    for (size_t i = 0; i < file->column_count; i++) {
        if (file->columns[i].column.offset == column.offset) {
            *field = file->columns[i].field;
            return true;
        }
    }
    return false;
}

/* Columns that are not ours, such as pandas' index, are passed over. */
static sx_status place_columns(const sx_records *records, sx_layout *file, sx_error *error) {
    file->width = records->count;
    file->column_count = 0;
    file->foreign[0] = '\0';
    for (size_t field = 0, earlier; field < records->count; field++) {
        const char *name = records->fields[field].text;
        sx_column column;
        if (sx_column_find(name, &column, NULL) != SX_OK) {
            if (!file->foreign[0])
                snprintf(file->foreign, sizeof file->foreign, "%s", name);
            continue;
        }
        if (has_column(file, column, &earlier))
            return SX_FAIL_AT(file->source, records->start, error,
                              "columns %zu and %zu are both named %s; remove one", earlier + 1,
                              field + 1, column.name);
        file->columns[file->column_count++] = (struct sx_placed_column){column, field};
    }
    return SX_OK;
}

enum { FEWEST_NAMES = 3 }; /* of ours, in a line that is taken for the header */

static sx_status find_header(sx_records *records, sx_layout *file, sx_error *error) {
    enum { MOST_TITLES = 32 };
    for (size_t line = 0; line <= MOST_TITLES && file->column_count < FEWEST_NAMES; line++) {
        SX_TRY(sx_records_next(records, error));
        SX_TRY(place_columns(records, file, error));
    }
    file->dialect.start = records->next;
    return SX_OK;
}

sx_status sx_layout_refuse_newer(const sx_layout *file, const sx_records *records,
                                 sx_error *error) {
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
static sx_status check_header(sx_records *records, sx_layout *file, sx_error *error) {
    const sx_column needed[] = {SX_COLUMN(format), SX_COLUMN(cell), SX_COLUMN(status),
                                SX_COLUMN(fit_s), sx_setting_column(SX_SETTING_ALGORITHM)};
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (sx_settings[id].implied && !has_column(file, sx_setting_column(id), &(size_t){0}))
            file->implied |= SX_SETTING_BIT(id);
    file->has_sampling = has_column(file, SX_COLUMN(sampling), &(size_t){0});
    if (has_column(file, SX_COLUMN(format), &file->format_field)) {
        SX_TRY(sx_records_next(records, error));
        SX_TRY(sx_layout_refuse_newer(file, records, error));
    }
    for (size_t i = 0, field; i < SX_COUNT(needed); i++)
        if (!has_column(file, needed[i], &field))
            return SX_FAIL(error, SX_ERR_INPUT,
                           "%s has no column %s; give the results file that the sweep wrote, or a "
                           "copy with all its columns",
                           file->source->name, needed[i].name);
    return SX_OK;
}

static sx_status try_delimiter(const sx_source *source, char delimiter, sx_layout *file,
                               sx_error *error) {
    *file = (sx_layout){.source = source,
                        .dialect = {.delimiter = delimiter, .point = '.', .start = source->begin}};
    sx_records records;
    sx_records_open(&records, source, &file->dialect);
    sx_status status = find_header(&records, file, error);
    if (status == SX_OK && file->column_count >= FEWEST_NAMES)
        status = check_header(&records, file, error);
    sx_records_close(&records);
    return status;
}

/* The header's known names settle the delimiter, which the lists of samples would make hard to
 * guess from the rows. */
sx_status sx_layout_read(const sx_source *source, sx_layout *file, sx_error *error) {
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        sx_status status = try_delimiter(source, *delimiter, file, error);
        if (status != SX_ERR_MEMORY && file->column_count < FEWEST_NAMES)
            continue;
        SX_TRY(status);
        sx_dialect sniffed;
        SX_TRY(sx_dialect_sniff(source, *delimiter, &sniffed, error));
        file->dialect.point = sniffed.point;
        return SX_OK;
    }
    return SX_FAIL(error, SX_ERR_INPUT,
                   "%s is not a results file: it has no header with the columns format, cell and "
                   "fit_s. `bench --sweep` writes such files",
                   source->name);
}
