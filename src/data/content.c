/* Hashes and change stamps of the files behind a path. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "data/formats/formats.h"

enum { PIECE = 256 << 10 };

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

static sx_status hash_folder(const char *folder, char *piece, uint64_t *hash, sx_error *error) {
    sx_image_list list;
    sx_status status = sx_list_images(folder, &list, error);
    for (size_t i = 0; status == SX_OK && i < list.count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, list.paths[i]);
        *hash = sx_hash(*hash, list.paths[i], strlen(list.paths[i]));
        status = hash_file(path, piece, hash, error);
    }
    sx_image_list_free(&list);
    return status;
}

static sx_status hash_path(const char *path, sx_arena *arena, uint64_t *hash, sx_error *error) {
    struct stat facts = {0};
    if (strcmp(path, "-") != 0 && stat(path, &facts) != 0)
        return SX_FAIL(error, SX_ERR_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s can be read only once, and a sweep reads its data many times; save it "
                       "to a file first",
                       facts.st_mode ? path : "standard input");
    char *piece = SX_NEW(arena, char, PIECE);
    const char *labels = sx_idx_labels_path(path, arena);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (S_ISDIR(facts.st_mode))
        return hash_folder(path, piece, hash, error);
    SX_TRY(hash_file(path, piece, hash, error));
    return labels ? hash_file(labels, piece, hash, error) : SX_OK;
}

sx_status sx_content_hash(const char *path, uint64_t *hash, sx_error *error) {
    sx_arena arena = {0};
    *hash = 0;
    sx_status status = hash_path(path, &arena, hash, error);
    sx_arena_free(&arena);
    return status;
}

static uint64_t stamp_file(uint64_t stamp, const char *path) {
    struct stat facts;
    if (!path || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return stamp;
    const int64_t parts[] = {(int64_t)facts.st_dev, (int64_t)facts.st_ino, facts.st_size,
                             facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};
    return sx_hash(stamp, parts, sizeof parts);
}

uint64_t sx_content_stamp(const char *path) {
    if (strcmp(path, "-") == 0)
        return 0;
    sx_image_list images;
    sx_status listed = sx_list_images(path, &images, NULL);
    uint64_t stamp = stamp_file(0, path);
    if (stamp)
        stamp = stamp_file(stamp, sx_idx_labels_path(path, &images.arena));
    for (size_t i = 0; listed == SX_OK && i < images.count; i++)
        stamp = stamp_file(stamp, sx_arena_printf(&images.arena, "%s/%s", path, images.paths[i]));
    stamp = listed == SX_ERR_MEMORY || images.arena.failed ? 0 : stamp;
    sx_image_list_free(&images);
    return stamp;
}
