/* A barrier that gives way.
 *
 * OpenMP's own spins for milliseconds without yielding. Whenever the awaited thread needs that very
 * CPU, as when two programs share two cores, each barrier then costs a whole time slice. */
#ifndef SX_MACHINE_BARRIER_H
#define SX_MACHINE_BARRIER_H

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    _Alignas(64) atomic_int arrived;
    _Alignas(64) atomic_uint phase; /* on its own cache line, since waiters keep reading it */
    atomic_int sleepers;
    pthread_mutex_t lock;
    pthread_cond_t released;
} sx_barrier;

#define SX_BARRIER_START \
    { .lock = PTHREAD_MUTEX_INITIALIZER, .released = PTHREAD_COND_INITIALIZER }

/* Returns once `members` threads have called it. */
void sx_barrier_wait(sx_barrier *barrier, int members);

#endif
