#include "machine/team.h"

#include <omp.h>
#include <pthread.h>
#include <stdint.h>

#include "base/arena.h"
#include "machine/affinity.h"
#include "machine/event.h"

enum { UNPINNED = -1 };

typedef struct {
    _Alignas(64) atomic_int arrived;
    sx_event released;
} barrier;

typedef struct {
    barrier barrier;
    const sx_context *context;
    void (*job)(void *work, sx_member me);
    void *work;
    atomic_uint_least64_t taken[SX_MAX_CPUS / 64]; /* the CPUs that unpinned members are on */
} team;

static _Thread_local barrier *team_barrier;

/* A team larger than the list of CPUs goes round it again. */
static int cpu_for(const sx_context *context, int rank) {
    if (!context || !context->cpus || context->cpu_count <= 0)
        return UNPINNED;
    return context->cpus[rank % context->cpu_count];
}

/* Ends in our own barrier, so that nobody waits long in OpenMP's. */
static void take_part(team *t, sx_member me) {
    barrier *outer = team_barrier;
    team_barrier = &t->barrier;
    t->job(t->work, me);
    sx_team_barrier(me);
    team_barrier = outer;
}

/* The calling thread is only borrowed, so it gets its mask back. */
static void run_as_caller(team *t, sx_member me) {
    int cpu = cpu_for(t->context, 0);
    sx_cpus before;
    bool moved = false;
    if (cpu != UNPINNED) {
        sx_thread_cpus(&before);
        bool already_there = before.count == 1 && before.ids[0] == cpu;
        moved = !already_there && sx_pin_thread(&cpu, 1);
    }
    take_part(t, me);
    if (moved)
        sx_pin_thread(before.ids, before.count);
}

/* OpenMP's own threads stay put between teams, so that they wake where their rows are cached. The
 * next team that pins nothing releases them. */
static void pin_helper(int cpu) {
    static _Thread_local int pinned_to = UNPINNED;
    static _Thread_local sx_cpus before;
    if (cpu == pinned_to)
        return;
    if (pinned_to == UNPINNED)
        sx_thread_cpus(&before);
    if (cpu == UNPINNED)
        sx_pin_thread(before.ids, before.count);
    else
        sx_pin_thread(&cpu, 1);
    pinned_to = cpu;
}

/* False if another member was on this thread's CPU first. */
static bool take_current_cpu(team *t) {
    int cpu = sx_current_cpu();
    if (cpu < 0)
        return true;
    uint64_t bit = (uint64_t)1 << cpu % 64;
    return !(atomic_fetch_or(&t->taken[cpu / 64], bit) & bit);
}

/* The kernel often starts or wakes a thread on the CPU of the one that asked for it, and leaves the
 * two there. Narrowing the mask for a moment moves this one away without pinning it. */
static void move_to_vacant_cpu(team *t) {
    sx_cpus allowed, vacant = {.count = 0};
    sx_thread_cpus(&allowed);
    for (int i = 0; i < allowed.count; i++) {
        int cpu = allowed.ids[i];
        if (!(t->taken[cpu / 64] >> cpu % 64 & 1))
            vacant.ids[vacant.count++] = cpu;
    }
    if (vacant.count > 0 && sx_pin_thread(vacant.ids, vacant.count)) {
        take_current_cpu(t);
        sx_pin_thread(allowed.ids, allowed.count);
    }
}

static void run_as_helper(team *t, sx_member me) {
    int cpu = cpu_for(t->context, me.rank);
    pin_helper(cpu);
    if (cpu == UNPINNED && !take_current_cpu(t))
        move_to_vacant_cpu(t);
    take_part(t, me);
}

/* A child would wait for ever on the idle threads that it remembers and did not inherit. They end
 * before a fork, and both processes start new ones when they next need them. */
static void end_idle_threads(void) {
    omp_pause_resource_all(omp_pause_soft);
}

static void prepare_for_forks(void) {
    pthread_atfork(end_idle_threads, NULL, NULL);
}

int sx_team_run(const sx_context *context, int size, void (*job)(void *work, sx_member me),
                void *work) {
    if (size <= 1) {
        job(work, (sx_member){0, 1});
        return 1;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_forks);
    team t = {.barrier.released = SX_EVENT_START, .context = context, .job = job, .work = work};
    take_current_cpu(&t);
    int granted = 1;
#pragma omp parallel num_threads(size)
    {
        sx_member me = {omp_get_thread_num(), omp_get_num_threads()};
        if (me.rank == 0) {
            granted = me.size;
            run_as_caller(&t, me);
        } else {
            run_as_helper(&t, me);
        }
    }
    return granted;
}

void sx_team_barrier(sx_member me) {
    if (me.size == 1)
        return;
    unsigned phase = team_barrier->released.count;
    if (++team_barrier->arrived < me.size) {
        sx_event_wait(&team_barrier->released, phase, 0);
        return;
    }
    atomic_store_explicit(&team_barrier->arrived, 0, memory_order_relaxed);
    sx_event_signal(&team_barrier->released);
}

sx_span sx_team_share(sx_member me, size_t count, size_t grain) {
    size_t grains = count / grain + (count % grain != 0);
    size_t rank = (size_t)me.rank, each = grains / (size_t)me.size;
    size_t extra = grains % (size_t)me.size; /* the first members take one more */
    size_t first = rank * each + sx_min(rank, extra), last = first + each + (rank < extra);
    return (sx_span){sx_min(first * grain, count), sx_min(last * grain, count)};
}
