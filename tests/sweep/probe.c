#include "sweep/probe.h"

#include <stdatomic.h>

#include "machine/scheduler.h"
#include "machine/team.h"
#include "support/support.h"

TestSuite(probe, .timeout = 120);

static atomic_bool finished;

static void *spin(void *cpu) {
    sx_pin_thread(cpu, 1);
    while (!finished) {
    }
    return NULL;
}

static void work_for(double seconds) {
    for (double until = sx_thread_cpu_seconds() + seconds; sx_thread_cpu_seconds() < until;) {
    }
}

static void work_for_50_ms(void *unused, sx_member me) {
    (void)unused, (void)me;
    work_for(0.05);
}

/* The members take 50 ms each on average, in small items. */
static void share_work(void *taken, sx_member me) {
    while (atomic_fetch_add((atomic_int *)taken, 1) < 100 * me.size)
        work_for(0.0005);
}

/* Two threads on one CPU get half of it each, whatever else the machine does. */
static sx_evidence run_beside_rival(void (*job)(void *work, sx_member me)) {
    sx_cpus cpus;
    sx_thread_cpus(&cpus);
    if (cpus.count == 0)
        cr_skip_test("threads cannot be pinned here");
    int threads = cpus.count > 1 ? 2 : 1;
    sx_context context = {.cpus = cpus.ids, .cpu_count = threads};
    pthread_t rival;
    cr_assert_eq(pthread_create(&rival, NULL, spin, &cpus.ids[threads - 1]), 0);

    static sx_team_probe probe;
    sx_probe_begin(&probe, &context, threads);
    atomic_int taken = 0;
    sx_team_run(&context, threads, job, &taken);
    sx_evidence evidence = sx_probe_end(&probe);
    finished = true;
    pthread_join(rival, NULL);
    cr_assert(evidence.probe_s > 0 && (evidence.barrier_s > 0) == (threads > 1));
    return evidence;
}

Test(probe, a_rival_on_the_last_core_of_a_team_is_seen) {
    sx_evidence evidence = run_beside_rival(work_for_50_ms);
    cr_assert_gt(evidence.lost_s, 0.02);
    cr_assert_leq(evidence.lost_s, evidence.span_s - 0.045, "time spent working is not lost");
}

Test(probe, work_that_other_members_take_over_is_not_lost) {
    sx_evidence evidence = run_beside_rival(share_work);
    cr_assert_gt(evidence.lost_s, 0.005);
    cr_assert_leq(evidence.lost_s, evidence.span_s - 0.045);
}

static volatile sig_atomic_t tick_count;

static void count_tick(int signal_number) {
    (void)signal_number;
    tick_count++;
}

Test(probe, a_working_thread_gets_ticks_until_they_are_stopped) {
    sx_thread_ticks_start(4e-3, count_tick);
    for (int i = 0; i < 100 && tick_count < 3; i++)
        work_for_50_ms(NULL, (sx_member){0, 1});
    sx_thread_ticks_stop();
    int count = tick_count;
    cr_assert_geq(count, 3);
    work_for_50_ms(NULL, (sx_member){0, 1});
    cr_assert_eq(tick_count, count);
}
