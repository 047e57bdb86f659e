/* Which CPUs a thread may run on. CPUs go by the operating system's numbers. */
#ifndef SX_MACHINE_AFFINITY_H
#define SX_MACHINE_AFFINITY_H

#include <stdbool.h>

enum { SX_MAX_CPUS = 1024 }; /* a process uses no CPU numbered higher */

typedef struct {
    int ids[SX_MAX_CPUS];
    int count; /* 0 where the system has no affinity masks */
} sx_cpus;

/* The calling thread's mask, ascending. */
void sx_thread_cpus(sx_cpus *cpus);

/* The mask the process was started with, ascending, even if OMP_PROC_BIND has narrowed it. */
void sx_process_cpus(sx_cpus *cpus);

/* Confines the calling thread, and the threads and processes it starts. False if it cannot. */
bool sx_pin_thread(const int *cpus, int count);

/* Where the calling thread runs now; negative if that is unknown. */
int sx_current_cpu(void);

#endif
