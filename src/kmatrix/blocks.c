/* Computing the kernel matrix block by block. A batch of rows, the sources, is loaded as the left
 * operand. Each thread then loads a few other rows, the targets, as its right operand, and
 * multiplies all sources by them. A target's values thus come in the sources' order. */
#include <assert.h>
#include <string.h>

#include "kmatrix/internal.h"

_Static_assert((int)SX_BLOCK_ROWS <= SX_INVERTED_ROWS, "an inverted index must serve a block");

sx_block_plan sx_block_plan_for(const sx_kmatrix_use *use, sx_precision precision) {
    const sx_kmatrix *matrix = use->matrix;
    const sx_points *points = &matrix->points;
    assert(precision != SX_INT16_PRODUCTS || (points->quantised && !use->blas));
    sx_block_plan plan = {use, sx_kmatrix_single_for(matrix->isa), matrix->function,
                          .by_blas = use->blas && !points->starts && !points->by_distance};
    if (precision == SX_DOUBLE)
        plan.ops = sx_kmatrix_double_for(matrix->isa);
    if (precision == SX_INT16_PRODUCTS) {
        double step = sx_kmatrix_reach(matrix) / SX_QUANTISED_LENGTH;
        plan.ops = sx_kmatrix_int16_for(matrix->isa);
        plan.function.product_scale = step * step;
    }
    size_t per_word = plan.ops->features_per_word;
    size_t bytes = (matrix->product_values + per_word - 1) / per_word * plan.ops->size;
    if (points->starts)
        plan.function.product_scale *= points->scale * points->scale;
    else
        plan.row_bytes = bytes;
    plan.value_seconds =
        SX_SECONDS_A_FUNCTION +
        SX_SECONDS_A_PRODUCT_BYTE * (double)bytes * (points->starts ? SX_SPARSE_PRODUCT_FACTOR : 1);
    return plan;
}

sx_operand sx_operand_new(const sx_block_plan *plan, size_t count) {
    size_t padded = sx_max(sx_round_up(count, plan->ops->panel), sx_round_up(count, SX_TILE_ROWS));
    return (sx_operand){.count = count,
                        .words = sx_arena_alloc(plan->use->arena, padded, plan->row_bytes),
                        .offsets = sx_arena_alloc(plan->use->arena, padded, plan->ops->size)};
}

sx_operand sx_operand_part(const sx_block_plan *plan, sx_operand operand, size_t first,
                           size_t count) {
    return (sx_operand){operand.rows + first,
                        count,
                        (char *)operand.words + first * plan->row_bytes,
                        (char *)operand.offsets + first * plan->ops->size,
                        NULL,
                        NULL};
}

void sx_load_left(const sx_block_plan *plan, sx_operand operand) {
    const sx_kmatrix *matrix = plan->use->matrix;
    plan->ops->load_offsets(plan->function, matrix->squares, operand, operand.count);
    if (!matrix->points.starts)
        plan->ops->gather(&matrix->points, operand, sx_round_up(operand.count, SX_TILE_ROWS));
}

void sx_load_right(const sx_block_plan *plan, sx_operand operand) {
    const sx_kmatrix *matrix = plan->use->matrix;
    size_t padded = sx_round_up(operand.count, plan->ops->panel);
    plan->ops->load_offsets(plan->function, matrix->squares, operand, padded);
    if (plan->by_blas)
        plan->ops->gather(&matrix->points, operand, padded);
    else
        plan->ops->pack(&matrix->points, operand);
}

void sx_clear_slots(const sx_points *points, sx_operand right) {
    for (size_t f = 0; right.index && f < right.index->feature_count; f++)
        right.slots[right.index->features[f]] = 0;
    for (size_t j = 0; right.slots && !right.index && j < right.count; j++) {
        const size_t *start = sx_sparse_point(points, right.rows[j]);
        for (size_t k = start[0]; k < start[1]; k++)
            right.slots[points->columns[k]] = 0;
    }
}

