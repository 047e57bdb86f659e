/* The bundled files of an ordinary build, which lie on disk near the program. */
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "machine/process.h"

/* In a build folder the files are beside the program; once installed, beside its folder. */
char *bundled_path(const char *name) {
    static const char *const places[] = {"share", "../share"};
    char *program = sx_program_path(), *found = NULL;
    if (!program)
        return NULL;
    sx_arena arena = {0};
    int folder_length = (int)(strrchr(program, '/') - program);
    for (size_t i = 0; !found && i < SX_COUNT(places); i++) {
        char *path = sx_arena_printf(&arena, "%.*s/%s/separatrix/%s", folder_length, program,
                                     places[i], name);
        found = path ? realpath(path, NULL) : NULL;
    }
    sx_arena_free(&arena);
    free(program);
    return found;
}
