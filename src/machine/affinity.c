#include "machine/affinity.h"

#ifdef __linux__

#include <omp.h>
#include <sched.h>

static void list_cpus(const cpu_set_t *mask, sx_cpus *cpus) {
    int count = CPU_COUNT(mask);
    cpus->count = 0;
    for (size_t id = 0; id < SX_MAX_CPUS && cpus->count < count; id++)
        if (CPU_ISSET(id, mask))
            cpus->ids[cpus->count++] = (int)id;
}

static void add_cpus(cpu_set_t *mask, const int *cpus, int count) {
    for (int i = 0; i < count; i++)
        CPU_SET((size_t)cpus[i], mask); /* passes over numbers out of range */
}

void sx_thread_cpus(sx_cpus *cpus) {
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) != 0)
        CPU_ZERO(&mask);
    list_cpus(&mask, cpus);
}

/* Told to bind, the OpenMP runtime pins the main thread to its first place before main runs. Its
 * places, which it keeps within the original mask, are then the only record of that mask. */
void sx_process_cpus(sx_cpus *cpus) {
    if (omp_get_proc_bind() == omp_proc_bind_false || omp_get_num_places() == 0) {
        sx_thread_cpus(cpus);
        return;
    }
    cpu_set_t mask;
    CPU_ZERO(&mask);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place);
        if (count > SX_MAX_CPUS)
            continue;
        omp_get_place_proc_ids(place, cpus->ids);
        add_cpus(&mask, cpus->ids, count);
    }
    list_cpus(&mask, cpus);
}

bool sx_pin_thread(const int *cpus, int count) {
    cpu_set_t mask;
    CPU_ZERO(&mask);
    add_cpus(&mask, cpus, count);
    return sched_setaffinity(0, sizeof mask, &mask) == 0;
}

int sx_current_cpu(void) {
    int cpu = sched_getcpu();
    return cpu < SX_MAX_CPUS ? cpu : -1;
}

#else /* macOS cannot pin */

int sx_current_cpu(void) {
    return -1;
}

void sx_thread_cpus(sx_cpus *cpus) {
    cpus->count = 0;
}

void sx_process_cpus(sx_cpus *cpus) {
    cpus->count = 0;
}

bool sx_pin_thread(const int *cpus, int count) {
    (void)cpus, (void)count;
    return false;
}

#endif
