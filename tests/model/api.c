/* The public API's promises to programs. */
#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model/quality.h"
#include "model/training_set.h"
#include "separatrix/separatrix.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(api, .timeout = 120);

static sx_error error;

Test(api, null_arguments_are_errors) {
    sx_data data = class_sample(10, 2, 2, 1);
    sx_matrix matrix = sample((sample_shape){.rows = 10, .dims = 2});
    const sx_matrix no_values = {.y = matrix.y, .rows = 10, .dims = 2};
    const sx_features no_rows = {.rows = 10, .dims = 2};
    sx_params params = sx_params_default(SX_SMO);
    sx_model *model, *out;
    sx_dataset *dataset;
    assert_ok(sx_fit(&matrix, &params, NULL, &model, NULL, &error));
    double scores[10];
    int8_t labels[10];
    int32_t classes[10];
    sx_optimality found;
    void *bytes;
    size_t size;
    char text[8];
    const char *path = scratch_file("t.csv", "0,0\n1,1\n");
    const sx_status statuses[] = {
        sx_fit(NULL, &params, NULL, &out, NULL, NULL),
        sx_fit(&no_values, &params, NULL, &out, NULL, NULL),
        sx_fit(&matrix, NULL, NULL, &out, NULL, NULL),
        sx_fit(&matrix, &params, NULL, NULL, NULL, NULL),
        sx_fit_data(NULL, &params, NULL, &out, NULL, NULL),
        sx_fit_data(&data, NULL, NULL, &out, NULL, NULL),
        sx_fit_data(&data, &params, NULL, NULL, NULL, NULL),
        sx_scores(NULL, &matrix, NULL, scores, NULL),
        sx_scores(model, NULL, NULL, scores, NULL),
        sx_scores(model, &no_values, NULL, scores, NULL),
        sx_scores(model, &matrix, NULL, NULL, NULL),
        sx_predict(NULL, &matrix, NULL, labels, NULL),
        sx_predict(model, NULL, NULL, labels, NULL),
        sx_predict(model, &no_values, NULL, labels, NULL),
        sx_predict(model, &matrix, NULL, NULL, NULL),
        sx_check(NULL, &matrix, NULL, &found, NULL),
        sx_check(model, NULL, NULL, &found, NULL),
        sx_check(model, &no_values, NULL, &found, NULL),
        sx_check(model, &matrix, NULL, NULL, NULL),
        sx_scores_data(NULL, &data.x, NULL, scores, NULL),
        sx_scores_data(model, NULL, NULL, scores, NULL),
        sx_scores_data(model, &no_rows, NULL, scores, NULL),
        sx_scores_data(model, &data.x, NULL, NULL, NULL),
        sx_predict_data(NULL, &data.x, NULL, classes, NULL),
        sx_predict_data(model, NULL, NULL, classes, NULL),
        sx_predict_data(model, &data.x, NULL, NULL, NULL),
        sx_check_data(NULL, &data, NULL, &found, NULL),
        sx_check_data(model, NULL, NULL, &found, NULL),
        sx_check_data(model, &data, NULL, NULL, NULL),
        sx_model_save(NULL, model, NULL, true, NULL),
        sx_model_save(scratch_path("m"), NULL, NULL, true, NULL),
        sx_model_load(NULL, &out, NULL, NULL),
        sx_model_load(source_path("tests/fixtures/models/pla.model"), NULL, NULL, NULL),
        sx_model_to_bytes(NULL, NULL, &bytes, &size, NULL),
        sx_model_to_bytes(model, NULL, NULL, &size, NULL),
        sx_model_to_bytes(model, NULL, &bytes, NULL, NULL),
        sx_model_from_bytes(NULL, 10, &out, NULL, NULL),
        sx_params_set(NULL, "C", "1", NULL),
        sx_params_set(&params, NULL, "1", NULL),
        sx_params_set(&params, "C", NULL, NULL),
        sx_params_get(NULL, "C", text, sizeof text, NULL),
        sx_params_get(&params, NULL, text, sizeof text, NULL),
        sx_params_get(&params, "C", NULL, sizeof text, NULL),
        sx_read(NULL, NULL, NULL, &dataset, NULL),
        sx_read(path, NULL, NULL, NULL, NULL),
        sx_read_like(path, NULL, NULL, NULL, &dataset, NULL),
    };
    for (size_t i = 0; i < SX_COUNT(statuses); i++)
        cr_expect_eq(statuses[i], SX_ERR_INPUT, "call %zu", i);
    sx_model_free(model);
}

