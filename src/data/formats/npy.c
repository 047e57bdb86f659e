/* NumPy's .npy: a magic string, a version, the length of a header, and the header, such as
 * {'descr': '<f8', 'fortran_order': False, 'shape': (800, 8), }. The values follow. */
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "data/formats/array.h"
#include "separatrix/matrix.h"

enum { VERSION_AT = 6, LENGTH_AT = 8, LONGEST_HEADER = 1024, WIDEST_TEXT = 1024 };

bool sx_is_npy(const sx_source *source) {
    return memcmp(source->begin, "\x93NUMPY", VERSION_AT) == 0;
}

/* What follows a key and its colon, or "". */
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool read_type(const char *type, sx_array *array) {
    if (!*type || !strchr("<>|=", type[0]) || !type[1])
        return false;
    size_t count = sx_min(strtoul(type + 2, NULL, 10), WIDEST_TEXT + 1);
    array->big_endian = type[0] == '>';
    array->kind = type[1];
    array->width = array->kind == 'U' ? 4 * count : count;
    if (strchr("SU", array->kind))
        return count && array->width <= WIDEST_TEXT;
    bool known_width = count == 2 || count == 4 || count == 8 || (count == 1 && array->kind != 'f');
    return known_width && strchr("buif", array->kind);
}

static bool read_shape(const char *at, sx_array *array) {
    if (*at++ != '(')
        return false;
    array->dims = 1;
    size_t rank = 0;
    for (char *end = NULL; *at >= '0' && *at <= '9'; at = end + strspn(end, "L, "), rank++) {
        size_t size = sx_min(strtoul(at, &end, 10), SX_MAX_ROWS + 1);
        if (!rank)
            array->rows = size;
        else if (array->dims <= SX_MAX_DIMS)
            array->dims *= size;
    }
    return *at == ')' && (rank <= 2 || !array->by_column);
}

sx_status sx_npy_header(const sx_source *source, sx_array *array, sx_error *error) {
    const unsigned char *file = (const unsigned char *)source->begin;
    size_t width = file[VERSION_AT] == 1 ? 2 : 4, start = LENGTH_AT + width;
    size_t length = sx_bytes_value(file + LENGTH_AT, width, false);
    if (sx_source_size(source) < start + length)
        return SX_FAIL(error, SX_ERR_INPUT, "%s is cut short within its header", source->name);
    char header[LONGEST_HEADER + 1] = "";
    memcpy(header, file + start, sx_min(length, LONGEST_HEADER));
    *array = (sx_array){"NumPy array", file + start + length,
                        .by_column = *value_of(header, "fortran_order") == 'T'};
    if (!read_type(value_of(header, "descr"), array))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s holds Python objects, records or another type that cannot be read; save "
                       "X.astype(float), or for labels y.astype(str)",
                       source->name);
    if (!read_shape(value_of(header, "shape"), array))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s has a shape that cannot be read; save X.reshape(len(X), -1)",
                       source->name);
    return SX_OK;
}
