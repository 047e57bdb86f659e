#include "report/plot/stale.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool is_drawn_again(const sx_report *report, const char *path) {
    for (size_t i = 0; i < report->count; i++)
        if (strcmp(report->paths[i], path) == 0)
            return true;
    return false;
}

sx_stale_files sx_find_stale_files(sx_arena *arena, const sx_report *report) {
    sx_stale_files found = {0};
    const char *page_path = report->paths[report->count - 1];
    sx_source page;
    if (!open_plain_file(&page, page_path))
        return found;
    int folder_length = (int)(sx_base_name(page_path) - page_path);
    for (const char *at = page.begin;
         found.count < SX_MAX_FIGURES && (at = strstr(at, SX_CAPTION_START));) {
        const char *hash = at += strlen(SX_CAPTION_START), *name = hash + strcspn(hash, ">") + 1;
        const char *path =
            SX_PHRASE(arena, "%.*s%.*s", folder_length, page_path, (int)strcspn(name, "</"), name);
        if (!is_drawn_again(report, path) && has_hash(path, hash))
            found.paths[found.count++] = path;
    }
    sx_source_close(&page);
    return found;
}

sx_status sx_remove_stale_files(const sx_stale_files *stale, sx_error *error) {
    for (size_t i = 0; i < stale->count; i++)
        if (unlink(stale->paths[i]) != 0 && errno != ENOENT)
            return SX_FAIL(error, SX_ERR_SYSTEM, "cannot remove the earlier report's %s: %s",
                           stale->paths[i], strerror(errno));
    return SX_OK;
}
