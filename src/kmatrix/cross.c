#include "kmatrix/cross.h"

#include <assert.h>
#include <float.h>
#include <string.h>

#include "kernels/kmatrix/rows.h"
#include "kernels/score.h"
#include "kmatrix/internal.h"

enum { LOADED_BYTES = 400 << 10 }; /* a thread's targets and sums stay in the CPU's second cache */

_Static_assert((int)SX_INVERTED_COLUMNS <= SX_CROSS_TARGETS &&
                   (int)SX_CROSS_SOURCES <= SX_INVERTED_ROWS,
               "an inverted index must serve a block");

typedef struct {
    _Alignas(64) sx_operand sources, targets;
    sx_block block;
    void *values; /* that `block` is part of: for sparse rows, those of all the loaded targets */
    int16_t *quantised;
    uint32_t rows[SX_CROSS_TARGETS]; /* what `targets` lists */
} thread_scratch;

struct sx_cross {
    sx_kmatrix_use use;
    sx_view targets;
    sx_precision precision;
    sx_block_plan plan;
    size_t most_targets;
    double widest_square; /* of a valid dense target */
    thread_scratch *scratch;
};

/* Returns where the next row starts. Without arrays, it only counts. */
static size_t append_row(const sx_view *view, size_t row, size_t at, double *values,
                         uint32_t *columns) {
    sx_sparse_row from = sx_view_is_sparse(view)
                             ? sx_view_sparse_row(view, row)
                             : (sx_sparse_row){sx_view_dense_row(view, row), NULL, view->dims};
    if (from.columns && values) {
        memcpy(values + at, from.values, from.count * sizeof *values);
        memcpy(columns + at, from.columns, from.count * sizeof *columns);
    }
    if (from.columns)
        return at + from.count;
    for (size_t k = 0; k < from.count; k++) {
        if (values) {
            values[at] = from.values[k];
            columns[at] = (uint32_t)k;
        }
        at += from.values[k] != 0;
    }
    return at;
}

static bool join_sparse(sx_cross_rows *rows, sx_arena *arena) {
    size_t first = rows->sources.rows, count = first + rows->targets.rows, stored = 1;
    for (size_t i = 0; i < rows->targets.rows; i++)
        stored = append_row(&rows->targets, i, stored, NULL, NULL);
    stored += sx_view_stored_values(&rows->sources);
    size_t *starts = SX_ZEROS(arena, size_t, count + 1);
    double *values = SX_NEW(arena, double, stored);
    uint32_t *columns = SX_NEW(arena, uint32_t, stored);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < count; i++)
        starts[i + 1] = i < first
                            ? append_row(&rows->sources, i, starts[i], values, columns)
                            : append_row(&rows->targets, i - first, starts[i], values, columns);
    size_t dims = rows->sources.dims;
    rows->sources = sx_view_of_features(&(sx_features){values, starts, columns, count, dims});
    rows->targets =
        sx_view_of_features(&(sx_features){values, starts + first, columns, count - first, dims});
    return true;
}

bool sx_cross_rows_of(const sx_features *sources, const sx_view *targets, sx_arena *arena,
                      sx_cross_rows *rows) {
    *rows = (sx_cross_rows){sx_view_of_features(sources), *targets};
    if (targets->storage.values == sources->values && !targets->index &&
        targets->rows == sources->rows)
        return true;
    if (sources->starts)
        return join_sparse(rows, arena);
    sx_matrix dense;
    if (sx_view_is_sparse(targets) && sx_view_to_matrix(targets, arena, &dense))
        rows->targets = sx_view_of_matrix(&dense);
    return !arena->failed;
}

static void make_scratch(const sx_cross *cross, thread_scratch *mine) {
    const sx_kmatrix *matrix = cross->use.matrix;
    sx_arena *arena = cross->use.arena;
    size_t stride = matrix->points.starts ? sx_round_up(cross->most_targets, SX_CROSS_COLUMNS)
                                          : SX_CROSS_COLUMNS;
    mine->sources = sx_operand_new(&cross->plan, SX_CROSS_SOURCES);
    mine->targets = sx_operand_new(&cross->plan, cross->most_targets);
    mine->targets.rows = mine->rows;
    mine->values = sx_arena_alloc(arena, SX_CROSS_SOURCES, stride * cross->plan.ops->size);
    mine->block = (sx_block){mine->values, .stride = stride};
    if (cross->precision == SX_INT16_PRODUCTS)
        mine->quantised = sx_arena_alloc(arena, cross->most_targets, cross->plan.row_bytes);
    if (matrix->points.starts)
        sx_make_sparse_right(&cross->plan, &mine->targets);
    mine->targets.count = 0;
    sx_arena_alloc(arena, 1, SX_SCRATCH_GAP);
}