Test(api, accessors_of_null_give_nothing) {
    cr_expect(!sx_model_dims(NULL) && !sx_model_class_count(NULL) && !sx_model_fit_count(NULL) &&
              !sx_model_binary_fit(NULL, 0).weights && !sx_model_support(NULL).count &&
              !sx_model_support_count(NULL) && !sx_model_weights(NULL) &&
              sx_model_bias(NULL) == 0 && !sx_model_params(NULL) && !sx_model_class_weights(NULL) &&
              !sx_model_hash(NULL));
    cr_expect_eq(sx_model_stop(NULL), SX_STOP_UNKNOWN);
    cr_expect(!sx_dataset_data(NULL) && !sx_dataset_matrix(NULL) && !sx_dataset_schema(NULL) &&
              !sx_dataset_row_usable(NULL, 0) && !sx_dataset_note(NULL, 0) &&
              !sx_schema_class_count(NULL) && !sx_schema_class_name(NULL, 0));
    sx_model_free(NULL);
    sx_schema_free(NULL);
    sx_dataset_free(NULL);
    sx_bytes_free(NULL);
}

static uint64_t hash_of_threaded_fit(const sx_data *data) {
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    sx_model *model = NULL;
    sx_outcome outcome;
    sx_status status =
        sx_fit_data(data, &params, &(sx_context){.threads = 2}, &model, &outcome, NULL);
    uint64_t hash = status == SX_OK && outcome.threads_used == 2 ? sx_model_hash(model) : 0;
    sx_model_free(model);
    return hash;
}

Test(api, a_child_forked_after_a_threaded_fit_can_fit_on_threads) {
    for (size_t class_count = 2; class_count <= 3; class_count++) {
        sx_data data = class_sample(300, 4, class_count, 1);
        uint64_t hash = hash_of_threaded_fit(&data);
        cr_assert_neq(hash, 0);
        pid_t child = fork();
        if (child == 0) {
            alarm(100); /* ends a child that hangs */
            _exit(hash_of_threaded_fit(&data) != hash);
        }
        int status = -1;
        cr_assert_eq(waitpid(child, &status, 0), child);
        cr_expect_eq(status, 0);
    }
}

Test(api, parameters_are_set_and_read_by_name) {
    const char *const settings[][2] = {{"kernel", "poly"},     {"C", "0.1"},
                                       {"gamma", "scale"},     {"degree", "4"},
                                       {"max_epochs", "none"}, {"max_steps", "77"},
                                       {"extra_step", "yes"},  {"seed", "18446744073709551615"},
                                       {"class_weight", "a:2"}};
    sx_params params = sx_params_default(SX_SMO);
    char text[32];
    for (size_t i = 0; i < SX_COUNT(settings); i++) {
        assert_ok(sx_params_set(&params, settings[i][0], settings[i][1], &error));
        assert_ok(sx_params_get(&params, settings[i][0], text, sizeof text, &error));
        cr_expect_str_eq(text, settings[i][1]);
    }
    cr_expect(params.kernel == SX_KERNEL_POLY && params.C == 0.1 && params.degree == 4 &&
              params.gamma == SX_GAMMA_SCALE && params.max_epochs == SX_NO_LIMIT);
    const char *const refused[][3] = {{"C", "-1", "above 0"},
                                      {"kernel", "sigmoid", "linear, rbf"},
                                      {"degree", "2.5", "whole"},
                                      {"tolerence", "1", "tolerance?"}};
    for (size_t i = 0; i < SX_COUNT(refused); i++) {
        cr_expect_eq(sx_params_set(&params, refused[i][0], refused[i][1], &error), SX_ERR_INPUT);
        assert_contains(error.message, refused[i][2]);
    }
    cr_expect_eq(params.C, 0.1);
    cr_expect_eq(sx_params_get(&params, "kernel", text, 4, &error), SX_ERR_INPUT);
}

Test(api, the_accessors_are_enough_to_compute_every_score) {
    sx_data data = class_sample(40, 3, 4, 1);
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    sx_model *model;
    double scores[40 * 6];
    assert_ok(sx_fit_data(&data, &params, NULL, &model, NULL, &error));
    assert_ok(sx_scores_data(model, &data.x, NULL, scores, &error));
    sx_support support = sx_model_support(model);
    for (size_t f = 0; f < sx_model_fit_count(model); f++) {
        sx_binary_fit fit = sx_model_binary_fit(model, f);
        double score = fit.bias;
        for (size_t s = 0; s < support.count; s++) {
            int32_t own = support.classes[s], other = fit.positive + fit.negative - own;
            cr_assert_eq(own, data.classes[support.rows[s]]);
            if (own == fit.positive || own == fit.negative)
                score += support.coefficients[(size_t)(other - (other > own)) * support.count + s] *
                         plain_kernel(sx_model_params(model), support.vectors.values + 3 * s,
                                      data.x.values, 3);
        }
        cr_expect_float_eq(scores[f], score, 1e-12);
    }
    int8_t labels[40];
    cr_expect_eq(sx_predict(model, &(sx_matrix){data.x.values, NULL, 40, 3}, NULL, labels, &error),
                 SX_ERR_INPUT);
    sx_model_free(model);
}

