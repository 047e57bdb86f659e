#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static sx_status already_exists(const char *path, sx_error *error) {
    return SX_FAIL(error, SX_ERR_INPUT,
                   "%s exists; choose another name, or add --force to replace it", path);
}

static sx_status cannot_write(const char *path, sx_error *error) {
    return SX_FAIL(error, SX_ERR_SYSTEM, "cannot write %s: %s", path,
                   strerror(errno ? errno : EIO));
}

static bool is_same_file(const struct stat *file, const char *path) {
    struct stat other;
    int found = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other);
    return found == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

sx_status sx_output_allowed(const char *path, bool replace, const char *const *inputs,
                            size_t input_count, sx_error *error) {
    if (!*path)
        return SX_FAIL(error, SX_ERR_INPUT, "the name of an output file is empty");
    struct stat file;
    if (strcmp(path, "-") == 0 || stat(path, &file) != 0)
        return SX_OK;
    if (S_ISDIR(file.st_mode))
        return SX_FAIL(error, SX_ERR_INPUT, "%s is a folder; name a file", path);
    if (!S_ISREG(file.st_mode))
        return SX_OK;
    for (size_t i = 0; i < input_count; i++)
        if (inputs[i] && is_same_file(&file, inputs[i]))
            return SX_FAIL(error, SX_ERR_INPUT, "%s is also an input; choose another name", path);
    return replace ? SX_OK : already_exists(path, error);
}

sx_status sx_make_parent_folders(const char *path, sx_error *error) {
    char *folder = strdup(path);
    if (!folder)
        return SX_OUT_OF_MEMORY(error);
    sx_status status = SX_OK;
    for (char *slash = strchr(folder, '/'); slash && !status; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (*folder && mkdir(folder, 0777) != 0 && errno != EEXIST)
            status = cannot_write(path, error);
        *slash = '/';
    }
    free(folder);
    return status;
}

/* The name holds the process id, so a file that is already there is a dead process's. */
static sx_status open_temporary(sx_output *output, const struct stat *old, sx_error *error) {
    char *name = NULL;
    if (asprintf(&name, "%s.%ld.partial", output->path, (long)getpid()) < 0)
        return SX_OUT_OF_MEMORY(error);
    output->temporary = name;
    unlink(name);
    output->stream = fopen(name, "wxe");
    if (!output->stream)
        return cannot_write(output->path, error);
    if (old)
        fchmod(fileno(output->stream), old->st_mode & 0777);
    return SX_OK;
}

static sx_status open_stream(sx_output *output, const char *path, sx_error *error) {
    struct stat old;
    bool standard = strcmp(path, "-") == 0;
    bool exists = !standard && stat(path, &old) == 0;
    bool in_place = standard || (exists && !S_ISREG(old.st_mode));
    /* Replacing goes through a symbolic link, to the file that the user knows by that name. */
    output->path =
        exists && !in_place ? realpath(path, NULL) : strdup(standard ? "standard output" : path);
    if (!output->path)
        return cannot_write(path, error);
    if (in_place) {
        output->stream = standard ? stdout : fopen(path, "we");
        return output->stream ? SX_OK : cannot_write(path, error);
    }
    SX_TRY(sx_make_parent_folders(path, error));
    return open_temporary(output, exists ? &old : NULL, error);
}

sx_status sx_output_open(sx_output *output, const char *path, bool replace, sx_error *error) {
    *output = (sx_output){.replace = replace};
    SX_TRY(sx_output_allowed(path, replace, NULL, 0, error));
    sx_status status = open_stream(output, path, error);
    if (status != SX_OK)
        sx_output_abandon(output);
    return status;
}

/* A link fails if the name was taken meanwhile. File systems without links get a plain rename. */
static sx_status put_in_place(const sx_output *output, sx_error *error) {
    if (!output->replace && link(output->temporary, output->path) == 0)
        return SX_OK;
    if (!output->replace && errno == EEXIST)
        return already_exists(output->path, error);
    return rename(output->temporary, output->path) == 0 ? SX_OK : cannot_write(output->path, error);
}

sx_status sx_output_commit(sx_output *output, sx_error *error) {
    sx_status status = SX_OK;
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (output->temporary && fsync(fileno(output->stream)) != 0))
        status = cannot_write(output->path, error);
    else if (output->temporary)
        status = put_in_place(output, error);
    sx_output_abandon(output);
    return status;
}

void sx_output_abandon(sx_output *output) {
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->path);
    *output = (sx_output){0};
}
