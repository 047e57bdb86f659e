/* What the kernel's scheduler knows of threads and processes. */
#ifndef SX_MACHINE_SCHEDULER_H
#define SX_MACHINE_SCHEDULER_H

#include <stdbool.h>

/* Of the calling thread, and NaN where the system does not tell: its seconds on a CPU, its seconds
 * in the queue for one, and the times that it has gone to sleep. Only the second reads a file. */
double sx_thread_cpu_seconds(void);
double sx_thread_queued_seconds(void);
double sx_thread_sleeps(void);

/* Waking a thread that slept counts as queueing, and on an idle CPU may take this long. */
#define SX_WAKE_UP_SECONDS 150e-6

typedef struct {
    double cpu_s, queued_s;
} sx_process_times;

/* The sum over all threads of a process and of its living descendants. Zeros where the system does
 * not tell. */
sx_process_times sx_process_tree_times(long pid);

/* Until sx_thread_ticks_stop, calls `tick` on this thread, from a signal handler, after every
 * `seconds` that it has run. Where the system has no such timers, it is never called. */
void sx_thread_ticks_start(double seconds, void (*tick)(int signal_number));
void sx_thread_ticks_stop(void);

/* Whether this process was started by a program of that name. */
bool sx_parent_is(const char *name);

#endif
