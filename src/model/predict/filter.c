/* Answering rows of an RBF model from approximate scores. Each comes with an error bound,
 * and answers its row if no score within that bound would give another answer. */
#include <math.h>
#include <string.h>

#include "kmatrix/series/series.h"
#include "model/predict/query.h"

enum {
    SERIES_ROWS = 8 * SX_SERIES_GROUP, /* to a call */
    CENTRE_SAMPLE = 64,
    ERROR_SAMPLE = 32, /* rows whose rough scores are compared with their exact ones */
    FEWEST_ROUGH_ROWS = 8 * ERROR_SAMPLE,
    FEWEST_ROUGH_VECTORS = 32
};

/* A rough score's error bound is this many times its estimated standard deviation, or the largest
 * error in the sample if that is more. */
static const double safety_factor = 8;

sx_fast_path sx_path_predict_series = {.name = "predict.series"};
sx_fast_path sx_path_predict_rough = {.name = "predict.rough"};

static const uint32_t answered = UINT32_MAX; /* in the list of open rows */

typedef struct {
    sx_query *query;
    sx_row_list *open;
    sx_series *series;
    double *error_bounds;  /* for each fit */
    double *sample_scores; /* ERROR_SAMPLE for each fit */
} filter;

static bool answer_two_classes(const sx_wanted *wanted, size_t row, double score,
                               double error_bound) {
    bool beyond = wanted->y && wanted->y[row] * score - error_bound > 1;
    if (wanted->scores)
        wanted->scores[row] = score;
    sx_record_class(wanted, row, score > 0);
    return fabs(score) > error_bound &&
           (!wanted->scores || beyond || error_bound <= wanted->allowed);
}

/* The winner must keep its place even if every uncertain vote goes against it. */
static bool answer_by_votes(const filter *f, size_t row, const double *scores) {
    const sx_model *model = f->query->model;
    size_t classes = model->class_count, winner = (size_t)sx_class_of_scores(model, scores);
    size_t sure_losses[SX_MAX_CLASSES], possible_losses = 0;
    memset(sure_losses, 0, classes * sizeof *sure_losses);
    for (size_t low = 0, fit = 0; low < classes; low++)
        for (size_t high = low + 1; high < classes; high++, fit++) {
            bool high_wins = scores[fit] > f->error_bounds[fit],
                 low_wins = scores[fit] < -f->error_bounds[fit];
            sure_losses[low] += high_wins;
            sure_losses[high] += low_wins;
            possible_losses += (low == winner && !low_wins) || (high == winner && !high_wins);
        }
    sx_record_class(&f->query->wanted, row, (int32_t)winner);
    bool certain = true;
    for (size_t other = 0; other < classes; other++)
        certain &= other == winner || sure_losses[other] >= possible_losses + (other < winner);
    return certain;
}

static void drop_answered(sx_row_list *open) {
    size_t kept = 0;
    for (size_t i = 0; i < open->count; i++)
        if (open->rows[i] != answered)
            open->rows[kept++] = open->rows[i];
    open->count = kept;
}

static void add_series_part(void *work, sx_span parts, int rank) {
    sx_series_add(((const filter *)work)->series, parts.begin, rank);
}

static void answer_by_series(void *work, sx_span rows, int rank) {
    const filter *f = work;
    const sx_wanted wanted = f->query->wanted;
    double sums[SERIES_ROWS], bounds[SERIES_ROWS], bias = f->query->model->biases[0];
    sx_series_evaluate(f->series, rows, rank, sums, bounds);
    for (size_t row = rows.begin, i = 0; row < rows.end; row++, i++)
        f->open->rows[row] =
            answer_two_classes(&wanted, row, sums[i] + bias, bounds[i]) ? answered : (uint32_t)row;
}

/* Any point amid the vectors serves. */
static const double *find_centre(sx_arena *arena, const sx_features *vectors) {
    size_t count = sx_min(vectors->rows, CENTRE_SAMPLE), dims = vectors->dims;
    double *centre = SX_ZEROS(arena, double, dims), share = 1 / (double)count;
    for (size_t k = 0; centre && k < count; k++)
        for (size_t j = 0; j < dims; j++)
            centre[j] += share * vectors->values[k * vectors->rows / count * dims + j];
    return centre;
}

/* The series' error bounds are proven. Where a score is only compared with a threshold, a bound
 * well below an SVM's usual scores, which are about 1, is tight enough. */
