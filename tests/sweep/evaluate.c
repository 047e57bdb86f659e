#include "sweep/evaluate.h"

#include <math.h>

#include "model/model.h"
#include "support/support.h"

/* The rule "x > 0" gets one of these four training rows wrong, and two of the five test rows. */
static const sx_problem problem = {
    .train = {(const double[]){-2, -1, 1, 2}, (const int8_t[]){-1, -1, -1, 1}, 4, 1},
    .test = {(const double[]){-1, 0, 1, 2, 3}, (const int8_t[]){-1, 1, 1, -1, 1}, 5, 1},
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
    cr_assert(evaluation.test.true_positive == 2 && evaluation.test.false_negative == 1);
    cr_assert(evaluation.train.false_positive == 1 && evaluation.train.true_negative == 2);
    cr_assert(row.status == SX_ROW_LIMIT && row.epochs == 7 && row.updates == 9);
    cr_assert_str_eq(row.note, "max_epochs");
    cr_assert(row.predict_s > 0 && row.update_bound == 42 && isnan(row.objective));
}

Test(evaluate, what_does_not_apply_stays_empty) {
    sx_problem untested = {.train = problem.train, .update_bound = 42};
    sx_row row =
        evaluated(&(sx_evaluation){.problem = &untested}, rule(SX_INIT_ONES), (sx_outcome){0});
    cr_assert(row.status == SX_ROW_CONVERGED && !row.note);
    cr_assert(isnan(row.test_accuracy) && isnan(row.predict_s) && isnan(row.update_bound));
    cr_assert_eq(row.majority_accuracy, 0.75);
}

/* For the points -1 and 1, both alphas are 1/2 at the optimum, where the objective is -1/2. */
Test(evaluate, the_check_overrules_a_solver_that_claims_to_have_converged) {
    sx_problem pair = {.train = {(const double[]){-1, 1}, (const int8_t[]){-1, 1}, 2, 1}};
    sx_params params = sx_params_default(SX_SMO);
    const double alphas[2][2] = {{0.5, 0.5}, {0.25, 0.25}};
    for (int i = 0; i < 2; i++) {
        sx_model *model = NULL;
        assert_ok(sx_model_from_alphas(&params, &pair.train, alphas[i], NULL, 0, &model, &error));
        sx_row row = evaluated(&(sx_evaluation){.problem = &pair}, model, (sx_outcome){0});
        cr_assert_eq(row.status, i == 0 ? SX_ROW_CONVERGED : SX_ROW_LIMIT);
        cr_assert_float_eq(row.objective, i == 0 ? -0.5 : -0.375, 1e-12);
        cr_assert(row.support_vectors == 2 && isnan(row.epochs));
    }
}
