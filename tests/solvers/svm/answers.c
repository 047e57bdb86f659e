/* The fast SMO on files whose answers are published, or were worked out by hand or by LIBSVM. */
#include <math.h>

#include "model/model.h"
#include "separatrix/read.h"
#include "support/support.h"

TestSuite(smo_answers, .timeout = 300);

static const sx_backend backends[] = {SX_BACKEND_SIMD, SX_BACKEND_BLAS};

/* Zero means that nothing is expected. */
typedef struct {
    const char *train, *test; /* without a test file, the training rows are scored */
    sx_kernel kernel;
    double C, gamma;
    double objective;
    size_t support_count, right;
    size_t known_weights; /* with them, the bias */
    double weights[2], bias;
    uint32_t support_rows[3]; /* from 1 */
    double finest;            /* tolerance, where 1e-6 is beyond double precision */
    bool scaled;
    size_t at_least_right;
} answer;

static size_t count_right(const sx_model *model, const sx_matrix *data) {
    sx_error error;
    double *scores = calloc(data->rows, sizeof *scores);
    assert_ok(sx_scores(model, data, NULL, scores, &error));
    size_t right = 0;
    for (size_t i = 0; i < data->rows; i++)
        right += (scores[i] > 0) == (data->y[i] > 0);
    free(scores);
    return right;
}

static void expect_model(const answer *known, const sx_model *model) {
    if (known->support_count)
        cr_expect_eq(model->support_count, known->support_count, "%zu support vectors",
                     model->support_count);
    for (size_t k = 0; k < known->known_weights; k++)
        cr_expect_float_eq(model->weights[k], known->weights[k], 1e-4);
    if (known->known_weights)
        cr_expect_float_eq(model->biases[0], known->bias, 1e-4, "bias %.9g", model->biases[0]);
    for (size_t s = 0; s < SX_COUNT(known->support_rows) && known->support_rows[s]; s++)
        cr_expect_eq(model->support_rows[s] + 1, known->support_rows[s]);
}

static void expect_fit(const answer *known, const sx_matrix *train, const sx_matrix *test,
                       sx_params params) {
    sx_error error;
    sx_model *model = NULL;
    sx_outcome outcome;
    sx_optimality optimality;
    assert_ok(sx_fit(train, &params, NULL, &model, &outcome, &error));
    assert_ok(sx_check(model, train, NULL, &optimality, &error));
    cr_expect(outcome.stop == SX_STOP_CONVERGED && optimality.converged);
    if (known->objective != 0)
        cr_expect_float_eq(optimality.objective, known->objective, 1e-4 * fabs(known->objective),
                           "objective %.9g", optimality.objective);
    size_t right = count_right(model, test);
    cr_expect(known->right ? right == known->right : right >= known->at_least_right,
              "%zu rows right", right);
    if (params.tolerance < 1e-3)
        expect_model(known, model);
    sx_model_free(model);
}

/* At the default tolerance, and at the one that the answers were found with. */
static void expect_answer(answer known) {
    const double tolerances[] = {1e-3, known.finest > 0 ? known.finest : 1e-6};
    sx_error error;
    sx_read_options options = {.scale = known.scaled ? SX_SCALE_AUTO : SX_SCALE_NONE};
    sx_dataset *train = NULL, *test = NULL;
    assert_ok(sx_read(known.train, &options, NULL, &train, &error));
    assert_ok(sx_read_like(known.test ? known.test : known.train, sx_dataset_schema(train),
                           &options, NULL, &test, &error));
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = known.kernel;
    params.C = known.C > 0 ? known.C : params.C;
    params.gamma = known.gamma;
    for (size_t b = 0; b < SX_COUNT(backends); b++)
        for (size_t t = 0; t < SX_COUNT(tolerances); t++) {
            params.backend = backends[b];
            params.tolerance = tolerances[t];
            expect_fit(&known, sx_dataset_matrix(train), sx_dataset_matrix(test), params);
        }
    sx_dataset_free(test);
    sx_dataset_free(train);
}

static const char *awkward(const char *name) {
    return source_path(text_of("tests/fixtures/awkward/%s", name));
}

Test(smo_answers, lins_homework) {
    expect_answer((answer){public_data("lin/hw1_15_train.dat"), .objective = -43.890550});
}

