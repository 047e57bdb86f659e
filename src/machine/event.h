/* An event count: how a team's members wait for each other, without keeping a CPU from one that
 * needs it. OpenMP's own waits spin for milliseconds without yielding. Whenever the awaited thread
 * needs that very CPU, as when two programs share two cores, each then costs a whole time slice. */
#ifndef SX_MACHINE_EVENT_H
#define SX_MACHINE_EVENT_H

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    _Alignas(64) atomic_uint count; /* starts a cache line, since waiters keep reading it */
    atomic_int sleepers;
    pthread_mutex_t lock;
    pthread_cond_t signalled;
} sx_event;

#define SX_EVENT_START \
    { .lock = PTHREAD_MUTEX_INITIALIZER, .signalled = PTHREAD_COND_INITIALIZER }

void sx_event_signal(sx_event *event);

/* Returns once the count is no longer `seen`. It spins for a few microseconds, or for `spin_s` if
 * that is longer, before it offers its CPU to others. */
void sx_event_wait(sx_event *event, unsigned seen, double spin_s);

/* The CPU time that the calling thread has spent so far in long waits. */
double sx_event_stalled_seconds(void);

#endif
