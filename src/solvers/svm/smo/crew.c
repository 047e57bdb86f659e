#include "solvers/svm/smo/crew.h"

static const double seconds_worth_sharing = 8e-6;
static const double seconds_between_polls = 2e-4;

bool sx_crew_continues(sx_crew *crew, double seconds) {
    crew->unpolled += seconds;
    if (crew->status == SX_OK && crew->job->arena.failed)
        crew->status = SX_OUT_OF_MEMORY(crew->job->error);
    if (crew->status == SX_OK && crew->unpolled >= seconds_between_polls) {
        crew->unpolled = 0;
        crew->status = sx_job_poll(crew->job, crew->gap);
    }
    return crew->status == SX_OK;
}

/* Members claim a share of what is left, so claims are few while much remains, and all finish
 * together even on cores of unequal speed. */
static sx_span claim(sx_crew *crew) {
    size_t count = crew->loop.count, grain = crew->loop.grain;
    size_t begin = atomic_load(&crew->next), end = 0;
    do {
        size_t share = sx_round_up((count - begin) / (2 * (size_t)crew->size) + 1, grain);
        end = sx_min(begin + share, count);
    } while (begin < count && !atomic_compare_exchange_weak(&crew->next, &begin, end));
    return (sx_span){begin, end};
}

static void run_items(sx_crew *crew, sx_span items, int rank) {
    const sx_loop loop = crew->loop;
    double each = loop.seconds * (double)loop.grain / (double)loop.count;
    for (size_t i = items.begin; i < items.end && !crew->abandoned; i += loop.grain) {
        loop.body(loop.work, (sx_span){i, sx_min(i + loop.grain, items.end)}, rank);
        if (rank == 0 && !sx_crew_continues(crew, each))
            crew->abandoned = true;
    }
}

static void take_part(sx_crew *crew, sx_member me) {
    for (sx_span items = claim(crew); items.begin < items.end; items = claim(crew))
        run_items(crew, items, me.rank);
    sx_team_barrier(me);
}

void sx_crew_share(sx_crew *crew, sx_loop loop) {
    if (!loop.count || !sx_crew_continues(crew, 0))
        return;
    crew->loop = loop;
    if (crew->size == 1 || loop.count <= loop.grain || loop.seconds < seconds_worth_sharing) {
        run_items(crew, (sx_span){0, loop.count}, 0);
        return;
    }
    sx_member leader = {0, crew->size};
    crew->next = 0;
    sx_team_barrier(leader);
    take_part(crew, leader);
}

static void serve(void *work, sx_member me) {
    sx_crew *crew = work;
    if (me.rank == 0) {
        crew->size = me.size;
        crew->leader(crew->work);
        crew->loop.body = NULL;
        sx_team_barrier(me);
        return;
    }
    for (sx_team_barrier(me); crew->loop.body; sx_team_barrier(me))
        take_part(crew, me);
}

sx_status sx_crew_run(sx_crew *crew, sx_job *job, int size, void (*leader)(void *), void *work) {
    *crew = (sx_crew){.job = job, .leader = leader, .work = work};
    job->outcome.threads_used = sx_team_run(&job->context, size, serve, crew);
    sx_crew_continues(crew, 0);
    return crew->status;
}
