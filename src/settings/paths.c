#include "settings/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "data/problem.h"

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

/* Replaces a leading ${NAME} by that environment variable. */
static sx_status expand_variable(sx_arena *arena, const char **path, sx_error *error) {
    const char *end = strncmp(*path, "${", 2) == 0 ? strchr(*path, '}') : NULL;
    if (!end)
        return SX_OK;
    const char *name = sx_arena_text(arena, *path + 2, (size_t)(end - *path - 2));
    if (!name)
        return SX_OUT_OF_MEMORY(error);
    char folder[PATH_MAX];
    const char *value = getenv(name);
    if (!value || !realpath(value, folder))
        return SX_FAIL(error, SX_ERR_INPUT, "set the variable %s to the folder that holds %s", name,
                       end + 1 + (end[1] == '/'));
    *path = sx_arena_printf(arena, "%s%s", folder, end + 1);
    return *path ? SX_OK : SX_OUT_OF_MEMORY(error);
}

/* NULL without memory. */
static const char *located(sx_arena *arena, const char *path, sx_path_rule rule,
                           const char *origin) {
    const char *slash = rule == SX_PATHS_HERE ? NULL : strrchr(origin, '/');
    if (!slash || *path == '/')
        return path;
    const char *beside = sx_arena_printf(arena, "%.*s/%s", (int)(slash - origin), origin, path);
    if (beside && rule == SX_PATHS_HERE_OR_BESIDE && (exists(path) || !exists(beside)))
        return path;
    return beside;
}

static sx_status refuse_absent(sx_setting_id id, const char *typed, const char *path,
                               bool among_others, sx_path_rule rule, sx_error *error) {
    sx_guess guess = {.typed = typed};
    for (size_t i = 0; i < SX_COUNT(sx_generator_names); i++)
        sx_guess_offer(&guess, sx_generator_names[i]);
    if (guess.best && id == SX_SETTING_DATA)
        return SX_FAIL(error, SX_ERR_INPUT, "there is no file %s: did you mean %s?", path,
                       guess.best);
    const char *hint = "";
    if (strchr(typed, '\\'))
        hint = "; separate folders with /, not \\";
    else if (*typed == '~')
        hint = "; write the home folder out in full";
    else if (rule == SX_PATHS_BESIDE && *typed != '/')
        hint = "; a path in a sweep file starts from that file's folder, and --data or --test "
               "names another";
    else if (rule == SX_PATHS_HERE_OR_BESIDE)
        hint = "; copy it there, or say where it is with an option such as --data";
    return SX_FAIL(error, SX_ERR_INPUT, "there is no file %s%s%s", path, hint,
                   among_others ? "; commas separate files, so a name that has one needs quotes of "
                                  "its own, as in '\"a,b.csv\"'"
                                : "");
}

static sx_status hash_once(sx_known_files *known, sx_value *file, sx_error *error) {
    for (size_t i = known->count; i-- > 0;) {
        if (strcmp(known->files[i].text, file->text) == 0) {
            *file = known->files[i];
            return SX_OK;
        }
    }
    SX_TRY(sx_content_hash(file->text, &file->whole, error));
    if (!sx_reserve(&known->files, &known->capacity, known->count + 1, sizeof *known->files))
        return SX_OUT_OF_MEMORY(error);
    known->files[known->count++] = *file;
    return SX_OK;
}

sx_status sx_locate_files(sx_arena *arena, sx_known_files *known, sx_setting_id id, sx_entry *entry,
                          sx_path_rule rule, const char *origin, sx_error *error) {
    for (size_t i = 0; i < entry->list.count; i++) {
        sx_value *file = &entry->list.values[i];
        const char *typed = file->text;
        if (!typed || (id == SX_SETTING_DATA && sx_data_kind_of(typed) != SX_DATA_FILE))
            continue;
        if (strcmp(typed, "-") == 0)
            return SX_FAIL(error, SX_ERR_INPUT,
                           "a sweep reads its data many times, so standard input will not do: "
                           "save it to a file");
        SX_TRY(expand_variable(arena, &typed, error));
        file->text = located(arena, typed, rule, origin);
        if (!file->text)
            return SX_OUT_OF_MEMORY(error);
        if (!exists(file->text))
            return refuse_absent(id, typed, file->text, entry->list.count > 1, rule, error);
        SX_TRY(hash_once(known, file, error));
    }
    return SX_OK;
}
