/* Products of the kernel matrix with coefficients. A target's sum comes from the RBF kernel's
 * series if that is cheaper and precise enough, else from the cache, else from computed blocks. */
#include "base/fast_path.h"
#include "kmatrix/internal.h"
#include "kmatrix/series/series.h"

sx_fast_path sx_path_kmatrix_series = {.name = "kmatrix.series"};

enum { TARGETS_AT_ONCE = 4 * SX_SERIES_GROUP };

typedef struct {
    sx_series *series;
    double allowed;
    double *values;
    bool *served;
} series_pass;

static void add_part(void *work, sx_span parts, int rank) {
    const series_pass *pass = work;
    sx_series_add(pass->series, parts.begin, rank);
}

static void subtract_sums(void *work, sx_span targets, int rank) {
    const series_pass *pass = work;
    double sums[TARGETS_AT_ONCE], bounds[TARGETS_AT_ONCE];
    sx_series_evaluate(pass->series, targets, rank, sums, bounds);
    for (size_t i = targets.begin, k = 0; i < targets.end; i++, k++) {
        pass->served[i] = bounds[k] <= pass->allowed;
        pass->values[i] -= pass->served[i] ? sums[k] : 0;
    }
}

static sx_row_set rows_in_storage(const sx_kmatrix_use *use, sx_subvector vector) {
    const sx_points *points = &use->matrix->points;
    uint32_t *rows = points->index ? SX_NEW(use->arena, uint32_t, vector.count) : NULL;
    for (size_t i = 0; rows && i < vector.count; i++)
        rows[i] = points->index[vector.rows[i]];
    return (sx_row_set){points->values, rows ? rows : vector.rows, vector.count};
}

/* With many features the series needs too many terms, unless gamma is small for the data. */
static bool may_have_series(const sx_kmatrix *matrix) {
    return matrix->params.kernel == SX_KERNEL_RBF && !matrix->points.starts &&
           (matrix->points.dims <= SX_MOST_SERIES_DIMS ||
            matrix->params.gamma * matrix->mean_square <= SX_SMALL_SERIES_EXPONENT);
}

/* Returns which targets it served, or NULL. */
static const bool *subtract_series(const sx_kmatrix_use *use, sx_precision precision,
                                   sx_subvector coefficients, sx_subvector targets) {
    const sx_kmatrix *matrix = use->matrix;
    size_t dims = matrix->points.dims;
    sx_series_problem problem = {
        .sources = rows_in_storage(use, coefficients),
        .targets = rows_in_storage(use, targets),
        .coefficients = coefficients.values,
        .centre = matrix->points.centre,
        .dims = dims,
        .gamma = matrix->params.gamma,
        .isa = matrix->isa,
        .allowed = SX_SERIES_SLACK * sqrt(sx_kmatrix_variance(matrix, precision, coefficients)),
        .direct_seconds =
            (double)coefficients.count * (double)targets.count * (2e-10 + 2.4e-11 * (double)dims)};
    sx_series_plan plan = sx_series_plan_for(&problem);
    if (!plan.order || !sx_take_path(&sx_path_kmatrix_series, true))
        return NULL;
    series_pass pass = {sx_series_new(use->arena, &problem, plan, use->parallel->size),
                        problem.allowed, targets.values, SX_NEW(use->arena, bool, targets.count)};
    sx_kmatrix_for(use, (sx_loop){add_part, &pass, plan.parts, 1, plan.source_seconds});
    if (!sx_kmatrix_ok(use))
        return NULL;
    sx_series_join(pass.series);
    sx_kmatrix_for(
        use, (sx_loop){subtract_sums, &pass, targets.count, TARGETS_AT_ONCE, plan.target_seconds});
    return sx_kmatrix_ok(use) ? pass.served : NULL;
}

/* A copy of the targets that were not served. Without a list, the targets themselves. */
static sx_subvector unserved(sx_arena *arena, sx_subvector targets, const bool *served) {
    if (!served)
        return targets;
    sx_subvector rest = sx_subvector_new(arena, targets.count);
    size_t count = rest.count;
    rest.count = 0;
    for (size_t i = 0; i < count; i++) {
        rest.rows[rest.count] = targets.rows[i];
        rest.values[rest.count] = targets.values[i];
        rest.count += !served[i];
    }
    return rest;
}

static void copy_back(sx_subvector rest, sx_subvector targets, const bool *served) {
    for (size_t i = 0, k = 0; served && k < rest.count; i++)
        if (!served[i])
            targets.values[i] = rest.values[k++];
}

static void subtract_terms(const sx_kmatrix_use *use, sx_precision precision,
                           sx_subvector coefficients, sx_subvector targets) {
    sx_block_plan plan = sx_block_plan_for(use, precision);
    const bool *served = sx_cache_subtract(&plan, coefficients, targets);
    sx_subvector rest = unserved(use->arena, targets, served);
    sx_subtract_blocks(&plan, coefficients, rest);
    copy_back(rest, targets, served);
}

void sx_kmatrix_subtract(const sx_kmatrix_use *use, sx_precision precision,
                         sx_subvector coefficients, sx_subvector targets) {
    if (!coefficients.count || !targets.count || !sx_kmatrix_ok(use))
        return;
    const sx_kmatrix *matrix = use->matrix;
    sx_arena_mark mark = sx_arena_here(use->arena);
    if (matrix->params.kernel == SX_KERNEL_LINEAR) {
        sx_kmatrix_subtract_linear(use, coefficients, targets);
    } else {
        const bool *served =
            may_have_series(matrix) ? subtract_series(use, precision, coefficients, targets) : NULL;
        sx_subvector rest = unserved(use->arena, targets, served);
        subtract_terms(use, precision, coefficients, rest);
        copy_back(rest, targets, served);
    }
    sx_arena_rewind(use->arena, mark);
}
