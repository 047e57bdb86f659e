/* The parallel loop, with cancellation. A team stays together for a whole computation: the calling
 * thread runs it, and the other members wait for loops to share. A loop goes ahead without a member
 * that is late, so another program on one core costs about that core's share and no more. */
#ifndef SX_MACHINE_PARALLEL_H
#define SX_MACHINE_PARALLEL_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/error.h"
#include "machine/team.h"

/* Does items begin to end - 1. `rank` picks per-thread scratch, and must not affect the result. */
typedef void sx_loop_body(void *work, sx_span items, int rank);

typedef struct {
    sx_loop_body *body;
    void *work;
    size_t count;   /* items */
    size_t grain;   /* a call gets this many items, from a multiple of it; the last may get fewer */
    double seconds; /* roughly, for all the items on one thread */
} sx_loop;

/* The caller fills the first four members and zeroes the rest. */
typedef struct {
    const sx_context *context;
    sx_error *error;
    /* Says on the calling thread whether to go on. Without it, only `context->cancel` stops work.
     */
    sx_status (*poll)(void *owner);
    void *owner;

    int size;                 /* of the team that is running; ranks are below it */
    _Atomic sx_status status; /* the first failure, after which loops do nothing */

    double unpolled_seconds;
    struct sx_shared_loop *shared; /* of the team that is running */
} sx_parallel;

/* Calls `leader` on this thread, with a team of up to `size` for its loops. Returns the status. */
sx_status sx_parallel_run(sx_parallel *parallel, int size, void (*leader)(void *work), void *work);

/* Runs a loop to its end or to a failure. Only the leader calls it. A short loop, and any loop
 * outside sx_parallel_run, runs on the calling thread alone. */
void sx_parallel_for(sx_parallel *parallel, sx_loop loop);

/* Notes work done since the last call, and says whether to go on. The leader, whose rank is 0,
 * polls when enough has added up. Long loop bodies call it too, with their own rank. */
bool sx_parallel_continues(sx_parallel *parallel, int rank, double seconds);

/* Stops all loops, unless `status` is SX_OK. Any member may call it; the first failure stays. */
void sx_parallel_fail(sx_parallel *parallel, sx_status status);

/* For measuring a serial share: while this is not NULL, the calling thread adds to it the seconds
 * that it spends alone in loops that a team of two would have shared. */
extern _Thread_local double *sx_shareable_seconds;

#endif
