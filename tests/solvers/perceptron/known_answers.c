/* Published answers, and those of a separate implementation, on every backend. */
#include <math.h>

#include "separatrix/read.h"
#include "solvers/solver.h"
#include "support/support.h"

TestSuite(perceptron_answers, .timeout = 300);

static sx_error error;

/* What a fit must give; a count of 0 is not checked. */
typedef struct {
    uint64_t updates, epochs;
    double bias;
    size_t weight_count;
    double weights[4];
} answer;

static sx_dataset *load(const char *path, sx_scale scale) {
    sx_dataset *dataset = NULL;
    assert_ok(sx_read(path, &(sx_read_options){.scale = scale}, NULL, &dataset, &error));
    return dataset;
}

static sx_dataset *load_like(const char *path, const sx_dataset *training) {
    sx_dataset *dataset = NULL;
    assert_ok(sx_read_like(path, sx_dataset_schema(training), NULL, NULL, &dataset, &error));
    return dataset;
}

static sx_model *fit(const sx_dataset *dataset, const sx_params *params, sx_outcome *outcome) {
    sx_model *model = NULL;
    assert_ok(sx_fit_data(sx_dataset_data(dataset), params, NULL, &model, outcome, &error));
    return model;
}

/* Returns the last backend's model. */
static sx_model *expect(const sx_dataset *dataset, sx_params params, answer right) {
    sx_model *model = NULL;
    for (params.backend = 0; params.backend <= SX_BACKEND_REFERENCE; params.backend++) {
        sx_outcome outcome;
        sx_model_free(model);
        model = fit(dataset, &params, &outcome);
        cr_assert(!right.updates || outcome.updates == right.updates, "%d updates",
                  (int)outcome.updates);
        cr_assert(!right.epochs || outcome.epochs == right.epochs, "%d epochs",
                  (int)outcome.epochs);
        cr_assert_eq(sx_model_bias(model), right.bias);
        for (size_t j = 0; j < right.weight_count; j++)
            cr_assert_float_eq(sx_model_weights(model)[j], right.weights[j], 1e-9);
    }
    return model;
}

static void expect_of_file(const char *path, sx_scale scale, sx_params params, answer right) {
    sx_dataset *dataset = load(path, scale);
    sx_model_free(expect(dataset, params, right));
    sx_dataset_free(dataset);
}

/* Rows with this label that the model puts on this side of the boundary. */
static size_t count_sides(const sx_model *model, const sx_dataset *dataset, int label,
                          bool positive) {
    static double scores[10000];
    const sx_matrix *data = sx_dataset_matrix(dataset);
    cr_assert_leq(data->rows, SX_COUNT(scores));
    assert_ok(sx_scores(model, data, NULL, scores, &error));
    size_t count = 0;
    for (size_t i = 0; i < data->rows; i++)
        count += data->y[i] == label && (scores[i] > 0) == positive;
    return count;
}

static size_t count_errors(const sx_model *model, const sx_dataset *dataset) {
    return count_sides(model, dataset, 1, false) + count_sides(model, dataset, -1, true);
}

static const char *awkward(const char *name) {
    return source_path(text_of("tests/fixtures/awkward/%s.csv", name));
}

Test(perceptron_answers, awkward_files) {
    sx_params pla = sx_params_default(SX_PLA), from_ones = pla;
    from_ones.init = SX_INIT_ONES;
    expect_of_file(awkward("contradiction"), SX_SCALE_NONE, pla, (answer){200, 100, 0, 0, {0}});
    expect_of_file(awkward("contradiction"), SX_SCALE_NONE, sx_params_default(SX_POCKET),
                   (answer){0, 0, 1, 1, {3}});
    expect_of_file(awkward("zero-one"), SX_SCALE_NONE, pla, (answer){13, 9, -3, 1, {2}});
    expect_of_file(awkward("narrow-gap"), SX_SCALE_NONE, pla, (answer){85, 48, -9, 1, {2}});
    expect_of_file(awkward("cancellation"), SX_SCALE_NONE, from_ones,
                   (answer){2, 0, 1, 4, {1e16, 2, -1e16, 8.5}});
    expect_of_file(awkward("constant-column"), SX_SCALE_MINMAX, pla, (answer){7, 0, -1, 2, {0, 2}});
    expect_of_file(awkward("rows-to-predict"), SX_SCALE_MINMAX, pla,
                   (answer){0, 0, -1, 2, {0.8, 1}});
    expect_of_file(awkward("spreadsheet-clean"), SX_SCALE_NONE, pla,
                   (answer){0, 0, 1, 2, {1.5, 2.25}});
}

Test(perceptron_answers, lin_and_harrington_in_order) {
    sx_params pla = sx_params_default(SX_PLA), pocket = sx_params_default(SX_POCKET);
    expect_of_file(public_data("lin/hw1_15_train.dat"), SX_SCALE_NONE, pla,
                   (answer){45, 3, -3, 4, {3.0841436, -1.583081, 2.391305, 4.5287635}});
    expect_of_file(public_data("mlia/testSet.txt"), SX_SCALE_NONE, pla,
                   (answer){47, 5, -23, 0, {0}});

    sx_dataset *noisy = load(public_data("lin/hw1_18_train.dat"), SX_SCALE_NONE);
    pocket.max_epochs = 10;
    sx_model *model = expect(noisy, pocket, (answer){1145, 10, 2, 0, {0}});
    cr_assert_eq(count_errors(model, noisy), 47);
    sx_model_free(model);
    sx_dataset_free(noisy);
}

