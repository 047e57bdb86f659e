/* One part of a sweep that is spread over machines. */
#ifndef SX_SWEEP_SHARD_H
#define SX_SWEEP_SHARD_H

#include <stdbool.h>

#include "base/arena.h"

typedef struct {
    int index, count; /* from 0; a whole sweep is 0 of 1 */
} sx_shard;

/* Reads "I/N". */
sx_status sx_shard_parse(const char *text, sx_shard *shard, sx_error *error);

/* What started this process, as its environment tells. */
typedef struct {
    const char *name; /* NULL unless it is a job array, or a launcher of several processes */
    sx_shard shard;
    sx_shard local; /* the same among its processes on this machine */
    int local_cpus; /* that those have in all, if it says; otherwise not above 0 */
} sx_launcher;

/* Knows Slurm's job arrays, and inside or outside one, Open MPI's and MPICH's mpirun and srun.
 * Variables that give no shard are an error, after which `local` is still usable. */
sx_status sx_launcher_find(sx_launcher *launcher, sx_error *error);

/* True if this process, which may use `cpu_count` CPUs, has them in common with the launcher's
 * other processes here, and was not bound to a part of its own. */
bool sx_launcher_shares_cpus(const sx_launcher *launcher, int cpu_count);

/* "run.csv" becomes "run-shard03of16.csv". NULL without memory. */
char *sx_shard_path(sx_arena *arena, const char *path, sx_shard shard);

#endif
