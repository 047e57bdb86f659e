/* Starting processes that compute. */
#ifndef SX_MACHINE_PROCESS_H
#define SX_MACHINE_PROCESS_H

#include "base/arena.h"
#include "base/process.h"

/* The running program's own file. The caller frees; NULL if it is unknown. */
char *sx_program_path(void);

/* This process's environment, without the variables that would repin or shrink a worker's teams,
 * and with OpenBLAS single-threaded. If OpenBLAS has a wider core than the one it chose, and
 * `program machine --check-blas` succeeds with it, that core is set too. NULL without memory. */
const char **sx_worker_environment(sx_arena *arena, const char *program);

/* As sx_process_start, with the child confined to `cpus` (none: the process's own). */
sx_status sx_process_start_on(sx_process *process, const sx_launch *launch, const int *cpus,
                              int cpu_count, sx_error *error);

/* Where the system can, has this process killed when the thread that started it ends. */
void sx_die_with_parent(void);

#endif
