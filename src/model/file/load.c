#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "data/source.h"
#include "kernels/score.h"
#include "model/file/format.h"
#include "model/training_set.h"
#include "separatrix/model_file.h"

enum { LONGEST_LINE = 80 };

typedef struct {
    sx_schema schema; /* first, so that its address is the whole's */
    sx_arena arena;
} owned_schema;

typedef struct {
    const char *name; /* for messages */
    const char *begin, *at, *end;
    sx_model_header header;
    sx_model *model;
    owned_schema *owned;
    sx_error *error;
} loader;

static size_t bytes_left(const loader *l) {
    return (size_t)(l->end - l->at);
}

static sx_status damaged(const loader *l, const char *part) {
    return SX_FAIL(l->error, SX_ERR_INPUT,
                   "%s is damaged (its %s is wrong): copy it again, or train the model again",
                   l->name, part);
}

static sx_status truncated(const loader *l) {
    return SX_FAIL(l->error, SX_ERR_INPUT,
                   "%s is truncated (it ends after %zu bytes): copy it again, or train the model "
                   "again",
                   l->name, (size_t)(l->end - l->begin));
}

static sx_status read_line(loader *l, char line[LONGEST_LINE]) {
    const char *end = memchr(l->at, '\n', sx_min(bytes_left(l), LONGEST_LINE));
    if (!end)
        return bytes_left(l) < LONGEST_LINE ? truncated(l) : damaged(l, "header");
    snprintf(line, LONGEST_LINE, "%.*s", (int)(end - l->at), l->at);
    l->at = end + 1;
    return SX_OK;
}

static sx_status read_version(loader *l) {
    const char *name = l->name;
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
    uint64_t version = 0;
    const sx_named_member number = {.type = SX_MEMBER_WHOLE};
    if (!sx_member_parse(&number, line + magic, &version) || version == 0)
        return damaged(l, "version");
    if (version > SX_MODEL_VERSION)
        return SX_FAIL(l->error, SX_ERR_INPUT,
                       "%s is from a newer Separatrix (model format %s, and this one reads up to "
                       "%d): upgrade, or train the model again",
                       name, line + magic, SX_MODEL_VERSION);
    return SX_OK;
}

