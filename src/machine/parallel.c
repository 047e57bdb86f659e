#include "machine/parallel.h"

#include "base/arena.h"
#include "base/clock.h"
#include "machine/event.h"

_Thread_local double *sx_shareable_seconds;

/* The price of starting and ending a loop grows with the team. */
static const double least_seconds_per_member = 4e-6;
static const double seconds_between_polls = 2e-4;

/* A leader that yields to another program gets its CPU back only after a time slice. So it spins
 * for longer than a member's last items usually take. */
static const double leader_spin_s = 300e-6;

enum { OPEN = 1 << 30 };

/* The leader opens each loop, and closes it when no item is left to claim. It then waits only for
 * the members that have entered. */
typedef struct sx_shared_loop {
    sx_event opened, emptied;
    _Alignas(64) atomic_int inside; /* the members other than the leader, plus OPEN */
    sx_loop loop;                   /* one without a body dismisses the team */
    atomic_size_t next;             /* the first item that no member has claimed */
} shared_loop;

typedef struct {
    shared_loop shared;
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
    atomic_size_t *next = &parallel->shared->next;
    size_t begin = *next, end = 0;
    do {
        size_t share = (loop.count - begin) / (4 * (size_t)parallel->size) + 1;
        end = sx_min(begin + sx_round_up(share, loop.grain), loop.count);
    } while (begin < loop.count && !atomic_compare_exchange_weak(next, &begin, end));
    return (sx_span){begin, end};
}

static void share_loop(sx_parallel *parallel, int rank) {
    const sx_loop loop = parallel->shared->loop;
    for (sx_span items; items = claim_items(parallel, loop), items.begin < items.end;)
        run_items(parallel, loop, items, rank);
}

static void open_loop(shared_loop *shared, sx_loop loop) {
    shared->loop = loop;
    atomic_store_explicit(&shared->next, 0, memory_order_relaxed);
    shared->inside += OPEN;
    sx_event_signal(&shared->opened);
}

static void close_loop(shared_loop *shared) {
    shared->inside -= OPEN;
    for (unsigned seen; seen = shared->emptied.count, shared->inside > 0;)
        sx_event_wait(&shared->emptied, seen, leader_spin_s);
}

/* A member's part, until it is dismissed. One that enters too late leaves without reading the loop.
 */
static void serve(shared_loop *shared, sx_parallel *parallel, int rank) {
    bool dismissed = false;
    for (unsigned seen = 0; !dismissed;) {
        sx_event_wait(&shared->opened, seen, 0);
        seen = shared->opened.count;
        if (shared->inside++ >= OPEN) {
            dismissed = !shared->loop.body;
            share_loop(parallel, rank);
        }
        if (--shared->inside == 0)
            sx_event_signal(&shared->emptied);
    }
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
    open_loop(parallel->shared, loop);
    share_loop(parallel, 0);
    close_loop(parallel->shared);
}

static void lead_or_serve(void *work, sx_member me) {
    computation *c = work;
    if (me.rank > 0) {
        serve(&c->shared, c->parallel, me.rank);
        return;
    }
    c->parallel->size = me.size;
    c->leader(c->work);
    open_loop(&c->shared, (sx_loop){.grain = 1});
}

sx_status sx_parallel_run(sx_parallel *parallel, int size, void (*leader)(void *work), void *work) {
    computation c = {{.opened = SX_EVENT_START, .emptied = SX_EVENT_START}, parallel, leader, work};
    parallel->shared = &c.shared;
    sx_team_run(parallel->context, size, lead_or_serve, &c);
    parallel->shared = NULL;
    parallel->size = 1;
    return parallel->status;
}
