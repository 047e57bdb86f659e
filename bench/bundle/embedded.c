/* The bundled files of the portable program. They are written to a temporary folder when one is
 * first asked for, and removed when the program ends. */
#include "bundle/embedded.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "command.h"

static char unpacked[PATH_MAX]; /* the folder; empty until it is made */

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_unpacked(void) {
    enum { OPEN_FOLDERS = 4 };
    nftw(unpacked, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static bool make_folder(void) {
    const char *const places[] = {getenv("TMPDIR"), "/tmp", "."};
    for (size_t i = 0; i < SX_COUNT(places); i++) {
        snprintf(unpacked, sizeof unpacked, "%s/separatrix-XXXXXX", places[i] ? places[i] : "/tmp");
        if (mkdtemp(unpacked))
            return atexit(remove_unpacked) == 0;
    }
    return false;
}

static bool write_file(const embedded_file *file) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", unpacked, file->folder);
    mkdir(path, S_IRWXU); /* fails for all but a folder's first file */
    snprintf(path, sizeof path, "%s/%s/%s", unpacked, file->folder, file->name);
    FILE *out = fopen(path, "w");
    if (!out)
        return false;
    bool written = fputs(file->text, out) >= 0;
    return fclose(out) == 0 && written;
}

static bool unpack(void) {
    bool whole = make_folder();
    for (const embedded_file *file = embedded_files; whole && file->name; file++)
        whole = write_file(file);
    if (!whole)
        note("cannot unpack the bundled files: set TMPDIR to a folder with room to write");
    return whole;
}

char *bundled_path(const char *name) {
    static bool ready;
    if (!unpacked[0])
        ready = unpack();
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", unpacked, name);
    return ready ? realpath(path, NULL) : NULL;
}
