/* IDX, the format of MNIST: two zero bytes, a type, the number of dimensions, their sizes, and the
 * values, all big-endian. The first dimension is the rows. Labels are in a second file. */
#include <math.h>
#include <unistd.h>

#include "base/number.h"
#include "data/classes.h"
#include "data/formats/formats.h"
#include "machine/team.h"

enum { UINT8 = 8, INT8 = 9, INT16 = 11, INT32 = 12, FLOAT = 13, DOUBLE = 14 };
static const size_t widths[DOUBLE + 1] = {
    [UINT8] = 1, [INT8] = 1, [INT16] = 2, [INT32] = 4, [FLOAT] = 4, [DOUBLE] = 8};

#define SECONDS_A_VALUE 1e-9

typedef struct {
    const uint8_t *values;
    int type;
    size_t rows, dims;
} array;

bool sx_is_idx(const sx_source *source) {
    const uint8_t *head = (const uint8_t *)source->begin;
    return !head[0] && !head[1] && head[2] <= DOUBLE && widths[head[2]] && head[3];
}

static uint64_t big_endian(const uint8_t *bytes, size_t width) {
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++)
        value = value << 8 | bytes[i];
    return value;
}

static double value_at(const array *from, size_t index) {
    size_t width = widths[from->type];
    uint64_t bits = big_endian(from->values + index * width, width);
    uint64_t sign = (uint64_t)1 << (8 * width - 1);
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    if (from->type == FLOAT || from->type == DOUBLE)
        return (from->type == FLOAT ? single.value : wide.value) + 0.0;
    return from->type == UINT8 ? (double)bits : (double)(bits ^ sign) - (double)sign;
}

static sx_status read_header(const sx_source *source, array *found, sx_error *error) {
    const uint8_t *head = (const uint8_t *)source->begin;
    size_t size = (size_t)(source->end - source->begin);
    if (!sx_is_idx(source))
        return SX_FAIL(error, SX_ERR_INPUT, "%s is not an IDX file", source->name);
    size_t header = 4 + 4 * (size_t)head[3];
    if (size < header)
        return SX_FAIL(error, SX_ERR_INPUT, "%s is cut short within its header", source->name);
    *found = (array){head + header, head[2], big_endian(head + 4, 4), 1};
    for (size_t at = 8; at < header && found->dims <= SX_MAX_DIMS; at += 4)
        found->dims *= big_endian(head + at, 4);
    if (found->dims > SX_MAX_DIMS || found->rows > SX_MAX_ROWS)
        return sx_storage_check(source->name, found->rows, found->dims, SX_DENSE, 0, error);
    size_t expected = header + found->rows * found->dims * widths[found->type];
    if (size != expected)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s is %s: it has %zu bytes, and its header announces %zu", source->name,
                       size < expected ? "cut short" : "too long", size, expected);
    if (!found->rows || !found->dims)
        return SX_FAIL(error, SX_ERR_INPUT, "%s holds no data", source->name);
    return SX_OK;
}

const char *sx_idx_labels_path(const char *path, sx_arena *arena) {
    size_t length = strlen(path);
    char *labels = SX_ZEROS(arena, char, length + sizeof ".gz");
    if (!labels)
        return NULL;
    memcpy(labels, path, length + 1);
    char *slash = strrchr(labels, '/'), *word = strstr(slash ? slash : labels, "images");
    if (!word)
        return NULL;
    for (const char *letter = "labels"; *letter; letter++)
        *word++ = *letter;
    char *rank = strstr(word, "idx");
    if (rank && rank[3] >= '2' && rank[3] <= '9')
        rank[3] = '1';
    if (access(labels, F_OK) == 0)
        return labels;
    /* One of the two may have been unpacked. */
    if (strcmp(labels + length - 3, ".gz") == 0)
        labels[length - 3] = '\0';
    else
        memcpy(labels + length, ".gz", sizeof ".gz");
    return access(labels, F_OK) == 0 ? labels : NULL;
}

