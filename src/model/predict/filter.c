/* Answering rows of an RBF model from approximate scores. Each comes with an error bound,
 * and answers its row if no score within that bound would give another answer. */
#include <math.h>
#include <string.h>

#include "kmatrix/series/series.h"
#include "model/predict/query.h"

enum {
    SERIES_ROWS = 8 * SX_SERIES_GROUP, /* to a call */
    CENTRE_SAMPLE = 64,
    FEWEST_ROUGH_ROWS = 192,
    FEWEST_ROUGH_VECTORS = 32,

    /* A precision is tried on a sample of the rows, whose rough scores are kept. */
    MOST_SAMPLE_ROWS = 4096,
    MOST_SAMPLE_SCORES = 1 << 16,
    /* Probes are those of the sample that are scored exactly too. They come in whole steps. */
    PROBE_STEP = 32,
    MOST_PROBES = 8 * PROBE_STEP,
    FEWEST_EVEN_PROBES = 8
};

/* A rough score's error bound is this many times its estimated standard deviation, or the largest
 * error of a probe if that is more. It usually is, about twofold. */
static const double safety_factor = 8, usual_largest_error = 2;

/* The bounds are widened this much, if that leaves at most this share of the sample open. */
static const double widening = 32, negligible_share = 1.0 / 128;

sx_fast_path sx_path_predict_series = {.name = "predict.series"};
sx_fast_path sx_path_predict_rough = {.name = "predict.rough"};

static const uint32_t answered = UINT32_MAX; /* in the list of open rows */