enum { SEEDS = 2000 };

Test(perceptron_answers, lin_over_random_orders) {
    sx_dataset *dataset = load(public_data("lin/hw1_15_train.dat"), SX_SCALE_NONE);
    sx_params params = sx_params_default(SX_PLA);
    params.order = SX_ORDER_SHUFFLED;
    double updates = 0;
    for (params.seed = 1; params.seed <= SEEDS; params.seed++) {
        sx_outcome outcome;
        sx_model_free(fit(dataset, &params, &outcome));
        updates += (double)outcome.updates;
    }
    cr_assert_float_eq(updates / SEEDS, 40, 1);
    sx_dataset_free(dataset);
}

static double mean_test_error(const sx_dataset *train, const sx_dataset *test,
                              sx_algorithm algorithm, uint64_t updates) {
    sx_params params = sx_params_default(algorithm);
    params.order = SX_ORDER_RANDOM_MISTAKE;
    params.max_updates = updates;
    size_t errors = 0;
    for (params.seed = 1; params.seed <= SEEDS; params.seed++) {
        sx_model *model = fit(train, &params, NULL);
        errors += count_errors(model, test);
        sx_model_free(model);
    }
    return (double)errors / SEEDS / (double)sx_dataset_matrix(test)->rows;
}

Test(perceptron_answers, lin_over_random_mistakes) {
    sx_dataset *train = load(public_data("lin/hw1_18_train.dat"), SX_SCALE_NONE);
    sx_dataset *test = load_like(public_data("lin/hw1_18_test.dat"), train);
    cr_assert_float_eq(mean_test_error(train, test, SX_POCKET, 50), 0.132, 0.003);
    cr_assert_float_eq(mean_test_error(train, test, SX_POCKET, 100), 0.116, 0.003);
    /* One run of PLA deviates by 0.17, so this is three standard errors. */
    cr_assert_float_eq(mean_test_error(train, test, SX_PLA, 50), 0.355, 0.012);
    sx_dataset_free(test);
    sx_dataset_free(train);
}

Test(perceptron_answers, handwritten_digits) {
    sx_dataset *train = load(public_data("mnist/train01-1600-images-idx3-ubyte.gz"), SX_SCALE_NONE);
    sx_dataset *test = load_like(public_data("mnist/t10k01-515-images-idx3-ubyte.gz"), train);
    sx_model *model = expect(train, sx_params_default(SX_PLA), (answer){19, 4, 3, 0, {0}});
    double sum = 0;
    for (size_t j = 0; j < sx_model_dims(model); j++)
        sum += sx_model_weights(model)[j];
    cr_assert_eq(sum, -18368);
    cr_assert_eq(count_errors(model, test), 0);
    sx_model_free(model);
    sx_dataset_free(test);
    sx_dataset_free(train);
}

static size_t count_right(const sx_model *model, const sx_dataset *dataset) {
    static int32_t classes[30000];
    const sx_data *data = sx_dataset_data(dataset);
    cr_assert_leq(data->x.rows, SX_COUNT(classes));
    assert_ok(sx_predict_data(model, &data->x, NULL, classes, &error));
    size_t right = 0;
    for (size_t i = 0; i < data->x.rows; i++)
        right += classes[i] == data->classes[i];
    return right;
}

Test(perceptron_answers, sparse_census_and_film_reviews) {
    sx_dataset *census = load(public_data("libsvm/a8a.gz"), SX_SCALE_NONE);
    cr_assert_not_null(sx_dataset_data(census)->x.starts);
    sx_params pocket = sx_params_default(SX_POCKET);
    pocket.max_updates = 3000;
    sx_model *model = expect(census, pocket, (answer){3000, 1, -3, 0, {0}});
    cr_assert_eq(count_right(model, census), 19004);
    sx_model_free(model);
    sx_dataset_free(census);
    expect_of_file(public_data("libsvm/polarity.gz"), SX_SCALE_NONE, sx_params_default(SX_PLA),
                   (answer){403, 100, 1, 0, {0}});
}

Test(perceptron_answers, news) {
    sx_dataset *labelled = load(public_data("news/shares.csv.gz"), SX_SCALE_MINMAX);
    sx_dataset *all = load_like(public_data("news/shares.csv.gz"), labelled);
    sx_params params = sx_params_default(SX_PLA);
    params.rate = 0.5;
    params.init = SX_INIT_ONES;
    sx_model *model = expect(labelled, params, (answer){295495, 100, 1.5, 0, {0}});
    cr_assert_eq(count_sides(model, all, 0, true), 2227);
    cr_assert_eq(count_sides(model, all, 0, false), 2962 - 2227);
    sx_model_free(model);
    sx_dataset_free(all);
    sx_dataset_free(labelled);
}
