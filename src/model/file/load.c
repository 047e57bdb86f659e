#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "data/source.h"
#include "kernels/score.h"
#include "model/file/format.h"
#include "separatrix/model_file.h"

enum { LONGEST_LINE = 80 };

typedef struct {
    sx_schema schema; /* first, so that its address is the whole's */
    sx_arena arena;
} owned_schema;

typedef struct {
    const sx_source *source;
    const char *at;
    sx_model_header header;
    sx_model *model;
    owned_schema *owned;
    sx_error *error;
} loader;

static size_t bytes_left(const loader *l) {
    return (size_t)(l->source->end - l->at);
}

static sx_status damaged(const loader *l, const char *part) {
    return SX_FAIL(l->error, SX_ERR_INPUT,
                   "%s is damaged (its %s is wrong): copy it again, or train the model again",
                   l->source->name, part);
}

static sx_status truncated(const loader *l) {
    return SX_FAIL(l->error, SX_ERR_INPUT,
                   "%s is truncated (it ends after %zu bytes): copy it again, or train the model "
                   "again",
                   l->source->name, (size_t)(l->source->end - l->source->begin));
}

static sx_status read_line(loader *l, char line[LONGEST_LINE]) {
    const char *end = memchr(l->at, '\n', sx_min(bytes_left(l), LONGEST_LINE));
    if (!end)
        return bytes_left(l) < LONGEST_LINE ? truncated(l) : damaged(l, "header");
    snprintf(line, LONGEST_LINE, "%.*s", (int)(end - l->at), l->at);
    l->at = end + 1;
    return SX_OK;
}

