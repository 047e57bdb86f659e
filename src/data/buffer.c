#include "data/buffer.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "machine/memory.h"

enum { SMALL = 1 << 20 }; /* bytes that are not worth asking for the memory limit */

sx_status sx_buffer_reserve(sx_buffer *buffer, size_t more, sx_error *error) {
    if (buffer->bytes && more <= buffer->capacity - buffer->size)
        return SX_OK;
    size_t needed = buffer->size + more, capacity = sx_max(needed, 2 * buffer->capacity);
    if (capacity > SMALL)
        capacity = sx_min(capacity, sx_memory_limit() / 3 * 2);
    char *bytes = NULL;
    if (capacity >= needed)
        bytes = buffer->bytes ? realloc(buffer->bytes, capacity + SX_SOURCE_PADDING)
                              : sx_alloc_large(capacity + SX_SOURCE_PADDING, 1);
    char limit[SX_HUMAN_TEXT];
    if (!bytes)
        return SX_FAIL(error, SX_ERR_MEMORY,
                       "%s is too large for the %s of memory that this process may use",
                       buffer->name, sx_human_bytes((double)sx_memory_limit(), limit));
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return SX_OK;
}

/* IDX and NumPy files have no lines. */
static bool is_array(const sx_buffer *buffer) {
    const char *head = buffer->bytes;
    return buffer->size > 6 &&
           ((!head[0] && !head[1] && head[2]) || memcmp(head, "\x93NUMPY", 6) == 0);
}

sx_status sx_buffer_advance(sx_buffer *buffer, size_t count, sx_error *error) {
    size_t fresh = buffer->size;
    buffer->size += count;
    if (is_array(buffer))
        return SX_OK;
    for (size_t i = buffer->size; i > fresh; i--)
        if (sx_is_line_end(buffer->bytes[i - 1])) {
            buffer->line_start = i;
            break;
        }
    if (buffer->size - buffer->line_start > SX_MAX_LINE)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has a line longer than the limit of 64 MiB",
                       buffer->name);
    return SX_OK;
}

sx_status sx_buffer_finish(sx_buffer *buffer, sx_status status, sx_source *source,
                           sx_error *error) {
    if (status == SX_OK)
        status = sx_buffer_reserve(buffer, 0, error);
    if (status != SX_OK) {
        free(buffer->bytes);
        return status;
    }
    memset(buffer->bytes + buffer->size, 0, SX_SOURCE_PADDING);
    char *snug = buffer->capacity > buffer->size + SMALL
                     ? realloc(buffer->bytes, buffer->size + SX_SOURCE_PADDING)
                     : NULL;
    char *bytes = snug ? snug : buffer->bytes;
    sx_source_close(source);
    *source = (sx_source){buffer->name, bytes, bytes + buffer->size, bytes, 0};
    return SX_OK;
}
