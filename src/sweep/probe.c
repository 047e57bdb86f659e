#include "sweep/probe.h"

#include <math.h>
#include <stdint.h>

#include "base/clock.h"
#include "machine/event.h"
#include "machine/scheduler.h"
#include "machine/team.h"

/* Independent integer steps, loads and stores, as many a cycle as the core can issue, so that they
 * slow down when anything at all runs on the core's SMT sibling. Arithmetic alone leaves a wide
 * core room for a second thread. The loop is unrolled because a tight one runs at the pace of the
 * branch predictor, and that depends on the fit that came before.
 *
 * Results files are compared by its time, so another loop needs another column than `probe_s`. */
__attribute__((noinline, aligned(64))) static void fill_issue_slots(void) {
    enum { ROUNDS = 500, COPIES = 16 };
    _Alignas(64) volatile uint64_t words[4][COPIES] = {{0}};
    uint64_t a = 1, b = 2, c = 3, d = 4, e = 5;
    for (uint64_t step = 0; step < ROUNDS; step++) {
#pragma GCC unroll 16
        for (int copy = 0; copy < COPIES; copy++) {
            a += step, b ^= step, c -= step, d += step, e ^= step;
            (void)words[0][copy], (void)words[1][copy], (void)words[2][copy];
            words[3][copy] = step;
            /* Keeps the compiler from summing or vectorising the loop. */
            __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e));
        }
    }
}

/* The best of several, so that neither an interrupt nor a cold instruction cache counts. */
static double time_probe_loop(int runs) {
    double best_s = INFINITY;
    for (int run = 0; run < runs; run++) {
        double start = sx_now();
        fill_issue_slots();
        best_s = fmin(best_s, sx_now() - start);
    }
    return best_s;
}

/* Probes at the two ends say little of a long run, so it is interrupted for more. They cost it
 * about 0.2% of its time. */
static const double tick_s = 4e-3;
static _Thread_local volatile struct {
    double sum_s;
    int count;
} ticks;

static void probe_during_run(int signal_number) {
    (void)signal_number;
    ticks.sum_s += time_probe_loop(2);
    ticks.count++;
}

static double probe_of_run(double before_s, double after_s) {
    enum { FEWEST_TICKS = 3 };
    if (ticks.count < FEWEST_TICKS)
        return fmax(before_s, after_s);
    return (before_s + ticks.sum_s + after_s) / (ticks.count + 2);
}

/* A thread that works alone does not sleep, which spares it reading a file. */
static double seconds_queued(sx_member me) {
    return me.size > 1 ? sx_thread_queued_seconds() : (double)NAN;
}

/* The best of three, of which the first also waits for the other members to wake. */
double sx_time_barrier(sx_member me) {
    enum { BARRIERS = 8 };
    if (me.size == 1)
        return 0;
    double best_s = INFINITY;
    for (int run = 0; run < 3; run++) {
        double start = sx_now();
        for (int i = 0; i < BARRIERS; i++)
            sx_team_barrier(me);
        best_s = fmin(best_s, sx_now() - start);
    }
    return best_s / BARRIERS;
}

static void read_before(void *work, sx_member me) {
    sx_team_probe *probe = work;
    double barrier_s = sx_time_barrier(me);
    if (me.rank == 0)
        probe->barrier_s = barrier_s;
    sx_thread_reading *reading = &probe->before[me.rank];
    reading->thread = pthread_self();
    ticks.sum_s = ticks.count = 0;
    sx_thread_ticks_start(tick_s, probe_during_run);
    reading->queued_s = seconds_queued(me);
    reading->stalled_s = sx_event_stalled_seconds();
    reading->sleeps = sx_thread_sleeps();
    double earlier_cpu_s = sx_thread_cpu_seconds();
    reading->probe_s = time_probe_loop(3);
    reading->cpu_s = sx_thread_cpu_seconds();
    reading->at = sx_now();
    /* Some sandboxes count CPU time in ticks of 10 ms, by which every short run looks lost. */
    if (!(reading->cpu_s > earlier_cpu_s))
        reading->cpu_s = NAN;
}

/* A thread that never slept has lost all the time that it did not run, to other tasks or to the
 * hypervisor. Of one that slept, only the time in the kernel's queue is known to be lost. */
static void read_after(void *work, sx_member me) {
    sx_team_probe *probe = work;
    const sx_thread_reading *before = &probe->before[me.rank];
    double span_s = sx_now() - before->at, ran_s = sx_thread_cpu_seconds() - before->cpu_s;
    sx_thread_ticks_stop();
    double probe_s = probe_of_run(before->probe_s, time_probe_loop(3));
    double lost_s = sx_thread_sleeps() == before->sleeps
                        ? span_s - ran_s
                        : seconds_queued(me) - before->queued_s - SX_WAKE_UP_SECONDS;
    bool known = pthread_equal(before->thread, pthread_self()) && lost_s > 0;
    probe->seen[me.rank] =
        (sx_evidence){probe_s, span_s, known ? fmin(lost_s, span_s) : 0, probe->barrier_s};
    probe->idle_s[me.rank] = span_s - ran_s + sx_event_stalled_seconds() - before->stalled_s;
}

void sx_probe_begin(sx_team_probe *probe, const sx_context *context, int threads) {
    probe->context = context;
    probe->threads =
        sx_team_run(context, threads < SX_MAX_CPUS ? threads : SX_MAX_CPUS, read_before, probe);
}

/* While one member is off its CPU, the others take over its work until they have to wait for it. So
 * a member loses its own time, and as much of its idle time as another's loss can explain. The team
 * loses the mean of that. */
static double team_loss(const sx_team_probe *probe, int threads) {
    double most = 0, second = 0, total = 0;
    for (int rank = 0; rank < threads; rank++) {
        second = fmax(second, fmin(most, probe->seen[rank].lost_s));
        most = fmax(most, probe->seen[rank].lost_s);
    }
    for (int rank = 0; rank < threads; rank++) {
        double own = probe->seen[rank].lost_s, others = own < most ? most : second;
        total += fmax(own, fmin(probe->idle_s[rank], own + others));
    }
    return total / threads;
}

sx_evidence sx_probe_end(sx_team_probe *probe) {
    int threads = sx_team_run(probe->context, probe->threads, read_after, probe);
    sx_evidence worst = probe->seen[0];
    for (const sx_evidence *one = probe->seen + 1; one < probe->seen + threads; one++)
        worst = (sx_evidence){fmax(worst.probe_s, one->probe_s), fmax(worst.span_s, one->span_s), 0,
                              worst.barrier_s};
    worst.lost_s = team_loss(probe, threads);
    return worst;
}
