#include <math.h>

#include "kernels/predict/linear.h"
#include "kernels/score.h"
#include "model/predict/query.h"

/* Rows go in chunks, so that lists of them and copies in another storage stay small. */
enum { CHUNK_ROWS = 1 << 20, CHUNK_COPIED_VALUES = 1 << 23 };
enum { DENSE_BLOCK_SCORES = 255, SPARSE_BLOCK_SCORES = 1 << 18, MOST_BLOCK_ROWS = 2047 };

typedef struct {
    sx_query *query;
    size_t width;
    double *scores; /* for each thread: `width` for each fit, and one more for each fit */
} linear_loop;

/* A zero adds nothing, so this has the bits of sx_score on the dense row. */
static double sparse_score(const double *weights, double bias, sx_sparse_row row) {
    double sum = 0;
    for (size_t k = 0; k < row.count; k++)
        sum += weights[row.columns[k]] * row.values[k];
    return sum + bias;
}

static void score_linear_rows(void *work, sx_span span, int rank) {
    const linear_loop *loop = work;
    const sx_model *model = loop->query->model;
    const sx_view *rows = &loop->query->rows;
    size_t fits = model->fit_count, count = span.end - span.begin;
    double *scores = loop->scores + (size_t)rank * sx_round_up(fits * (loop->width + 1), 8);
    sx_score_block block = {NULL,   span.begin,  count,
                            scores, loop->width, scores + fits * loop->width};
    if (!sx_view_is_sparse(rows))
        sx_predict_linear_for(loop->query->context.isa)
            ->score((sx_linear_fits){model->weights, model->biases, fits, scores, loop->width},
                    &rows->storage, rows->index, span.begin, count);
    for (size_t fit = 0; sx_view_is_sparse(rows) && fit < fits; fit++, scores += loop->width)
        for (size_t i = 0; i < count; i++)
            scores[i] = sparse_score(model->weights + fit * model->dims, model->biases[fit],
                                     sx_view_sparse_row(rows, span.begin + i));
    sx_deliver_scores(loop->query, block);
}

/* Roughly, for exact scores on one thread. */
static double seconds_for(const sx_model *model, const sx_view *rows) {
    double count = (double)rows->rows, values = (double)sx_view_stored_values(rows);
    if (model->weights)
        return 3e-10 * (values + 4 * count) * (double)model->fit_count;
    return (6e-10 * count + 4e-11 * values) * (double)(model->support_count + 16);
}

/* Each fit goes through a whole block. Dense rows should stay in the CPU's cache meanwhile, but for
 * sparse rows it is the fit's weights that should. */
static void answer_linear(void *work) {
    sx_query *query = work;
    size_t fits = query->model->fit_count;
    size_t scores = sx_view_is_sparse(&query->rows) ? SPARSE_BLOCK_SCORES : DENSE_BLOCK_SCORES;
    size_t share = query->rows.rows / (size_t)query->parallel.size;
    size_t width = sx_round_up(sx_min(sx_min(scores / fits, share), MOST_BLOCK_ROWS) + 1, 16);
    size_t each = sx_round_up(fits * (width + 1), 8);
    linear_loop loop = {query, width,
                        SX_NEW(&query->arena, double, (each * (size_t)query->parallel.size))};
    if (loop.scores)
        sx_parallel_for(&query->parallel,
                        (sx_loop){score_linear_rows, &loop, query->rows.rows, width,
                                  seconds_for(query->model, &query->rows)});
}

/* A sparse kernel matrix would refuse such a row without naming it. */
static bool sparse_rows_are_finite(sx_query *query, const sx_view *rows) {
    for (size_t i = 0; sx_view_is_sparse(rows) && i < rows->rows; i++) {
        sx_sparse_row row = sx_view_sparse_row(rows, i);
        if (!sx_all_finite(row.values, row.count)) {
            query->bad_row = i;
            return false;
        }
    }
    return true;
}

static bool may_approximate(const sx_query *query) {
    const sx_model *model = query->model;
    return model->params.kernel == SX_KERNEL_RBF && model->support_count > 0 &&
           (!query->wanted.scores || (query->wanted.allowed > 0 && model->fit_count == 1));
}

static bool are_own_vectors(const sx_model *model, const sx_view *rows) {
    return rows->storage.values == model->vectors.values && !rows->index &&
           rows->rows == model->support_count;
}

