#include "base/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char temporary_suffix[] = ".partial";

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

static bool is_open_as(int descriptor, const char *path) {
    struct stat file;
    return fstat(descriptor, &file) == 0 && is_same_file(&file, path);
}

/* A file system that has no locks refuses nobody. */
static bool try_lock(int descriptor, int kind) {
    return flock(descriptor, kind | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

/* A locked file that is no longer under its name has just been replaced by its writer. */
static sx_status lock_or_refuse(int descriptor, int kind, const char *path, sx_error *error) {
    if (try_lock(descriptor, kind) && is_open_as(descriptor, path))
        return SX_OK;
    close(descriptor);
    return SX_FAIL(error, SX_ERR_INPUT,
                   "%s is being written by a sweep that is still running; choose another name, or "
                   "wait for it to end",
                   path);
}

static sx_status refuse_if_locked(const char *path, sx_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        SX_TRY(lock_or_refuse(descriptor, LOCK_SH, path, error));
        close(descriptor);
    }
    return SX_OK;
}

/* NFS locks only what is open for writing. */
sx_status sx_output_lock(const char *path, int *lock, sx_error *error) {
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return cannot_write(path, error);
    SX_TRY(lock_or_refuse(descriptor, LOCK_EX, path, error));
    *lock = descriptor;
    return SX_OK;
}

bool sx_output_is_stream(const char *path) {
    struct stat file;
    return strcmp(path, "-") == 0 ||
           (stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode));
}

/* Sets `*exists` if a regular file is there, which `file` then describes. */
static sx_status look_at(const char *path, struct stat *file, bool *exists, sx_error *error) {
    if (!*path)
        return SX_FAIL(error, SX_ERR_INPUT, "the name of an output file is empty");
    if (access(path, F_OK) != 0 && errno == ENOTDIR)
        return cannot_write(path, error);
    *exists = !sx_output_is_stream(path) && stat(path, file) == 0;
    if (path[strlen(path) - 1] == '/' || (*exists && S_ISDIR(file->st_mode)))
        return SX_FAIL(error, SX_ERR_INPUT, "%s is a folder; name a file", path);
    return SX_OK;
}

