#include "sweep/history.h"

#include <math.h>
#include <string.h>

#include "results/statistics.h"
#include "settings/cell.h"

enum { FEWEST_FOR_INTERVAL = 6 };

void sx_history_add(sx_history *history, const sx_timing *sample, sx_arena *arena) {
    if (history->count == history->capacity) {
        sx_timing *larger = SX_NEW(arena, sx_timing, 3 * history->capacity + 1);
        if (!larger)
            return;
        if (history->count > 0)
            memcpy(larger, history->rounds, history->count * sizeof *larger);
        history->rounds = larger;
        history->capacity = 3 * history->capacity + 1;
    }
    history->rounds[history->count++] = *sample;
}

/* Takes the saved samples, and then up to `most` rounds whose disturbance is within `limit`. */
static sx_choice take_rounds(const sx_history *history, const double *disturbance, double limit,
                             size_t most, double *seconds) {
    size_t count = history->saved.count;
    sx_choice choice = {.undisturbed = history->saved_undisturbed ? count : 0};
    sx_tally cpu_s = {0}, probe_s = {0}, barrier_s = {0};
    if (count > 0)
        memcpy(seconds, history->saved.values, count * sizeof *seconds);
    for (size_t i = 0; i < history->count; i++) {
        const sx_timing *round = &history->rounds[i];
        choice.runs += round->runs;
        if (disturbance[i] > limit || choice.rounds_chosen == most)
            continue;
        bool undisturbed = disturbance[i] <= 1;
        seconds[count++] = undisturbed ? round->wall_s : round->corrected_s;
        choice.rounds_chosen++;
        choice.undisturbed += undisturbed;
        choice.runs_kept += undisturbed ? round->runs_kept : 0;
        sx_tally_add(&cpu_s, round->cpu_s);
        sx_tally_add(&probe_s, round->probe_s);
        if (round->barrier_s > 0)
            sx_tally_add(&barrier_s, round->barrier_s);
    }
    choice.samples = (sx_samples){seconds, count};
    choice.cpu_s = sx_tally_mean(&cpu_s);
    choice.probe_s = sx_tally_mean(&probe_s);
    choice.barrier_s = sx_tally_mean(&barrier_s);
    return choice;
}

/* How many samples to end with. Six undisturbed ones say more alone than beside disturbed ones. */
static size_t samples_wanted(int repeats, size_t undisturbed) {
    if (repeats != SX_REPEATS_AUTO)
        return (size_t)repeats;
    return undisturbed >= FEWEST_FOR_INTERVAL ? undisturbed : SX_AUTO_SAMPLES;
}

sx_choice sx_history_choose(const sx_history *history, const sx_baseline *baseline, int repeats,
                            sx_arena *arena) {
    size_t rounds = history->count, saved = history->saved.count, undisturbed = 0;
    double *seconds = SX_NEW(arena, double, saved + 3 * rounds);
    if (!seconds)
        return (sx_choice){0};
    double *disturbance = seconds + saved + rounds, *sorted = disturbance + rounds;
    for (size_t i = 0; i < rounds; i++) {
        disturbance[i] = sx_disturbance(baseline, &history->rounds[i]);
        undisturbed += disturbance[i] <= 1;
    }
    size_t wanted = samples_wanted(repeats, saved + undisturbed);
    size_t taken = sx_min(wanted > saved ? wanted - saved : 0, rounds);
    if (taken <= undisturbed)
        return take_rounds(history, disturbance, 1, taken, seconds);
    sx_sort_into(sorted, disturbance, rounds);
    return take_rounds(history, disturbance, sorted[taken - 1], taken, seconds);
}

sx_choice sx_history_later_half(const sx_history *history, sx_arena *arena) {
    sx_history half = {.rounds = history->rounds + history->count / 2,
                       .count = (history->count + 1) / 2};
    double *seconds = SX_ZEROS(arena, double, 2 * half.count);
    return seconds ? take_rounds(&half, seconds + half.count, 1, half.count, seconds)
                   : (sx_choice){0};
}