typedef struct {
    sx_query *query;
    sx_row_list *open;
    sx_series *series;
    double *error_bounds; /* for each fit */

    size_t sample;                        /* its rows are the first of the open ones */
    double *sample_scores, *probe_scores; /* row after row */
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

static bool answer_roughly(const filter *f, size_t row, const double *scores) {
    if (f->query->model->fit_count > 1)
        return answer_by_votes(f, row, scores);
    return answer_two_classes(&f->query->wanted, row, scores[0], f->error_bounds[0]);
}

static void keep_scores(const filter *f, sx_score_block block, double *kept) {
    size_t fits = f->query->model->fit_count;
    for (size_t fit = 0; fit < fits; fit++)
        for (size_t i = 0; i < block.count; i++)
            kept[(block.first + i) * fits + fit] = block.scores[fit * block.stride + i];
}

static void keep_sample(void *work, sx_score_block block) {
    const filter *f = work;
    keep_scores(f, block, f->sample_scores);
}

static void deliver_probes(void *work, sx_score_block block) {
    const filter *f = work;
    keep_scores(f, block, f->probe_scores);
    sx_deliver_scores(f->query, block);
}

/* Moves rows from all over the list to its front. */
static void draw_sample(filter *f) {
    sx_row_list open = *f->open;
    size_t fitting = sx_max(MOST_SAMPLE_SCORES / f->query->model->fit_count, 2 * PROBE_STEP);
    f->sample = sx_min(sx_min(fitting, MOST_SAMPLE_ROWS), open.count);
    for (size_t i = 0; i < f->sample; i++) {
        uint32_t *chosen = &open.rows[i * open.count / f->sample], row = *chosen;
        *chosen = open.rows[i];
        open.rows[i] = row;
    }
}

/* Lists places in the sample, ascending: the rows that would need exact scores anyway, and others
 * from all over it. Returns how many. A row without a rough score would show no error. */
static size_t choose_probes(const filter *f, uint32_t places[MOST_PROBES]) {
    size_t fits = f->query->model->fit_count, uncertain = 0, count = 0;
    bool chosen[MOST_SAMPLE_ROWS];
    for (size_t i = 0; i < f->sample; i++) {
        const double *scores = f->sample_scores + i * fits;
        chosen[i] = uncertain + FEWEST_EVEN_PROBES < MOST_PROBES && isfinite(scores[0]) &&
                    !answer_roughly(f, f->open->rows[i], scores);
        uncertain += chosen[i];
    }
    size_t even = sx_round_up(uncertain + FEWEST_EVEN_PROBES, PROBE_STEP) - uncertain;
    for (size_t k = 0; k < even; k++)
        chosen[k * f->sample / even] = true;
    for (uint32_t i = 0; i < f->sample; i++)
        if (chosen[i])
            places[count++] = i;
    return count;
}

static void scale_error_bounds(const filter *f, double factor) {
    for (size_t fit = 0; fit < f->query->model->fit_count; fit++)
        f->error_bounds[fit] *= factor;
}

/* The estimate takes the terms' errors to be independent. The probes show when they are not, as
 * when many support vectors are equal. They are answered on the way. */
static void find_error_bounds(filter *f, const sx_expansion *expansion, sx_cross *exact,
                              sx_cross *rough) {
    size_t fits = f->query->model->fit_count;
    sx_expansion_errors(expansion, rough, f->error_bounds);
    scale_error_bounds(f, safety_factor * usual_largest_error);
    uint32_t places[MOST_PROBES], rows[MOST_PROBES];
    size_t count = choose_probes(f, places);
    for (size_t k = 0; k < count; k++) {
        rows[k] = f->open->rows[places[k]];
        f->open->rows[places[k]] = answered;
    }
    sx_expand(expansion, exact, (sx_row_list){rows, count}, deliver_probes, f);
    for (size_t fit = 0; fit < fits; fit++) {
        double largest = f->error_bounds[fit] / (safety_factor * usual_largest_error);
        for (size_t k = 0; k < count; k++)
            largest = fmax(largest, fabs(f->sample_scores[places[k] * fits + fit] -
                                         f->probe_scores[k * fits + fit]));
        f->error_bounds[fit] = safety_factor * largest;
    }
}

/* A sample that stays far from the boundary says little about the errors of other rows near it. But
 * wider bounds then cost little. */
static void widen_error_bounds(const filter *f) {
    size_t fits = f->query->model->fit_count, left = 0;
    size_t most = (size_t)(negligible_share * (double)f->sample);
    const uint32_t *rows = f->open->rows;
    scale_error_bounds(f, widening);
    for (size_t i = 0; i < f->sample && left <= most; i++)
        left += rows[i] != answered && !answer_roughly(f, rows[i], f->sample_scores + i * fits);
    if (left > most)
        scale_error_bounds(f, 1 / widening);
}

/* Returns the share of the sample that is left open. */
static double answer_sample(const filter *f) {
    size_t fits = f->query->model->fit_count, left = 0;
    for (uint32_t i = 0, *rows = f->open->rows; i < f->sample; i++) {
        if (rows[i] != answered && answer_roughly(f, rows[i], f->sample_scores + i * fits))
            rows[i] = answered;
        left += rows[i] != answered;
    }
    return (double)left / (double)f->sample;
}

/* For the open rows that follow the sample. */
static void answer_block(void *work, sx_score_block block) {
    const filter *f = work;
    size_t fits = f->query->model->fit_count;
    for (size_t i = 0; i < block.count; i++)
        if (answer_roughly(f, sx_block_row(block, i), sx_row_scores(block, fits, i)))
            f->open->rows[f->sample + block.first + i] = answered;
}

/* Each precision costs about half of the next, so it must answer about half of its rows. */
static void filter_in_precision(filter *f, const sx_expansion *expansion, sx_cross *exact,
                                sx_cross *rough) {
    sx_arena *arena = &f->query->arena;
    size_t fits = f->query->model->fit_count;
    draw_sample(f);
    f->error_bounds = SX_NEW(arena, double, fits);
    f->sample_scores = SX_ZEROS(arena, double, (f->sample * fits));
    f->probe_scores = SX_ZEROS(arena, double, (sx_min(f->sample, MOST_PROBES) * fits));
    if (arena->failed)
        return;
    sx_expand(expansion, rough, (sx_row_list){f->open->rows, f->sample}, keep_sample, f);
    find_error_bounds(f, expansion, exact, rough);
    sx_row_list rest = {f->open->rows + f->sample, f->open->count - f->sample};
    if (rest.count > 0)
        widen_error_bounds(f);
    if (answer_sample(f) < 0.4 && rest.count > 0)
        sx_expand(expansion, rough, rest, answer_block, f);
    drop_answered(f->open);
}

static double largest_coefficient(const sx_model *model) {
    double largest = 0;
    for (size_t k = 0; k < model->support_count * (model->class_count - 1); k++)
        largest = fabs(model->coefficients[k]) > largest ? fabs(model->coefficients[k]) : largest;
    return largest;
}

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
        if (rough)
            filter_in_precision(&f, expansion, exact, rough);
    }
}
