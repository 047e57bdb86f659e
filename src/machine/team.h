/* Running work on several threads. The only place that calls OpenMP. */
#ifndef SX_MACHINE_TEAM_H
#define SX_MACHINE_TEAM_H

#include <stddef.h>

#include "separatrix/context.h"

typedef struct {
    int rank, size;
} sx_member;

typedef struct {
    size_t begin, end;
} sx_span;

/* Threads for a job that would take one thread about `seconds`: the context's exact number if it
 * has one, otherwise as many as pay for themselves. `context` may be NULL. */
int sx_team_size(const sx_context *context, double seconds);

/* Calls `job` once on each member, rank 0 on the calling thread, pinned if the context asks.
 * OpenMP may grant fewer than `size`, so jobs go by `me.size`, which is also returned. A team of
 * one makes no OpenMP call and is not pinned. The caller is never left pinned. */
int sx_team_run(const sx_context *context, int size, void (*job)(void *work, sx_member me),
                void *work);

void sx_team_barrier(sx_member me);

/* A member's contiguous share of `count` items, cut at multiples of `grain`. It may be empty. */
sx_span sx_team_share(sx_member me, size_t count, size_t grain);

#endif
