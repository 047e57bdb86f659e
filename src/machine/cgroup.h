/* The limits that containers and schedulers set through cgroups, version 1 or 2. Each is the
 * tightest among this process's group and its ancestors. `root` holds /proc and /sys. */
#ifndef SX_MACHINE_CGROUP_H
#define SX_MACHINE_CGROUP_H

#include <stddef.h>

/* CPU time, in CPUs; 0 if there is no quota. */
double sx_cgroup_quota(const char *root);

/* How many of `threads` a quota keeps running; at least 1. */
int sx_quota_threads(double quota, int threads);

/* Bytes; SIZE_MAX if there is no limit. */
size_t sx_cgroup_memory(const char *root);

#endif
