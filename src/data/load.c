#include "data/load.h"

#include <string.h>
#include <sys/stat.h>

#include "data/formats/formats.h"

static sx_status read_source(const sx_request *request, sx_source *source, sx_raw_rows *rows,
                             sx_error *error) {
    if (sx_is_array(source))
        return sx_read_array(request, source, rows, error);
    SX_TRY(sx_source_as_data_text(source, request->options.encoding, error));
    if (sx_is_arff(source))
        return sx_read_arff(request, source, rows, error);
    if (sx_is_libsvm(source))
        return sx_read_libsvm(request, source, rows, error);
    return sx_read_table(request, source, rows, error);
}

static sx_status read_path(const sx_request *request, sx_raw_rows *rows, sx_error *error) {
    struct stat facts;
    bool found = strcmp(request->path, "-") != 0 && stat(request->path, &facts) == 0;
    if (found && (S_ISDIR(facts.st_mode) || sx_is_image_name(request->path)))
        return sx_read_images(request, S_ISDIR(facts.st_mode), rows, error);
    sx_source source;
    SX_TRY(sx_source_open_with(&source, request->path, request->context, error));
    sx_status status = read_source(request, &source, rows, error);
    sx_source_close(&source);
    return status;
}

/* The stamp was taken before the file was read. If it is the same after the file has been hashed,
 * the bytes hashed are the bytes parsed. */
static sx_status check_unchanged(const char *path, uint64_t stamp, uint64_t expected,
                                 sx_error *error) {
    uint64_t hash = 0;
    if (expected)
        SX_TRY(sx_content_hash(path, &hash, error));
    if (hash != expected)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has changed since the sweep started", path);
    uint64_t now = sx_content_stamp(path);
    if (stamp && now && stamp != now)
        return SX_FAIL(error, SX_ERR_INPUT, "%s changed while it was read", path);
    return SX_OK;
}

/* A change is the truer cause of whatever else went wrong. */
static sx_status read_unchanged(const sx_request *request, sx_raw_rows *rows, sx_error *error) {
    const char *labels = request->options.labels;
    uint64_t stamps[] = {sx_content_stamp(request->path),
                         sx_given(labels) ? sx_content_stamp(labels) : 0};
    sx_status status = read_path(request, rows, error);
    SX_TRY(check_unchanged(request->path, stamps[0], request->contents.data, error));
    if (sx_given(labels))
        SX_TRY(check_unchanged(labels, stamps[1], request->contents.labels, error));
    return status;
}

sx_status sx_load(const sx_request *request, sx_raw_rows *rows, sx_error *error) {
    *rows = (sx_raw_rows){0};
    SX_TRY(read_unchanged(request, rows, error));
    if (rows->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    const sx_schema *schema = request->schema;
    if (schema && schema->dims != rows->x.dims)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has %zu features, but the training data has %zu",
                       request->path, rows->x.dims, schema->dims);
    if (!schema && !rows->schema.column_count &&
        (sx_given(request->options.drop) || sx_given(request->options.keep) ||
         sx_given(request->options.label)))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s: label, drop and keep are for tables, and this is %s", request->path,
                       rows->reading.format);
    rows->schema.dims = rows->x.dims;
    rows->schema.missing = request->options.missing;
    return SX_OK;
}

void sx_note_missing(const sx_request *request, size_t count, sx_raw_rows *rows) {
    rows->incomplete = count > 0;
    if (count && request->options.missing == SX_MISSING_MEAN)
        SX_ROWS_NOTE(rows, "filled %zu missing value%s with the training rows' mean", count,
                     sx_plural(count));
}
