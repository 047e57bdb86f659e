/* Newton directions from a Cholesky factor, for problems with few features. */
#include "solvers/svm/linear/hessian.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/random.h"

enum { FEWEST_TILE_ROWS = 64, TILE_VALUES = 1 << 16, SAMPLED_ROWS_A_FEATURE = 12 };
enum { SPARE_DOUBLES = (22 << 20) / sizeof(double) }; /* of the scratch that any fit may use */
enum { UNCOUNTED, COUNTED, STAYING };

bool sx_hessian_fits(const sx_linear_state *state) {
    double dims = (double)state->dims, data = (double)state->rows * state->row_values;
    return 2 * dims * dims <= 0.75 * data + SPARE_DOUBLES;
}

/* A sample would miss the rare features of sparse rows, whose products are cheap anyway. */
sx_hessian sx_hessian_new(const sx_linear_state *state) {
    sx_job *job = state->job;
    double sparsity = (double)(state->dims + 1) / (state->row_values + 1);
    sx_hessian hessian = {.products = sx_triangle_new(job, state->dims + 1, 0),
                          .factor = sx_triangle_new(job, state->dims + 1, 1),
                          .marks = SX_ZEROS(&job->arena, uint8_t, state->rows),
                          .counted = SX_NEW(&job->arena, uint32_t, state->rows),
                          .entering = SX_NEW(&job->arena, uint32_t, state->rows),
                          .sample_size =
                              SAMPLED_ROWS_A_FEATURE * (state->dims + 16) * (size_t)sparsity};
    size_t stride = hessian.products.stride;
    hessian.tile_rows = sx_max(sx_min(TILE_VALUES / stride, state->rows / 256), FEWEST_TILE_ROWS);
    hessian.tile = (sx_block){SX_ZEROS(&job->arena, double, (hessian.tile_rows * stride)), 0,
                              state->dims, stride};
    if (!job->arena.failed)
        sx_triangle_clear(hessian.products);
    return hessian;
}

typedef struct {
    sx_hessian *hessian;
    const sx_linear_state *state;
    const uint32_t *rows;
} gathering;

static void gather_rows(void *work, sx_span rows, int rank) {
    (void)rank;
    const gathering *task = work;
    const sx_view *view = &task->state->job->view;
    const double *centre = task->state->data.centre;
    for (size_t i = rows.begin; i < rows.end; i++) {
        const double *row = sx_view_dense_row(view, task->rows[i]);
        double *copy = sx_triangle_row(task->hessian->tile, i);
        double scale = sqrt(sx_view_weight(view, task->rows[i]));
        for (size_t k = 0; k < view->dims; k++)
            copy[k] = (row[k] - centre[k]) * scale;
        copy[view->dims] = scale;
    }
}

static void add_sparse_product(sx_block products, sx_sparse_row row, double weight) {
    size_t bias = products.rows - 1;
    for (size_t j = 0; j < row.count; j++) {
        double *sums = sx_triangle_row(products, row.columns[j]), factor = weight * row.values[j];
        for (size_t k = j; k < row.count; k++)
            sums[row.columns[k]] += factor * row.values[k];
        sums[bias] += factor;
    }
    sx_triangle_row(products, bias)[bias] += weight;
}

static void add_products(sx_hessian *hessian, const sx_linear_state *state, const uint32_t *rows,
                         size_t count, bool negate) {
    sx_job *job = state->job;
    const sx_view *view = &job->view;
    for (size_t i = 0; sx_view_is_sparse(view) && i < count; i++)
        add_sparse_product(hessian->products, sx_view_sparse_row(view, rows[i]),
                           (negate ? -1 : 1) * sx_view_weight(view, rows[i]));
    for (size_t i = 0; !sx_view_is_sparse(view) && i < count; i += hessian->tile_rows) {
        size_t tile = hessian->tile.rows = sx_min(hessian->tile_rows, count - i);
        sx_parallel_for(&job->parallel,
                        (sx_loop){gather_rows, &(gathering){hessian, state, rows + i}, tile, 16,
                                  1e-9 * (double)(tile * (view->dims + 32))});
        sx_triangle_add_outer(job, hessian->products, 0, hessian->tile, negate);
    }
}

