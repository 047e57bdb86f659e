#include "data/source.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/text.h"
#include "kernels/lines.h"
#include "machine/memory.h"

enum { SMALLEST_MAPPED = 256 << 10, READ_STEP = 4 << 20 };

typedef struct {
    char *bytes;
    size_t size, capacity; /* the padding comes on top of the capacity */
} buffer;

static sx_status cannot_read(const char *name, sx_error *error) {
    int cause = errno;
    return SX_FAIL(error, cause == ENOMEM ? SX_ERR_MEMORY : SX_ERR_INPUT, "cannot read %s: %s",
                   name, strerror(cause));
}

static sx_status too_large(const char *name, sx_error *error) {
    char limit[SX_HUMAN_TEXT];
    return SX_FAIL(error, SX_ERR_MEMORY,
                   "%s is too large for the %s of memory that this process may use", name,
                   sx_human_bytes((double)sx_memory_limit(), limit));
}

/* Text may take two thirds of memory; the rest is for the numbers in it. */
static sx_status grow(buffer *text, const char *name, sx_error *error) {
    size_t capacity = sx_min(sx_max(2 * text->capacity, 64 << 10), sx_memory_limit() / 3 * 2);
    char *bytes =
        capacity > text->capacity ? realloc(text->bytes, capacity + SX_SOURCE_PADDING) : NULL;
    if (!bytes)
        return too_large(name, error);
    text->bytes = bytes;
    text->capacity = capacity;
    return SX_OK;
}

/* Ends the buffer: its bytes replace the source's if all went well. */
static sx_status adopt(sx_source *source, buffer *text, sx_status status) {
    if (status != SX_OK) {
        free(text->bytes);
        return status;
    }
    memset(text->bytes + text->size, 0, SX_SOURCE_PADDING);
    char *snug = realloc(text->bytes, text->size + SX_SOURCE_PADDING);
    char *bytes = snug ? snug : text->bytes;
    const char *name = source->name;
    sx_source_close(source);
    *source = (sx_source){name, bytes, bytes + text->size, bytes, 0};
    return SX_OK;
}

/* Follows where the last line starts as bytes arrive from `fresh` on. IDX files have no lines. */
static bool last_line_too_long(const buffer *text, size_t fresh, size_t *line_start) {
    if (text->size > 2 && !text->bytes[0] && !text->bytes[1] && text->bytes[2])
        return false;
    for (size_t i = text->size; i > fresh; i--)
        if (sx_is_line_end(text->bytes[i - 1])) {
            *line_start = i;
            break;
        }
    return text->size - *line_start > SX_MAX_LINE;
}

static sx_status read_all(gzFile stream, const char *name, buffer *text, sx_error *error) {
    size_t line_start = 0;
    for (int got = 1; got > 0;) {
        if (text->size == text->capacity)
            SX_TRY(grow(text, name, error));
        size_t fresh = text->size;
        got = gzread(stream, text->bytes + fresh,
                     (unsigned)sx_min(text->capacity - fresh, READ_STEP));
        text->size += got > 0 ? (size_t)got : 0;
        if (last_line_too_long(text, fresh, &line_start))
            return SX_FAIL(error, SX_ERR_INPUT, "%s has a line longer than the limit of 64 MiB",
                           name);
    }
    int code = Z_OK;
    gzerror(stream, &code);
    if (code == Z_ERRNO)
        return cannot_read(name, error);
    if (code == Z_MEM_ERROR)
        return SX_OUT_OF_MEMORY(error);
    if (code != Z_OK)
        return SX_FAIL(error, SX_ERR_INPUT, "%s: the gzip data is %s", name,
                       code == Z_BUF_ERROR ? "cut short" : "damaged");
    return SX_OK;
}

/* zlib passes on as they are the bytes that are not gzip. Closes `file`. */
static sx_status read_stream(sx_source *source, int file, sx_error *error) {
    gzFile stream = gzdopen(file, "rb");
    if (!stream) {
        close(file);
        return SX_OUT_OF_MEMORY(error);
    }
    gzbuffer(stream, 32 << 10);
    buffer text = {0};
    sx_status status = read_all(stream, source->name, &text, error);
    gzclose(stream);
    return adopt(source, &text, status);
}

