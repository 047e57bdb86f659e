/* How much memory this process may use, in bytes. */
#ifndef SX_MACHINE_MEMORY_H
#define SX_MACHINE_MEMORY_H

#include <stddef.h>

/* The least of physical memory, the cgroup's limit and the address space limit. Cheap after the
 * first call. */
size_t sx_memory_limit(void);

/* The lesser of `ulimit -v` and `ulimit -d`, which count mappings whether or not they are ever
 * touched. SIZE_MAX if there is none. */
size_t sx_address_space_limit(void);

#endif