static sx_cross *new_cross(sx_kmatrix_use use, const sx_view *targets, sx_precision precision,
                           double widest_square) {
    sx_cross *cross = SX_NEW(use.arena, sx_cross, 1);
    thread_scratch *scratch = SX_NEW(use.arena, thread_scratch, (size_t)use.parallel->size);
    if (!sx_kmatrix_ok(&use))
        return NULL;
    *cross = (sx_cross){use,
                        *targets,
                        precision,
                        sx_block_plan_for(&use, precision),
                        .widest_square = widest_square,
                        .scratch = scratch};
    cross->plan.use = &cross->use;
    cross->most_targets = sx_max(sx_cross_width(cross, targets->rows, 0), SX_CROSS_COLUMNS);
    for (int rank = 0; rank < use.parallel->size; rank++)
        make_scratch(cross, &scratch[rank]);
    return use.arena->failed ? NULL : cross;
}

static bool prepare(const sx_kmatrix_use *use, const sx_view *targets) {
    sx_kmatrix *matrix = use->matrix;
    if (sx_view_is_sparse(targets) && targets->rows < matrix->view.rows)
        matrix->query_rows = targets->rows;
    return sx_kmatrix_prepare(use);
}

/* Dense rows are left unmeasured, and taken to be as long as can be. The kernel function is then
 * set up for any rows at all: not centred, and for RBF from distances. */
sx_cross *sx_cross_exact(sx_kmatrix_use use, const sx_view *targets) {
    sx_kmatrix *matrix = use.matrix;
    const sx_view *view = &matrix->view;
    if (sx_view_is_sparse(view))
        return prepare(&use, targets) ? new_cross(use, targets, SX_DOUBLE, INFINITY) : NULL;
    matrix->points = (sx_points){view->storage.values, view->index, view->dims,
                                 .centre = SX_ZEROS(use.arena, double, view->dims)};
    matrix->row_values = matrix->product_values = view->dims;
    matrix->squares = SX_ZEROS(use.arena, double, view->rows);
    matrix->widest_square = INFINITY;
    sx_kmatrix_set_function(matrix);
    use.arena->failed |= matrix->arena.failed;
    return new_cross(use, targets, SX_DOUBLE, INFINITY);
}

sx_cross *sx_cross_rough(sx_kmatrix_use use, const sx_view *targets, sx_precision precision,
                         double largest_coefficient) {
    if (!prepare(&use, targets)) {
        sx_status too_long = SX_ERR_NUMERIC; /* which is no obstacle to exact values */
        atomic_compare_exchange_strong(&use.parallel->status, &too_long, SX_OK);
        return NULL;
    }
    double longest = SX_LONGEST_SINGLE_ROW / use.matrix->points.scale;
    if (precision < sx_kmatrix_choose_precision(&use, largest_coefficient))
        return NULL;
    return new_cross(use, targets, precision,
                     precision == SX_SINGLE ? longest * longest : use.matrix->widest_square);
}

/* Short sums are in single precision, and each addition rounds the sum so far. Where the terms have
 * one sign, as those of one class do, that can outweigh their own errors. */
static double variance_of_sums(const sx_kmatrix *matrix, sx_subvector coefficients) {
    double usual_value = matrix->error_share * matrix->error_share, sum = 0, squares = 0;
    for (size_t i = 0; i < coefficients.count; i++) {
        sum = (i % SX_SHORT_SUM ? sum : 0) + usual_value * coefficients.values[i];
        squares += sum * sum;
    }
    return (double)(FLT_EPSILON * FLT_EPSILON) / 12 * squares;
}

double sx_cross_variance(const sx_cross *cross, sx_subvector coefficients) {
    return sx_kmatrix_variance(cross->use.matrix, cross->precision, coefficients) +
           variance_of_sums(cross->use.matrix, coefficients);
}

double sx_cross_seconds(const sx_cross *cross) {
    return cross->plan.value_seconds;
}

