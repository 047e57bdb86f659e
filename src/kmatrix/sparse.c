/* How sparse rows are multiplied: through a dense panel alone, or with an inverted index. */
#include "base/fast_path.h"
#include "kmatrix/internal.h"

sx_fast_path sx_path_kmatrix_inverted = {.name = "kmatrix.inverted"};

/* The counts of a sample become the common features' lines. */
void sx_kmatrix_find_common_features(sx_kmatrix *matrix) {
    sx_points *points = &matrix->points;
    size_t rows = matrix->view.rows - matrix->query_rows;
    size_t sample = sx_min(rows, SX_FEATURE_SAMPLE), common = 0, rare = 0, lines = 0, pairs = 0;
    uint16_t *counts = SX_ZEROS(&matrix->arena, uint16_t, points->dims);
    if (!counts || !sample || matrix->most_row_values > SX_MOST_INDEXED_ROW_VALUES)
        return;
    for (size_t i = 0; i < sample; i++) {
        const size_t *start = sx_sparse_point(points, i * rows / sample);
        for (size_t k = start[0]; k < start[1]; k++)
            if (points->values[k] != 0)
                counts[points->columns[k]]++;
    }
    for (size_t f = 0; f < points->dims; f++) {
        size_t count = counts[f];
        bool is_common = count * SX_COMMON_ONE_IN > sample && lines < SX_MOST_COMMON_FEATURES;
        common += is_common ? count : 0;
        rare += is_common ? 0 : count;
        pairs += is_common ? 0 : count * (count - 1);
        lines += is_common;
        counts[f] = (uint16_t)(is_common ? lines : 0);
    }
    bool pays = rare >= SX_FEWEST_RARE_VALUES * sample && 2 * rare > common;
    if (!sx_take_path(&sx_path_kmatrix_inverted, pays))
        return;
    points->common_lines = counts;
    points->common_count = lines;
    matrix->product_values = (common + rare / 4 + SX_LINES_A_MATCH * pairs / sample) / sample + 1;
}

size_t sx_sparse_columns(const sx_points *points) {
    return points->common_lines ? SX_INVERTED_COLUMNS : SX_WIDEST_PANEL;
}

void sx_make_sparse_right(const sx_block_plan *plan, sx_operand *right) {
    const sx_kmatrix *matrix = plan->use->matrix;
    const sx_points *points = &matrix->points;
    sx_arena *arena = plan->use->arena;
    size_t columns = sx_round_up(right->count, SX_WIDEST_PANEL), size = plan->ops->size;
    size_t values = columns * matrix->most_row_values, features = sx_min(points->dims, values);
    size_t lines = points->common_lines ? points->common_count : features;
    right->words = sx_arena_alloc(arena, lines + 1, columns * size);
    right->slots = SX_ZEROS(arena, uint32_t, points->dims);
    right->index = points->common_lines ? SX_NEW(arena, sx_inverted_index, 1) : NULL;
    size_t entries = 1 + features + values + SX_LIST_STEP;
    if (right->index)
        *right->index =
            (sx_inverted_index){SX_NEW(arena, uint16_t, entries),
                                sx_arena_alloc(arena, entries, size),
                                SX_NEW(arena, uint32_t, features + 1),
                                0,
                                sx_arena_alloc(arena, SX_INVERTED_ROWS * lines + 1, SX_TERM_BYTES),
                                sx_arena_alloc(arena, values, SX_TERM_BYTES)};
}
