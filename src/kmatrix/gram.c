/* Gram matrices: read from the cache, computed whole, or computed a row at a time. */
#include <string.h>

#include "base/fast_path.h"
#include "kmatrix/internal.h"

sx_fast_path sx_path_kmatrix_on_demand = {.name = "kmatrix.on-demand"};

typedef struct {
    sx_block_plan plan;
    sx_operand left, right;
} row_source;

static void fill_row(const sx_gram *gram, size_t row) {
    const row_source *source = gram->source;
    gram->missing[row] = false;
    sx_block out = {(void *)sx_gram_row(gram, row), 1, gram->block.columns, gram->block.stride};
    sx_compute_block(&source->plan, sx_operand_part(&source->plan, source->left, row, 1),
                     source->right, out);
}

static void fill_on_demand(const sx_block_plan *plan, const uint32_t *rows, sx_gram *gram) {
    size_t count = gram->block.rows;
    row_source source = {*plan, sx_operand_new(plan, count), sx_operand_new(plan, count)};
    gram->missing = SX_NEW(plan->use->arena, bool, count);
    gram->source = SX_NEW(plan->use->arena, row_source, 1);
    gram->fill = fill_row;
    if (plan->use->arena->failed)
        return;
    source.left.rows = source.right.rows = rows;
    sx_load_left(plan, source.left);
    sx_load_right(plan, source.right);
    memcpy(gram->source, &source, sizeof source);
    memset(gram->missing, true, count);
    for (size_t i = 0; i < count; i++)
        gram->diagonal[i] = sx_kmatrix_diagonal(plan->use->matrix, rows[i]);
}

/* With few features, a row alone costs as much a value as a block does. Since the diagonal is then
 * the exact one, this choice is policy. */
static bool takes_rows_on_demand(const sx_block_plan *plan, size_t count) {
    const sx_points *points = &plan->use->matrix->points;
    return !points->starts && !points->by_distance && !plan->by_blas &&
           sx_take_path(&sx_path_kmatrix_on_demand,
                        count <= SX_MOST_ON_DEMAND_ROWS && points->dims <= SX_MOST_ON_DEMAND_DIMS);
}

sx_gram sx_kmatrix_gram(const sx_kmatrix_use *use, sx_precision precision, const uint32_t *rows,
                        size_t count) {
    sx_block_plan plan = sx_block_plan_for(use, precision);
    /* An odd number of panels to a row keeps a column from filling one set of the CPU's cache. */
    size_t panel = plan.ops->panel, padded = sx_round_up(count, panel);
    size_t stride = (padded / panel | 1) * panel;
    sx_gram gram = {
        {sx_arena_alloc(use->arena, padded * stride, plan.ops->size), count, count, stride},
        plan.ops,
        .diagonal = SX_NEW(use->arena, double, count)};
    if (!sx_kmatrix_ok(use))
        return gram;
    if (takes_rows_on_demand(&plan, count)) {
        fill_on_demand(&plan, rows, &gram);
        return gram;
    }
    sx_kmatrix_expect(use, precision, rows, count, 0);
    if (!sx_cache_read_gram(&plan, rows, gram.block))
        sx_fill_symmetric(&plan, rows, count, 0, (sx_strips){&gram.block.at, SIZE_MAX, stride});
    for (size_t i = 0, filled = sx_kmatrix_ok(use) ? count : 0; i < filled; i++)
        gram.diagonal[i] = sx_gram_value(&gram, i, i);
    return gram;
}