size_t sx_cross_width(const sx_cross *cross, size_t count, size_t sums) {
    size_t panel = cross->plan.ops->panel, team = (size_t)cross->use.parallel->size;
    size_t fitting = LOADED_BYTES / (cross->plan.row_bytes + sums * sizeof(double) + 1);
    const sx_points *points = &cross->use.matrix->points;
    size_t most = points->starts ? sx_sparse_columns(points) : SX_CROSS_TARGETS;
    size_t share = team > 1 ? count / ((points->common_lines ? 1 : 4) * team) + 1 : count;
    return sx_round_up(sx_max(sx_min(sx_min(fitting, share), most), 1), panel);
}

static void load_sparse_targets(const sx_cross *cross, thread_scratch *mine, const uint32_t *rows,
                                size_t count) {
    const sx_kmatrix *matrix = cross->use.matrix;
    sx_clear_slots(&matrix->points, mine->targets);
    for (size_t i = 0; i < count; i++)
        mine->rows[i] = (uint32_t)(matrix->view.rows - cross->targets.rows + rows[i]);
    mine->targets.count = count;
    sx_load_right(&cross->plan, mine->targets);
}

/* The targets become a few points of their own, with the sources' centre and scale. */
static void load_dense_targets(const sx_cross *cross, thread_scratch *mine, const uint32_t *rows,
                               size_t count, bool *valid) {
    const sx_kmatrix *matrix = cross->use.matrix;
    const sx_point_kernels *kernels = sx_kmatrix_rows_for(matrix->isa);
    uint32_t index[SX_CROSS_TARGETS];
    double squares[SX_CROSS_TARGETS];
    for (size_t i = 0; i < count; i++) {
        index[i] = (uint32_t)sx_view_storage_row(&cross->targets, rows[i]);
        mine->rows[i] = (uint32_t)i;
    }
    sx_points points = matrix->points;
    points.values = cross->targets.storage.values;
    points.index = index;
    kernels->square_norms(&points, 0, count, squares);
    for (size_t i = 0; i < count; i++) {
        valid[i] = squares[i] <= cross->widest_square &&
                   (isfinite(squares[i]) || sx_all_finite(sx_dense_point(&points, i), points.dims));
        squares[i] = isfinite(squares[i]) ? squares[i] : 0;
    }
    if (cross->precision == SX_INT16_PRODUCTS) {
        double factor = SX_QUANTISED_LENGTH / sqrt(matrix->widest_square);
        kernels->quantise(&points, 0, count, factor, mine->quantised);
        points.quantised = mine->quantised;
    }
    mine->targets.count = count;
    cross->plan.ops->load_offsets(cross->plan.function, squares, mine->targets,
                                  sx_round_up(count, cross->plan.ops->panel));
    cross->plan.ops->pack(&points, mine->targets);
}

void sx_cross_load_targets(sx_cross *cross, int rank, const uint32_t *rows, size_t count,
                           bool *valid) {
    assert(count > 0 && count <= cross->most_targets);
    memset(valid, true, count * sizeof *valid);
    if (sx_view_is_sparse(&cross->targets))
        load_sparse_targets(cross, &cross->scratch[rank], rows, count);
    else
        load_dense_targets(cross, &cross->scratch[rank], rows, count, valid);
}

void sx_cross_load_sources(sx_cross *cross, int rank, const uint32_t *rows, size_t count) {
    assert(count > 0 && count <= SX_CROSS_SOURCES);
    sx_operand *sources = &cross->scratch[rank].sources;
    sources->rows = rows;
    sources->count = count;
    sx_load_left(&cross->plan, *sources);
}

sx_block sx_cross_compute(sx_cross *cross, int rank, size_t first) {
    thread_scratch *mine = &cross->scratch[rank];
    mine->block.rows = mine->sources.count;
    mine->block.columns = sx_min(SX_CROSS_COLUMNS, mine->targets.count - first);
    if (!mine->targets.slots) {
        sx_compute_block(&cross->plan, mine->sources,
                         sx_operand_part(&cross->plan, mine->targets, first, mine->block.columns),
                         mine->block);
        return mine->block;
    }
    if (first == 0)
        sx_compute_block(
            &cross->plan, mine->sources, mine->targets,
            (sx_block){mine->values, mine->block.rows, mine->targets.count, mine->block.stride});
    mine->block.at = (char *)mine->values + first * cross->plan.ops->size;
    return mine->block;
}

void sx_cross_subtract(const sx_cross *cross, int rank, const uint32_t *rows, const double *weights,
                       size_t count, double *sums) {
    cross->plan.ops->subtract_rows(cross->scratch[rank].block, rows, weights, count, sums);
}