/* The file is laid over a slightly larger run of zeros, which gives the padding. Closes `file`. */
static sx_status map_file(sx_source *source, int file, size_t size, sx_error *error) {
    size_t mapped = size + SX_SOURCE_PADDING;
    char *block = mmap(NULL, mapped, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sx_status status = block == MAP_FAILED ? too_large(source->name, error) : SX_OK;
    if (status == SX_OK) {
        *source = (sx_source){source->name, block, block + size, block, mapped};
        if (mmap(block, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) == MAP_FAILED) {
            status = cannot_read(source->name, error);
            sx_source_close(source);
        }
    }
    close(file);
    return status;
}

static bool is_gzip(int file) {
    char magic[2];
    return pread(file, magic, 2, 0) == 2 && memcmp(magic, "\x1f\x8b", 2) == 0;
}

sx_status sx_source_open(sx_source *source, const char *path, sx_error *error) {
    bool piped = strcmp(path, "-") == 0;
    *source = (sx_source){.name = piped ? "standard input" : path};
    int file = piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return cannot_read(source->name, error);
    struct stat facts;
    if (!piped && fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) &&
        facts.st_size >= SMALLEST_MAPPED && !is_gzip(file))
        return map_file(source, file, (size_t)facts.st_size, error);
    return read_stream(source, file, error);
}

static sx_status convert_all(iconv_t converter, const sx_source *source, const char *encoding,
                             buffer *text, sx_error *error) {
    char *in = (char *)source->begin; /* iconv does not write to it */
    size_t in_left = (size_t)(source->end - source->begin);
    for (;;) {
        SX_TRY(grow(text, source->name, error));
        char *out = text->bytes + text->size;
        size_t out_left = text->capacity - text->size;
        size_t result = iconv(converter, &in, &in_left, &out, &out_left);
        text->size = text->capacity - out_left;
        if (result != (size_t)-1)
            return SX_OK;
        if (errno != E2BIG)
            return SX_FAIL(error, SX_ERR_INPUT, "%s: byte %td is not %s; check the encoding",
                           source->name, in - source->begin + 1, encoding);
    }
}

static sx_status convert(sx_source *source, const char *encoding, sx_error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return SX_FAIL(error, SX_ERR_INPUT, "unknown encoding \"%s\"; `iconv -l` lists them",
                       encoding);
    buffer text = {0};
    sx_status status = convert_all(converter, source, encoding, &text, error);
    iconv_close(converter);
    return adopt(source, &text, status);
}

static bool starts_with(const sx_source *source, const char *magic) {
    return strncmp(source->begin, magic, strlen(magic)) == 0;
}

sx_status sx_source_as_text(sx_source *source, const char *encoding, sx_error *error) {
    if (encoding && *encoding)
        SX_TRY(convert(source, encoding, error));
    if (starts_with(source, "\xff\xfe") || starts_with(source, "\xfe\xff"))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s is UTF-16 text: set encoding = UTF-16, or save it as UTF-8",
                       source->name);
    if (memchr(source->begin, 0, sx_min((size_t)(source->end - source->begin), 4096)))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s holds zero bytes, so it is not plain text. Save a workbook as CSV, "
                       "unpack an archive, and for UTF-16 set encoding = UTF-16LE or UTF-16BE",
                       source->name);
    if (starts_with(source, "\xef\xbb\xbf"))
        source->begin += 3;
    return SX_OK;
}

void sx_source_close(sx_source *source) {
    if (source->mapped)
        munmap(source->block, source->mapped);
    else
        free(source->block);
    *source = (sx_source){0};
}

void sx_source_release(const sx_source *source, const char *begin, const char *end) {
    if (!source->mapped)
        return;
    char *block = source->block;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t first = (size_t)(begin - block) / page * page,
           last = (size_t)(end - block) / page * page;
    madvise(block + first, last - first, MADV_DONTNEED);
}

size_t sx_source_line(const sx_source *source, const char *at) {
    return 1 + sx_lines_for(SX_ISA_AUTO)->count(source->begin, (size_t)(at - source->begin));
}

void sx_source_blame(const sx_source *source, const char *at, sx_error *error) {
    if (!error)
        return;
    bool goes_on = strncmp(error->message, "column ", strlen("column ")) == 0;
    sx_error_prefix(error, "%s, line %zu%s ", source->name, sx_source_line(source, at),
                    goes_on ? "," : ":");
}

/* Window by window, so that a file with only one kind of line end is not searched to its end. */
const char *sx_line_end(const char *at, const char *end) {
    for (size_t window = 256; at < end; at += window) {
        window = sx_min(2 * window, (size_t)(end - at));
        const char *feed = memchr(at, '\n', window);
        const char *carriage = memchr(at, '\r', feed ? (size_t)(feed - at) : window);
        if (carriage || feed)
            return carriage ? carriage : feed;
    }
    return end;
}

sx_status sx_line_check(const sx_source *source, const char *begin, const char *end,
                        sx_error *error) {
    if ((size_t)(end - begin) > SX_MAX_LINE)
        return SX_FAIL_AT(source, begin, error, "the line is longer than the limit of 64 MiB");
    if (memchr(begin, 0, (size_t)(end - begin)))
        return SX_FAIL_AT(source, begin, error, "a zero byte; the file is damaged, or is not text");
    return SX_OK;
}
