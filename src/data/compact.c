#include "data/compact.h"

const uint64_t *sx_view_compact(const sx_view *view, sx_arena *arena, sx_view *compact) {
    size_t words = view->dims / 64 + 1, stored = sx_view_stored_values(view);
    uint64_t *used = SX_ZEROS(arena, uint64_t, words);
    uint32_t *before = SX_ZEROS(arena, uint32_t, words + 1); /* the bits set in earlier words */
    size_t *starts = SX_ZEROS(arena, size_t, view->rows + 1);
    uint32_t *columns = SX_NEW(arena, uint32_t, stored);
    double *values = SX_NEW(arena, double, stored);
    if (arena->failed)
        return NULL;
    for (size_t i = 0, at = 0; i < view->rows; starts[++i] = at) {
        sx_sparse_row row = sx_view_sparse_row(view, i);
        for (size_t k = 0; k < row.count; k++, at++) {
            values[at] = row.values[k];
            columns[at] = row.columns[k];
            used[row.columns[k] / 64] |= (uint64_t)1 << row.columns[k] % 64;
        }
    }
    for (size_t w = 0; w < words; w++)
        before[w + 1] = before[w] + (uint32_t)__builtin_popcountll(used[w]);
    for (size_t k = 0; k < stored; k++) {
        uint64_t lower = used[columns[k] / 64] & (((uint64_t)1 << columns[k] % 64) - 1);
        columns[k] = before[columns[k] / 64] + (uint32_t)__builtin_popcountll(lower);
    }
    sx_features storage = {values, starts, columns, view->rows, before[words]};
    *compact = (sx_view){storage, NULL, view->y, view->weights, storage.rows, storage.dims};
    return used;
}

double *sx_spread_weights(const double *compact, const uint64_t *used, size_t dims,
                          sx_arena *arena) {
    double *weights = SX_ZEROS(arena, double, dims);
    for (size_t w = 0; weights && w <= dims / 64; w++)
        for (uint64_t bits = used[w]; bits; bits &= bits - 1)
            weights[64 * w + (size_t)__builtin_ctzll(bits)] = *compact++;
    return weights;
}
