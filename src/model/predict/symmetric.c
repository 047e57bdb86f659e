/* The scores of a two-class RBF model's own support vectors. Their kernel matrix is symmetric, so
 * each value below its diagonal blocks is computed once, for both of its rows. Partial sums are
 * joined as whole numbers of a small unit, so that their order does not matter. */
#include <float.h>
#include <math.h>

#include "kernels/linear/rows.h"
#include "model/predict/query.h"

enum { WIDTH = SX_CROSS_COLUMNS };

sx_fast_path sx_path_predict_symmetric = {.name = "predict.symmetric"};

typedef struct {
    sx_query *query;
    sx_cross *cross;
    sx_row_list vectors;
    size_t width;    /* vectors that are loaded at once: whole blocks, so it changes no bit */
    double units;    /* to a score of 1 */
    int64_t *totals; /* for each thread, one for each vector */
} triangle;

/* The longest rows come first, so that the threads finish together. */
static void add_panel(void *work, sx_span items, int rank) {
    const triangle *t = work;
    const sx_linear_row_kernels *kernels = sx_linear_rows_for(t->query->context.isa);
    const double *coefficients = t->query->model->coefficients;
    size_t first = sx_round_up(t->vectors.count, t->width) - t->width - items.begin;
    size_t end = sx_min(first + t->width, t->vectors.count);
    int64_t *totals = t->totals + (size_t)rank * t->vectors.count;
    double sums[SX_CROSS_TARGETS] = {0};
    bool valid[SX_CROSS_TARGETS];
    sx_cross_load_targets(t->cross, rank, t->vectors.rows + first, end - first, valid);
    for (size_t s = 0; s < end; s += SX_CROSS_SOURCES) {
        sx_cross_load_sources(t->cross, rank, t->vectors.rows + s,
                              sx_min(SX_CROSS_SOURCES, end - s));
        for (size_t j = first; j < end; j += WIDTH) {
            sx_block block = sx_cross_compute(t->cross, rank, j - first);
            size_t count = s < j + block.columns ? sx_min(block.rows, j + block.columns - s) : 0;
            sx_cross_subtract(t->cross, rank, NULL, coefficients + s, count, sums + j - first);
            for (size_t i = 0; i < count && s + i < j; i++) {
                const double *values = (const double *)block.at + i * block.stride;
                totals[s + i] +=
                    llrint(kernels->dot(values, coefficients + j, block.columns) * t->units);
            }
        }
    }
    for (size_t i = first; i < end; i++)
        totals[i] -= llrint(sums[i - first] * t->units);
}

void sx_score_own_vectors(sx_query *query, sx_cross *exact, sx_row_list *open) {
    const sx_model *model = query->model;
    size_t count = model->support_count, team = (size_t)query->parallel.size;
    double norm = 0; /* the coefficients' L1 norm, which no partial sum exceeds */
    for (size_t s = 0; s < count; s++)
        norm += fabs(model->coefficients[s]);
    if (open->count < count || !(norm > 1e-100 && norm < 1e100) ||
        !sx_take_path(&sx_path_predict_symmetric, count > 2 * WIDTH))
        return;
    size_t width = model->vectors.starts ? sx_cross_width(exact, count / 4, 1) : 0;
    triangle t = {query,
                  exact,
                  *open,
                  sx_max(width / WIDTH, 1) * WIDTH,
                  ldexp(1, 61 - ilogb(norm)),
                  SX_ZEROS(&query->arena, int64_t, (team * count))};
    if (query->arena.failed)
        return;
    double seconds = (double)count * (double)count / 2 * sx_cross_seconds(exact);
    sx_parallel_for(&query->parallel, (sx_loop){add_panel, &t, count, t.width, seconds});
    double reordering_error = norm * (double)(count + 2) * DBL_EPSILON;
    open->count = 0;
    for (uint32_t s = 0; s < count; s++) {
        for (size_t rank = 1; rank < team; rank++)
            t.totals[s] += t.totals[rank * count + s];
        double score = (double)t.totals[s] / t.units + model->biases[0];
        query->wanted.scores[s] = score;
        sx_record_class(&query->wanted, s, score > 0);
        if (!(fabs(score) > reordering_error))
            open->rows[open->count++] = s;
    }
}
