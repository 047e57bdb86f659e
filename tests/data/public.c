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
        {"tables/data.csv", 569, 30, 0, "M"},
        {"tables/breast-cancer-wisconsin.data",
         683,
         9,
         0,
         "4",
         {.missing = SX_MISSING_DROP, .drop = "1"}},
        {"tables/winequality-red.csv", 1319, 11, 0, "6", {.positive = "6", .negative = "5"}},
        {"tables/Smarket.csv", 1250, 8, 0, "Up"},
        {"tables/adult-train.csv.gz", 32561, 108, 0, ">50K"},
        {"tables/mammography.csv.gz", 11183, 6, 0, "'1'", {.positive = "1"}},
        {"tables/synth.tr.csv", 250, 2, 0, "1"},
        {"libsvm/a8a.gz", 22696, 123, 0, "+1"},
        {"libsvm/polarity.gz", 2000, 39659, 0, "1"},
        {"formats/diabetes.arff", 768, 8, 0, "tested_positive"},
    };
    for (size_t i = 0; i < SX_COUNT(files); i++) {
        sx_problem problem = prepared(whole_file(public_data(files[i].name), files[i].options), 0);
        cr_expect(problem.training.x.rows == files[i].rows &&
                      problem.training.x.dims == files[i].dims &&
                      problem.unlabelled.x.rows == files[i].to_predict,
                  "%s", files[i].name);
        cr_expect_str_eq(problem.schema.positive, files[i].positive);
        sx_problem_free(&problem);
    }
}

static const char *refusal_of(const char *path) {
    return refusal(whole_file(path, PLAIN), 0);
}

Test(public_files, that_need_a_setting_say_which) {
    assert_contains(refusal_of(public_data("formats/Raisin_Dataset.xlsx")), ".xlsx");
    assert_contains(refusal_of(public_data("formats/ex6data1.mat")), "MATLAB");
    assert_contains(refusal_of(public_data("tables/winequality-red.csv")),
                    "could be column quality");
    assert_contains(refusal_of(public_data("tables/breast-cancer-wisconsin.data")),
                    "line 24, column 7");
}

Test(public_files, one_digit_has_the_same_grey_levels_as_bmp_and_png) {
    sx_problem bmp = prepared(whole_file(public_data("mnist/bmp"), PLAIN), 0);
    sx_problem png = prepared(whole_file(public_data("mnist/png/test"), PLAIN), 0);
    double sums[2] = {0};
    for (size_t j = 0; j < 784; j++) {
        sums[0] += bmp.training.x.values[j];
        sums[1] += png.training.x.values[j];
    }
    cr_assert(sums[0] == 37014 && sums[1] == 37014);
    cr_assert_arr_eq(bmp.training.x.values, png.training.x.values, 784 * sizeof(double));
    sx_problem_free(&bmp);
    sx_problem_free(&png);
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
    cr_assert_str_eq(spelled(&problem.unlabelled), "0 0.20000000000000001:? 1 1:? 180 180:?");
    sx_problem_free(&problem);

    sx_dataset *dataset = NULL;
    sx_error error;
    assert_ok(sx_read(awkward("odd-names.csv"), NULL, NULL, &dataset, &error));
    cr_assert_str_eq(sx_dataset_schema(dataset)->names[1], "<b>a_b^2</b> & \"q\"");
    cr_assert_str_eq(sx_dataset_schema(dataset)->positive, "=1+1");
    sx_dataset_free(dataset);
}

