/* A file's bytes in memory. */
#ifndef SX_DATA_SOURCE_H
#define SX_DATA_SOURCE_H

#include <stddef.h>

#include "base/error.h"

#define SX_MAX_LINE ((size_t)64 << 20)

typedef struct {
    const char *name;        /* for messages: the path, borrowed, or "standard input" */
    const char *begin, *end; /* not terminated */
    void *block;             /* what holds the bytes */
    size_t mapped;           /* its size if it is a mapping, else 0 */
} sx_source;

/* "-" is standard input, and gzip is undone. A stream is refused as soon as it outgrows memory or
 * a line of text outgrows SX_MAX_LINE. After a failure there is nothing to close. */
sx_status sx_source_open(sx_source *source, const char *path, sx_error *error);

/* Makes the bytes text: converts them from `encoding`, if one is given, and skips a byte order
 * mark. UTF-16 without an encoding, and binary files, get a message that says what they are. */
sx_status sx_source_as_text(sx_source *source, const char *encoding, sx_error *error);

void sx_source_close(sx_source *source);

/* The line, from 1, that holds the byte `at`. It counts from the top, so it is for messages. */
size_t sx_source_line(const sx_source *source, const char *at);

#endif
