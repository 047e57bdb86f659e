/* Starting processes that compute. */
#ifndef SX_MACHINE_PROCESS_H
#define SX_MACHINE_PROCESS_H

#include <spawn.h>

#include "base/arena.h"

/* The running program's own file. The caller frees; NULL if it is unknown. */
char *sx_program_path(void);

/* This process's environment, without the variables that would repin or shrink a worker's teams,
 * and with OpenBLAS single-threaded. If OpenBLAS has a wider core than the one it chose, and
 * `program machine --check-blas` succeeds with it, that core is set too. NULL without memory. */
char **sx_worker_environment(sx_arena *arena, const char *program);

/* As posix_spawn of argv[0], with the child confined to `cpus` (none: the process's own). */
int sx_spawn_on(pid_t *child, const int *cpus, int cpu_count,
                const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,
                char *const argv[], char *const environment[]);

/* Where the system can, has this process killed when the thread that started it ends. */
void sx_die_with_parent(void);

#endif
