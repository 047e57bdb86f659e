#include "machine/team.h"

#include <omp.h>

#include "base/arena.h"
#include "machine/affinity.h"

enum { UNPINNED = -1 };

typedef void team_job(void *work, sx_member me);

/* A team larger than the list of CPUs goes round it again. */
static int cpu_for(const sx_context *context, int rank) {
    if (!context || !context->cpus || context->cpu_count <= 0)
        return UNPINNED;
    return context->cpus[rank % context->cpu_count];
}

/* The calling thread is only borrowed, so it gets its mask back. */
static void run_as_caller(int cpu, team_job *job, void *work, sx_member me) {
    sx_cpus before;
    bool moved = false;
    if (cpu != UNPINNED) {
        sx_thread_cpus(&before);
        bool already_there = before.count == 1 && before.ids[0] == cpu;
        moved = !already_there && sx_pin_thread(&cpu, 1);
    }
    job(work, me);
    if (moved)
        sx_pin_thread(before.ids, before.count);
}

/* OpenMP's own threads stay put between teams, so that they wake where their rows are cached. The
 * next team that pins nothing releases them. */
static void run_as_helper(int cpu, team_job *job, void *work, sx_member me) {
    static _Thread_local int pinned_to = UNPINNED;
    static _Thread_local sx_cpus before;
    if (cpu != pinned_to) {
        if (pinned_to == UNPINNED)
            sx_thread_cpus(&before);
        if (cpu == UNPINNED)
            sx_pin_thread(before.ids, before.count);
        else
            sx_pin_thread(&cpu, 1);
        pinned_to = cpu;
    }
    job(work, me);
}

int sx_team_run(const sx_context *context, int size, team_job *job, void *work) {
    if (size <= 1) {
        job(work, (sx_member){0, 1});
        return 1;
    }
    int granted = 1;
#pragma omp parallel num_threads(size)
    {
        sx_member me = {omp_get_thread_num(), omp_get_num_threads()};
        if (me.rank == 0) {
            granted = me.size;
            run_as_caller(cpu_for(context, 0), job, work, me);
        } else {
            run_as_helper(cpu_for(context, me.rank), job, work, me);
        }
    }
    return granted;
}

void sx_team_barrier(sx_member me) {
    if (me.size > 1) {
#pragma omp barrier
    }
}

sx_span sx_team_share(sx_member me, size_t count, size_t grain) {
    size_t grains = count / grain + (count % grain != 0);
    size_t rank = (size_t)me.rank, each = grains / (size_t)me.size;
    size_t extra = grains % (size_t)me.size; /* the first members take one more */
    size_t first = rank * each + sx_min(rank, extra), last = first + each + (rank < extra);
    return (sx_span){sx_min(first * grain, count), sx_min(last * grain, count)};
}
