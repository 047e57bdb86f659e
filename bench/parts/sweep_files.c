#include "parts/sweep_files.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/path.h"
#include "command.h"

enum { NAME_PART = 64 };

static const char extension[] = ".cfg";

static bool has_extension(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, extension) == 0;
}

static int is_sweep(const struct dirent *entry) {
    return has_extension(entry->d_name);
}

static sx_status refuse_name(const char *name, sx_error *error) {
    char *folder = bundled_path("sweeps");
    struct dirent **entries = NULL;
    int count = folder ? scandir(folder, &entries, is_sweep, alphasort) : 0;
    char known[512] = "";
    for (int i = 0; i < count; i++) {
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    free(folder);
    return SX_FAIL(error, SX_ERR_INPUT, "there is no %s here or among the bundled sweeps (%s)",
                   name, count > 0 ? known : "which are not installed");
}

sx_status find_sweep_file(const char *name, sx_arena *arena, const char **path, sx_error *error) {
    *path = name;
    if (strchr(name, '/') || access(name, F_OK) == 0)
        return SX_OK;
    const char *relative =
        sx_arena_printf(arena, "sweeps/%s%s", name, has_extension(name) ? "" : extension);
    if (!relative)
        return SX_OUT_OF_MEMORY(error);
    char *bundled = bundled_path(relative);
    if (!bundled)
        return refuse_name(name, error);
    *path = sx_arena_text(arena, bundled, strlen(bundled));
    free(bundled);
    return *path ? SX_OK : SX_OUT_OF_MEMORY(error);
}

/* Keeps only what needs no quoting in a shell. */
static const char *name_part(const char *text, size_t length, char part[NAME_PART]) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    size_t used = 0;
    for (size_t i = 0; i < length && used < NAME_PART - 1; i++) {
        if (strchr(plain, text[i]))
            part[used++] = text[i];
        else if (used > 0 && part[used - 1] != '-')
            part[used++] = '-';
    }
    part[used > 0 && part[used - 1] == '-' ? used - 1 : used] = '\0';
    return used > 0 ? part : "unnamed";
}

static const char *sweep_part(const char *path, char part[NAME_PART]) {
    const char *name = sx_base_name(path);
    const char *dot = strrchr(name, '.');
    return name_part(name, dot ? (size_t)(dot - name) : strlen(name), part);
}

const char *default_results_path(const char *sweep, const char *machine, int attempt,
                                 sx_arena *arena) {
    char sweep_name[NAME_PART], machine_name[NAME_PART], now[32], suffix[16] = "";
    struct tm utc;
    strftime(now, sizeof now, "%Y%m%dT%H%M%SZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    if (attempt > 1)
        snprintf(suffix, sizeof suffix, "-%d", attempt);
    return sx_arena_printf(arena, "results/%s-%s-%s%s.csv",
                           sweep ? sweep_part(sweep, sweep_name) : "sweep",
                           name_part(machine, strlen(machine), machine_name), now, suffix);
}
