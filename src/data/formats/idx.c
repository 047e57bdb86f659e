/* IDX, the format of MNIST: two zero bytes, a type, the number of dimensions, their sizes, and the
 * values, all big-endian. The first dimension is the rows. Labels are in a second file. */
#include <string.h>
#include <unistd.h>

#include "data/formats/array.h"
#include "data/formats/formats.h"

static const struct {
    char kind;
    size_t width;
} types[] = {[8] = {'u', 1},  [9] = {'i', 1},  [11] = {'i', 2},
             [12] = {'i', 4}, [13] = {'f', 4}, [14] = {'f', 8}};

bool sx_is_idx(const sx_source *source) {
    const uint8_t *head = (const uint8_t *)source->begin;
    return !head[0] && !head[1] && head[2] < SX_COUNT(types) && types[head[2]].width && head[3];
}

sx_status sx_idx_header(const sx_source *source, sx_array *array, sx_error *error) {
    const uint8_t *head = (const uint8_t *)source->begin;
    size_t header = 4 + 4 * (size_t)head[3];
    if (sx_source_size(source) < header)
        return SX_FAIL(error, SX_ERR_INPUT, "%s is cut short within its header", source->name);
    *array = (sx_array){"IDX",
                        head + header,
                        types[head[2]].kind,
                        types[head[2]].width,
                        .big_endian = true,
                        .rows = sx_bytes_value(head + 4, 4, true),
                        .dims = 1};
    for (size_t at = 8; at < header && array->dims <= SX_MAX_DIMS; at += 4)
        array->dims *= sx_bytes_value(head + at, 4, true);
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
