#include "sweep/evaluate.h"

#include <math.h>

#include "kernels/isa.h"
#include "model/check.h"
#include "model/model.h"
#include "solvers/solver.h"
#include "sweep/describe.h"
#include "sweep/timing.h"

typedef struct {
    const sx_evaluation *evaluation;
    const sx_matrix *data;
    int8_t *labels;
} prediction;

static sx_status predict(void *work, double *seconds, sx_error *error) {
    (void)seconds;
    const prediction *job = work;
    return sx_predict(job->evaluation->model, job->data, job->evaluation->context, job->labels,
                      error);
}

static sx_confusion count_confusion(const sx_matrix *data, const int8_t *labels) {
    size_t counts[2][2] = {{0}}; /* by whether the truth, then the prediction, is positive */
    for (size_t i = 0; i < data->rows; i++)
        counts[data->y[i] > 0][labels[i] > 0]++;
    return (sx_confusion){counts[1][1], counts[1][0], counts[0][1], counts[0][0]};
}

static sx_status predict_test_rows(const sx_evaluation *evaluation, int8_t *labels, sx_row *row,
                                   sx_error *error) {
    prediction job = {evaluation, &evaluation->problem->test, labels};
    if (job.data->rows == 0)
        return SX_OK;
    sx_timing sample;
    SX_TRY(sx_take_sample(&(sx_timed){.run = predict, .work = &job}, evaluation->effort, &sample,
                          error));
    row->predict_s = sample.wall_s;
    return SX_OK;
}

sx_status sx_time_predictions(const sx_evaluation *evaluation, sx_arena *arena, sx_row *row,
                              sx_error *error) {
    int8_t *labels = SX_NEW(arena, int8_t, evaluation->problem->test.rows);
    return labels ? predict_test_rows(evaluation, labels, row, error) : SX_OUT_OF_MEMORY(error);
}

/* The check of an SMO model scores the training rows anyway. */
static sx_status predict_rows(sx_evaluation *evaluation, int8_t *labels, sx_optimality *found,
                              sx_row *row, sx_error *error) {
    const sx_problem *problem = evaluation->problem;
    const sx_model *model = evaluation->model;
    if (sx_has_trait(&model->params, SX_TRAIT_DUAL))
        SX_TRY(sx_check_and_predict(model, &problem->train, evaluation->context, found, labels,
                                    error));
    else
        SX_TRY(sx_predict(model, &problem->train, evaluation->context, labels, error));
    evaluation->train = count_confusion(&problem->train, labels);
    SX_TRY(predict_test_rows(evaluation, labels, row, error));
    evaluation->test = count_confusion(&problem->test, labels);
    return SX_OK;
}

static double share(size_t part, size_t whole) {
    return whole ? (double)part / (double)whole : (double)NAN;
}

static double accuracy(sx_confusion counts) {
    return share(counts.true_positive + counts.true_negative, sx_confusion_rows(counts));
}

/* The baseline always answers the training rows' commoner class. It is judged on the test rows, or
 * on the training rows if there are none. */
static double majority_accuracy(sx_confusion train, sx_confusion test) {
    sx_confusion judged = sx_confusion_rows(test) > 0 ? test : train;
    size_t right = sx_confusion_positives(train) > sx_confusion_negatives(train)
                       ? sx_confusion_positives(judged)
                       : sx_confusion_negatives(judged);
    return share(right, sx_confusion_rows(judged));
}

static void set_quality(sx_row *row, sx_confusion train, sx_confusion test) {
    row->train_accuracy = accuracy(train);
    row->test_accuracy = accuracy(test);
    double positive_recall = share(test.true_positive, sx_confusion_positives(test));
    double negative_recall = share(test.true_negative, sx_confusion_negatives(test));
    row->test_balanced_accuracy = (positive_recall + negative_recall) / 2;
    row->majority_accuracy = majority_accuracy(train, test);
}

static void set_outcome(sx_row *row, const sx_outcome *outcome) {
    bool converged = outcome->stop == SX_STOP_CONVERGED;
    row->status = converged ? SX_ROW_CONVERGED : SX_ROW_LIMIT;
    row->note = converged ? NULL : sx_stop_names[outcome->stop];
    row->updates = (double)outcome->updates;
    row->memory_bytes = (double)outcome->memory_bytes;
    row->isa_used = outcome->isa_used == SX_ISA_AUTO ? NULL : sx_isa_names[outcome->isa_used];
    row->threads_used = outcome->threads_used;
}

static void set_walk(sx_row *row, const sx_evaluation *evaluation) {
    const sx_params *params = &evaluation->model->params;
    if (params->order != SX_ORDER_RANDOM_MISTAKE)
        row->epochs = (double)evaluation->outcome->epochs;
    if (params->init == SX_INIT_ZEROS)
        row->update_bound = evaluation->problem->update_bound;
}

/* The check has the last word on whether SMO converged. */
static void set_dual(sx_row *row, const sx_model *model, const sx_optimality *found) {
    row->support_vectors = (double)sx_model_support_count(model);
    row->objective = found->objective;
    row->kkt_violation = found->kkt_violation;
    row->duality_gap = found->duality_gap;
    if (row->status == SX_ROW_CONVERGED && !found->converged) {
        row->status = SX_ROW_LIMIT;
        row->note = "stopped short of the tolerance";
    }
}

sx_status sx_evaluate(sx_evaluation *evaluation, sx_arena *arena, sx_row *row, sx_error *error) {
    const sx_problem *problem = evaluation->problem;
    const sx_model *model = evaluation->model;
    sx_optimality found = {0};
    const char *hash = sx_describe_hash(sx_model_hash(model), arena);
    int8_t *labels = SX_NEW(arena, int8_t, sx_max(problem->train.rows, problem->test.rows));
    if (!hash || !labels)
        return SX_OUT_OF_MEMORY(error);
    SX_TRY(predict_rows(evaluation, labels, &found, row, error));

    row->model_hash = hash;
    set_quality(row, evaluation->train, evaluation->test);
    set_outcome(row, evaluation->outcome);
    if (sx_has_trait(&model->params, SX_TRAIT_WALK))
        set_walk(row, evaluation);
    if (sx_has_trait(&model->params, SX_TRAIT_DUAL))
        set_dual(row, model, &found);
    return SX_OK;
}
