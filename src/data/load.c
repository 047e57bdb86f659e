#include "data/load.h"

#include <string.h>
#include <sys/stat.h>

#include "data/formats/formats.h"

typedef struct {
    bool text;
    bool (*recognises)(const sx_source *source); /* NULL takes anything */
    sx_status (*read)(const sx_request *request, const sx_source *source, sx_raw_rows *rows,
                      sx_error *error);
} format;

/* The binary formats come first. */
static const format formats[] = {
    {false, sx_is_idx, sx_read_idx},
    {true, sx_is_libsvm, sx_read_libsvm},
    {true, NULL, sx_read_table},
};

static sx_status read_source(const sx_request *request, sx_source *source, sx_raw_rows *rows,
                             sx_error *error) {
    const format *found = formats;
    for (; found->recognises && !found->recognises(source); found++)
        if (!found->text && found[1].text)
            SX_TRY(sx_source_as_text(source, request->options.encoding, error));
    return found->read(request, source, rows, error);
}

static sx_status read_path(const sx_request *request, sx_raw_rows *rows, sx_error *error) {
    struct stat facts;
    bool found = strcmp(request->path, "-") != 0 && stat(request->path, &facts) == 0;
    if (found && (S_ISDIR(facts.st_mode) || sx_is_image_name(request->path)))
        return sx_read_images(request, S_ISDIR(facts.st_mode), rows, error);
    sx_source source;
    SX_TRY(sx_source_open(&source, request->path, error));
    sx_status status = read_source(request, &source, rows, error);
    sx_source_close(&source);
    return status;
}

sx_status sx_load(const sx_request *request, sx_raw_rows *rows, sx_error *error) {
    *rows = (sx_raw_rows){0};
    SX_TRY(read_path(request, rows, error));
    if (rows->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    const sx_schema *schema = request->schema;
    if (schema && schema->dims != rows->x.dims)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has %zu features, but the training data has %zu",
                       request->path, rows->x.dims, schema->dims);
    if (!schema && !rows->schema.column_count &&
        (sx_given(request->options.drop) || sx_given(request->options.label)))
        return SX_FAIL(error, SX_ERR_INPUT, "%s: label and drop are for tables, and this is %s",
                       request->path, rows->reading.format);
    rows->schema.dims = rows->x.dims;
    rows->schema.missing = request->options.missing;
    return SX_OK;
}
