#include "machine/parallel.h"

#include "base/arena.h"
#include "base/clock.h"

_Thread_local double *sx_shareable_seconds;

/* A loop costs two barriers, whose price grows with the team. */
static const double least_seconds_per_member = 4e-6;
static const double seconds_between_polls = 2e-4;

typedef struct {
    sx_parallel *parallel;
    void (*leader)(void *work);
    void *work;
} computation;

void sx_parallel_fail(sx_parallel *parallel, sx_status status) {
    sx_status none = SX_OK;
    if (status != SX_OK)
        atomic_compare_exchange_strong(&parallel->status, &none, status);
}

static sx_status poll_owner(const sx_parallel *parallel) {
    if (parallel->poll)
        return parallel->poll(parallel->owner);
    const sx_context *context = parallel->context;
    if (context && context->cancel && *context->cancel)
        return SX_FAIL(parallel->error, SX_ERR_CANCELLED, "interrupted");
    return SX_OK;
}

bool sx_parallel_continues(sx_parallel *parallel, int rank, double seconds) {
    if (rank == 0 && (parallel->unpolled_seconds += seconds) >= seconds_between_polls) {
        parallel->unpolled_seconds = 0;
        if (parallel->status == SX_OK)
            sx_parallel_fail(parallel, poll_owner(parallel));
    }
    return atomic_load_explicit(&parallel->status, memory_order_relaxed) == SX_OK;
}

static void run_items(sx_parallel *parallel, sx_loop loop, sx_span items, int rank) {
    double each = loop.seconds * (double)loop.grain / (double)loop.count;
    for (size_t i = items.begin; i < items.end && sx_parallel_continues(parallel, rank, each);
         i += loop.grain)
        loop.body(loop.work, (sx_span){i, sx_min(i + loop.grain, items.end)}, rank);
}

/* Members claim a share of what is left, so claims are few while much remains, and all finish
 * together even on cores of unequal speed. */
static sx_span claim_items(sx_parallel *parallel, sx_loop loop) {
    size_t begin = atomic_load(&parallel->next), end = 0;
    do {
        size_t share = (loop.count - begin) / (4 * (size_t)parallel->size) + 1;
        end = sx_min(begin + sx_round_up(share, loop.grain), loop.count);
    } while (begin < loop.count && !atomic_compare_exchange_weak(&parallel->next, &begin, end));
    return (sx_span){begin, end};
}

static void share_loop(sx_parallel *parallel, sx_member me) {
    const sx_loop loop = parallel->loop;
    for (sx_span items; items = claim_items(parallel, loop), items.begin < items.end;)
        run_items(parallel, loop, items, me.rank);
    sx_team_barrier(me);
}

static bool is_worth_sharing(sx_loop loop, int members) {
    return members > 1 && loop.count > loop.grain &&
           loop.seconds >= least_seconds_per_member * members;
}

static void run_alone(sx_parallel *parallel, sx_loop loop) {
    double *total = is_worth_sharing(loop, 2) ? sx_shareable_seconds : NULL;
    double before = total ? *total : 0, start = total ? sx_now() : 0;
    run_items(parallel, loop, (sx_span){0, loop.count}, 0);
    if (total) /* what loops inside this one added is part of its time */
        *total = before + sx_now() - start;
}

void sx_parallel_for(sx_parallel *parallel, sx_loop loop) {
    if (!loop.count || !sx_parallel_continues(parallel, 0, 0))
        return;
    if (!is_worth_sharing(loop, parallel->size)) {
        run_alone(parallel, loop);
        return;
    }
    sx_member leader = {0, parallel->size};
    parallel->loop = loop;
    parallel->next = 0;
    sx_team_barrier(leader);
    share_loop(parallel, leader);
}

static void lead_or_serve(void *work, sx_member me) {
    const computation *c = work;
    sx_parallel *parallel = c->parallel;
    if (me.rank == 0) {
        parallel->size = me.size;
        c->leader(c->work);
        parallel->loop.body = NULL;
        sx_team_barrier(me);
        return;
    }
    for (sx_team_barrier(me); parallel->loop.body; sx_team_barrier(me))
        share_loop(parallel, me);
}

sx_status sx_parallel_run(sx_parallel *parallel, int size, void (*leader)(void *work), void *work) {
    sx_team_run(parallel->context, size, lead_or_serve, &(computation){parallel, leader, work});
    parallel->size = 1;
    return parallel->status;
}

typedef struct {
    sx_parallel *parallel;
    sx_loop loop;
} single_loop;

static void lead_single_loop(void *work) {
    const single_loop *single = work;
    sx_parallel_for(single->parallel, single->loop);
}

sx_status sx_parallel_once(sx_parallel *parallel, int size, sx_loop loop) {
    size_t calls = sx_round_up(loop.count, loop.grain) / loop.grain;
    size = (int)sx_min((size_t)size, calls);
    return sx_parallel_run(parallel, size, lead_single_loop, &(single_loop){parallel, loop});
}