static double scale_gamma(sx_features rows) {
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    params.gamma = SX_GAMMA_SCALE;
    return sx_params_for_data(params, &(sx_data){.x = rows}).gamma;
}

Test(api, gamma_scale_is_one_over_dims_times_the_variance) {
    const double near[] = {0, 0, 2, 6}, far[] = {1e9, 1e9, 1e9 + 2, 1e9 + 6},
                 same[] = {0.1, 0.1, 0.1};
    cr_expect_float_eq(scale_gamma((sx_features){.values = near, .rows = 2, .dims = 2}), 1.0 / 12,
                       1e-15);
    cr_expect_float_eq(scale_gamma((sx_features){.values = far, .rows = 2, .dims = 2}), 1.0 / 12,
                       1e-15);
    cr_expect_eq(scale_gamma((sx_features){.values = same, .rows = 1, .dims = 3}), 1);
    sx_features rows = class_sample(300, 19, 2, 1).x;
    cr_expect_eq(scale_gamma(rows), scale_gamma(sparse_form(rows)));
}

Test(api, class_weights_are_parsed_by_the_classes_names) {
    sx_data data = {.x = {.values = (double[]){0, 1, 2, 3}, .rows = 4, .dims = 1},
                    .classes = (int32_t[]){0, 1, 2, 2},
                    .class_count = 3,
                    .class_names = (const char *[]){"1", "very good", "a:b"}};
    sx_params params = sx_params_default(SX_SMO);
    sx_training_set set;
    params.class_weight = "a:b:4 very good: 2.5, 1.0:3";
    assert_ok(sx_training_set_of(&data, &params, NULL, test_arena(), &set, &error));
    cr_expect_arr_eq(set.view.weights, ((double[]){3, 2.5, 4, 4}), 4 * sizeof(double));
    params.class_weight = "balanced";
    assert_ok(sx_training_set_of(&data, &params, NULL, test_arena(), &set, &error));
    cr_expect_arr_eq(set.class_weights, ((double[]){4.0 / 3, 4.0 / 3, 4.0 / 6}),
                     3 * sizeof(double));
    const char *const refused[] = {"1", "1:0", "1:-2", "1:inf", "1:2x", "1:2 1:3", "2:1"};
    for (size_t i = 0; i < SX_COUNT(refused); i++) {
        params.class_weight = refused[i];
        cr_expect_eq(sx_training_set_of(&data, &params, NULL, test_arena(), &set, &error),
                     SX_ERR_INPUT, "%s", refused[i]);
    }
}

Test(api, auc_counts_every_pair_and_half_of_each_tie) {
    sx_data data = class_sample(300, 1, 2, 1); /* a third of the scores tie at 0 */
    const double *scores = data.x.values;
    double wins = 0, pairs = 0;
    for (size_t i = 0; i < 300; i++) {
        for (size_t j = 0; j < 300; j++) {
            bool counts = data.classes[i] > data.classes[j];
            pairs += counts;
            wins += counts * ((scores[i] > scores[j]) + 0.5 * (scores[i] == scores[j]));
        }
    }
    cr_expect_eq(sx_auc(data.classes, scores, 300, test_arena()), wins / pairs);
    cr_expect(isnan(sx_auc(data.classes, scores, 1, test_arena())));
}

#ifndef __SANITIZE_ADDRESS__ /* a sanitized library needs a sanitized caller */

/* The text is what the program printed with the first release. */
Test(api, a_program_for_the_first_release_compiles_and_prints_the_same) {
    command_result result =
        run("lib=$(dirname \"$(command -v bench)\")\n"
            "cc -Wall -Wextra -Werror -I'%s' '%s' -L\"$lib\" -lseparatrix && "
            "LD_LIBRARY_PATH=$lib ./a.out '%s'",
            source_path("include"), source_path("tests/fixtures/released_api.c"),
            source_path("tests/fixtures/models/table.csv"));
    cr_assert_eq(result.status, 0, "%s", result.err);
    cr_expect_str_eq(result.out,
                     "pla: w 2, b -1, 5 updates, 5 traced, converged 1, hash 661ffe715ecb960e\n"
                     "smo: 5 x 2, 5 vectors, objective -2.54, converged 1, noted 1\n"
                     "cat 0.5,cat 0.4,dog -1.0,dog -1.0,cat 0.2,dog -1.3,dog -1.0,\n");
}

#endif
