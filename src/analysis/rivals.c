/* Finding the fastest rival in each cell. */
#include "analysis/comparison.h"

/* Adds the cells that a rival finished and the other side could not run, each once. */
static void add_cells_not_run(sx_arena *arena, sx_pairing *pairing, const sx_pairing *rival) {
    for (const sx_unpaired *cell = rival->left_out; cell < rival->left_out + rival->left_out_count;
         cell++) {
        bool wanted = cell->base && sx_row_finished(cell->base) && cell->other &&
                      cell->other->status > SX_ROW_TIMEOUT;
        for (size_t i = 0; wanted && i < pairing->left_out_count; i++)
            wanted = pairing->left_out[i].other != cell->other;
        if (wanted)
            SX_APPEND(arena, pairing->left_out, pairing->left_out_count, *cell);
    }
}

sx_pairing sx_pair_with_fastest(sx_arena *arena, const sx_comparison *rivals, size_t count) {
    sx_rows *sides = SX_NEW(arena, sx_rows, count);
    for (size_t r = 0; sides && r < count; r++)
        sides[r] = rivals[r].other_rows;
    sx_rows rows = sx_concatenated(arena, (sx_groups){sides, sides ? count : 0});
    sx_numbering cells = sx_numbered(arena, rows, SX_COLUMNS(SX_COLUMN(cell)));
    sx_pair **fastest = SX_ZEROS(arena, sx_pair *, cells.count);
    sx_pairing pairing = {.pairs = SX_NEW(arena, sx_pair, cells.count)};
    if (arena->failed)
        return (sx_pairing){0};
    for (size_t r = 0, at = 0; r < count; r++) {
        for (size_t i = 0; i < sides[r].count; i++) {
            sx_pair *pair = &rivals[r].pairing.pairs[i], **kept = &fastest[cells.of[at++]];
            if (!*kept || pair->speedup.value < (*kept)->speedup.value)
                *kept = pair;
        }
        add_cells_not_run(arena, &pairing, &rivals[r].pairing);
    }
    for (size_t c = 0; c < cells.count; c++) {
        fastest[c]->fastest_rival = true;
        pairing.pairs[pairing.pair_count++] = *fastest[c];
    }
    return pairing;
}

sx_comparisons sx_parts_of(sx_arena *arena, sx_comparisons all) {
    sx_comparisons parts = {0};
    for (const sx_comparison *one = all.at; one < all.at + all.count; one++)
        for (size_t r = 0; r < sx_max(one->rival_count, 1); r++)
            SX_APPEND(arena, parts.at, parts.count, one->rivals ? one->rivals[r] : *one);
    return parts;
}
