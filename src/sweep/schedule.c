#include "sweep/schedule.h"

#include <stdlib.h>

#include "base/hash.h"

static int by_place(const void *a, const void *b) {
    const sx_turn *x = a, *y = b;
    if (x->data_place != y->data_place)
        return x->data_place < y->data_place ? -1 : 1;
    return (x->cell_place > y->cell_place) - (x->cell_place < y->cell_place);
}

static bool has_turn(const sx_sweep_cell *entry, sx_round_kind kind) {
    return entry->demand.rounds > 0 && entry->sustained == (kind == SX_ROUND_SUSTAINED) &&
           !(entry->demand.optional && kind == SX_ROUND_REQUIRED);
}

/* Sorting by seeded hashes shuffles, and keeps what hashes alike together. */
sx_turns sx_schedule_round(const sx_sweep_state *state, sx_round_kind kind, uint64_t seed,
                           sx_turn *room) {
    size_t count = 0;
    for (sx_sweep_cell *entry = state->entries; entry < state->entries + state->count; entry++)
        if (has_turn(entry, kind))
            room[count++] = (sx_turn){sx_hash(seed, &entry->data_key, sizeof entry->data_key),
                                      sx_hash(seed, &entry->index, sizeof entry->index), entry};
    qsort(room, count, sizeof *room, by_place);
    return (sx_turns){room, room + count};
}

sx_turns sx_schedule_take(sx_turns *round, int jobs) {
    size_t left = (size_t)(round->end - round->next);
    const sx_turn *limit = round->next + sx_min(left, 1 + left / (4 * (size_t)jobs));
    sx_turns taken = {round->next, round->next};
    while (taken.end < limit && taken.end->data_place == taken.next->data_place)
        taken.end++;
    round->next = taken.end;
    return taken;
}
