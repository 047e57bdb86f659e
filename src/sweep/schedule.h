/* The order of one round: the cells that still want a sample, data set by data set, both shuffled.
 * Drift in the machine's speed then falls on every cell alike, and each data set is made once. */
#ifndef SX_SWEEP_SCHEDULE_H
#define SX_SWEEP_SCHEDULE_H

#include "sweep/state.h"

typedef struct {
    uint64_t data_place, cell_place;
    sx_sweep_cell *entry;
} sx_turn;

/* Some of a round's turns. */
typedef struct {
    sx_turn *next, *end;
} sx_turns;

typedef enum {
    SX_ROUND_FULL,     /* every cell that wants a sample, but for sustained loads */
    SX_ROUND_REQUIRED, /* the same without those for which it is optional */
    SX_ROUND_SUSTAINED /* the sustained loads, which come last so that their heat slows no other */
} sx_round_kind;

/* Fills `room`, which holds a turn for every entry. Each `seed` gives another order. */
sx_turns sx_schedule_round(const sx_sweep_state *state, sx_round_kind kind, uint64_t seed,
                           sx_turn *room);

/* Takes turns on one data set off the front, for one of `jobs` workers: fewer as the round runs
 * out, so that the workers finish together. */
sx_turns sx_schedule_take(sx_turns *round, int jobs);

#endif