Test(public_files, of_many_classes_sparse_rows_and_arrays) {
    sx_data_settings settings = whole_file(public_data("letter/train.csv.gz"), PLAIN);
    settings.test = public_data("letter/test.csv.gz");
    sx_problem problem = prepared(settings, 0);
    cr_assert(problem.training.class_count == 26 && problem.training.x.dims == 16 &&
              problem.testing.x.rows == 4000);
    sx_problem_free(&problem);

    settings = whole_file(public_data("tables/adult-train.csv.gz"), PLAIN);
    settings.test = public_data("tables/adult-test.csv.gz");
    problem = prepared(settings, 0);
    cr_assert_eq(problem.testing.x.rows, 16281);
    sx_problem_free(&problem);

    problem = prepared(whole_file(public_data("libsvm/polarity.gz"), PLAIN), 0);
    cr_assert(problem.training.x.starts && problem.nonzeros == 666842);
    sx_problem_free(&problem);

    problem = prepared(whole_file(public_data("formats/X_train.npy"),
                                  WITH(.labels = public_data("formats/y_train.npy"))),
                       0);
    cr_assert(problem.training.x.rows == 800 && problem.training.x.dims == 8);
    sx_problem_free(&problem);
}

Test(public_files, awkward_ones_give_their_right_rows) {
    const struct {
        const char *name, *rows;
        sx_read_options options;
    } files[] = {
        {"row-counter.csv", "5:- 1:- 4:- 2:- 2:+ 4:+ 1:+ 5:+"},
        {"label-first.csv", "60 1:+ 55 0:+ 20 1:- 25 0:- 70 1:+ 30 0:-"},
        {"null-label.csv", "1:- 2:- 8:+ 9:+", {.positive = "1"}},
        {"nfd-label.csv", "1:- 2:- 8:+ 9:+"},
        {"class-named-na.csv", "1:+ 2:+ 5:- 6:- 9:- 8:-", {.positive = "NA"}},
        {"text-columns.csv", "1 0 1 0 30:+ 0 1 0 1 40:- 1 0 0 1 35:+ 0 1 1 0 50:-"},
        {"true-false.csv", "30 1 0:+ 40 0 1:- 35 1 0:+ 50 0 1:-"},
        {"small.arff", "1 2:- 2 1:- 7 8:+ 8 7:+"},
        {"utf16-bom.txt", "1 2:- 7 8:+"},
        {"separate-X.txt",
         "1.5 2.5:- 2.5 1.5:- 7.5 8.5:+ 8.5 7.5:+",
         {.labels = awkward("separate-y.txt")}},
        {"unsorted.libsvm", "2 0 1:+ 0 1 0:-"},
        {"quoted-labels.csv", "1 2:- 2 1:- 7 8:+ 8 7:+", {.positive = "1"}},
        {"null-feature.csv", "2 3:+ 1 1:- 4 5:+", {.missing = SX_MISSING_DROP}},
        {"cp1252.csv", "1:+ 2:+ 8:- 9:-", {.positive = "geprüft"}},
    };
    for (size_t i = 0; i < SX_COUNT(files); i++)
        cr_expect_str_eq(training_rows(whole_file(awkward(files[i].name), files[i].options)),
                         files[i].rows, "%s", files[i].name);
    assert_contains(notes_of(whole_file(awkward("class-named-na.csv"), PLAIN)), "NA means none");
    for (sx_scale scale = SX_SCALE_MINMAX; scale <= SX_SCALE_STANDARD; scale++) {
        const char *rows = read_like(file_text(awkward("near-constant.csv")), WITH(.scale = scale),
                                     file_text(awkward("near-constant-new.csv")), PLAIN);
        cr_assert(strncmp(rows, "0 ", 2) == 0 && strstr(rows, ":? 0 "), "%s", rows);
    }
}

Test(public_files, awkward_ones_are_refused_for_their_true_cause) {
    static const char *const files[][2] = {
        {"dot-thousands.csv", "line 5, column 2: the point in \"1.200\" is ambiguous"},
        {"multi-label.libsvm", "multi-label"},
        {"letter-first.csv", "It could be column letter"},
        {"mostly-numeric-code.csv", "leave the column out with drop"},
        {"nbsp-thousands.csv", "without thousands separators"},
        {"header-lacks-label.csv", "the header is one name short"},
    };
    for (size_t i = 0; i < SX_COUNT(files); i++)
        assert_contains(refusal_of(awkward(files[i][0])), files[i][1]);
    sx_data_settings settings = whole_file(awkward("zero-based.train"), PLAIN);
    settings.test = awkward("zero-based.test");
    assert_contains(refusal(settings, 0), "may count differently");
}
