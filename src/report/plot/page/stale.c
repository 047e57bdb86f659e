/* Finding the figures of an earlier report in a folder. */
#include <string.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "base/path.h"
#include "data/source.h"
#include "report/plot/page/page.h"

static bool open_plain_file(sx_source *source, const char *path) {
    struct stat file;
    return lstat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           sx_source_open(source, path, NULL) == SX_OK;
}

static bool has_hash(const char *path, const char *hash) {
    sx_source file;
    if (!open_plain_file(&file, path))
        return false;
    char own[SX_HASH_TEXT];
    sx_hash_text(sx_hash(0, file.begin, (size_t)(file.end - file.begin)), own);
    sx_source_close(&file);
    return strncmp(own, hash, strlen(own)) == 0;
}

sx_texts sx_stale_files(sx_arena *arena, sx_texts paths) {
    sx_texts found = {0};
    const char *page_path = paths.at[paths.count - 1];
    sx_source page;
    if (!open_plain_file(&page, page_path))
        return found;
    int folder_length = (int)(sx_base_name(page_path) - page_path);
    for (const char *at = page.begin; (at = strstr(at, SX_CAPTION_START));) {
        const char *hash = at += strlen(SX_CAPTION_START), *name = hash + strcspn(hash, ">");
        name += *name != '\0';
        const char *path =
            SX_PHRASE(arena, "%.*s%.*s", folder_length, page_path, (int)strcspn(name, "</"), name);
        bool drawn_again = sx_find_text(paths, path) < paths.count;
        if (!drawn_again && has_hash(path, hash))
            sx_place_of(&found, arena, path);
    }
    sx_source_close(&page);
    return found;
}
