/* What it takes to start this program again as a worker. */
#ifndef SX_MACHINE_PROCESS_H
#define SX_MACHINE_PROCESS_H

#include "base/arena.h"

/* The running program's own file. The caller frees; NULL if it is unknown. */
char *sx_program_path(void);

/* This process's environment, without the variables that would repin or shrink a worker's teams,
 * and with OpenBLAS single-threaded. If OpenBLAS has a wider core than the one it chose, and
 * `program machine --check-blas` succeeds with it, that core is set too. NULL without memory. */
const char **sx_worker_environment(sx_arena *arena, const char *program);

#endif
