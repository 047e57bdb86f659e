#include "machine/event.h"

#include <sched.h>
#include <stdbool.h>

#include "base/clock.h"

/* After spinning, a waiter yields for a few milliseconds, beside which a wake-up is noise, or until
 * it has shown that others need its CPU. Then it sleeps. */
enum { SPINS = 200, YIELDS = 4000, SLOW_YIELDS = 8 };
static const double slow_turn_s = 30e-6;

/* Members that all have their CPUs seldom wait this long for each other. */
static const double long_wait_s = 200e-6;
static _Thread_local double stalled_s;

double sx_event_stalled_seconds(void) {
    return stalled_s;
}

static bool comes_while_spinning(const sx_event *event, unsigned seen) {
    for (int spin = 0; spin < SPINS && event->count == seen; spin++) {
#if defined(__x86_64__)
        __builtin_ia32_pause();
#elif defined(__aarch64__)
        __asm__ volatile("isb");
#endif
    }
    return event->count != seen;
}

/* In a slow turn, another thread had the CPU. */
static bool comes_while_awake(const sx_event *event, unsigned seen, double spin_s) {
    double running_s = 0, last = sx_now();
    for (int yields = 0, slow = 0; event->count == seen && yields < YIELDS && slow < SLOW_YIELDS;) {
        if (running_s < spin_s) {
            comes_while_spinning(event, seen);
        } else {
            sched_yield();
            yields++;
        }
        double seconds = sx_now() - last;
        last += seconds;
        slow += seconds > slow_turn_s;
        running_s += seconds > slow_turn_s ? 0 : seconds;
    }
    stalled_s += running_s > long_wait_s ? running_s : 0;
    return event->count != seen;
}

/* A sleeper is counted before it looks at the count, and a signal moves the count before it looks
 * at the sleepers, so at least one of them sees the other. */
void sx_event_wait(sx_event *event, unsigned seen, double spin_s) {
    if (comes_while_spinning(event, seen) || comes_while_awake(event, seen, spin_s))
        return;
    pthread_mutex_lock(&event->lock);
    event->sleepers++;
    while (event->count == seen)
        pthread_cond_wait(&event->signalled, &event->lock);
    event->sleepers--;
    pthread_mutex_unlock(&event->lock);
}

void sx_event_signal(sx_event *event) {
    event->count++;
    if (event->sleepers > 0) {
        pthread_mutex_lock(&event->lock);
        pthread_mutex_unlock(&event->lock);
        pthread_cond_broadcast(&event->signalled);
    }
}
