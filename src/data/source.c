#include "data/source.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "data/storage.h"
#include "data/unpack.h"
#include "kernels/lines.h"
#include "machine/memory.h"

enum { STEP = 64 << 10, SNIFFED = 4096, MEMORY_SHARE = 4 };
enum { SHRUNK = -1 }; /* in place of an errno */
#define SECONDS_A_BYTE 0.3e-9

sx_fast_path sx_path_data_on_disk = {.name = "data.on_disk"};

static sx_status cannot_read(const char *name, int cause, sx_error *error) {
    if (cause == SHRUNK)
        return SX_FAIL(error, SX_ERR_INPUT, "%s changed while it was read", name);
    return SX_FAIL(error, cause == ENOMEM ? SX_ERR_MEMORY : SX_ERR_INPUT, "cannot read %s: %s",
                   name, strerror(cause));
}

/* Reads until the buffer has `enough` bytes, or the file ends. */
static sx_status read_stream(int file, size_t enough, sx_buffer *buffer, sx_error *error) {
    for (ptrdiff_t got = 1; got > 0 && buffer->size < enough;) {
        SX_TRY(sx_buffer_reserve(buffer, STEP, error));
        got = sx_read_some(file, buffer->bytes + buffer->size, STEP);
        if (got < 0)
            return cannot_read(buffer->name, errno, error);
        SX_TRY(sx_buffer_advance(buffer, (size_t)got, error));
    }
    return SX_OK;
}

typedef struct {
    int file;
    char *bytes;
    atomic_int failure; /* an errno */
} copying;

static void copy_span(void *work, sx_span span) {
    copying *job = work;
    while (span.begin < span.end && !job->failure) {
        ssize_t got =
            pread(job->file, job->bytes + span.begin, span.end - span.begin, (off_t)span.begin);
        if (got > 0)
            span.begin += (size_t)got;
        else if (!got || errno != EINTR)
            job->failure = got ? errno : SHRUNK;
    }
}

static sx_status copy_to_memory(int file, size_t size, const sx_context *context, sx_source *source,
                                sx_error *error) {
    sx_buffer buffer = {.name = source->name};
    SX_TRY(sx_buffer_reserve(&buffer, size, error));
    copying job = {file, buffer.bytes, 0};
    sx_share_rows(context, size, (double)size * SECONDS_A_BYTE, copy_span, &job);
    buffer.size = size;
    return sx_buffer_finish(&buffer,
                            job.failure ? cannot_read(source->name, job.failure, error) : SX_OK,
                            source, error);
}

/* Maps a nameless copy, whose pages the system can drop once they are parsed. */
static sx_status copy_to_disk(int file, size_t size, sx_source *source, sx_error *error) {
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/var/tmp";
    int copy = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    size_t mapped = size + SX_SOURCE_PADDING;
    ssize_t sent = copy < 0 ? -1 : 1;
    for (off_t done = 0; sent > 0 && (size_t)done < size;)
        sent = sendfile(copy, file, &done, size - (size_t)done);
    char *block = sent > 0 && ftruncate(copy, (off_t)mapped) == 0
                      ? mmap(NULL, mapped, PROT_READ, MAP_SHARED, copy, 0)
                      : MAP_FAILED;
    int cause = sent ? errno : SHRUNK;
    if (copy >= 0)
        close(copy);
    if (block != MAP_FAILED) {
        *source = (sx_source){source->name, block, block + size, block, mapped};
        return SX_OK;
    }
    if (cause == SHRUNK || cause == ENOMEM)
        return cannot_read(source->name, cause, error);
    return SX_FAIL(error, SX_ERR_SYSTEM,
                   "%s is too large to hold in memory, and cannot be copied to %s: %s; set TMPDIR "
                   "to a disk with room for it",
                   source->name, folder, strerror(cause));
}

/* A file is copied, since a mapping of it would kill the process if it were truncated meanwhile.
 * `head` gets its first bytes. */
static sx_status read_file(int file, const sx_context *context, sx_buffer *head, sx_source *source,
                           sx_error *error) {
    SX_TRY(read_stream(file, SX_PACKED_HEAD, head, error));
    if (head->size < SX_PACKED_HEAD)
        memset(head->bytes + head->size, 0, SX_PACKED_HEAD - head->size);
    sx_buffer all = {.name = source->name};
    if (sx_is_packed(head->bytes))
        return sx_buffer_finish(&all, sx_unpack(head, file, &all, error), source, error);
    struct stat facts;
    if (head->size == STEP && fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) &&
        facts.st_size > STEP && lseek(file, 0, SEEK_CUR) == STEP) {
        size_t size = (size_t)facts.st_size;
        return sx_take_path(&sx_path_data_on_disk, size > sx_memory_limit() / MEMORY_SHARE)
                   ? copy_to_disk(file, size, source, error)
                   : copy_to_memory(file, size, context, source, error);
    }
    all = *head;
    head->bytes = NULL;
    return sx_buffer_finish(
        &all, all.size < SX_PACKED_HEAD ? SX_OK : read_stream(file, SIZE_MAX, &all, error), source,
        error);
}

