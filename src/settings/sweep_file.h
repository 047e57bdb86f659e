/* A sweep file, read into layers of settings and outside solvers. */
#ifndef SX_SETTINGS_SWEEP_FILE_H
#define SX_SETTINGS_SWEEP_FILE_H

#include "settings/layer.h"

/* A `[solver NAME]` section. */
typedef struct {
    const char *name;
    const char *command; /* as written, quotes included */
    const char *folder;  /* of the sweep file, to which paths in the command are relative */
    int protocol;        /* the version that it speaks */
} sx_outside_solver;

/* All zeros is a file with nothing in it. Text and entries are in the arena given to the reader. */
typedef struct {
    sx_layer top;
    sx_layer *experiments;
    sx_outside_solver *solvers;
    size_t experiment_count, solver_count;
    size_t experiment_capacity, solver_capacity;
} sx_sweep_file;

/* Paths among the values are left as written. Close the file after a failure too. */
sx_status sx_sweep_file_read(sx_arena *arena, const char *path, sx_sweep_file *file,
                             sx_error *error);

/* By sx_same_word; NULL if there is none. */
const sx_outside_solver *sx_sweep_file_solver(const sx_sweep_file *file, const char *name);

void sx_sweep_file_close(sx_sweep_file *file);

#endif
