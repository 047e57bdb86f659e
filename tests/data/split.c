/* Subsamples, test fractions, folds, scaling and the cache. */
#include <math.h>

#include "reading.h"

TestSuite(split, .timeout = 120);

enum { ROWS = 103, POSITIVES = 23 };

/* Sorted by class, and each row's feature is its place. */
static sx_data_settings numbered_rows(void) {
    const char *text = "x,y\n";
    for (int i = 0; i < ROWS; i++)
        text = text_of("%s%d,%d\n", text, i, i < POSITIVES);
    return file_of(text, PLAIN);
}

/* Counts each row in `seen`, checks order and labels, and returns how many are positive. */
static size_t tally(const sx_data *part, int seen[ROWS]) {
    size_t positives = 0;
    for (size_t i = 0; i < part->x.rows; i++) {
        cr_assert(i == 0 || part->x.values[i] > part->x.values[i - 1]);
        cr_assert_eq(sign_of(part, i) > 0, part->x.values[i] < POSITIVES);
        seen[(int)part->x.values[i]]++;
        positives += sign_of(part, i) > 0;
    }
    return positives;
}

Test(split, a_fraction_of_a_subsample_is_stratified_ordered_and_fair_to_every_row) {
    enum { SEEDS = 400 };
    sx_data_settings settings = numbered_rows();
    settings.rows = 50;
    settings.test_fraction = 0.2;
    sx_data_cache *cache = sx_data_cache_new();
    int chosen[ROWS] = {0};
    for (settings.seed = 0; settings.seed < SEEDS; settings.seed++) {
        sx_problem problem;
        sx_error error;
        assert_ok(sx_problem_prepare(&settings, cache, NULL, &problem, &error));
        int seen[ROWS] = {0};
        cr_assert(problem.training.x.rows == 40 && problem.testing.x.rows == 10);
        cr_assert(tally(&problem.training, seen) == 9 && tally(&problem.testing, seen) == 2);
        for (size_t i = 0; i < problem.training.x.rows; i++)
            if (problem.train_rows[i] != problem.training.x.values[i] ||
                seen[problem.train_rows[i]] != 1)
                cr_assert_fail("training row %zu", i);
        for (int i = 0; i < ROWS; i++)
            chosen[i] += seen[i];
        if (settings.seed < 20)
            cr_assert_eq(problem.data_hash, hash_of(settings, 0), "with and without the cache");
        sx_problem_free(&problem);
    }
    sx_data_cache_free(cache);
    for (int i = 0; i < ROWS; i++) /* 4.5 standard deviations */
        cr_assert_float_eq(chosen[i], SEEDS * 50.0 / ROWS, 45);
}

Test(split, folds_test_every_row_once_and_have_the_announced_shape) {
    sx_data_settings settings = numbered_rows();
    settings.folds = 5;
    int tested[ROWS] = {0}, trained[ROWS] = {0};
    for (settings.fold = 1; settings.fold <= 5; settings.fold++) {
        sx_problem problem = prepared(settings, 0);
        size_t positives = tally(&problem.testing, tested);
        tally(&problem.training, trained);
        cr_assert(positives == 4 || positives == 5);
        sx_shape shape;
        sx_error error;
        assert_ok(sx_problem_shape(&settings, NULL, NULL, &shape, &error));
        cr_assert(shape.train_rows == problem.training.x.rows &&
                  shape.test_rows == problem.testing.x.rows && shape.dims == 1);
        sx_problem_free(&problem);
    }
    for (int i = 0; i < ROWS; i++)
        cr_assert(tested[i] == 1 && trained[i] == 4);
}

Test(split, training_keeps_both_classes_or_the_split_is_refused) {
    sx_data_settings settings = file_of("1,a\n2,a\n3,a\n4,a\n5,b\n", PLAIN);
    settings.test_fraction = 0.95;
    assert_contains(training_rows(settings), ":- 5:+");
    settings.rows = 6;
    assert_contains(refusal(settings, 0), "has only 5 labelled rows");
    settings.rows = 0;
    settings.fold = 1;
    settings.folds = 2;
    assert_contains(refusal(settings, 0), "class \"b\" has 1");
}

Test(split, the_cache_tells_reading_options_apart) {
    sx_data_settings settings = file_of("1,a\n2,b\n", PLAIN);
    sx_data_cache *cache = sx_data_cache_new();
    for (int i = 0; i < 40; i++) { /* more spellings than the cache has places */
        settings.read.positive = text_of("%s%*s", i % 2 ? "a" : "b", i / 2, "");
        sx_problem problem;
        sx_error error;
        assert_ok(sx_problem_prepare(&settings, cache, NULL, &problem, &error));
        cr_assert_str_eq(spelled(&problem.training), i % 2 ? "1:+ 2:-" : "1:- 2:+");
        sx_problem_free(&problem);
    }
    sx_data_cache_free(cache);
}

Test(split, scaling_by_hand) {
    const char *text =
        "0.1,2,1e-200,0\n0.1,2,1e-200,0\n0.1,6,3e-200,1\n0.1,6,3e-200,1\n0.7,8,1e-200,?\n";
    sx_problem problem = prepared(file_of(text, WITH(.scale = SX_SCALE_MINMAX)), 0);
    cr_assert_str_eq(spelled(&problem.training), "0 0 0:- 0 0 0:- 0 1 1:+ 0 1 1:+");
    cr_assert_str_eq(spelled(&problem.unlabelled), "0 1.5 0:?");
    sx_problem_free(&problem);
    problem = prepared(file_of(text, WITH(.scale = SX_SCALE_STANDARD)), 0);
    cr_assert(problem.training.x.values[0] == 0 && problem.training.x.values[1] == -1 &&
              problem.unlabelled.x.values[1] == 2);
    cr_assert_float_eq(problem.training.x.values[2], -1, 1e-12);
    sx_problem_free(&problem);
}

Test(split, scaling_has_the_same_bits_on_any_threads_and_sees_training_rows_only) {
    sx_data_settings settings = sx_data_settings_default();
    settings.rows = 30001;
    settings.dims = 3;
    settings.means = "(1e6, 0, 0)/(1e6, 5, 0)";
    settings.read.scale = SX_SCALE_STANDARD;
    sx_problem problem = prepared(settings, 1);
    cr_assert_eq(hash_of(settings, 7), problem.data_hash);
    for (size_t j = 0; j < 3; j++) {
        double sum = 0, squares = 0;
        for (size_t i = 0; i < problem.training.x.rows; i++) {
            sum += problem.training.x.values[3 * i + j];
            squares += pow(problem.training.x.values[3 * i + j], 2);
        }
        cr_assert_float_eq(sum / (double)problem.training.x.rows, 0, 1e-7);
        cr_assert_float_eq(squares / (double)problem.training.x.rows, 1, 1e-9);
    }
    sx_problem_free(&problem);
}