sx_status sx_source_open_with(sx_source *source, const char *path, const sx_context *context,
                              sx_error *error) {
    bool piped = strcmp(path, "-") == 0;
    *source = (sx_source){.name = piped ? "standard input" : path};
    int file = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return cannot_read(source->name, errno, error);
    sx_buffer head = {.name = source->name};
    sx_status status = read_file(file, context, &head, source, error);
    free(head.bytes);
    if (!piped)
        close(file);
    return status;
}

sx_status sx_source_open(sx_source *source, const char *path, sx_error *error) {
    return sx_source_open_with(source, path, &(sx_context){.threads = 1}, error);
}

static sx_status convert_all(iconv_t converter, const sx_source *source, const char *encoding,
                             sx_buffer *text, sx_error *error) {
    char *in = (char *)source->begin; /* iconv does not write to it */
    size_t in_left = sx_source_size(source);
    for (;;) {
        SX_TRY(sx_buffer_reserve(text, STEP, error));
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
    sx_buffer text = {.name = source->name};
    sx_status status = convert_all(converter, source, encoding, &text, error);
    iconv_close(converter);
    return sx_buffer_finish(&text, status, source, error);
}

static bool starts_with(const sx_source *source, const char *magic) {
    return strncmp(source->begin, magic, strlen(magic)) == 0;
}

static bool is_marked_utf16(const sx_source *source) {
    return starts_with(source, "\xff\xfe") || starts_with(source, "\xfe\xff");
}

typedef struct {
    const char *magic, *description;
} other_format;

static const other_format binary_formats[] = {
    {"MATLAB", "a MATLAB .mat file; export it with writematrix([X y], 'data.csv'), or in Octave "
               "with csvwrite"},
    {"\xd0\xcf\x11\xe0", "an Excel .xls workbook; export the sheet with File > Save As > CSV"},
    {"PAR1", "a Parquet file; export it with pandas.read_parquet(path).to_csv('data.csv')"},
    {"ARROW1",
     "an Arrow or Feather file; export it with pandas.read_feather(path).to_csv('data.csv')"},
    {"\x89HDF", "an HDF5 file; export its arrays with numpy.save"},
    {"\x80", "a Python pickle; export its data with numpy.save or to_csv"},
    {"RDX", "an R data file; export its table with write.csv"},
    {"X\n", "an R data file; export its table with write.csv"},
    {"7z\xbc\xaf", "a 7z archive; unpack it"},
    {"Rar!", "a RAR archive; unpack it"},
    {"\x1f\x9d", "a .Z file; unpack it with uncompress"},
    {"\x1f\x8b", "packed twice; unpack it"},
    {"PK\3\4", "packed twice; unpack it"},
    {"", "binary; export it as CSV, or if it is UTF-16 text, set encoding = UTF-16LE or UTF-16BE"},
};

static const other_format text_formats[] = {
    {"{\"", "JSON; export it with pandas.read_json(path, lines=True).to_csv('data.csv')"},
    {"[{", "JSON; export it with pandas.read_json(path).to_csv('data.csv')"},
    {"<!DOCTYPE", "a web page; download the raw file that it shows"},
    {"version https://git-lfs", "a Git LFS pointer; fetch the data with git lfs pull"},
    {"%%MatrixMarket", "a Matrix Market file; export it with sklearn.datasets.dump_svmlight_file"},
    {"", NULL},
};

/* The last format matches anything. */
static const char *describe(const sx_source *source, const other_format *format) {
    while (!starts_with(source, format->magic))
        format++;
    return format->description;
}

sx_status sx_source_as_text(sx_source *source, const char *encoding, sx_error *error) {
    if (encoding && *encoding)
        SX_TRY(convert(source, encoding, error));
    if (is_marked_utf16(source))
        return SX_FAIL(error, SX_ERR_INPUT, "%s is UTF-16 text; save it as UTF-8", source->name);
    if (memchr(source->begin, 0, sx_min(sx_source_size(source), SNIFFED)))
        return SX_FAIL(error, SX_ERR_INPUT, "%s cannot be read as text, since it is %s",
                       source->name, describe(source, binary_formats));
    if (starts_with(source, "\xef\xbb\xbf"))
        source->begin += 3;
    return SX_OK;
}

sx_status sx_source_as_data_text(sx_source *source, const char *encoding, sx_error *error) {
    if ((!encoding || !*encoding) && is_marked_utf16(source))
        encoding = source->begin[2] || source->begin[3] || sx_source_size(source) < 4 ? "UTF-16"
                                                                                      : "UTF-32";
    SX_TRY(sx_source_as_text(source, encoding, error));
    const char *other = describe(source, text_formats);
    return other ? SX_FAIL(error, SX_ERR_INPUT, "%s is %s", source->name, other) : SX_OK;
}

void sx_source_close(sx_source *source) {
    if (source->mapped)
        munmap(source->block, source->mapped);
    else
        free(source->block);
    *source = (sx_source){0};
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