static sx_status spell_labels(const sx_source *source, size_t count, sx_spellings *spellings,
                              sx_spelling_id *ids, sx_error *error) {
    array labels;
    SX_TRY(read_header(source, &labels, error));
    if (labels.rows != count || labels.dims != 1)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has %zu labels for %zu images", source->name,
                       labels.rows * labels.dims, count);
    for (size_t i = 0; i < count; i++) {
        char text[SX_NUMBER_TEXT];
        double value = value_at(&labels, i);
        sx_field label = {text, isnan(value) ? 0 : sx_format_double(value, text)};
        SX_TRY(
            sx_in_file(source->name, sx_spellings_add(spellings, label, 1, &ids[i], error), error));
    }
    return SX_OK;
}

static sx_status read_labels(const sx_request *request, const char *name, sx_spellings *spellings,
                             sx_raw_rows *rows, sx_error *error) {
    const char *path = sx_idx_labels_path(request->path, &spellings->arena);
    sx_spelling_id *ids = SX_ZEROS(&spellings->arena, sx_spelling_id, rows->x.rows);
    if (spellings->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    if (path) {
        sx_source source;
        SX_TRY(sx_source_open(&source, path, error));
        sx_status status = spell_labels(&source, rows->x.rows, spellings, ids, error);
        sx_source_close(&source);
        SX_TRY(status);
    } else if (request->intent == SX_TO_PREDICT) {
        SX_TRY(sx_spellings_add(spellings, sx_field_of(""), rows->x.rows, ids, error));
    } else {
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s: no labels file lies beside it. Name the images file, such as "
                       "train-images-idx3-ubyte, and keep train-labels-idx1-ubyte in its folder",
                       name);
    }
    return sx_in_file(name, sx_classify(request, spellings, ids, rows, error), error);
}

typedef struct {
    const array *images;
    sx_raw_rows *rows;
} conversion;

static void convert_share(void *work, sx_member me) {
    const conversion *job = work;
    const sx_raw_rows *rows = job->rows;
    size_t dims = rows->x.dims;
    sx_span share = sx_team_share(me, rows->x.rows, 1);
    for (size_t i = share.begin; i < share.end; i++) {
        size_t first = (rows->origin ? rows->origin[i] : i) * dims;
        double *restrict x = rows->x.values + i * dims;
        const uint8_t *bytes = job->images->values + first;
        if (job->images->type == UINT8)
            for (size_t j = 0; j < dims; j++)
                x[j] = bytes[j];
        else
            for (size_t j = 0; j < dims; j++)
                x[j] = value_at(job->images, first + j);
    }
}

static sx_status check_values(const char *name, const array *images, sx_error *error) {
    for (size_t i = 0; images->type >= FLOAT && i < images->rows * images->dims; i++)
        if (!(fabs(value_at(images, i)) <= SX_MAX_MAGNITUDE))
            return SX_FAIL(error, SX_ERR_INPUT,
                           "%s, image %zu: value %zu is not a number, or is above 1e100", name,
                           i / images->dims + 1, i % images->dims + 1);
    return SX_OK;
}

/* The labels come first, so that images of other classes never become doubles. */
sx_status sx_read_idx(const sx_request *request, const sx_source *source, sx_raw_rows *rows,
                      sx_error *error) {
    array images;
    SX_TRY(read_header(source, &images, error));
    SX_TRY(check_values(source->name, &images, error));
    rows->reading.format = "IDX";
    rows->x.rows = images.rows;
    rows->x.dims = images.dims;
    sx_spellings spellings = {0};
    sx_status status = read_labels(request, source->name, &spellings, rows, error);
    sx_spellings_free(&spellings);
    SX_TRY(status);
    SX_TRY(sx_storage_allocate(&rows->x, source->name, SX_DENSE, sx_source_held(source), error));
    conversion job = {&images, rows};
    double seconds = (double)(rows->x.rows * rows->x.dims) * SECONDS_A_VALUE;
    sx_team_run(request->context, sx_data_team(request->context, seconds), convert_share, &job);
    return SX_OK;
}