Test(smo_answers, harringtons_line) {
    expect_answer((answer){public_data("mlia/testSet.txt"), .C = 0.6, .objective = -0.368749,
                           .support_count = 3, .support_rows = {18, 30, 56}, .known_weights = 2,
                           .weights = {0.814396, -0.272499}, .bias = -3.837847});
}

Test(smo_answers, harringtons_rings) {
    expect_answer((answer){public_data("mlia/testSetRBF.txt"), public_data("mlia/testSetRBF2.txt"),
                           SX_KERNEL_RBF, .C = 200, .gamma = 0.59171598, .objective = -264.329988,
                           .support_count = 7, .right = 95});
}

Test(smo_answers, heart_scale) {
    const char *path = public_data("libsvm/heart_scale");
    expect_answer((answer){path, .objective = -92.473376});
    expect_answer((answer){path, .kernel = SX_KERNEL_RBF, .objective = -100.877292,
                           .support_count = 132, .right = 234});
}

Test(smo_answers, svmguide1_which_is_sorted_and_unscaled) {
    const char *train = public_data("libsvm/svmguide1"), *test = public_data("libsvm/svmguide1.t");
    expect_answer((answer){train, test, SX_KERNEL_RBF, .objective = -1061.528967, .right = 2677});
    expect_answer((answer){train, test, .objective = -376.373});
    expect_answer((answer){train, test, .scaled = true, .at_least_right = 3601});
}

static void expect_converged(const sx_data *data, const sx_params *params) {
    sx_error error;
    sx_model *model = NULL;
    sx_outcome outcome;
    sx_optimality found;
    assert_ok(sx_fit_data(data, params, NULL, &model, &outcome, &error));
    assert_ok(sx_check_data(model, data, NULL, &found, &error));
    cr_expect(outcome.stop == SX_STOP_CONVERGED && found.converged,
              "%zu rows, kernel %d, C %g: stop %d, violation %g", data->x.rows, params->kernel,
              params->C, outcome.stop, found.kkt_violation);
    sx_model_free(model);
}

static sx_dataset *read_public(const char *name, sx_scale scale) {
    sx_error error;
    sx_dataset *dataset = NULL;
    assert_ok(
        sx_read(public_data(name), &(sx_read_options){.scale = scale}, NULL, &dataset, &error));
    return dataset;
}

Test(smo_answers, unscaled_data_converges_at_a_large_C) {
    static const char *const names[] = {"tables/data.csv", "libsvm/svmguide1", "tables/sonar.csv"};
    for (size_t n = 0; n < SX_COUNT(names); n++) {
        sx_dataset *dataset = read_public(names[n], SX_SCALE_NONE);
        sx_params params = sx_params_default(SX_SMO);
        for (int k = 0; k < 8; k++) {
            params.kernel = k % 2 ? SX_KERNEL_RBF : SX_KERNEL_LINEAR;
            params.C = pow(10, 1 + (k >> 1));
            expect_converged(sx_dataset_data(dataset), &params);
        }
        sx_dataset_free(dataset);
    }
}

/* Its rows lie in tight clusters, where the error of int16 products is far above its average. */
Test(smo_answers, every_pair_of_letters_converges) {
    sx_dataset *dataset = read_public("letter/train.csv.gz", SX_SCALE_AUTO);
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    params.C = 32;
    params.gamma = 8;
    expect_converged(sx_dataset_data(dataset), &params);
    sx_dataset_free(dataset);
}

Test(smo_answers, three_large_rows_on_a_line) {
    expect_answer((answer){awkward("collinear-large.csv"), .objective = -2, .known_weights = 1,
                           .bias = 1, .finest = 1e-4});
}

Test(smo_answers, two_rows_far_from_the_origin) {
    expect_answer((answer){awkward("far-from-origin.csv"), .C = 10, .right = 2, .known_weights = 1,
                           .weights = {2}, .bias = -20001});
}

Test(smo_answers, a_contradiction) {
    expect_answer((answer){awkward("contradiction.csv"), .objective = -2, .known_weights = 1});
}

Test(smo_answers, a_negative_first_row) {
    expect_answer((answer){awkward("negative-first.csv"), .known_weights = 1, .weights = {1}});
}
