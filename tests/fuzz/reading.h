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

/* Training rows are finite and labelled, and no later reading of the file has fewer rows. */
static inline void read_both_ways(const char *path, const sx_read_options *options) {
    sx_dataset *training = NULL, *again = NULL;
    sx_error error;
    if (sx_read(path, options, NULL, &training, &error) != SX_OK) {
        require(strlen(error.message) > 0);
        return;
    }
    const sx_matrix *matrix = sx_dataset_matrix(training);
    require(memchr(matrix->y, 1, matrix->rows) && memchr(matrix->y, -1, matrix->rows) &&
            !memchr(matrix->y, 0, matrix->rows));
    for (size_t i = 0; i < matrix->rows * matrix->dims; i++)
        require(isfinite(matrix->x[i]));
    if (sx_read_like(path, sx_dataset_schema(training), options, NULL, &again, &error) == SX_OK)
        require(sx_dataset_matrix(again)->dims == matrix->dims &&
                sx_dataset_matrix(again)->rows >= matrix->rows);
    sx_dataset_free(again);
    sx_dataset_free(training);
}

/* A few bytes of LIBSVM text can ask for gigabytes, which is allowed but makes fuzzing crawl. */
static inline bool has_large_index(const uint8_t *bytes, size_t size) {
    for (size_t i = 0, digits = 0; i < size; i++) {
        if (bytes[i] == ':' && digits > 3 && digits < 8)
            return true;
        digits = bytes[i] >= '0' && bytes[i] <= '9' ? digits + (digits || bytes[i] != '0') : 0;
    }
    return false;
}

#endif
