/* Published files and the awkward ones, against what is known of them. */
#include "reading.h"

TestSuite(public_files, .timeout = 120);

Test(public_files, have_their_known_shapes_and_classes) {
    static const struct {
        const char *name;
        size_t rows, dims, to_predict;
        const char *positive;
        sx_read_options options;
    } files[] = {
        {"lin/hw1_15_train.dat", 400, 4, 0, "1"},
        {"lin/hw1_18_test.dat", 500, 4, 0, "1"},
        {"mlia/testSet.txt", 100, 2, 0, "1"},
        {"mlia/testSetRBF.txt", 100, 2, 0, "1.000000"},
        {"libsvm/heart_scale", 270, 13, 0, "+1"},
        {"libsvm/svmguide1", 3089, 4, 0, "1"},
        {"mnist/train01-1600-images-idx3-ubyte.gz", 1600, 784, 0, "1"},
        {"mnist/bmp", 12, 784, 0, "1"},
        {"mnist/png/train", 10, 784, 0, "1"},
        {"news/shares.csv.gz", 6912, 58, 2962, "1"},
        {"tables/iris.csv", 150, 4, 0, "Iris-setosa", {.positive = "iris-setosa"}},
        {"tables/sonar.csv", 208, 60, 0, "R"},
        {"tables/data.csv", 569, 30, 0, "M", {.label = "diagnosis"}},
        {"tables/breast-cancer-wisconsin.data",
         683,
         9,
         0,
         "4",
         {.missing = SX_MISSING_DROP, .drop = "1"}},
        {"tables/winequality-red.csv", 1319, 11, 0, "6", {.positive = "6", .negative = "5"}},
        {"tables/Smarket.csv", 1250, 8, 0, "Up"},
    };
    for (size_t i = 0; i < SX_COUNT(files); i++) {
        sx_problem problem = prepared(whole_file(public_data(files[i].name), files[i].options), 0);
        cr_expect(problem.train.rows == files[i].rows && problem.train.dims == files[i].dims &&
                      problem.predict.rows == files[i].to_predict,
                  "%s", files[i].name);
        cr_expect_str_eq(problem.schema.positive, files[i].positive);
        sx_problem_free(&problem);
    }
}

static const char *refusal_of(const char *path) {
    return refusal(whole_file(path, PLAIN), 0);
}

Test(public_files, that_need_a_setting_say_which) {
    assert_contains(refusal_of(public_data("tables/iris.csv")),
                    "Iris-setosa, Iris-versicolor, Iris-virginica");
    assert_contains(refusal_of(public_data("tables/data.csv")), "it could be column 2 (diagnosis)");
    assert_contains(refusal_of(public_data("tables/breast-cancer-wisconsin.data")),
                    "line 24, column 7");
}

Test(public_files, one_digit_has_the_same_grey_levels_as_bmp_and_png) {
    sx_problem bmp = prepared(whole_file(public_data("mnist/bmp"), PLAIN), 0);
    sx_problem png = prepared(whole_file(public_data("mnist/png/test"), PLAIN), 0);
    double sums[2] = {0};
    for (size_t j = 0; j < 784; j++) {
        sums[0] += bmp.train.x[j];
        sums[1] += png.train.x[j];
    }
    cr_assert(sums[0] == 37014 && sums[1] == 37014);
    cr_assert_arr_eq(bmp.train.x, png.train.x, 784 * sizeof(double));
    sx_problem_free(&bmp);
    sx_problem_free(&png);
}

static const char *awkward(const char *name) {
    return source_path(text_of("tests/fixtures/awkward/%s", name));
}

Test(public_files, awkward_ones_are_read_or_refused) {
    assert_contains(refusal_of(awkward("one-class.csv")), "only one class");
    assert_contains(refusal_of(awkward("missing-value.csv")), "line 3, column 2");
    assert_contains(refusal_of(awkward("overflow.csv")), "line 2, column 1");
    assert_contains(refusal_of(awkward("huge-index.libsvm")), "line 1, column 9");
    cr_assert_eq(hash_of(whole_file(awkward("spreadsheet-de.csv"), PLAIN), 0),
                 hash_of(whole_file(awkward("spreadsheet-clean.csv"), PLAIN), 0));
    cr_assert_str_eq(training_rows(whole_file(awkward("negative-first.csv"), PLAIN)), "-1:- 1:+");

    sx_problem problem =
        prepared(whole_file(awkward("rows-to-predict.csv"), WITH(.scale = SX_SCALE_MINMAX)), 0);
    cr_assert_str_eq(spelled(&problem.predict), "0 0.20000000000000001:? 1 1:? 180 180:?");
    sx_problem_free(&problem);

    sx_dataset *dataset = NULL;
    sx_error error;
    assert_ok(sx_read(awkward("odd-names.csv"), NULL, NULL, &dataset, &error));
    cr_assert_str_eq(sx_dataset_schema(dataset)->names[1], "<b>a_b^2</b> & \"q\"");
    cr_assert_str_eq(sx_dataset_schema(dataset)->positive, "=1+1");
    sx_dataset_free(dataset);
}
