/* The CPUs this process may use, and the order in which to use them. */
#ifndef SX_MACHINE_TOPOLOGY_H
#define SX_MACHINE_TOPOLOGY_H

#include <stddef.h>

#include "base/error.h"
#include "machine/affinity.h"

enum { SX_CACHE_LEVELS = 3 };

/* Counts are of what the affinity mask and the cpuset allow, unless they say otherwise. */
typedef struct {
    /* In pinning order: performance cores, one last-level cache after another; then efficiency
     * cores; then SMT siblings. The first `cores` entries are distinct cores. */
    int cpus[SX_MAX_CPUS];
    int core_of[SX_MAX_CPUS]; /* for each entry, the first entry on the same core */
    int cpu_count;
    int cores, efficiency_cores; /* physical; `cores` includes the efficiency cores */
    int packages, numa_nodes;
    int machine_cpus;                    /* in the whole machine */
    size_t cache_bytes[SX_CACHE_LEVELS]; /* the first core's data caches; 0 if unknown */
    double quota;                        /* the cgroup's CPU time, in CPUs; 0 is none */
    char model[128];
} sx_topology;

/* Asks hwloc, which takes milliseconds. `root` holds /proc and /sys: "" except in tests. */
sx_status sx_topology_load(sx_topology *topology, const char *root, sx_error *error);

/* Team sizes within the quota, at least 1: the most that an exact `threads` may ask for,
 * `threads = all` (which is also the most for `auto`), and `threads = performance`. */
int sx_topology_max_threads(const sx_topology *topology);
int sx_topology_all_threads(const sx_topology *topology);
int sx_topology_performance_threads(const sx_topology *topology);

/* The part that job number `job` of `jobs` gets: whole cores while there are enough, then single
 * CPUs, and beyond that one CPU shared with other jobs. The quota is divided too. */
void sx_topology_share(const sx_topology *whole, int job, int jobs, sx_topology *share);

#endif
