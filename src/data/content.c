/* The files behind a path: their hash and change stamp, and keeping outputs off them. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/output.h"
#include "data/formats/formats.h"
#include "data/overwrite.h"

enum { PIECE = 256 << 10 };

/* A folder's images, or a file and any IDX labels beside it. */
typedef struct {
    sx_image_list images; /* to be freed whatever happens; its arena holds the paths */
    const char **paths;
    size_t count;
} file_list;

static sx_status list_files(const char *path, file_list *files, sx_error *error) {
    *files = (file_list){0};
    sx_arena *arena = &files->images.arena;
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode))
        SX_TRY(sx_list_images(path, &files->images, error));
    if (!(files->paths = SX_NEW(arena, const char *, files->images.count + 2)))
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < files->images.count; i++)
        files->paths[files->count++] =
            sx_arena_printf(arena, "%s/%s", path, files->images.paths[i]);
    if (!files->count) {
        files->paths[0] = path;
        files->paths[1] = sx_idx_labels_path(path, arena);
        files->count = files->paths[1] ? 2 : 1;
    }
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

/* Piece by piece, so that a file of any size takes no memory. */
static sx_status hash_file(const char *path, char *piece, uint64_t *hash, sx_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return SX_FAIL(error, SX_ERR_INPUT, "cannot read %s: %s", path, strerror(errno));
    for (size_t got = PIECE; got == PIECE;) {
        got = fread(piece, 1, PIECE, file);
        *hash = sx_hash(*hash, piece, got);
    }
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    return cause ? SX_FAIL(error, SX_ERR_INPUT, "cannot read %s: %s", path, strerror(cause))
                 : SX_OK;
}

static sx_status hash_files(file_list *files, uint64_t *hash, sx_error *error) {
    char *piece = SX_NEW(&files->images.arena, char, PIECE);
    if (!piece)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < files->count; i++) {
        if (files->images.count) /* an image's name holds its label */
            *hash = sx_hash(*hash, files->images.paths[i], strlen(files->images.paths[i]));
        SX_TRY(hash_file(files->paths[i], piece, hash, error));
    }
    return SX_OK;
}

sx_status sx_content_hash(const char *path, uint64_t *hash, sx_error *error) {
    *hash = 0;
    struct stat facts = {0};
    if (strcmp(path, "-") != 0 && stat(path, &facts) != 0)
        return SX_FAIL(error, SX_ERR_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s can be read only once, and a sweep reads its data many times; save it "
                       "to a file first",
                       facts.st_mode ? path : "standard input");
    file_list files;
    sx_status status = list_files(path, &files, error);
    if (status == SX_OK)
        status = hash_files(&files, hash, error);
    sx_image_list_free(&files.images);
    return status;
}

uint64_t sx_content_stamp(const char *path) {
    file_list files;
    bool listed = list_files(path, &files, NULL) == SX_OK && strcmp(path, "-") != 0;
    uint64_t stamp = 0;
    for (size_t i = 0; listed && i < files.count; i++) {
        struct stat facts;
        if (stat(files.paths[i], &facts) != 0 || !S_ISREG(facts.st_mode))
            continue;
        const int64_t parts[] = {(int64_t)facts.st_dev, (int64_t)facts.st_ino, facts.st_size,
                                 facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};
        stamp = sx_hash(stamp, parts, sizeof parts);
    }
    sx_image_list_free(&files.images);
    return stamp;
}

/* A folder that cannot be listed will not be read either. */
sx_status sx_refuse_overwriting_data(const char *output, const char *data, sx_error *error) {
    if (!data || access(output, F_OK) != 0)
        return SX_OK;
    file_list files;
    sx_status status = list_files(data, &files, error);
    if (status != SX_ERR_MEMORY)
        status = sx_output_allowed(output, true, files.paths, files.count, error);
    sx_image_list_free(&files.images);
    return status;
}