static void multiply(const sx_block_plan *plan, sx_operand left, sx_operand right, sx_block out) {
    const sx_points *points = &plan->use->matrix->points;
    int rows = (int)out.rows, columns = (int)sx_round_up(out.columns, plan->ops->panel);
    int dims = (int)points->dims, stride = (int)out.stride;
    if (!plan->by_blas)
        plan->ops->multiply(points, left, right, out);
    else if (plan->ops->size == sizeof(float))
        plan->use->blas->sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, columns, dims, 1,
                               left.words, dims, right.words, dims, 0, out.at, stride);
    else
        plan->use->blas->dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, columns, dims, 1,
                               left.words, dims, right.words, dims, 0, out.at, stride);
}

void sx_compute_block(const sx_block_plan *plan, sx_operand left, sx_operand right, sx_block out) {
    multiply(plan, left, right, out);
    plan->ops->finish(plan->function, left, right, out, (sx_product){0});
}

typedef struct {
    sx_operand right;
    void *block;
} thread_scratch;

typedef struct {
    const sx_block_plan *plan;
    sx_subvector sources, targets;
    const sx_strips *to; /* where the values are stored; NULL for a product */
    size_t first_row;    /* of the strips, for the first source */
    /* Sources and targets are one list, so blocks are computed from the top down to the diagonal.
     */
    bool symmetric;
    size_t first_target;

    size_t block_rows, block_columns;
    sx_operand batch;
    size_t first_source; /* of the batch */
    thread_scratch *scratch;
} block_pass;

static sx_block corner_at(const block_pass *pass, size_t row, size_t column) {
    const sx_strips *to = pass->to;
    size_t within = row * to->stride + column % to->strip_columns;
    return (sx_block){(char *)to->strips[column / to->strip_columns] +
                          within * pass->plan->ops->size,
                      .stride = to->stride};
}

static void store_block(const block_pass *pass, sx_block block, size_t source, size_t target) {
    sx_block mirror = {0};
    if (pass->symmetric && source < target) {
        mirror = corner_at(pass, target, source);
        mirror.columns = sx_min(block.rows, target - source);
    }
    pass->plan->ops->store(block, corner_at(pass, pass->first_row + source, target), mirror);
}

static void load_sources(void *work, sx_span items, int rank) {
    (void)rank;
    const block_pass *pass = work;
    sx_load_left(pass->plan,
                 sx_operand_part(pass->plan, pass->batch, items.begin, items.end - items.begin));
}

/* The last targets come first: in a triangle they take longest, and threads should end together. */
static void multiply_targets(void *work, sx_span items, int rank) {
    const block_pass *pass = work;
    const sx_block_plan *plan = pass->plan;
    size_t width = pass->block_columns;
    size_t first = ((pass->targets.count - 1) / width - items.begin) * width;
    sx_operand right = pass->scratch[rank].right;
    right.rows = pass->targets.rows + first;
    right.count = sx_min(width, pass->targets.count - first);
    size_t rows = pass->batch.count;
    if (pass->symmetric)
        rows = sx_min(rows, first + right.count - pass->first_source);
    sx_load_right(plan, right);
    for (size_t i = 0; i < rows; i += pass->block_rows) {
        sx_block block = {pass->scratch[rank].block, sx_min(pass->block_rows, rows - i),
                          right.count, width};
        sx_operand left = sx_operand_part(plan, pass->batch, i, block.rows);
        size_t source = pass->first_source + i;
        if (pass->to) {
            sx_compute_block(plan, left, right, block);
            store_block(pass, block, source, first);
            continue;
        }
        multiply(plan, left, right, block);
        plan->ops->finish(
            plan->function, left, right, block,
            (sx_product){pass->sources.values + source, pass->targets.values + first});
    }
    sx_clear_slots(&plan->use->matrix->points, right);
}

/* As wide as is of use, if each thread gets two parts. A stored block must lie within one strip. */
static size_t sparse_width(const block_pass *pass) {
    size_t team = (size_t)pass->plan->use->parallel->size;
    size_t width = sx_sparse_columns(&pass->plan->use->matrix->points);
    while (width > SX_WIDEST_PANEL && (width >= pass->targets.count + SX_WIDEST_PANEL ||
                                       (pass->to && SX_STRIP_COLUMNS % width) ||
                                       (team > 1 && pass->targets.count < 2 * team * width)))
        width -= SX_WIDEST_PANEL;
    return width;
}

