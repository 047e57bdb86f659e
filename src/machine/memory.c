#include "machine/memory.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/arena.h"
#include "machine/cgroup.h"

static size_t resident_limit;

static void find_resident_limit(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    size_t physical = pages > 0 ? (size_t)pages * (size_t)sysconf(_SC_PAGESIZE) : SIZE_MAX;
    resident_limit = sx_min(physical, sx_cgroup_memory(""));
}

size_t sx_address_space_limit(void) {
    struct rlimit all, data;
    if (getrlimit(RLIMIT_AS, &all) != 0 || getrlimit(RLIMIT_DATA, &data) != 0)
        return SIZE_MAX;
    rlim_t least = all.rlim_cur < data.rlim_cur ? all.rlim_cur : data.rlim_cur;
    return least == RLIM_INFINITY ? SIZE_MAX : (size_t)least;
}

size_t sx_memory_limit(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_resident_limit);
    return sx_min(resident_limit, sx_address_space_limit());
}
