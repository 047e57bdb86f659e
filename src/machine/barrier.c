#include "machine/barrier.h"

#include <sched.h>
#include <stdbool.h>

#include "base/clock.h"

/* A waiter spins for a few microseconds. It then yields for a few milliseconds, beside which a
 * wake-up is noise, or until it has shown that others need its CPU. Then it sleeps. */
enum { SPINS = 200, YIELDS = 4000, SLOW_YIELDS = 8 };
static const double slow_yield_s = 30e-6;

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static bool passes_while_awake(const sx_barrier *barrier, unsigned phase) {
    for (int spin = 0; spin < SPINS; spin++) {
        if (barrier->phase != phase)
            return true;
        relax();
    }
    for (int yields = 0, slow = 0; barrier->phase == phase && yields < YIELDS && slow < SLOW_YIELDS;
         yields++) {
        double start = sx_now();
        sched_yield();
        slow += sx_now() - start > slow_yield_s;
    }
    return barrier->phase != phase;
}

/* A sleeper is counted before it looks at the phase, and the releaser moves the phase before it
 * looks at the count, so at least one of them sees the other. */
static void sleep_through(sx_barrier *barrier, unsigned phase) {
    pthread_mutex_lock(&barrier->lock);
    barrier->sleepers++;
    while (barrier->phase == phase)
        pthread_cond_wait(&barrier->released, &barrier->lock);
    barrier->sleepers--;
    pthread_mutex_unlock(&barrier->lock);
}

static void release(sx_barrier *barrier) {
    atomic_store_explicit(&barrier->arrived, 0, memory_order_relaxed);
    barrier->phase++;
    if (barrier->sleepers > 0) {
        pthread_mutex_lock(&barrier->lock);
        pthread_mutex_unlock(&barrier->lock);
        pthread_cond_broadcast(&barrier->released);
    }
}

void sx_barrier_wait(sx_barrier *barrier, int members) {
    unsigned phase = barrier->phase;
    if (++barrier->arrived == members)
        release(barrier);
    else if (!passes_while_awake(barrier, phase))
        sleep_through(barrier, phase);
}