/* Turns the list of free positions into that of the sampled rows. */
static void sample_free_rows(const sx_linear_state *state, sx_linear_block *block, void *work) {
    uint32_t limit = (uint32_t)(UINT32_MAX / ((const sx_hessian *)work)->one_in);
    size_t count = 0;
    for (size_t k = 0; k < block->found.listed; k++) {
        block->list[count] = block->active.rows[block->list[k]];
        count += sx_cheap_random(block->list[count], state->job->params.seed) <= limit;
    }
    block->found.listed = count;
}

/* Marks the sampled rows that are counted already, and lists the others. Returns their number. */
static size_t list_entering(sx_hessian *hessian, const sx_linear_state *state) {
    size_t count = 0;
    for (const sx_linear_block *b = state->blocks; b < state->blocks + state->block_count; b++) {
        for (size_t k = 0; k < b->found.listed; k++) {
            uint32_t row = hessian->entering[count] = b->list[k];
            count += hessian->marks[row] == UNCOUNTED;
            hessian->marks[row] = STAYING;
        }
    }
    return count;
}

/* Moves the counted rows that stay to the front, and returns their number. */
static size_t partition_counted(sx_hessian *hessian) {
    size_t staying = 0;
    for (size_t k = 0; k < hessian->count; k++) {
        uint32_t row = hessian->counted[k];
        bool stays = hessian->marks[row] == STAYING;
        hessian->marks[row] = stays ? COUNTED : UNCOUNTED;
        hessian->counted[k] = hessian->counted[staying];
        hessian->counted[staying] = row;
        staying += stays;
    }
    return staying;
}

/* Follows the rows that have become free or ceased to be, or starts afresh if that is less work. */
static void update_products(sx_hessian *hessian, const sx_linear_state *state, size_t free) {
    for (hessian->one_in = 1; free > hessian->sample_size * hessian->one_in;)
        hessian->one_in *= 2;
    sx_linear_pass(state, sample_free_rows, hessian, 4 * (double)free);
    if (state->job->parallel.status != SX_OK)
        return;
    size_t entering = list_entering(hessian, state), staying = partition_counted(hessian);
    size_t leaving = hessian->count - staying, first_new = staying < leaving ? 0 : staying;
    if (staying < leaving)
        sx_triangle_clear(hessian->products);
    else
        add_products(hessian, state, hessian->counted + staying, leaving, true);
    hessian->count = staying + entering;
    assert(hessian->count <= state->rows);
    for (size_t k = 0; k < entering; k++) {
        hessian->counted[staying + k] = hessian->entering[k];
        hessian->marks[hessian->entering[k]] = COUNTED;
    }
    add_products(hessian, state, hessian->counted + first_new, hessian->count - first_new, false);
}

/* The ridges stand in for rounding, and for a bias that no free row holds. */
bool sx_solve_by_cholesky(sx_hessian *hessian, const sx_newton_system *system) {
    const sx_linear_state *state = system->state;
    sx_job *job = state->job;
    sx_block factor = hessian->factor;
    size_t dims = state->dims;
    update_products(hessian, state, system->free);
    double scale = system->penalty * job->params.C * (double)hessian->one_in;
    memcpy(factor.at, hessian->products.at,
           (factor.rows + SX_TILE_ROWS) * factor.stride * sizeof(double));
    for (size_t k = 0; k <= dims; k++) {
        double *row = sx_triangle_row(factor, k);
        row[k] += 1e-11 * row[k] + (k < dims ? system->share / scale : 1e-3 * state->row_weight);
        row[dims + 1] = system->downhill[k] / scale;
    }
    if (!sx_cholesky_factor(job, factor))
        return false;
    for (size_t k = 0; k <= dims; k++)
        system->direction[k] = sx_triangle_row(factor, k)[dims + 1];
    sx_smo_cholesky_for(job->context.isa)->back_substitute(factor, system->direction);
    return true;
}