void sx_filter_by_series(sx_query *query, const sx_view *targets, sx_row_list *open) {
    const sx_model *model = query->model;
    bool precise = query->wanted.scores && !query->wanted.y;
    double value_seconds = (precise ? 2 : 1) * (2e-10 + 2e-11 * (double)model->dims);
    sx_series_problem problem = {
        .sources = {model->vectors.values, NULL, model->support_count},
        .targets = {targets->storage.values, targets->index, targets->rows},
        .coefficients = model->coefficients,
        .centre = find_centre(&query->arena, &model->vectors),
        .dims = model->dims,
        .gamma = model->params.gamma,
        .isa = query->context.isa,
        .allowed = precise ? query->wanted.allowed : 0.2,
        .direct_seconds = value_seconds * (double)(targets->rows * model->support_count)};
    sx_series_plan plan = problem.centre ? sx_series_plan_for(&problem) : (sx_series_plan){0};
    if (!plan.order || !sx_take_path(&sx_path_predict_series, true))
        return;
    filter f = {query, open,
                .series = sx_series_new(&query->arena, &problem, plan, query->parallel.size)};
    if (!f.series)
        return;
    sx_parallel_for(&query->parallel,
                    (sx_loop){add_series_part, &f, plan.parts, 1, plan.source_seconds});
    if (query->parallel.status == SX_OK)
        sx_series_join(f.series);
    sx_parallel_for(&query->parallel, (sx_loop){answer_by_series, &f, targets->rows, SERIES_ROWS,
                                                plan.target_seconds});
    drop_answered(open);
}

static void keep_sample(void *work, sx_score_block block) {
    const filter *f = work;
    for (size_t fit = 0; fit < f->query->model->fit_count; fit++)
        memcpy(f->sample_scores + fit * ERROR_SAMPLE + block.first,
               block.scores + fit * block.stride, block.count * sizeof *block.scores);
}

/* The estimate takes the terms' errors to be independent. The sample shows when they are not, as
 * when many support vectors are equal. Returns the share of its scores that lie within the bound.
 */
static double find_error_bounds(filter *f, const sx_expansion *expansion, sx_cross *exact,
                                sx_cross *rough) {
    sx_arena *arena = &f->query->arena;
    size_t fits = f->query->model->fit_count, within = 0;
    uint32_t sample[ERROR_SAMPLE];
    for (size_t i = 0; i < ERROR_SAMPLE; i++)
        sample[i] = f->open->rows[i * f->open->count / ERROR_SAMPLE];
    double *exact_scores = SX_ZEROS(arena, double, (fits * ERROR_SAMPLE));
    double *rough_scores = SX_ZEROS(arena, double, (fits * ERROR_SAMPLE));
    f->error_bounds = SX_NEW(arena, double, fits);
    if (arena->failed)
        return 1;
    f->sample_scores = exact_scores;
    sx_expand(expansion, exact, (sx_row_list){sample, ERROR_SAMPLE}, keep_sample, f);
    f->sample_scores = rough_scores;
    sx_expand(expansion, rough, (sx_row_list){sample, ERROR_SAMPLE}, keep_sample, f);
    sx_expansion_errors(expansion, rough, f->error_bounds);
    for (size_t fit = 0, first = 0; fit < fits; fit++, first += ERROR_SAMPLE) {
        for (size_t k = first; k < first + ERROR_SAMPLE; k++)
            f->error_bounds[fit] =
                fmax(f->error_bounds[fit], fabs(rough_scores[k] - exact_scores[k]));
        f->error_bounds[fit] *= safety_factor;
        for (size_t k = first; k < first + ERROR_SAMPLE; k++)
            within += !(fabs(rough_scores[k]) > f->error_bounds[fit]);
    }
    return (double)within / (double)(fits * ERROR_SAMPLE);
}

static void answer_roughly(void *work, sx_score_block block) {
    const filter *f = work;
    const sx_wanted wanted = f->query->wanted;
    size_t fits = f->query->model->fit_count;
    for (size_t i = 0; i < block.count; i++) {
        size_t row = sx_block_row(block, i);
        if (fits == 1 ? answer_two_classes(&wanted, row, block.scores[i], f->error_bounds[0])
                      : answer_by_votes(f, row, sx_row_scores(block, fits, i)))
            f->open->rows[block.first + i] = answered;
    }
}

static double largest_coefficient(const sx_model *model) {
    double largest = 0;
    for (size_t k = 0; k < model->support_count * (model->class_count - 1); k++)
        largest = fabs(model->coefficients[k]) > largest ? fabs(model->coefficients[k]) : largest;
    return largest;
}

/* Each precision costs about half of the next, so it must answer about half of its rows. */
void sx_filter_by_rough_scores(sx_query *query, const sx_expansion *expansion, sx_cross *exact,
                               sx_kmatrix_use use, const sx_view *targets, sx_row_list *open) {
    const sx_model *model = query->model;
    filter f = {query, .open = open};
    for (sx_precision precision = SX_INT16_PRODUCTS; precision < SX_DOUBLE; precision++) {
        bool pays =
            open->count >= FEWEST_ROUGH_ROWS && model->support_count >= FEWEST_ROUGH_VECTORS;
        if (!open->count || !sx_take_path(&sx_path_predict_rough, pays))
            return;
        sx_cross *rough = sx_cross_rough(use, targets, precision, largest_coefficient(model));
        if (rough && find_error_bounds(&f, expansion, exact, rough) < 0.4)
            sx_expand(expansion, rough, *open, answer_roughly, &f);
        drop_answered(open);
    }
}
