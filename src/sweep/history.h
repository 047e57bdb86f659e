/* A cell's samples of one time, a round each, and the choice of those that count. */
#ifndef SX_SWEEP_HISTORY_H
#define SX_SWEEP_HISTORY_H

#include "results/row.h"
#include "sweep/baseline.h"

enum { SX_AUTO_SAMPLES = 9 }; /* what `repeats = auto` starts with */

/* All zeros is empty. */
typedef struct {
    sx_timing *rounds;
    size_t count, capacity;

    /* From the file being resumed. These always count, and come first. */
    sx_samples saved;
    bool saved_undisturbed;
} sx_history;

/* Sets `arena->failed` without memory. */
void sx_history_add(sx_history *history, const sx_timing *sample, sx_arena *arena);

typedef struct {
    sx_samples samples; /* in the order taken */
    size_t undisturbed; /* how many of them are; the others are corrected for lost time */

    /* Of this run's rounds alone: */
    size_t rounds_chosen;
    int runs, runs_kept;
    double cpu_s, probe_s, barrier_s; /* means over the chosen rounds; NaN if there is none */
} sx_choice;

/* The undisturbed samples, and where they are too few, the least disturbed of the others. A number
 * of `repeats` is met exactly, given that many rounds. Sets `arena->failed` without memory. */
sx_choice sx_history_choose(const sx_history *history, const sx_baseline *baseline, int repeats,
                            sx_arena *arena);

/* The samples of a sustained load: its later half, whatever disturbed them. */
sx_choice sx_history_later_half(const sx_history *history, sx_arena *arena);

#endif