static sx_status read_key(loader *l, char *line) {
    char *space = strchr(line, ' ');
    if (!space)
        return damaged(l, "header");
    *space = '\0';
    const sx_named_member *key = sx_member_named(sx_params_members, line);
    key = key ? key : sx_member_named(sx_model_keys, line);
    if (key)
        return sx_member_parse(key, space + 1, &l->header) ? SX_OK : damaged(l, key->name);
    if (line[strspn(line, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        return damaged(l, "header");
    return SX_FAIL(l->error, SX_ERR_INPUT,
                   "%s is damaged or from a newer Separatrix (this one does not know its field "
                   "'%s'): upgrade, or train the model again",
                   l->name, line);
}

static bool shape_is_valid(const sx_model_header *h) {
    bool linear = sx_params_linear(&h->params);
    return h->dims > 0 && h->dims <= (linear || h->sparse ? SX_MAX_SPARSE_DIMS : SX_MAX_DIMS) &&
           h->class_count >= 2 && h->class_count <= (h->has_fits ? SX_MAX_CLASSES : 2) &&
           h->support_count <= (sx_has_trait(&h->params, SX_TRAIT_DUAL) ? SX_MAX_ROWS : 0) &&
           (linear ? !h->sparse : h->params.gamma > 0);
}

static bool schema_is_valid(const sx_model_header *h) {
    return h->column_count <= UINT32_MAX && h->label_column <= h->column_count &&
           h->has_columns == (h->column_count > 0) && (h->has_columns || !h->has_categories) &&
           h->scale != SX_SCALE_AUTO && h->has_fill == (h->missing == SX_MISSING_MEAN);
}

static sx_status read_header(loader *l) {
    char line[LONGEST_LINE];
    l->header = sx_model_header_defaults;
    SX_TRY(read_line(l, line));
    while (*line) {
        SX_TRY(read_key(l, line));
        SX_TRY(read_line(l, line));
    }
    if (sx_params_check(&l->header.params, NULL) == SX_ERR_INPUT || !shape_is_valid(&l->header) ||
        !schema_is_valid(&l->header))
        return damaged(l, "header");
    return SX_OK;
}

/* Made before anything is allocated, so that a small file cannot ask for much memory. */
static sx_status check_size(const loader *l) {
    const sx_model_header *h = &l->header;
    double dims = (double)h->dims, count = (double)h->support_count;
    double fits = (double)sx_fit_count(&h->params, h->class_count);
    double vectors = h->sparse ? (double)h->sparse_values : count * dims;
    double reals = (sx_params_linear(&h->params) ? fits * dims : vectors) + fits +
                   count * (double)(h->class_count - 1) +
                   dims * (h->has_fill + (h->scale != SX_SCALE_NONE));
    double least = reals * sizeof(double) + dims * (h->has_names + h->has_columns);
    return least > (double)bytes_left(l) ? truncated(l) : SX_OK;
}

static sx_status read_string(loader *l, const char **text) {
    const char *end = memchr(l->at, '\0', bytes_left(l));
    if (!end)
        return truncated(l);
    *text = sx_arena_text(&l->owned->arena, l->at, (size_t)(end - l->at));
    l->at = end + 1;
    return *text ? SX_OK : SX_OUT_OF_MEMORY(l->error);
}

static sx_status read_strings(loader *l, bool present, size_t count, const char *const **list) {
    if (!present)
        return SX_OK;
    const char **texts = SX_NEW(&l->owned->arena, const char *, count);
    if (!texts)
        return SX_OUT_OF_MEMORY(l->error);
    *list = texts;
    for (size_t i = 0; i < count; i++)
        SX_TRY(read_string(l, &texts[i]));
    return SX_OK;
}

/* Reads the strings, and leaves the arrays to fill. */
static sx_status read_schema(loader *l) {
    const sx_model_header *h = &l->header;
    sx_arena *arena = &l->owned->arena;
    sx_schema *schema = &l->owned->schema;
    bool scaled = h->scale != SX_SCALE_NONE;
    *schema =
        (sx_schema){.dims = h->dims,
                    .class_count = h->class_count > 2 ? h->class_count : 0,
                    .column_count = h->column_count,
                    .label_column = h->label_column,
                    .feature_columns = h->has_columns ? SX_NEW(arena, uint32_t, h->dims) : NULL,
                    .counts_from_zero = h->counts_from_zero,
                    .one_against_rest = h->one_against_rest,
                    .exact_labels = h->exact_labels,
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
    SX_TRY(read_strings(l, h->has_names, h->dims, &schema->names));
    SX_TRY(read_strings(l, h->class_count > 2, h->class_count, &schema->class_names));
    SX_TRY(read_strings(l, h->has_categories, h->dims, &schema->categories));
    const char **words = (const char **)schema->categories;
    for (size_t j = 0; words && j < h->dims; j++)
        words[j] = *words[j] ? words[j] + 1 : NULL;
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

/* Columns rise, but the features of one column of words share it. */
static bool columns_are_valid(const sx_schema *schema) {
    const uint32_t *columns = schema->feature_columns;
    const char *const *words = schema->categories;
    for (size_t j = 0; columns && j < schema->dims; j++) {
        bool may_repeat = j > 0 && words && words[j] && words[j - 1];
        if (columns[j] < (j > 0 ? (size_t)columns[j - 1] : 0) + !may_repeat ||
            columns[j] > schema->column_count)
            return false;
    }
    return true;
}

static bool support_is_valid(const sx_model *model, size_t sparse_values) {
    for (size_t s = 0; s < model->support_count; s++)
        if ((s > 0 && model->support_rows[s] <= model->support_rows[s - 1]) ||
            model->support_rows[s] > SX_MAX_ROWS ||
            (size_t)model->support_classes[s] >= model->class_count)
            return false;
    const size_t *starts = model->vectors.starts;
    return !starts || (starts[0] == 0 && starts[model->support_count] == sparse_values &&
                       sx_features_check(&model->vectors, NULL) == SX_OK);
}

/* A checksum shows that a file is as it was written, not that we wrote it. */
static sx_status check_arrays(const loader *l, const sx_model_array *arrays) {
    if (!columns_are_valid(&l->owned->schema))
        return damaged(l, "list of columns");
    if (!support_is_valid(l->model, l->header.sparse_values))
        return damaged(l, "list of support vectors");
    for (size_t f = 0; f < l->model->fit_count; f++)
        if (l->model->records[f].stop > SX_STOP_UNKNOWN)
            return damaged(l, "list of fits");
    for (size_t i = 0; i < SX_MODEL_ARRAYS; i++)
        if (arrays[i].reals && !sx_all_finite(arrays[i].start, arrays[i].bytes / sizeof(double)))
            return damaged(l, "list of numbers");
    return SX_OK;
}

/* What a file without `has_fits` leaves out follows from its having two classes. */
static void imply_only_fit(const sx_model_header *header, sx_model *model) {
    model->biases[0] = header->bias;
    model->records[0].stop = header->stop;
    for (size_t s = 0; s < model->support_count; s++)
        model->support_classes[s] = model->coefficients[s] > 0;
}

static sx_status read_arrays(loader *l) {
    size_t text_size = (size_t)(l->at - l->begin);
    sx_model_array arrays[SX_MODEL_ARRAYS];
    sx_model_arrays(&l->header, l->model, &l->owned->schema, arrays);
    for (size_t i = 0; i < SX_MODEL_ARRAYS; i++) /* they are ours to fill, so const may go */
        SX_TRY(read_bytes(l, (void *)arrays[i].start, arrays[i].bytes));
    uint64_t checksum = 0;
    SX_TRY(read_bytes(l, &checksum, sizeof checksum));
    if (bytes_left(l) > 0)
        return damaged(l, "length");
    if (!l->header.has_fits)
        imply_only_fit(&l->header, l->model);
    SX_TRY(check_arrays(l, arrays));
    if (checksum != sx_model_checksum(l->begin, text_size, arrays))
        return damaged(l, "checksum");
    return SX_OK;
}

static sx_status read_all(loader *l) {
    const sx_model_header *h = &l->header;
    SX_TRY(read_version(l));
    SX_TRY(read_header(l));
    SX_TRY(check_size(l));
    l->model = sx_model_new(&h->params, h->dims, h->class_count, h->support_count);
    l->owned = calloc(1, sizeof *l->owned);
    if (!l->model || !l->owned || !sx_model_allocate_vectors(l->model, h->sparse, h->sparse_values))
        return SX_OUT_OF_MEMORY(l->error);
    SX_TRY(read_schema(l));
    return read_arrays(l);
}

static sx_status load(const char *name, const char *begin, const char *end, sx_model **model,
                      sx_schema **schema, sx_error *error) {
    loader l = {.name = name, .begin = begin, .at = begin, .end = end, .error = error};
    sx_status status = read_all(&l);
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

sx_status sx_model_load(const char *path, sx_model **model, sx_schema **schema, sx_error *error) {
    if (!path || !model)
        return SX_FAIL(error, SX_ERR_INPUT, "loading needs a path and a place for the model");
    sx_source source;
    SX_TRY(sx_source_open(&source, path, error));
    sx_status status = load(source.name, source.begin, source.end, model, schema, error);
    sx_source_close(&source);
    return status;
}

sx_status sx_model_from_bytes(const void *bytes, size_t size, sx_model **model, sx_schema **schema,
                              sx_error *error) {
    if (!bytes || !model)
        return SX_FAIL(error, SX_ERR_INPUT, "loading needs bytes and a place for the model");
    return load("the saved model", bytes, (const char *)bytes + size, model, schema, error);
}

void sx_schema_free(sx_schema *schema) {
    owned_schema *owned = (owned_schema *)schema;
    if (owned)
        sx_arena_free(&owned->arena);
    free(owned);
}
