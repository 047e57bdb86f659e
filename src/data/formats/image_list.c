/* The images in a folder and in its subfolders. Hidden files and folders are passed over. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "data/formats/formats.h"

bool sx_is_image_name(const char *name) {
    static const char *const endings[] = {".bmp", ".png", ".jpg", ".jpeg"};
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < SX_COUNT(endings); i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return true;
    return false;
}

static bool is_folder(DIR *parent, const struct dirent *entry) {
    struct stat facts;
    if (entry->d_type != DT_UNKNOWN && entry->d_type != DT_LNK)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(parent), entry->d_name, &facts, 0) == 0 && S_ISDIR(facts.st_mode);
}

/* `prefix` is "" or a subfolder with its slash. Subfolders join the list, with their slash. */
static sx_status add_entries(DIR *entries, const char *folder, const char *prefix,
                             sx_image_list *list, sx_error *error) {
    for (const struct dirent *entry = NULL; (entry = readdir(entries));) {
        if (entry->d_name[0] == '.' || strcmp(entry->d_name, "__MACOSX") == 0)
            continue;
        bool inner = is_folder(entries, entry);
        if (inner && *prefix)
            return SX_FAIL(error, SX_ERR_INPUT,
                           "%s has folders within folders, such as %s%s; name the folder whose "
                           "subfolders are the classes",
                           folder, prefix, entry->d_name);
        if (!inner && !sx_is_image_name(entry->d_name)) {
            list->others++;
            continue;
        }
        char *path =
            sx_arena_printf(&list->arena, "%s%s%s", prefix, entry->d_name, inner ? "/" : "");
        if (!path || !sx_reserve(&list->paths, &list->capacity, list->count + 1, sizeof path))
            return SX_OUT_OF_MEMORY(error);
        list->paths[list->count++] = path;
    }
    return SX_OK;
}

static sx_status add_folder(const char *folder, const char *prefix, sx_image_list *list,
                            sx_error *error) {
    const char *path = sx_arena_printf(&list->arena, "%s/%s", folder, prefix);
    if (!path)
        return SX_OUT_OF_MEMORY(error);
    DIR *entries = opendir(path);
    if (!entries)
        return SX_FAIL(error, SX_ERR_INPUT, "cannot read %s: %s", path, strerror(errno));
    sx_status status = add_entries(entries, folder, prefix, list, error);
    closedir(entries);
    return status;
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

sx_status sx_list_images(const char *folder, sx_image_list *list, sx_error *error) {
    *list = (sx_image_list){.folder = folder};
    SX_TRY(add_folder(folder, "", list, error));
    size_t images = 0;
    for (size_t i = 0; i < list->count; i++) {
        char *path = list->paths[i];
        if (path[strlen(path) - 1] == '/')
            SX_TRY(add_folder(folder, path, list, error));
        else
            list->paths[images++] = path;
    }
    list->count = images;
    if (!images)
        return SX_FAIL(error, SX_ERR_INPUT, "%s is a folder without BMP, PNG or JPEG images",
                       folder);
    qsort(list->paths, list->count, sizeof *list->paths, by_bytes);
    return SX_OK;
}

sx_status sx_list_one_image(const char *path, sx_image_list *list, sx_error *error) {
    *list = (sx_image_list){0};
    const char *slash = strrchr(path, '/');
    list->folder = slash ? sx_arena_text(&list->arena, path, (size_t)(slash - path)) : ".";
    char *name = sx_arena_printf(&list->arena, "%s", slash ? slash + 1 : path);
    if (list->arena.failed || !sx_reserve(&list->paths, &list->capacity, 1, sizeof name))
        return SX_OUT_OF_MEMORY(error);
    list->paths[list->count++] = name;
    return SX_OK;
}

void sx_image_list_free(sx_image_list *list) {
    free(list->paths);
    sx_arena_free(&list->arena);
    *list = (sx_image_list){0};
}
