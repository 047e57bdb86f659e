/* Making a kernel matrix, and choosing its precision. */
#include <assert.h>
#include <stdlib.h>

#include "base/fast_path.h"
#include "kmatrix/internal.h"

sx_fast_path sx_path_kmatrix_int16 = {.name = "kmatrix.int16"};

sx_kmatrix *sx_kmatrix_new(const sx_view *view, const sx_params *params, sx_isa isa) {
    sx_kmatrix *matrix = malloc(sizeof *matrix);
    if (matrix)
        *matrix = (sx_kmatrix){.view = *view, .params = *params, .isa = sx_isa_resolve(isa)};
    return matrix;
}

void sx_kmatrix_free(sx_kmatrix *matrix) {
    if (!matrix)
        return;
    sx_cache_clear(&matrix->cache);
    sx_arena_free(&matrix->arena);
    free(matrix);
}

void sx_kmatrix_reuse(sx_kmatrix *matrix, const sx_view *view) {
    sx_kernel_cache *cache = &matrix->cache;
    if (view->rows > matrix->view.rows)
        sx_cache_clear(cache);
    for (size_t i = 0; i < cache->count; i++)
        cache->slots[cache->rows[i]] = 0;
    cache->count = cache->filled = 0;
    cache->missed_saving = 0;
    sx_arena_rewind(&matrix->arena, (sx_arena_mark){0});
    *matrix = (sx_kmatrix){*view, matrix->params, matrix->isa, matrix->arena, .cache = *cache};
}

size_t sx_kmatrix_bytes(const sx_kmatrix *matrix) {
    return matrix->arena.peak + matrix->cache.peak_bytes;
}

/* A value's rounding error is in proportion to the value, and at a large gamma most values are far
 * below the largest. The mean square of a row's values is at most their mean, which is sampled. */
static double sample_error_share(const sx_kmatrix_use *use) {
    enum { SOURCES = SX_SHORT_SUM, TARGETS = 16, SAMPLE = SOURCES + TARGETS };
    size_t rows = use->matrix->view.rows;
    if (use->matrix->params.kernel != SX_KERNEL_RBF || rows < SX_LARGE_MATRIX_ROWS)
        return 1;
    uint32_t sample[SAMPLE];
    double shares[SAMPLE], means[TARGETS] = {0}, largest = 0;
    for (size_t i = 0; i < SAMPLE; i++) {
        sample[i] = (uint32_t)(i * 17 % SAMPLE * rows / SAMPLE);
        shares[i] = -1.0 / SOURCES;
    }
    sx_block_plan plan = sx_block_plan_for(use, SX_DOUBLE);
    plan.by_blas = false;
    sx_subtract_blocks(&plan, (sx_subvector){sample, shares, SOURCES},
                       (sx_subvector){sample + SOURCES, means, TARGETS});
    for (size_t i = 0; i < TARGETS; i++)
        largest = fmax(largest, means[i]);
    return fmin(fmax(2 * sqrt(largest), SX_LEAST_ERROR_SHARE), 1);
}

bool sx_kmatrix_prepare(const sx_kmatrix_use *use) {
    sx_kmatrix *matrix = use->matrix;
    if (matrix->prepared)
        return true;
    sx_kmatrix_measure_rows(use);
    if (!sx_kmatrix_ok(use))
        return false;
    double widest = 0, total = 0;
    for (size_t i = 0; i < matrix->view.rows; i++) {
        widest = matrix->squares[i] > widest ? matrix->squares[i] : widest;
        total += matrix->squares[i];
    }
    matrix->widest_square = widest;
    matrix->mean_square = total / (double)matrix->view.rows;
    sx_kmatrix_set_function(matrix);
    if (matrix->points.starts && !matrix->points.by_distance)
        sx_kmatrix_find_common_features(matrix);
    use->arena->failed |= matrix->arena.failed;
    if (!isfinite(total) || !isfinite(matrix->largest))
        sx_parallel_fail(use->parallel,
                         SX_FAIL(use->parallel->error, SX_ERR_NUMERIC,
                                 "a value of the kernel is not finite; scale the data"));
    matrix->error_share = sample_error_share(use);
    return matrix->prepared = sx_kmatrix_ok(use);
}

void sx_kmatrix_find_rows(const sx_kmatrix_use *use, const sx_view *view, uint32_t *rows) {
    const sx_view *own = &use->matrix->view;
    assert(view->storage.values == own->storage.values && view->rows <= own->rows);
    if (view->index == own->index) {
        for (size_t i = 0; i < view->rows; i++)
            rows[i] = (uint32_t)i;
        return;
    }
    sx_arena_mark mark = sx_arena_here(use->arena);
    uint32_t *own_rows = SX_NEW(use->arena, uint32_t, own->storage.rows);
    for (size_t i = 0; own_rows && i < own->rows; i++)
        own_rows[sx_view_storage_row(own, i)] = (uint32_t)i;
    for (size_t i = 0; own_rows && i < view->rows; i++)
        rows[i] = own_rows[sx_view_storage_row(view, i)];
    sx_arena_rewind(use->arena, mark);
}

static bool is_moderate(double value) {
    return value > 1 / SX_SINGLE_RANGE && value < SX_SINGLE_RANGE;
}

static bool single_serves(const sx_kmatrix *matrix, double coefficient) {
    const sx_points *points = &matrix->points;
    double largest_term = matrix->params.kernel == SX_KERNEL_LINEAR ? SX_LARGEST_SINGLE_LINEAR_TERM
                                                                    : SX_LARGEST_SINGLE_TERM;
    /* Sparse rows are multiplied as they are, and their products cancel more. */
    if (points->starts &&
        !(is_moderate(points->scale) && !points->by_distance &&
          -matrix->function.offset_per_square * matrix->widest_square <= SX_WIDEST_DENSE_EXPONENT))
        return false;
    return sx_kmatrix_reach(matrix) < SX_LONGEST_SINGLE_ROW && is_moderate(matrix->largest) &&
           coefficient > 1 / SX_SINGLE_RANGE && coefficient * matrix->largest <= largest_term;
}

/* A wrong guess costs only time, since the solver confirms its result. */
sx_precision sx_kmatrix_choose_precision(const sx_kmatrix_use *use, double largest_coefficient) {
    const sx_kmatrix *matrix = use->matrix;
    const sx_points *points = &matrix->points;
    if (!single_serves(matrix, largest_coefficient))
        return SX_DOUBLE;
    bool possible = !use->blas && !points->starts && !points->by_distance &&
                    matrix->params.kernel != SX_KERNEL_LINEAR &&
                    is_moderate(sx_kmatrix_reach(matrix));
    bool pays = points->dims >= SX_FEWEST_INT16_DIMS && matrix->view.rows >= SX_LARGE_MATRIX_ROWS &&
                matrix->widest_square < SX_WIDEST_INT16_SPREAD * matrix->mean_square;
    if (!possible || !sx_take_path(&sx_path_kmatrix_int16, pays))
        return SX_SINGLE;
    sx_kmatrix_quantise_rows(use);
    return matrix->points.quantised ? SX_INT16_PRODUCTS : SX_SINGLE;
}