sx_status sx_output_allowed(const char *path, bool replace, const char *const *inputs,
                            size_t input_count, sx_error *error) {
    struct stat file;
    bool exists = false;
    SX_TRY(look_at(path, &file, &exists, error));
    if (!exists)
        return SX_OK;
    for (size_t i = 0; i < input_count; i++)
        if (inputs[i] && is_same_file(&file, inputs[i]))
            return SX_FAIL(error, SX_ERR_INPUT, "%s is also an input; choose another name", path);
    SX_TRY(refuse_if_locked(path, error));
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

/* A file without a name vanishes if the process is killed. -1 where the system has none, or could
 * not name it afterwards. */
static int open_nameless(const char *beside) {
    int descriptor = -1;
#ifdef O_TMPFILE
    char *path = access("/proc/self/fd", X_OK) == 0 ? strdup(beside) : NULL;
    if (path)
        descriptor = open(dirname(path), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    free(path);
#else
    (void)beside;
#endif
    return descriptor;
}

/* The name holds the process id, so a file that is already there is a dead process's. */
static sx_status open_temporary(sx_output *output, const struct stat *old, sx_error *error) {
    char *name = NULL;
    if (asprintf(&name, "%s.%ld%s", output->path, (long)getpid(), temporary_suffix) < 0)
        return SX_OUT_OF_MEMORY(error);
    output->temporary = name;
    unlink(name);
    int descriptor = open_nameless(name);
    output->nameless = descriptor >= 0;
    output->stream = output->nameless ? fdopen(descriptor, "w") : fopen(name, "wxe");
    if (!output->stream) {
        sx_status status = cannot_write(output->path, error);
        if (output->nameless)
            close(descriptor);
        return status;
    }
    if (old)
        fchmod(fileno(output->stream), old->st_mode & 0777);
    return SX_OK;
}

static sx_status open_in_place(sx_output *output, const char *path, sx_error *error) {
    bool standard = strcmp(path, "-") == 0;
    output->path = strdup(standard ? "standard output" : path);
    if (!output->path)
        return SX_OUT_OF_MEMORY(error);
    output->stream = standard ? stdout : fopen(path, "we");
    return output->stream ? SX_OK : cannot_write(path, error);
}

static sx_status open_beside(sx_output *output, const char *path, sx_error *error) {
    struct stat old;
    bool exists = false;
    SX_TRY(look_at(path, &old, &exists, error));
    if (exists && !output->replace)
        return already_exists(path, error);
    /* Replacing goes through a symbolic link, to the file that the user knows by that name. */
    output->path = exists ? realpath(path, NULL) : strdup(path);
    if (!output->path)
        return cannot_write(path, error);
    SX_TRY(sx_make_parent_folders(path, error));
    return open_temporary(output, exists ? &old : NULL, error);
}

sx_status sx_output_open(sx_output *output, const char *path, bool replace, sx_error *error) {
    *output = (sx_output){.replace = replace};
    sx_status status = sx_output_is_stream(path) ? open_in_place(output, path, error)
                                                 : open_beside(output, path, error);
    if (status != SX_OK)
        sx_output_abandon(output);
    return status;
}

/* Gives the file another name, which must be free. */
static bool link_as(const sx_output *output, const char *name) {
    char descriptor[32];
    snprintf(descriptor, sizeof descriptor, "/proc/self/fd/%d", fileno(output->stream));
    const char *known = output->nameless ? descriptor : output->temporary;
    return linkat(AT_FDCWD, known, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

/* A link fails if the name was taken meanwhile. File systems without links get a plain rename. */
static sx_status put_in_place(const sx_output *output, sx_error *error) {
    if (!output->replace && link_as(output, output->path))
        return SX_OK;
    if (!output->replace && errno == EEXIST)
        return already_exists(output->path, error);
    if ((output->nameless && !link_as(output, output->temporary)) ||
        rename(output->temporary, output->path) != 0)
        return cannot_write(output->path, error);
    return SX_OK;
}

/* The caller's own lock, or -1, tells its file from one that another writer has put there. */
static sx_status finish(sx_output *output, int lock, sx_error *error) {
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (output->temporary && fsync(fileno(output->stream)) != 0))
        return cannot_write(output->path, error);
    if (!output->temporary)
        return SX_OK;
    if (!is_open_as(lock, output->path))
        SX_TRY(refuse_if_locked(output->path, error));
    return put_in_place(output, error);
}

sx_status sx_output_commit(sx_output *output, sx_error *error) {
    sx_status status = finish(output, -1, error);
    sx_output_abandon(output);
    return status;
}

sx_status sx_output_commit_locked(sx_output *output, int *lock, sx_error *error) {
    if (!output->temporary)
        return sx_output_commit(output, error);
    int next = fcntl(fileno(output->stream), F_DUPFD_CLOEXEC, 0);
    sx_status status = next >= 0 && try_lock(next, LOCK_EX) ? finish(output, *lock, error)
                                                            : cannot_write(output->path, error);
    sx_output_abandon(output);
    int spent = status == SX_OK ? *lock : next;
    if (spent >= 0)
        close(spent);
    if (status == SX_OK)
        *lock = next;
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

static bool is_temporary_of(const char *name, const char *file) {
    size_t length = strlen(file);
    if (strncmp(name, file, length) != 0 || name[length] != '.')
        return false;
    const char *process = name + length + 1;
    size_t digits = strspn(process, "0123456789");
    return digits > 0 && strcmp(process + digits, temporary_suffix) == 0;
}

void sx_output_remove_leftovers(const char *path) {
    char *real = realpath(path, NULL);
    if (!real)
        return;
    char *slash = strrchr(real, '/');
    *slash = '\0';
    DIR *folder = opendir(*real ? real : "/");
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));)
            if (is_temporary_of(entry->d_name, slash + 1))
                unlinkat(dirfd(folder), entry->d_name, 0);
        closedir(folder);
    }
    free(real);
}
