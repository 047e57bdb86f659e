#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/output.h"
#include "model/file/format.h"
#include "separatrix/model_file.h"

static sx_model_header header_of(const sx_model *model, const sx_schema *schema) {
    return (sx_model_header){.params = model->params,
                             .dims = model->dims,
                             .support_count = model->support_count,
                             .bias = model->bias,
                             .column_count = schema->column_count,
                             .label_column = schema->label_column,
                             .has_label = schema->label,
                             .has_names = schema->names,
                             .has_columns = schema->feature_columns,
                             .has_fill = schema->fill,
                             .counts_from_zero = schema->counts_from_zero,
                             .one_against_rest = schema->one_against_rest,
                             .missing = schema->missing,
                             .scale = schema->scale};
}

static void write_key(FILE *stream, const sx_model_key *key, const sx_model_header *header) {
    const void *field = (const char *)header + key->offset;
    char number[SX_NUMBER_TEXT];
    const char *value = number;
    if (key->type == SX_KEY_WHOLE)
        snprintf(number, sizeof number, "%" PRIu64, *(const uint64_t *)field);
    else if (key->type == SX_KEY_INT)
        snprintf(number, sizeof number, "%d", *(const int *)field);
    else if (key->type == SX_KEY_REAL)
        sx_format_double(*(const double *)field, number);
    else if (key->type == SX_KEY_FLAG)
        value = *(const bool *)field ? "yes" : "no";
    else
        value = key->word(*(const unsigned *)field);
    fprintf(stream, "%s %s\n", key->name, value);
}

static void write_string(FILE *stream, const char *text) {
    if (text)
        fwrite(text, 1, strlen(text) + 1, stream);
}

/* The header and the strings. The caller frees `*text`, after a failure too. */
static sx_status make_text(const sx_model *model, const sx_schema *schema, char **text,
                           size_t *size, sx_error *error) {
    FILE *stream = open_memstream(text, size);
    if (!stream)
        return SX_OUT_OF_MEMORY(error);
    sx_model_header header = header_of(model, schema);
    fprintf(stream, SX_MODEL_MAGIC "%d\n", SX_MODEL_VERSION);
    for (size_t i = 0; i < sx_model_key_count; i++)
        write_key(stream, &sx_model_keys[i], &header);
    fputc('\n', stream);
    write_string(stream, schema->positive);
    write_string(stream, schema->negative);
    write_string(stream, schema->label);
    for (size_t j = 0; schema->names && j < model->dims; j++)
        write_string(stream, schema->names[j] ? schema->names[j] : "");
    bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed || !*text)
        return SX_OUT_OF_MEMORY(error);
    return SX_OK;
}

static sx_status write_file(const char *path, bool replace, const char *text, size_t size,
                            const sx_model_array *arrays, sx_error *error) {
    sx_output output;
    SX_TRY(sx_output_open(&output, path, replace, error));
    fwrite(text, 1, size, output.stream);
    for (size_t i = 0; i < SX_MODEL_ARRAYS; i++)
        if (arrays[i].bytes > 0)
            fwrite(arrays[i].start, 1, arrays[i].bytes, output.stream);
    uint64_t checksum = sx_model_checksum(text, size, arrays);
    fwrite(&checksum, sizeof checksum, 1, output.stream);
    return sx_output_commit(&output, error);
}

static sx_status check_schema(const sx_model *model, const sx_schema *schema, sx_error *error) {
    if (schema->dims != model->dims)
        return SX_FAIL(error, SX_ERR_INPUT, "the model has %zu features and its schema %zu",
                       model->dims, schema->dims);
    bool scaled = schema->scale == SX_SCALE_MINMAX || schema->scale == SX_SCALE_STANDARD;
    bool scale_fits = scaled
                          ? schema->offset && schema->divisor
                          : schema->scale == SX_SCALE_NONE && !schema->offset && !schema->divisor;
    if (!scale_fits || !schema->positive || !schema->negative || schema->missing > SX_MISSING_MEAN)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "a schema needs both classes, and offsets and divisors only if it scales");
    return SX_OK;
}

sx_status sx_model_save(const char *path, const sx_model *model, const sx_schema *schema,
                        bool replace, sx_error *error) {
    if (model->class_count > 2 || model->vectors.starts)
        return SX_FAIL(error, SX_ERR_UNSUPPORTED, "this model cannot be saved yet");
    sx_schema plain = {
        .dims = model->dims, .positive = "1", .negative = "-1", .scale = SX_SCALE_NONE};
    if (!schema)
        schema = &plain;
    SX_TRY(check_schema(model, schema, error));
    sx_model_array arrays[SX_MODEL_ARRAYS];
    sx_model_arrays(model, schema, arrays);
    char *text = NULL;
    size_t size = 0;
    sx_status status = make_text(model, schema, &text, &size, error);
    if (status == SX_OK)
        status = write_file(path, replace, text, size, arrays, error);
    free(text);
    return status;
}
