#include <stdlib.h>
#include <string.h>

#include "base/output.h"
#include "base/prose.h"
#include "model/file/format.h"
#include "separatrix/model_file.h"

/* A file's contents, in the order written. The owner frees `text`, after a failure too. */
typedef struct {
    char *text; /* the header and the strings */
    size_t text_size;
    sx_model_array arrays[SX_MODEL_ARRAYS];
    uint64_t checksum;
} contents;

static sx_model_header header_of(const sx_model *model, const sx_schema *schema) {
    const size_t *starts = model->vectors.starts;
    return (sx_model_header){.params = model->params,
                             .dims = model->dims,
                             .class_count = model->class_count,
                             .support_count = model->support_count,
                             .sparse = starts,
                             .sparse_values = starts ? starts[model->support_count] : 0,
                             .stop = sx_model_stop(model),
                             .bias = model->biases[0],
                             .column_count = schema->column_count,
                             .label_column = schema->label_column,
                             .has_fits = true,
                             .has_label = schema->label,
                             .has_names = schema->names,
                             .has_categories = schema->categories,
                             .has_columns = schema->feature_columns,
                             .has_fill = schema->fill,
                             .counts_from_zero = schema->counts_from_zero,
                             .one_against_rest = schema->one_against_rest,
                             .exact_labels = schema->exact_labels,
                             .missing = schema->missing,
                             .scale = schema->offset ? schema->scale : SX_SCALE_NONE};
}

static void write_keys(FILE *stream, const sx_named_member *keys, const sx_model_header *header) {
    char buffer[SX_NUMBER_TEXT];
    for (; keys->name; keys++)
        fprintf(stream, "%s %s\n", keys->name, sx_member_format(keys, header, buffer));
}

static void write_string(FILE *stream, const char *text) {
    fputs(sx_or_empty(text), stream);
    fputc('\0', stream);
}

static void write_class(FILE *stream, const sx_model *model, const sx_schema *schema, size_t c) {
    if (schema->class_names || schema->positive)
        write_string(stream, sx_schema_class_name(schema, c));
    else
        fprintf(stream, "%d%c", model->class_count == 2 && c == 0 ? -1 : (int)c, '\0');
}

static void write_strings(FILE *stream, const sx_model *model, const sx_schema *schema) {
    write_class(stream, model, schema, 1);
    write_class(stream, model, schema, 0);
    if (schema->label)
        write_string(stream, schema->label);
    for (size_t j = 0; schema->names && j < model->dims; j++)
        write_string(stream, schema->names[j]);
    for (size_t c = 0; model->class_count > 2 && c < model->class_count; c++)
        write_class(stream, model, schema, c);
    for (size_t j = 0; schema->categories && j < model->dims; j++) {
        if (schema->categories[j])
            fputc('=', stream);
        write_string(stream, schema->categories[j]);
    }
}

static sx_status check_schema(const sx_model *model, const sx_schema *schema, sx_error *error) {
    if (schema->dims != model->dims)
        return SX_FAIL(error, SX_ERR_INPUT, "the model has %zu features and its schema %zu",
                       model->dims, schema->dims);
    if (sx_schema_class_count(schema) != model->class_count ||
        !(schema->class_names || (schema->positive && schema->negative)))
        return SX_FAIL(error, SX_ERR_INPUT, "the schema must name the model's %zu classes",
                       model->class_count);
    bool scaled = schema->scale == SX_SCALE_MINMAX || schema->scale == SX_SCALE_STANDARD;
    if (scaled != !!schema->offset || scaled != !!schema->divisor)
        return SX_FAIL(error, SX_ERR_INPUT, "a schema has offsets and divisors only if it scales");
    if ((size_t)schema->missing > SX_MISSING_MEAN ||
        (schema->missing == SX_MISSING_MEAN) != !!schema->fill)
        return SX_FAIL(error, SX_ERR_INPUT, "a schema has a fill only for SX_MISSING_MEAN");
    if ((schema->column_count > 0) != !!schema->feature_columns ||
        schema->label_column > schema->column_count ||
        (schema->categories && !schema->feature_columns))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "a schema gives the column of every feature, or no columns or categories");
    return SX_OK;
}

static sx_status make_contents(const sx_model *model, const sx_schema *schema, contents *made,
                               sx_error *error) {
    if (schema)
        SX_TRY(check_schema(model, schema, error));
    const sx_schema plain = {.dims = model->dims};
    schema = schema ? schema : &plain;
    FILE *stream = open_memstream(&made->text, &made->text_size);
    if (!stream)
        return SX_OUT_OF_MEMORY(error);
    sx_model_header header = header_of(model, schema);
    fprintf(stream, SX_MODEL_MAGIC "%d\n", SX_MODEL_VERSION);
    write_keys(stream, sx_params_members, &header);
    write_keys(stream, sx_model_keys, &header);
    fputc('\n', stream);
    write_strings(stream, model, schema);
    bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed || !made->text)
        return SX_OUT_OF_MEMORY(error);
    sx_model_arrays(&header, model, schema, made->arrays);
    made->checksum = sx_model_checksum(made->text, made->text_size, made->arrays);
    return SX_OK;
}

static sx_status write_file(const contents *made, const char *path, bool replace, sx_error *error) {
    sx_output output;
    SX_TRY(sx_output_open(&output, path, replace, error));
    fwrite(made->text, 1, made->text_size, output.stream);
    for (size_t i = 0; i < SX_MODEL_ARRAYS; i++)
        if (made->arrays[i].bytes > 0)
            fwrite(made->arrays[i].start, 1, made->arrays[i].bytes, output.stream);
    fwrite(&made->checksum, sizeof made->checksum, 1, output.stream);
    return sx_output_commit(&output, error);
}

sx_status sx_model_save(const char *path, const sx_model *model, const sx_schema *schema,
                        bool replace, sx_error *error) {
    if (!path || !model)
        return SX_FAIL(error, SX_ERR_INPUT, "saving needs a path and a model");
    contents made = {0};
    sx_status status = make_contents(model, schema, &made, error);
    if (status == SX_OK)
        status = write_file(&made, path, replace, error);
    free(made.text);
    return status;
}

static char *append(char *to, const void *bytes, size_t size) {
    return size > 0 ? (char *)memcpy(to, bytes, size) + size : to;
}

static sx_status write_memory(const contents *made, void **bytes, size_t *size, sx_error *error) {
    *size = made->text_size + sizeof made->checksum;
    for (size_t i = 0; i < SX_MODEL_ARRAYS; i++)
        *size += made->arrays[i].bytes;
    *bytes = malloc(*size);
    if (!*bytes)
        return SX_OUT_OF_MEMORY(error);
    char *at = append(*bytes, made->text, made->text_size);
    for (size_t i = 0; i < SX_MODEL_ARRAYS; i++)
        at = append(at, made->arrays[i].start, made->arrays[i].bytes);
    append(at, &made->checksum, sizeof made->checksum);
    return SX_OK;
}

sx_status sx_model_to_bytes(const sx_model *model, const sx_schema *schema, void **bytes,
                            size_t *size, sx_error *error) {
    if (!model || !bytes || !size)
        return SX_FAIL(error, SX_ERR_INPUT, "saving needs a model and places for bytes and size");
    *bytes = NULL;
    contents made = {0};
    sx_status status = make_contents(model, schema, &made, error);
    if (status == SX_OK)
        status = write_memory(&made, bytes, size, error);
    free(made.text);
    return status;
}

void sx_bytes_free(void *bytes) {
    free(bytes);
}
