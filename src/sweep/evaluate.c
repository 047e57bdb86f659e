#include "sweep/evaluate.h"

#include <math.h>

#include "kernels/isa.h"
#include "model/model_check.h"
#include "model/predict/predict.h"
#include "sweep/describe.h"

typedef struct {
    const sx_evaluation *evaluation;
    int32_t *classes;
} prediction;

static sx_status predict(void *work, double *seconds, sx_error *error) {
    (void)seconds;
    const prediction *job = work;
    const sx_evaluation *evaluation = job->evaluation;
    return sx_predict_data(evaluation->model, &evaluation->problem->testing.x, evaluation->context,
                           job->classes, error);
}

static sx_status predict_test_rows(sx_evaluation *evaluation, int32_t *classes, sx_row *row,
                                   sx_error *error) {
    if (evaluation->problem->testing.x.rows == 0)
        return SX_OK;
    prediction job = {evaluation, classes};
    SX_TRY(sx_take_sample(&(sx_timed){.run = predict, .work = &job}, evaluation->effort,
                          &evaluation->prediction, error));
    row->predict_s = evaluation->prediction.wall_s;
    return SX_OK;
}

sx_status sx_time_predictions(sx_evaluation *evaluation, sx_arena *arena, sx_row *row,
                              sx_error *error) {
    int32_t *classes = SX_NEW(arena, int32_t, evaluation->problem->testing.x.rows);
    return classes ? predict_test_rows(evaluation, classes, row, error) : SX_OUT_OF_MEMORY(error);
}

/* The check of an SMO model scores the training rows anyway. */
static sx_status count_confusions(sx_evaluation *evaluation, int32_t *classes, sx_optimality *found,
                                  sx_row *row, sx_error *error) {
    const sx_data *train = &evaluation->problem->training, *test = &evaluation->problem->testing;
    if (evaluation->stops)
        SX_TRY(sx_check_model(evaluation->model, train, evaluation->context, found,
                              (sx_check_extras){classes, evaluation->stops}, error));
    else
        SX_TRY(sx_predict_data(evaluation->model, &train->x, evaluation->context, classes, error));
    sx_confusion_add(&evaluation->train, train->classes, classes, train->x.rows);
    SX_TRY(predict_test_rows(evaluation, classes, row, error));
    sx_confusion_add(&evaluation->test, test->classes, classes, test->x.rows);
    return SX_OK;
}

/* Exact scores can take longer than the fit. An error of a millionth swaps next to no pair of rows,
 * unless all the scores lie close together. */
static sx_status score_for_ranking(const sx_evaluation *evaluation, double *scores,
                                   sx_error *error) {
    const double allowed = 1e-6, least_range = 0.5;
    const sx_model *model = evaluation->model;
    sx_view rows = sx_view_of_features(&evaluation->problem->testing.x);
    sx_wanted wanted = {.scores = scores, .allowed = allowed};
    SX_TRY(sx_predict_view(model, &rows, evaluation->context, wanted, error));
    bool spread = model->weights; /* whose scores are always exact */
    for (size_t i = 0; !spread && i < rows.rows; i++)
        spread = fabs(scores[i] - scores[0]) > least_range;
    wanted.allowed = 0;
    return spread ? SX_OK : sx_predict_view(model, &rows, evaluation->context, wanted, error);
}

static sx_status set_auc(const sx_evaluation *evaluation, sx_row *row, sx_error *error) {
    const sx_data *test = &evaluation->problem->testing;
    if (evaluation->model->class_count != 2 || test->x.rows == 0)
        return SX_OK;
    sx_arena arena = {0};
    double *scores = SX_NEW(&arena, double, test->x.rows);
    sx_status status = scores ? score_for_ranking(evaluation, scores, error) : SX_OK;
    if (scores && status == SX_OK)
        row->test_auc = sx_auc(test->classes, scores, test->x.rows, &arena);
    if (arena.failed)
        status = SX_OUT_OF_MEMORY(error);
    sx_arena_free(&arena);
    return status;
}

/* The baseline always answers the training rows' commonest class. It is judged on the test rows, or
 * on the training rows if there are none. */
static void set_accuracies(sx_row *row, sx_confusion train, sx_confusion test) {
    row->train_accuracy = sx_accuracy(train);
    row->test_accuracy = sx_accuracy(test);
    row->test_balanced_accuracy = sx_balanced_accuracy(test);
    sx_confusion judged = sx_confusion_rows(test) > 0 ? test : train;
    row->majority_accuracy = (double)sx_confusion_class_rows(judged, sx_commonest_class(train)) /
                             (double)sx_confusion_rows(judged);
}

static void set_status(sx_row *row, sx_stop stop) {
    row->status = stop == SX_STOP_CONVERGED ? SX_ROW_CONVERGED : SX_ROW_LIMIT;
    row->note = stop == SX_STOP_CONVERGED ? NULL : sx_stop_names[stop];
}

static void set_outcome(sx_row *row, const sx_outcome *outcome) {
    row->updates = (double)outcome->updates;
    row->memory_bytes = (double)outcome->memory_bytes;
    row->isa_used = outcome->isa_used == SX_ISA_AUTO ? NULL : sx_isa_names[outcome->isa_used];
    row->threads_used = outcome->threads_used;
}

static void set_perceptron(sx_row *row, const sx_evaluation *evaluation) {
    const sx_params *params = &evaluation->model->params;
    set_status(row, evaluation->outcome->stop);
    if (params->order != SX_ORDER_RANDOM_MISTAKE)
        row->epochs = (double)evaluation->outcome->epochs;
    if (params->init == SX_INIT_ZEROS)
        row->update_bound = evaluation->problem->update_bound;
}

static void set_dual(sx_row *row, const sx_evaluation *evaluation, const sx_optimality *found) {
    const sx_outcome *outcome = evaluation->outcome;
    set_status(row, sx_checked_stop(outcome->stop, found));
    if (outcome->stop == SX_STOP_CONVERGED && !found->converged)
        row->note = "stopped short of the tolerance";
    row->support_vectors = (double)evaluation->model->support_count;
    row->objective = found->objective;
    row->kkt_violation = found->kkt_violation;
    row->duality_gap = found->duality_gap;
    /* An outside solver does not say of which kind its steps were. */
    if (outcome->pair_steps + outcome->newton_steps == outcome->updates) {
        row->pair_steps = (double)outcome->pair_steps;
        row->newton_steps = (double)outcome->newton_steps;
    }
}

sx_status sx_evaluate(sx_evaluation *evaluation, sx_arena *arena, sx_row *row, sx_error *error) {
    const sx_problem *problem = evaluation->problem;
    const sx_model *model = evaluation->model;
    bool dual = sx_has_trait(&model->params, SX_TRAIT_DUAL);
    const char *hash = sx_describe_hash(sx_model_hash(model), arena);
    int32_t *classes =
        SX_NEW(arena, int32_t, sx_max(problem->training.x.rows, problem->testing.x.rows));
    evaluation->train = sx_confusion_new(model->class_count, arena);
    evaluation->test = sx_confusion_new(model->class_count, arena);
    evaluation->stops = dual ? SX_NEW(arena, sx_stop, model->fit_count) : NULL;
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    sx_optimality found = {0};
    SX_TRY(count_confusions(evaluation, classes, &found, row, error));
    SX_TRY(set_auc(evaluation, row, error));

    row->model_hash = hash;
    set_accuracies(row, evaluation->train, evaluation->test);
    set_outcome(row, evaluation->outcome);
    if (dual)
        set_dual(row, evaluation, &found);
    else
        set_perceptron(row, evaluation);
    return SX_OK;
}