/* The shape changes no result. Fewer columns suit a triangle, a short list, and very long rows. */
static void choose_block_shape(block_pass *pass) {
    const sx_block_plan *plan = pass->plan;
    const sx_points *points = &plan->use->matrix->points;
    size_t panel = plan->ops->panel, team = (size_t)plan->use->parallel->size;
    size_t factor = plan->by_blas && points->dims <= SX_LONG_ROW ? SX_BLAS_BLOCK_FACTOR : 1;
    size_t share = sx_round_up(pass->targets.count / (4 * team) + 1, panel);
    pass->block_rows = factor * SX_BLOCK_ROWS;
    if (points->starts)
        pass->block_columns = sparse_width(pass);
    else if (pass->to && factor > 1)
        pass->block_columns = SX_WIDEST_PANEL;
    else if (pass->to || points->dims > SX_LONG_ROW)
        pass->block_columns = panel;
    else
        pass->block_columns = sx_min(factor * SX_WIDEST_PANEL, share);
}

static void make_scratch(block_pass *pass) {
    const sx_block_plan *plan = pass->plan;
    const sx_kmatrix *matrix = plan->use->matrix;
    sx_arena *arena = plan->use->arena;
    size_t team = (size_t)plan->use->parallel->size, line = pass->block_columns * plan->ops->size;
    pass->scratch = SX_NEW(arena, thread_scratch, team);
    for (size_t rank = 0; pass->scratch && rank < team; rank++) {
        sx_arena_alloc(arena, rank > 0, SX_SCRATCH_GAP);
        sx_operand right = sx_operand_new(plan, pass->block_columns);
        if (matrix->points.starts)
            sx_make_sparse_right(plan, &right);
        pass->scratch[rank] =
            (thread_scratch){right, sx_arena_alloc(arena, pass->block_rows, line)};
    }
}

static void run_pass(block_pass *pass) {
    const sx_block_plan *plan = pass->plan;
    sx_arena_mark mark = sx_arena_here(plan->use->arena);
    choose_block_shape(pass);
    make_scratch(pass);
    size_t most = sx_round_up(SX_BATCH_BYTES / (plan->row_bytes + 16) + 1, pass->block_rows);
    size_t width = pass->block_columns, panels = sx_round_up(pass->targets.count, width) / width;
    pass->batch = sx_operand_new(plan, sx_min(most, pass->sources.count));
    for (size_t first = 0; first < pass->sources.count; first += most) {
        size_t count = sx_min(most, pass->sources.count - first);
        pass->batch.rows = pass->sources.rows + first;
        pass->batch.count = count;
        pass->first_source = first;
        double seconds = (double)count * ((double)plan->row_bytes / 4 + 4) * SX_SECONDS_TO_READ;
        sx_kmatrix_for(plan->use, (sx_loop){load_sources, pass, count, SX_BLOCK_ROWS, seconds});
        size_t items = panels - (pass->symmetric ? sx_max(first, pass->first_target) / width : 0);
        seconds = (double)(count * items * width) * plan->value_seconds;
        sx_kmatrix_for(plan->use, (sx_loop){multiply_targets, pass, items, 1, seconds});
    }
    sx_arena_rewind(plan->use->arena, mark);
}

void sx_subtract_blocks(const sx_block_plan *plan, sx_subvector coefficients,
                        sx_subvector targets) {
    if (targets.count)
        run_pass(&(block_pass){plan, coefficients, .targets = targets});
}

void sx_fill_symmetric(const sx_block_plan *plan, const uint32_t *rows, size_t count, size_t known,
                       sx_strips to) {
    sx_subvector list = {(uint32_t *)rows, NULL, count};
    if (known < count)
        run_pass(&(block_pass){plan, list, list, &to, .symmetric = true, .first_target = known});
}

void sx_fill_rows(const sx_block_plan *plan, sx_subvector rows, sx_subvector columns, size_t first,
                  sx_strips to) {
    if (rows.count)
        run_pass(&(block_pass){plan, rows, columns, &to, .first_row = first});
}
