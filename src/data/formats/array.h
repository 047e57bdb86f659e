/* Binary arrays, as IDX and NumPy files hold them. The first dimension is the rows. */
#ifndef SX_DATA_FORMATS_ARRAY_H
#define SX_DATA_FORMATS_ARRAY_H

#include "data/source.h"

typedef struct {
    const char *format; /* its name, for the summary */
    const unsigned char *values;
    char kind;    /* as NumPy has it: b, u, i or f for numbers, S for bytes, U for code points */
    size_t width; /* of a value, in bytes */
    bool big_endian, by_column;
    size_t rows, dims;
} sx_array;

bool sx_is_idx(const sx_source *source);
bool sx_is_npy(const sx_source *source);

/* These read a header. A shape past the limits is only sure to stay past them. */
sx_status sx_idx_header(const sx_source *source, sx_array *array, sx_error *error);
sx_status sx_npy_header(const sx_source *source, sx_array *array, sx_error *error);

/* Reads the header of either format, and checks it against the limits and the file's size. */
sx_status sx_array_open(const sx_source *source, sx_array *array, sx_error *error);

/* A number, by its place in the file. */
double sx_array_value(const sx_array *array, size_t index);

/* An unsigned number of up to eight bytes. */
static inline size_t sx_bytes_value(const unsigned char *bytes, size_t width, bool big_endian) {
    size_t value = 0;
    for (size_t i = 0; i < width; i++)
        value = value << 8 | bytes[big_endian ? i : width - 1 - i];
    return value;
}

#endif
