/* Bytes that arrive piece by piece, and become a source. */
#ifndef SX_DATA_BUFFER_H
#define SX_DATA_BUFFER_H

#include "data/source.h"

/* All zeros but the name is empty. */
typedef struct {
    const char *name; /* for messages */
    char *bytes;
    size_t size, capacity; /* a source's padding comes on top of the capacity */
    size_t line_start;     /* of the last line that has arrived */
} sx_buffer;

/* Makes room for at least `more` bytes. Text may take two thirds of memory; the rest is for the
 * numbers in it. */
sx_status sx_buffer_reserve(sx_buffer *buffer, size_t more, sx_error *error);

/* Counts bytes that were written at the end, and refuses text whose last line has grown too long.
 */
sx_status sx_buffer_advance(sx_buffer *buffer, size_t count, sx_error *error);

/* Ends the buffer, and passes `status` on. If that is SX_OK, the bytes replace the source's. */
sx_status sx_buffer_finish(sx_buffer *buffer, sx_status status, sx_source *source, sx_error *error);

#endif
