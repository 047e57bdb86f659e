/* A file's bytes in memory. */
#ifndef SX_DATA_SOURCE_H
#define SX_DATA_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/fast_path.h"
#include "separatrix/context.h"

#define SX_MAX_LINE ((size_t)64 << 20)

enum { SX_SOURCE_PADDING = 128 }; /* zeros after the end, so that parsers may read ahead */

typedef struct {
    const char *name; /* for messages: the path, borrowed, or "standard input" */
    const char *begin, *end;
    void *block;   /* what holds the bytes */
    size_t mapped; /* its size if it is a mapping, else 0 */
} sx_source;

/* A file too large to hold beside its numbers is read from a temporary copy. */
extern sx_fast_path sx_path_data_on_disk;

/* "-" is standard input, and compression is undone. A stream is refused as soon as it outgrows
 * memory or a line of text outgrows SX_MAX_LINE. After a failure there is nothing to close. */
sx_status sx_source_open(sx_source *source, const char *path, sx_error *error);

/* The same on the context's threads. */
sx_status sx_source_open_with(sx_source *source, const char *path, const sx_context *context,
                              sx_error *error);

/* Makes the bytes text: converts them from `encoding`, if one is given, and skips a byte order
 * mark. UTF-16 without an encoding, and binary files, get a message that says what they are. */
sx_status sx_source_as_text(sx_source *source, const char *encoding, sx_error *error);

/* The same for a file that is never written to, whose byte order mark may give the encoding. */
sx_status sx_source_as_data_text(sx_source *source, const char *encoding, sx_error *error);

void sx_source_close(sx_source *source);

static inline size_t sx_source_size(const sx_source *source) {
    return (size_t)(source->end - source->begin);
}

/* The memory that the bytes take up and cannot give back. */
static inline size_t sx_source_held(const sx_source *source) {
    return source->mapped ? 0 : sx_source_size(source);
}

/* The line, from 1, that holds the byte `at`. It counts from the top, so it is for messages. */
size_t sx_source_line(const sx_source *source, const char *at);

/* Fails with SX_ERR_INPUT and a message that starts with the file's name and the line of `at`. */
#define SX_FAIL_AT(source, at, error, ...)                                               \
    (sx_error_set(error, SX_ERR_INPUT, __VA_ARGS__), sx_source_blame(source, at, error), \
     SX_ERR_INPUT)
void sx_source_blame(const sx_source *source, const char *at, sx_error *error);

/* The first line end at or after `at`, or `end`. */
const char *sx_line_end(const char *at, const char *end);

/* Refuses a line that is too long or holds a zero byte. */
sx_status sx_line_check(const sx_source *source, const char *begin, const char *end,
                        sx_error *error);

static inline bool sx_is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static inline bool sx_is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline const char *sx_skip_blanks(const char *at) {
    while (sx_is_blank(*at))
        at++;
    return at;
}

#endif
