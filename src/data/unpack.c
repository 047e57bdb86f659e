/* libarchive does it all, but it does not check gzip's CRC and would pass damaged data on. So zlib
 * inflates gzip, and libarchive gets what comes out. */
#include "data/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/arena.h"

enum { BLOCK = 128 << 10, STEP = 1 << 20, GZIP_WINDOW = 15 + 16, TAR_MARK_AT = 257 };

typedef struct {
    int file;
    bool gzip;
    z_stream stream; /* its input is what has been read and not yet used, in any format */
    bool in_member;  /* of the gzip file, which may have several */
    char packed[BLOCK], inflated[BLOCK];
} input;

static bool starts_with(const char *head, const char *magic) {
    return strncmp(head, magic, strlen(magic)) == 0;
}

bool sx_is_packed(const char *head) {
    bool bzip2 = starts_with(head, "BZh") && (starts_with(head + 4, "1AY&SY") || head[4] == 0x17);
    bool tar = !memcmp(head + TAR_MARK_AT, "ustar", sizeof "ustar") ||
               !memcmp(head + TAR_MARK_AT, "ustar  ", sizeof "ustar  ");
    return bzip2 || tar || starts_with(head, "\x1f\x8b") || starts_with(head, "\3757zXZ") ||
           starts_with(head, "\x28\xb5\x2f\xfd") || starts_with(head, "\x50\x2a\x4d\x18") ||
           starts_with(head, "PK\3\4");
}

ptrdiff_t sx_read_some(int file, char *bytes, size_t size) {
    ptrdiff_t got = 0;
    do
        got = read(file, bytes, size);
    while (got < 0 && errno == EINTR);
    return got;
}

static la_ssize_t fail(struct archive *archive, int code, const char *cause) {
    archive_set_error(archive, code, "%s", cause);
    return -1;
}

/* Returns the count of unused bytes, which is 0 only at the end, or -1. */
static la_ssize_t refill(struct archive *archive, input *in) {
    if (in->stream.avail_in)
        return in->stream.avail_in;
    ptrdiff_t got = sx_read_some(in->file, in->packed, BLOCK);
    if (got < 0)
        return fail(archive, errno, strerror(errno));
    in->stream.next_in = (Bytef *)in->packed;
    return in->stream.avail_in = (uInt)got;
}

/* As gzip does, it ignores bytes after the last member. */
static la_ssize_t inflate_block(struct archive *archive, input *in) {
    z_stream *stream = &in->stream;
    stream->next_out = (Bytef *)in->inflated;
    for (stream->avail_out = BLOCK; stream->avail_out == BLOCK;) {
        la_ssize_t unused = refill(archive, in);
        if (unused < 0 || (!in->in_member && (!unused || *stream->next_in != 0x1f)))
            return unused < 0 ? -1 : 0;
        int code = inflate(stream, Z_NO_FLUSH);
        in->in_member = code != Z_STREAM_END;
        if (code == Z_STREAM_END)
            inflateReset(stream);
        else if (code != Z_OK)
            return fail(archive, code == Z_MEM_ERROR ? ENOMEM : EILSEQ,
                        code == Z_BUF_ERROR ? "the gzip data is cut short"
                                            : "the gzip data is damaged");
    }
    return BLOCK - stream->avail_out;
}

static la_ssize_t next_block(struct archive *archive, void *user, const void **block) {
    input *in = user;
    if (in->gzip) {
        *block = in->inflated;
        return inflate_block(archive, in);
    }
    la_ssize_t size = refill(archive, in);
    *block = in->stream.next_in;
    in->stream.avail_in = 0;
    return size;
}

static sx_status cannot_unpack(struct archive *archive, const char *name, sx_error *error) {
    if (archive_errno(archive) == ENOMEM)
        return SX_OUT_OF_MEMORY(error);
    const char *cause = archive_error_string(archive);
    return SX_FAIL(error, SX_ERR_INPUT, "cannot unpack %s: %s", name,
                   cause ? cause : "it is damaged or cut short");
}

static sx_status read_entry(struct archive *archive, sx_buffer *into, sx_error *error) {
    for (la_ssize_t got = 1; got > 0;) {
        SX_TRY(sx_buffer_reserve(into, BLOCK, error));
        got = archive_read_data(archive, into->bytes + into->size,
                                sx_min(into->capacity - into->size, STEP));
        if (got < 0)
            return cannot_unpack(archive, into->name, error);
        SX_TRY(sx_buffer_advance(into, (size_t)got, error));
    }
    return SX_OK;
}

static bool is_hidden(const char *path) {
    const char *slash = strrchr(path, '/');
    return *(slash ? slash + 1 : path) == '.' || starts_with(path, "__MACOSX/");
}

static bool is_of_a_workbook(const char *path) {
    return starts_with(path, "xl/") || starts_with(path, "docProps/") ||
           starts_with(path, "_rels/") || strcmp(path, "[Content_Types].xml") == 0 ||
           strcmp(path, "mimetype") == 0;
}

static sx_status read_only_entry(struct archive *archive, sx_buffer *into, sx_error *error) {
    char first[64] = "";
    struct archive_entry *entry = NULL;
    for (int code = 0; (code = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;) {
        if (code < ARCHIVE_WARN)
            return cannot_unpack(archive, into->name, error);
        const char *path = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "?";
        if (is_of_a_workbook(path))
            return SX_FAIL(error, SX_ERR_INPUT,
                           "%s is a workbook (Excel's .xlsx, or .ods), which cannot be read; "
                           "export the sheet with File > Save As > CSV",
                           into->name);
        if (archive_entry_filetype(entry) != AE_IFREG || is_hidden(path))
            continue;
        if (*first)
            return SX_FAIL(
                error, SX_ERR_INPUT,
                "%s holds several files, such as %s and %.63s; unpack it, and name the one to read",
                into->name, first, path);
        snprintf(first, sizeof first, "%s", *path ? path : "?");
        SX_TRY(read_entry(archive, into, error));
    }
    return SX_OK;
}

/* These filters are named one by one, since some others would start programs. */
static sx_status open_and_read(struct archive *archive, input *in, sx_buffer *into,
                               sx_error *error) {
    int (*const supports[])(struct archive *) = {
        archive_read_support_filter_bzip2, archive_read_support_filter_xz,
        archive_read_support_filter_zstd,  archive_read_support_format_zip_streamable,
        archive_read_support_format_tar,   archive_read_support_format_raw};
    for (size_t i = 0; i < SX_COUNT(supports); i++)
        if (supports[i](archive) < ARCHIVE_WARN)
            return SX_OUT_OF_MEMORY(error);
    if (archive_read_open(archive, in, NULL, next_block, NULL) != ARCHIVE_OK)
        return cannot_unpack(archive, into->name, error);
    return read_only_entry(archive, into, error);
}

sx_status sx_unpack(const sx_buffer *head, int file, sx_buffer *into, sx_error *error) {
    input *in = calloc(1, sizeof *in);
    struct archive *archive = archive_read_new();
    sx_status status = in && archive && inflateInit2(&in->stream, GZIP_WINDOW) == Z_OK
                           ? SX_OK
                           : SX_OUT_OF_MEMORY(error);
    if (status == SX_OK) {
        in->file = file;
        in->gzip = starts_with(head->bytes, "\x1f\x8b");
        in->stream.next_in = (Bytef *)head->bytes;
        in->stream.avail_in = (uInt)head->size;
        status = open_and_read(archive, in, into, error);
        inflateEnd(&in->stream);
    }
    archive_read_free(archive);
    free(in);
    return status;
}
