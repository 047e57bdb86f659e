/* Passes over the rows in double precision: measuring them, and the linear kernel's products. */
#include "kernels/kmatrix/rows.h"

#include "data/compact.h"
#include "kernels/linear/rows.h"
#include "kernels/score.h"
#include "kmatrix/internal.h"

typedef struct {
    sx_kmatrix *matrix;
    sx_subvector rows;
    const double *weights;
    void *out;
    size_t grain, stride;
} row_pass;

static sx_linear_rows linear_rows(const sx_kmatrix *matrix) {
    const sx_points *points = &matrix->points;
    return (sx_linear_rows){{points->values, points->starts, points->columns, .dims = points->dims},
                            points->index,
                            points->centre};
}

static size_t usual_grain(const sx_kmatrix *matrix) {
    return sx_round_up(SX_PART_VALUES / (matrix->row_values + 4) + 1, 8);
}

static void run_pass(const sx_kmatrix_use *use, sx_loop_body *body, size_t count, row_pass pass) {
    pass.matrix = use->matrix;
    pass.grain = pass.grain ? pass.grain : usual_grain(use->matrix);
    double seconds = (double)(count * (use->matrix->row_values + 4)) * SX_SECONDS_TO_READ;
    sx_kmatrix_for(use, (sx_loop){body, &pass, count, pass.grain, seconds});
}

static void add_part(void *work, sx_span items, int rank) {
    (void)rank;
    const row_pass *pass = work;
    double *sums = (double *)pass->out + items.begin / pass->grain * pass->stride;
    sx_linear_rows data = linear_rows(pass->matrix);
    sx_linear_rows_for(pass->matrix->isa)
        ->add_rows(&data, pass->rows.rows + items.begin, items.end - items.begin,
                   pass->rows.values + items.begin, sums);
}

/* The sum of coefficient * (row - centre), in the arena, and after it a bias of 0. Each part has at
 * least as many values as its own sum, and the parts do not depend on the team. */
static double *sum_rows(const sx_kmatrix_use *use, sx_subvector coefficients) {
    const sx_kmatrix *matrix = use->matrix;
    size_t dims = matrix->points.dims, stride = sx_round_up(dims + 1, 16);
    size_t grain = sx_max(sx_max(usual_grain(matrix), 4 * dims / matrix->row_values),
                          coefficients.count / SX_MOST_PARTS + 1);
    size_t parts = coefficients.count / grain + 1;
    double *sums = SX_ZEROS(use->arena, double, (parts * stride));
    run_pass(use, add_part, coefficients.count,
             (row_pass){.rows = coefficients, .out = sums, .grain = grain, .stride = stride});
    for (size_t part = 1; sums && part < parts; part++)
        for (size_t k = 0; k < dims; k++)
            sums[k] += sums[part * stride + k];
    if (sums)
        sums[dims] = 0;
    return sums;
}

static void subtract_scores(void *work, sx_span items, int rank) {
    (void)rank;
    const row_pass *pass = work;
    sx_linear_rows data = linear_rows(pass->matrix);
    sx_linear_rows_for(pass->matrix->isa)
        ->subtract_scores(&data, pass->rows.rows + items.begin, items.end - items.begin,
                          pass->weights, pass->rows.values + items.begin);
}

void sx_kmatrix_subtract_linear(const sx_kmatrix_use *use, sx_subvector coefficients,
                                sx_subvector targets) {
    run_pass(use, subtract_scores, targets.count,
             (row_pass){.rows = targets, .weights = sum_rows(use, coefficients)});
}

double *sx_kmatrix_weights(const sx_kmatrix_use *use, sx_subvector coefficients, double *shift) {
    const sx_kmatrix *matrix = use->matrix;
    double *sums = sum_rows(use, coefficients);
    const double *centre = matrix->points.centre;
    *shift = sums && centre ? -sx_score(sums, 0, centre, matrix->points.dims) : 0;
    if (!sums || !matrix->used_features)
        return sums;
    return sx_spread_weights(sums, matrix->used_features, matrix->view.dims, use->arena);
}

/* The mean of some rows spread over the data. Any point among them serves to keep digits. */
static void find_centre(const sx_kmatrix_use *use) {
    sx_kmatrix *matrix = use->matrix;
    uint32_t sample[SX_CENTRE_SAMPLE];
    double shares[SX_CENTRE_SAMPLE];
    size_t rows = matrix->view.rows, count = sx_min(rows, SX_CENTRE_SAMPLE);
    double *centre = SX_ZEROS(&matrix->arena, double, matrix->view.dims);
    matrix->points.centre = centre;
    if (!centre || !sx_kernel_allows_centring(matrix->params.kernel))
        return;
    for (size_t i = 0; i < count; i++) {
        sample[i] = (uint32_t)(i * rows / count);
        shares[i] = 1 / (double)count;
    }
    const double *mean = sum_rows(use, (sx_subvector){sample, shares, count});
    for (size_t k = 0; mean && k < matrix->view.dims; k++)
        centre[k] = mean[k];
}

static void renumber_features(sx_kmatrix *matrix) {
    sx_view compact = {0};
    matrix->used_features = sx_view_compact(&matrix->view, &matrix->arena, &compact);
    matrix->points =
        (sx_points){compact.storage.values, .dims = compact.dims, .starts = compact.storage.starts,
                    .columns = compact.storage.columns};
}

static void find_square_norms(void *work, sx_span items, int rank) {
    (void)rank;
    const row_pass *pass = work;
    sx_kmatrix_rows_for(pass->matrix->isa)
        ->square_norms(&pass->matrix->points, items.begin, items.end, pass->out);
}

void sx_kmatrix_measure_rows(const sx_kmatrix_use *use) {
    sx_kmatrix *matrix = use->matrix;
    const sx_view *view = &matrix->view;
    size_t stored = sx_view_stored_values(view);
    matrix->points = (sx_points){view->storage.values, view->index, view->dims,
                                 .starts = view->storage.starts, .columns = view->storage.columns};
    matrix->row_values = matrix->most_row_values = sx_max(stored / view->rows, 1);
    matrix->product_values = matrix->row_values;
    for (size_t i = 0; sx_view_is_sparse(view) && i < view->rows; i++)
        matrix->most_row_values =
            sx_max(matrix->most_row_values, sx_view_sparse_row(view, i).count);
    if (!sx_view_is_sparse(view))
        find_centre(use);
    else if (view->dims > stored)
        renumber_features(matrix);
    matrix->squares = SX_NEW(&matrix->arena, double, view->rows);
    use->arena->failed |= matrix->arena.failed;
    run_pass(use, find_square_norms, view->rows, (row_pass){.out = matrix->squares});
}

static void quantise(void *work, sx_span items, int rank) {
    (void)rank;
    const row_pass *pass = work;
    double factor = SX_QUANTISED_LENGTH / sqrt(pass->matrix->widest_square);
    sx_kmatrix_rows_for(pass->matrix->isa)
        ->quantise(&pass->matrix->points, items.begin, items.end, factor, pass->out);
}

void sx_kmatrix_quantise_rows(const sx_kmatrix_use *use) {
    sx_kmatrix *matrix = use->matrix;
    if (matrix->points.quantised)
        return;
    size_t rows = matrix->view.rows;
    int16_t *quantised = SX_NEW(&matrix->arena, int16_t, rows * sx_round_up(matrix->view.dims, 2));
    use->arena->failed |= !quantised;
    run_pass(use, quantise, rows, (row_pass){.out = quantised});
    if (sx_kmatrix_ok(use))
        matrix->points.quantised = quantised;
}
