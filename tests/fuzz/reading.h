/* What the targets for data files share: reading one for training, and again as if to predict. */
#ifndef SX_TESTS_FUZZ_READING_H
#define SX_TESTS_FUZZ_READING_H

#include <math.h>
#include <string.h>

#include "input.h"
#include "separatrix/read.h"

static inline void require(bool holds) {
    if (!holds)
        abort();
}

/* One byte chooses among the options. */
static inline sx_read_options options_from(uint8_t byte) {
    static const char *const labels[] = {NULL, NULL, "1", "a"};
    return (sx_read_options){.missing = (sx_missing)((byte & 3) % 3),
                             .header = (sx_header)((byte >> 2 & 3) % 3),
                             .label = labels[byte >> 4 & 3],
                             .positive = byte & 64 ? "1" : NULL,
                             .scale = byte & 128 ? SX_SCALE_STANDARD : SX_SCALE_MINMAX};
}

/* Values are finite, and sparse rows store no zeros and have ascending columns. */
static inline void require_sound(const sx_features *x) {
    for (size_t i = 0, k = 0; i < x->rows; i++)
        for (size_t first = k; k < (x->starts ? x->starts[i + 1] : (i + 1) * x->dims); k++) {
            require(isfinite(x->values[k]));
            if (x->starts)
                require(x->values[k] != 0 && x->columns[k] < x->dims &&
                        (k == first || x->columns[k] > x->columns[k - 1]));
        }
}

/* Training rows are sound and have every class, and no later reading of the file has fewer rows. */
static inline void read_both_ways(const char *path, const sx_read_options *options) {
    sx_dataset *training = NULL, *again = NULL;
    sx_error error;
    if (sx_read(path, options, NULL, &training, &error) != SX_OK) {
        require(strlen(error.message) > 0);
        return;
    }
    const sx_data *data = sx_dataset_data(training);
    bool seen[SX_MAX_CLASSES] = {0};
    for (size_t i = 0; i < data->x.rows; i++) {
        require(data->classes[i] >= 0 && (size_t)data->classes[i] < data->class_count);
        seen[data->classes[i]] = true;
    }
    require(!memchr(seen, false, data->class_count));
    require_sound(&data->x);
    if (sx_read_like(path, sx_dataset_schema(training), options, NULL, &again, &error) == SX_OK) {
        const sx_features *x = &sx_dataset_data(again)->x;
        require(x->dims == data->x.dims && x->rows >= data->x.rows);
    }
    sx_dataset_free(again);
    sx_dataset_free(training);
}

static inline void read_behind(const char *first_line, const uint8_t *bytes, size_t size,
                               const sx_read_options *options) {
    size_t head = strlen(first_line);
    uint8_t *text = malloc(head + size + 1);
    require(text != NULL);
    memcpy(text, first_line, head + 1);
    memcpy(text + head, bytes, size);
    read_both_ways(input_file(text, head + size), options);
    free(text);
}

/* A few bytes of LIBSVM text can ask for gigabytes, which is allowed but makes fuzzing crawl. */
static inline bool has_large_index(const uint8_t *bytes, size_t size) {
    for (size_t i = 0, digits = 0; i < size; i++) {
        if (bytes[i] == ':' && digits > 3 && digits < 10)
            return true;
        digits = bytes[i] >= '0' && bytes[i] <= '9' ? digits + (digits || bytes[i] != '0') : 0;
    }
    return false;
}

#endif
