/* Evidence of whether a run had its cores to itself, other than the run's own time. */
#ifndef SX_SWEEP_PROBE_H
#define SX_SWEEP_PROBE_H

#include <pthread.h>
#include <stdbool.h>

#include "machine/affinity.h"
#include "machine/team.h"

typedef struct {
    /* The time of a fixed loop on the slowest thread: the worse of before and after a short run,
     * and the mean throughout a long one. It rises when other work shares a core, even from another
     * virtual machine, or the clock falls. */
    double probe_s;
    double span_s; /* between the two probes */
    double lost_s; /* of the span, because threads were kept off their CPUs */
    /* One barrier of the team before the run; 0 for one thread. It rises when a hypervisor moves a
     * virtual machine's cores apart. */
    double barrier_s;
} sx_evidence;

/* One thread's counters. Those that the system does not keep are NaN. */
typedef struct {
    pthread_t thread;
    double probe_s, at, cpu_s, queued_s, stalled_s, sleeps;
} sx_thread_reading;

typedef struct {
    const sx_context *context;
    int threads;
    double barrier_s;
    sx_thread_reading before[SX_MAX_CPUS];
    sx_evidence seen[SX_MAX_CPUS];
    double idle_s[SX_MAX_CPUS]; /* of the span: off the CPU for any reason, or in long waits */
} sx_team_probe;

/* These two enclose a run, also one that fails, on a team of `threads`, and take about 15
 * microseconds each. A team of one is the calling thread, and needs no context. */
void sx_probe_begin(sx_team_probe *probe, const sx_context *context, int threads);
sx_evidence sx_probe_end(sx_team_probe *probe);

/* The `barrier_s` of a team that is running. Every member calls it. */
double sx_time_barrier(sx_member me);

#endif
