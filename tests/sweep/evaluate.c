#include "sweep/evaluate.h"

#include <math.h>

#include "model/model.h"
#include "support/support.h"

/* The rule "x > 0" gets one of these four training rows wrong, and two of the five test rows. */
static const sx_problem problem = {
    .training = {.x = {.values = (const double[]){-2, -1, 1, 2}, .rows = 4, .dims = 1},
                 .classes = (const int32_t[]){0, 0, 0, 1},
                 .class_count = 2},
    .testing = {.x = {.values = (const double[]){-1, 0, 1, 2, 3}, .rows = 5, .dims = 1},
                .classes = (const int32_t[]){0, 1, 1, 0, 1},
                .class_count = 2},
    .update_bound = 42};

static sx_error error;
static sx_arena arena;

static sx_row evaluated(sx_evaluation *evaluation, sx_model *model, sx_outcome outcome) {
    sx_row row = sx_row_empty();
    evaluation->model = model;
    evaluation->outcome = &outcome;
    assert_ok(sx_evaluate(evaluation, &arena, &row, &error));
    evaluation->outcome = NULL;
    sx_model_free(model);
    return row;
}

static sx_model *rule(sx_init init) {
    sx_params params = sx_params_default(SX_PLA);
    params.init = init;
    sx_model *model = NULL;
    assert_ok(sx_model_from_weights(&params, 1, (double[]){1}, 0, &model, &error));
    return model;
}

Test(evaluate, accuracies_are_those_counted_by_hand) {
    sx_evaluation evaluation = {.problem = &problem};
    sx_row row =
        evaluated(&evaluation, rule(SX_INIT_ZEROS), (sx_outcome){SX_STOP_MAX_EPOCHS, 7, 9});
    cr_assert_eq(row.train_accuracy, 0.75);
    cr_assert_eq(row.test_accuracy, 0.6);
    cr_assert_eq(row.test_balanced_accuracy, (2.0 / 3 + 0.5) / 2);
    cr_assert_eq(row.majority_accuracy, 0.4, "the training rows' majority is negative");
    cr_assert_eq(row.test_auc, 4.0 / 6, "the negative row at 2 is above two positive ones");
    cr_assert_arr_eq(evaluation.test.counts, ((size_t[]){1, 1, 1, 2}), 4 * sizeof(size_t));
    cr_assert_arr_eq(evaluation.train.counts, ((size_t[]){2, 1, 0, 1}), 4 * sizeof(size_t));
    cr_assert(row.status == SX_ROW_LIMIT && row.epochs == 7 && row.updates == 9);
    cr_assert_str_eq(row.note, "max_epochs");
    cr_assert(row.predict_s > 0 && row.update_bound == 42 && isnan(row.objective));
}

Test(evaluate, what_does_not_apply_stays_empty) {
    sx_problem untested = {.training = problem.training, .update_bound = 42};
    sx_row row =
        evaluated(&(sx_evaluation){.problem = &untested}, rule(SX_INIT_ONES), (sx_outcome){0});
    cr_assert(row.status == SX_ROW_CONVERGED && !row.note);
    cr_assert(isnan(row.test_accuracy) && isnan(row.predict_s) && isnan(row.update_bound));
    cr_assert(isnan(row.test_auc) && isnan(row.pair_steps));
    cr_assert_eq(row.majority_accuracy, 0.75);
}

/* For the points -1 and 1, both alphas are 1/2 at the optimum, where the objective is -1/2. */
Test(evaluate, the_check_overrules_what_a_solver_claims) {
    sx_problem pair = {.training = {.x = {.values = (const double[]){-1, 1}, .rows = 2, .dims = 1},
                                    .classes = (const int32_t[]){0, 1},
                                    .class_count = 2}};
    sx_view view = sx_view_of_features(&pair.training.x);
    view.y = (const int8_t[]){-1, 1};
    sx_params params = sx_params_default(SX_SMO);
    const double alphas[2][2] = {{0.5, 0.5}, {0.25, 0.25}};
    const sx_stop claims[2] = {SX_STOP_NO_PROGRESS, SX_STOP_CONVERGED};
    for (int i = 0; i < 2; i++) {
        sx_model *model = NULL;
        assert_ok(sx_model_from_alphas(&params, &view, alphas[i], NULL, 0, &model, &error));
        sx_outcome outcome = {.stop = claims[i], .updates = 3, .pair_steps = 2, .newton_steps = 1};
        sx_row row = evaluated(&(sx_evaluation){.problem = &pair}, model, outcome);
        cr_assert_eq(row.status, i == 0 ? SX_ROW_CONVERGED : SX_ROW_LIMIT);
        cr_assert_float_eq(row.objective, i == 0 ? -0.5 : -0.375, 1e-12);
        cr_assert(row.support_vectors == 2 && isnan(row.epochs));
        cr_assert(row.pair_steps == 2 && row.newton_steps == 1);
    }
}