static void answer_open_rows(sx_query *query, const sx_view *targets, sx_row_list open,
                             sx_kmatrix *for_exact, sx_kmatrix *for_rough) {
    sx_kmatrix_use use = {for_exact, &query->arena, &query->parallel, NULL};
    sx_expansion *expansion = sx_expansion_new(query);
    sx_cross *exact = sx_cross_exact(use, targets);
    if (!exact)
        return;
    use.matrix = sx_view_is_sparse(targets) ? for_exact : for_rough; /* sparse rows have one form */
    if (may_approximate(query) && (!query->wanted.scores || query->wanted.y))
        sx_filter_by_rough_scores(query, expansion, exact, use, targets, &open);
    else if (may_approximate(query) && are_own_vectors(query->model, &query->rows))
        sx_score_own_vectors(query, exact, &open);
    if (!query->arena.failed)
        sx_expand(expansion, exact, open, sx_deliver_scores, query);
}

static void answer_kernel(void *work) {
    sx_query *query = work;
    const sx_model *model = query->model;
    sx_row_list open = {SX_NEW(&query->arena, uint32_t, query->rows.rows), query->rows.rows};
    sx_cross_rows rows;
    if (!open.rows || !sx_cross_rows_of(&model->vectors, &query->rows, &query->arena, &rows) ||
        !sparse_rows_are_finite(query, &rows.targets))
        return;
    for (size_t i = 0; i < open.count; i++)
        open.rows[i] = (uint32_t)i;
    if (may_approximate(query) && model->fit_count == 1 && !model->vectors.starts)
        sx_filter_by_series(query, &rows.targets, &open);
    if (!open.count)
        return;
    sx_kmatrix *for_exact = sx_kmatrix_new(&rows.sources, &model->params, query->context.isa);
    sx_kmatrix *for_rough = sx_kmatrix_new(&rows.sources, &model->params, query->context.isa);
    query->arena.failed |= !for_exact || !for_rough;
    if (!query->arena.failed)
        answer_open_rows(query, &rows.targets, open, for_exact, for_rough);
    sx_kmatrix_free(for_rough);
    sx_kmatrix_free(for_exact);
}

static size_t chunk_size(const sx_model *model, const sx_view *rows) {
    if (model->weights || are_own_vectors(model, rows) ||
        (!model->vectors.starts && !sx_view_is_sparse(rows)))
        return CHUNK_ROWS;
    size_t row_values =
        model->vectors.starts ? sx_view_stored_values(rows) / rows->rows : rows->dims;
    return sx_min(sx_round_up(CHUNK_COPIED_VALUES / (row_values + 1) + 1, SX_CROSS_COLUMNS),
                  CHUNK_ROWS);
}

static void move_past_chunk(sx_query *query) {
    sx_view *rows = &query->rows;
    sx_wanted *wanted = &query->wanted;
    size_t count = rows->rows;
    if (rows->index)
        rows->index += count;
    else if (sx_view_is_sparse(rows))
        rows->storage.starts += count;
    else
        rows->storage.values += count * rows->dims;
    rows->storage.rows -= rows->index ? 0 : count;
    wanted->scores = wanted->scores ? wanted->scores + count * query->model->fit_count : NULL;
    wanted->classes = wanted->classes ? wanted->classes + count : NULL;
    wanted->labels = wanted->labels ? wanted->labels + count : NULL;
    wanted->y = wanted->y ? wanted->y + count : NULL;
}

static sx_status answer_chunks(sx_query *query, const sx_view *rows, sx_error *error) {
    size_t size = chunk_size(query->model, rows);
    int team = sx_team_size(&query->context, seconds_for(query->model, rows));
    for (size_t first = 0; first < rows->rows; first += size) {
        sx_arena_mark mark = sx_arena_here(&query->arena);
        query->rows.rows = sx_min(size, rows->rows - first);
        SX_TRY(sx_parallel_run(&query->parallel, team,
                               query->model->weights ? answer_linear : answer_kernel, query));
        if (query->arena.failed)
            return SX_OUT_OF_MEMORY(error);
        if (query->bad_row != SIZE_MAX)
            return SX_FAIL(error, SX_ERR_NUMERIC, "the score of row %zu is not finite",
                           sx_view_storage_row(rows, first + query->bad_row) + 1);
        sx_arena_rewind(&query->arena, mark);
        move_past_chunk(query);
    }
    return SX_OK;
}

sx_status sx_predict_view(const sx_model *model, const sx_view *rows, const sx_context *context,
                          sx_wanted wanted, sx_error *error) {
    sx_query query = {model, *rows, wanted, .bad_row = SIZE_MAX};
    SX_TRY(sx_context_resolve(context, &query.context, error));
    query.parallel = (sx_parallel){.context = &query.context, .error = error, .size = 1};
    sx_status status = rows->rows ? answer_chunks(&query, rows, error) : SX_OK;
    sx_arena_free(&query.arena);
    return status;
}