static bool parse_whole(const char *text, uint64_t *value) {
    errno = 0;
    *value = strtoull(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")] && errno == 0;
}

static sx_status read_version(loader *l) {
    const char *name = l->source->name;
    size_t magic = strlen(SX_MODEL_MAGIC);
    if (bytes_left(l) == 0 || memcmp(l->at, SX_MODEL_MAGIC, sx_min(magic, bytes_left(l))) != 0)
        return SX_FAIL(l->error, SX_ERR_INPUT,
                       "%s is %s: `bench train DATA --model FILE` saves one", name,
                       bytes_left(l) ? "not a Separatrix model" : "empty, not a model");
    char line[LONGEST_LINE];
    SX_TRY(read_line(l, line));
    if (strchr(line, '\r'))
        return SX_FAIL(l->error, SX_ERR_INPUT,
                       "%s is damaged (its line ends were changed): copy it as a binary file",
                       name);
    uint64_t version;
    if (!parse_whole(line + magic, &version) || version == 0)
        return damaged(l, "version");
    if (version > SX_MODEL_VERSION)
        return SX_FAIL(l->error, SX_ERR_INPUT,
                       "%s is from a newer Separatrix (model format %s, and this one reads up to "
                       "%d): upgrade, or train the model again",
                       name, line + magic, SX_MODEL_VERSION);
    return SX_OK;
}

static bool parse_value(const sx_model_key *key, const char *text, void *field) {
    uint64_t whole = 0;
    switch (key->type) {
    case SX_KEY_WHOLE:
        return parse_whole(text, field);
    case SX_KEY_REAL:
        return sx_parse_double(text, field);
    case SX_KEY_FLAG:
        *(bool *)field = strcmp(text, "yes") == 0;
        return *(bool *)field || strcmp(text, "no") == 0;
    case SX_KEY_INT:
        if (!parse_whole(text, &whole) || whole > INT_MAX)
            return false;
        break;
    case SX_KEY_WORD:
        while (key->word(whole) && strcmp(text, key->word(whole)) != 0)
            whole++;
        if (!key->word(whole))
            return false;
        break;
    }
    *(int *)field = (int)whole;
    return true;
}

static sx_status read_header(loader *l) {
    char line[LONGEST_LINE];
    for (size_t i = 0; i < sx_model_key_count; i++) {
        const sx_model_key *key = &sx_model_keys[i];
        size_t length = strlen(key->name);
        SX_TRY(read_line(l, line));
        if (strncmp(line, key->name, length) != 0 || line[length] != ' ' ||
            !parse_value(key, line + length + 1, (char *)&l->header + key->offset))
            return damaged(l, key->name);
    }
    SX_TRY(read_line(l, line));
    const sx_model_header *h = &l->header;
    if (*line || h->dims == 0 || h->dims > SX_MAX_DIMS || h->support_count > SX_MAX_ROWS ||
        h->column_count > UINT32_MAX || h->label_column > h->column_count ||
        h->has_columns != (h->column_count > 0) || h->scale == SX_SCALE_AUTO ||
        h->has_fill != (h->missing == SX_MISSING_MEAN) ||
        sx_params_check(&h->params, NULL) == SX_ERR_INPUT)
        return damaged(l, "header");
    return SX_OK;
}

/* Made before anything is allocated, so that a small file cannot ask for much memory. */
static sx_status check_size(const loader *l) {
    const sx_model_header *h = &l->header;
    size_t values = sx_params_linear(&h->params) ? h->dims : h->support_count * h->dims;
    return values + h->support_count > bytes_left(l) / sizeof(double) ? truncated(l) : SX_OK;
}

static sx_status read_string(loader *l, const char **text) {
    const char *end = memchr(l->at, '\0', bytes_left(l));
    if (!end)
        return truncated(l);
    *text = sx_arena_text(&l->owned->arena, l->at, (size_t)(end - l->at));
    l->at = end + 1;
    return *text ? SX_OK : SX_OUT_OF_MEMORY(l->error);
}

/* Reads the strings, and leaves the arrays to fill. */
static sx_status read_schema(loader *l) {
    const sx_model_header *h = &l->header;
    sx_arena *arena = &l->owned->arena;
    sx_schema *schema = &l->owned->schema;
    bool scaled = h->scale != SX_SCALE_NONE;
    const char **names = h->has_names ? SX_NEW(arena, const char *, h->dims) : NULL;
    *schema =
        (sx_schema){.dims = h->dims,
                    .names = names,
                    .column_count = h->column_count,
                    .label_column = h->label_column,
                    .feature_columns = h->has_columns ? SX_NEW(arena, uint32_t, h->dims) : NULL,
                    .counts_from_zero = h->counts_from_zero,
                    .one_against_rest = h->one_against_rest,
                    .missing = h->missing,
                    .fill = h->has_fill ? SX_NEW(arena, double, h->dims) : NULL,
                    .scale = h->scale,
                    .offset = scaled ? SX_NEW(arena, double, h->dims) : NULL,
                    .divisor = scaled ? SX_NEW(arena, double, h->dims) : NULL};
    if (arena->failed)
        return SX_OUT_OF_MEMORY(l->error);
    SX_TRY(read_string(l, &schema->positive));
    SX_TRY(read_string(l, &schema->negative));
    if (h->has_label)
        SX_TRY(read_string(l, &schema->label));
    for (size_t j = 0; names && j < h->dims; j++)
        SX_TRY(read_string(l, &names[j]));
    return SX_OK;
}

static sx_status read_bytes(loader *l, void *to, size_t size) {
    if (size > bytes_left(l))
        return truncated(l);
    if (size > 0)
        memcpy(to, l->at, size);
    l->at += size;
    return SX_OK;
}

static bool rise_within(const uint32_t *numbers, size_t count, size_t first, size_t last) {
    for (size_t i = 0; numbers && i < count; i++)
        if (numbers[i] < (i == 0 ? first : (size_t)numbers[i - 1] + 1) || numbers[i] > last)
            return false;
    return true;
}

/* A checksum shows that a file is as it was written, not that we wrote it. */
static sx_status check_arrays(const loader *l, const sx_model_array *arrays) {
    const sx_schema *schema = &l->owned->schema;
    if (!rise_within(schema->feature_columns, schema->dims, 1, schema->column_count))
        return damaged(l, "list of columns");
    if (!rise_within(l->model->support_rows, l->model->support_count, 0, SX_MAX_ROWS))
        return damaged(l, "list of support vectors");
    for (size_t i = 0; i < SX_MODEL_ARRAYS; i++)
        if (arrays[i].reals && !sx_all_finite(arrays[i].start, arrays[i].bytes / sizeof(double)))
            return damaged(l, "list of numbers");
    return SX_OK;
}

static sx_status read_arrays(loader *l) {
    size_t text_size = (size_t)(l->at - l->source->begin);
    sx_model_array arrays[SX_MODEL_ARRAYS];
    sx_model_arrays(l->model, &l->owned->schema, arrays);
    for (size_t i = 0; i < SX_MODEL_ARRAYS; i++) /* they are ours to fill, so const may go */
        SX_TRY(read_bytes(l, (void *)arrays[i].start, arrays[i].bytes));
    uint64_t checksum = 0;
    SX_TRY(read_bytes(l, &checksum, sizeof checksum));
    if (bytes_left(l) > 0)
        return damaged(l, "length");
    SX_TRY(check_arrays(l, arrays));
    if (checksum != sx_model_checksum(l->source->begin, text_size, arrays))
        return damaged(l, "checksum");
    return SX_OK;
}

static sx_status load(loader *l) {
    SX_TRY(read_version(l));
    SX_TRY(read_header(l));
    SX_TRY(check_size(l));
    l->model =
        sx_model_new(&l->header.params, (sx_model_shape){.dims = l->header.dims,
                                                         .class_count = 2,
                                                         .support_count = l->header.support_count});
    l->owned = calloc(1, sizeof *l->owned);
    if (!l->model || !l->owned)
        return SX_OUT_OF_MEMORY(l->error);
    l->model->bias = l->header.bias;
    SX_TRY(read_schema(l));
    SX_TRY(read_arrays(l));
    for (size_t s = 0; s < l->model->support_count; s++)
        l->model->support_classes[s] = l->model->coefficients[s] > 0;
    l->model->records[0].stop = SX_STOP_UNKNOWN;
    return SX_OK;
}

sx_status sx_model_load(const char *path, sx_model **model, sx_schema **schema, sx_error *error) {
    sx_source source;
    SX_TRY(sx_source_open(&source, path, error));
    loader l = {.source = &source, .at = source.begin, .error = error};
    sx_status status = load(&l);
    sx_source_close(&source);
    if (status == SX_OK)
        *model = l.model;
    else
        sx_model_free(l.model);
    if (status == SX_OK && schema)
        *schema = &l.owned->schema;
    else
        sx_schema_free((sx_schema *)l.owned);
    return status;
}

void sx_schema_free(sx_schema *schema) {
    owned_schema *owned = (owned_schema *)schema;
    if (owned)
        sx_arena_free(&owned->arena);
    free(owned);
}
