/* Known answers, through the program. Those for SMO are LIBSVM's or worked by hand; those for PLA
 * are published, or come from a separate implementation. */
#include <math.h>

#include "support/training.h"

TestSuite(train_answers, .timeout = 300);

#define AS_IS "--scale none --order cyclic"

#define expect_number(name, expected) \
    cr_expect_eq(trained_number(name), expected, "%s is %.17g", name, trained_number(name))
#define expect_near(value, expected, within) \
    cr_expect_leq(fabs((value) - (expected)), within, "%s is %.17g", #value, value)

static void expect_objective(double expected) {
    expect_near(trained_number("objective"), expected, 1e-4 * fabs(expected));
    cr_expect_str_eq(trained_text("status"), "converged");
}

static void expect_share(const char *name, double right, double rows) {
    expect_near(trained_number(name), right / rows, 1e-6);
}

static const char *refusal(const char *path) {
    command_result result = run("bench train '%s'", path);
    cr_expect_eq(result.status, 2, "%s", path);
    cr_expect_str_empty(result.out);
    return result.err;
}

Test(train_answers, lin) {
    train_json("%s --algorithm pla " AS_IS, public_data("lin/hw1_15_train.dat"));
    expect_number("updates", 45);
    expect_number("epochs", 3);
    expect_number("bias", -3);
    const double published[] = {3.0841436, -1.583081, 2.391305, 4.5287635};
    for (size_t j = 0; j < SX_COUNT(published); j++)
        expect_near(trained_weight(j), published[j], 1e-9);
    train_json("%s --scale none", public_data("lin/hw1_15_train.dat"));
    expect_objective(-43.890550);

    train_json("%s --algorithm pocket --max-epochs 10 " AS_IS, public_data("lin/hw1_18_train.dat"));
    expect_number("updates", 1145);
    expect_number("bias", 2);
    expect_share("train_accuracy", 500 - 47, 500);
}

Test(train_answers, machine_learning_in_action) {
    const char *linear = public_data("mlia/testSet.txt");
    train_json("%s --scale none --C 0.6 --tolerance 1e-6", linear);
    expect_objective(-0.368749);
    expect_near(trained_weight(0), 0.814396, 1e-4);
    expect_near(trained_weight(1), -0.272499, 1e-4);
    expect_near(trained_number("bias"), -3.837847, 1e-3);
    assert_contains(run("bench train %s --scale none --C 0.6", linear).out,
                    "3 support vectors: rows 18, 30, 56\n");
    train_json("%s --algorithm pla " AS_IS, linear);
    expect_number("updates", 47);
    expect_number("epochs", 5);
    expect_number("bias", -23);

    train_json("%s --test %s --scale none --kernel rbf --C 200 --gamma 0.59171598",
               public_data("mlia/testSetRBF.txt"), public_data("mlia/testSetRBF2.txt"));
    expect_objective(-264.329988);
    expect_number("support_vectors", 7);
    expect_share("test_accuracy", 95, 100);
}

Test(train_answers, heart_scale) {
    const char *path = public_data("libsvm/heart_scale");
    train_json("%s --scale none --kernel rbf --tolerance 1e-6", path);
    expect_objective(-100.877292);
    expect_number("support_vectors", 132);
    expect_share("train_accuracy", 234, 270);
    train_json("%s --scale none", path);
    expect_objective(-92.473376);
}

Test(train_answers, svmguide1) {
    const char *path = public_data("libsvm/svmguide1"), *test = public_data("libsvm/svmguide1.t");
    train_json("%s --scale none --kernel rbf --model m", path);
    expect_objective(-1061.528967);
    assert_contains(run("bench predict m %s", test).err, "(2677 of 4000)");
    train_json("%s --scale none", path);
    expect_near(trained_number("objective"), -376.373, 0.0153);
    const char *const algorithms[] = {"pla", "pocket", "smo"};
    for (size_t i = 0; i < SX_COUNT(algorithms); i++) {
        train_json("%s --test %s --algorithm %s", path, test, algorithms[i]);
        cr_expect_gt(trained_number("test_accuracy"), 0.9, "%s", algorithms[i]);
    }
}

Test(train_answers, mnist) {
    train_json("%s --test %s --algorithm pla " AS_IS,
               public_data("mnist/train01-1600-images-idx3-ubyte.gz"),
               public_data("mnist/t10k01-515-images-idx3-ubyte.gz"));
    expect_number("updates", 19);
    expect_number("epochs", 4);
    expect_number("bias", 3);
    expect_share("test_accuracy", 515, 515);
    double sum = 0;
    for (size_t j = 0; j < 784; j++)
        sum += trained_weight(j);
    cr_expect_eq(sum, -18368);
}

Test(train_answers, news) {
    train_json("%s --algorithm pla --order cyclic --rate 0.5 --init ones --predictions p --model m",
               public_data("news/shares.csv.gz"));
    expect_number("updates", 295495);
    expect_number("bias", 1.5);
    cr_expect_str_eq(run("wc -l < p; grep -c '^1' p").out, "2962\n2227\n");
    cr_expect_eq(
        run("bench predict m %s | tail -n 2962 | cmp - p", public_data("news/shares.csv.gz"))
            .status,
        0);
}

Test(train_answers, tables) {
    const struct {
        const char *file, *options, *positive;
        double rows, dims;
    } tables[] = {
        {"iris.csv", "--positive Iris-setosa", "Iris-setosa", 150, 4},
        {"sonar.csv", "", "R", 208, 60},
        {"data.csv", "", "M", 569, 30},
        {"breast-cancer-wisconsin.data", "--missing drop --drop 1", "4", 683, 9},
        {"winequality-red.csv", "--positive 6 --negative 5", "6", 1319, 11},
        {"Smarket.csv", "", "Up", 1250, 8},
    };
    for (size_t i = 0; i < SX_COUNT(tables); i++) {
        train_json("%s %s", public_data(text_of("tables/%s", tables[i].file)), tables[i].options);
        expect_number("train_rows", tables[i].rows);
        expect_number("dims", tables[i].dims);
        cr_expect_str_eq(trained_text("positive"), tables[i].positive);
        cr_expect_str_eq(trained_text("status"), "converged");
    }
    assert_contains(refusal(public_data("tables/breast-cancer-wisconsin.data")),
                    "line 24, column 7");
}

/* From here to the awkward files the answers are scikit-learn's, give or take a few rows. */
static void expect_about(const char *name, double right, double rows, double slack) {
    expect_near(trained_number(name) * rows, right, slack + 0.01);
}

Test(train_answers, iris) {
    train_json("%s", public_data("tables/iris.csv"));
    expect_number("classes", 3);
    expect_about("train_accuracy", 145, 150, 1);
}

Test(train_answers, letter) {
    const char *files = text_of("%s --test %s", public_data("letter/train.csv.gz"),
                                public_data("letter/test.csv.gz"));
    train_json("%s --kernel rbf --C 32 --gamma 8 --model m", files);
    expect_number("classes", 26);
    cr_expect_str_eq(trained_text("status"), "converged");
    expect_about("test_accuracy", 3914, 4000, 4);
    assert_contains(run("bench predict m %s", public_data("letter/test.csv.gz")).err,
                    text_of("(%.0f of 4000)", trained_number("test_accuracy") * 4000));
    train_json("%s --kernel rbf", files);
    expect_near(trained_number("gamma_used"), 1.675758, 1e-6);
    expect_about("test_accuracy", 3683, 4000, 4);
    train_json("%s --algorithm pla --max-epochs 10 " AS_IS, files);
    expect_about("test_accuracy", 1894, 4000, 0);
}

/* With gamma = 1 / dims the boundary is nearly a straight line, and gets 74%. */
Test(train_answers, the_default_rbf_kernel_suits_scaled_features) {
    cr_assert_eq(run("for set in train test; do gzip -dc %s/$set.csv.gz | "
                     "sed 's/^[A-M],/first,/; s/^[N-Z],/second,/' > $set.csv; done",
                     public_data("letter"))
                     .status,
                 0);
    train_json("train.csv --test test.csv --kernel rbf");
    cr_expect_str_eq(trained_text("gamma"), "scale");
    expect_near(trained_number("test_accuracy"), 0.91, 0.01);
    train_json("train.csv --test test.csv --kernel rbf --gamma auto");
    expect_number("gamma_used", 1.0 / 16);
    expect_near(trained_number("test_accuracy"), 0.74, 0.01);
}

Test(train_answers, unscaled_fits_that_pass_the_check_have_converged_in_every_place) {
    for (int C = 10; C <= 10000; C *= 10) {
        const char *options = text_of("--data %s --scale none --C %d --test-fraction 0",
                                      public_data("libsvm/svmguide1"), C);
        train_json("%s --model m --force", options);
        cr_expect_leq(trained_number("kkt_violation"), 0.002);
        cr_expect_str_eq(trained_text("status"), "converged");
        assert_contains(run("grep -a '^stop ' m").out, "stop converged");
        assert_contains(run("bench sweep --algorithm smo %s --repeats 1 --out -", options).out,
                        ",converged,");
    }
}

Test(train_answers, adult) {
    train_json("%s --test %s", public_data("tables/adult-train.csv.gz"),
               public_data("tables/adult-test.csv.gz"));
    expect_number("dims", 108);
    expect_objective(-11306.92);
    expect_about("test_accuracy", 13882, 16281, 8);
}

Test(train_answers, mammography) {
    train_json("%s --positive 1 --class-weight balanced", public_data("tables/mammography.csv.gz"));
    expect_objective(-3986.772);
    expect_near(trained_number("train_confusion.true_positive"), 220, 2);
}

Test(train_answers, synth) {
    train_json("%s --test %s", public_data("tables/synth.tr.csv"),
               public_data("tables/synth.te.csv"));
    expect_number("dims", 2);
    expect_about("test_accuracy", 891, 1000, 3);
}

Test(train_answers, a8a) {
    const char *path = public_data("libsvm/a8a.gz");
    train_json("%s --algorithm pocket --max-updates 3000 " AS_IS, path);
    expect_number("bias", -3);
    expect_share("train_accuracy", 19004, 22696);
    train_json("%s --scale none --kernel rbf --C 32 --gamma 0.5", path);
    expect_objective(-59592.09);
}

Test(train_answers, polarity) {
    const char *path = public_data("libsvm/polarity.gz");
    train_json("%s --scale none", path);
    expect_number("nonzeros", 666842);
    expect_objective(-729.4846);
    train_json("%s --algorithm pla " AS_IS, path);
    expect_number("updates", 403);
    expect_number("bias", 1);
}

Test(train_answers, awkward_for_smo) {
    train_json("%s --scale none", awkward("collinear-large.csv"));
    expect_objective(-2);
    expect_near(trained_weight(0), 0, 1e-6);
    expect_near(trained_number("bias"), 1, 1e-2);
    train_json("%s --scale none --C 10", awkward("far-from-origin.csv"));
    expect_near(trained_weight(0), 2, 1e-6);
    expect_near(trained_number("bias"), -20001, 1e-2);
    expect_number("train_accuracy", 1);
    train_json("%s --scale none", awkward("contradiction.csv"));
    expect_objective(-2);
    expect_near(trained_weight(0), 0, 1e-9);
    train_json("%s --class-weight balanced", awkward("imbalanced.csv"));
    expect_number("train_confusion.true_positive", 2);
    train_json("%s --scale none", awkward("negative-first.csv"));
    expect_near(trained_weight(0), 1, 1e-6);
    expect_near(trained_number("bias"), 0, 1e-6);
}

Test(train_answers, awkward_for_pla) {
    const struct {
        const char *file, *options;
        double updates, bias; /* updates is 0 where no count is known */
        size_t dims;
        double weights[4];
    } cases[] = {
        {"contradiction.csv", "--algorithm pocket", 200, 1, 1, {3}},
        {"zero-one.csv", "", 13, -3, 1, {2}},
        {"narrow-gap.csv", "", 85, -9, 1, {2}},
        {"cancellation.csv", "--init ones --backend reference", 2, 1, 4, {1e16, 2, -1e16, 8.5}},
        {"cancellation.csv", "--init ones --backend blas", 2, 1, 4, {1e16, 2, -1e16, 8.5}},
        {"cancellation.csv", "--init ones --backend simd", 2, 1, 4, {1e16, 2, -1e16, 8.5}},
        {"constant-column.csv", "--scale minmax", 7, -1, 2, {0, 2}},
        {"rows-to-predict.csv", "--scale minmax --predictions p", 0, -1, 2, {0.8, 1}},
        {"spreadsheet-clean.csv", "", 0, 1, 2, {1.5, 2.25}},
        {"spreadsheet-de.csv", "", 0, 1, 2, {1.5, 2.25}},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        train_json("%s --algorithm pla " AS_IS " %s", awkward(cases[i].file), cases[i].options);
        if (cases[i].updates > 0)
            expect_number("updates", cases[i].updates);
        expect_number("bias", cases[i].bias);
        for (size_t j = 0; j < cases[i].dims; j++)
            expect_near(trained_weight(j), cases[i].weights[j], 1e-12);
    }
    cr_expect_str_eq(file_text(scratch_path("p")), "0\n1\n1\n");
    train_json("%s --algorithm pla " AS_IS, awkward("contradiction.csv"));
    cr_expect_str_eq(trained_text("status"), "limit");
    expect_number("updates", 200);
    train_json("%s --algorithm pla --scale standard", awkward("constant-column.csv"));
    cr_expect_eq(trained_weight(0), 0);
}

Test(train_answers, awkward_refusals) {
    assert_contains(refusal(awkward("one-class.csv")), "class");
    assert_contains(refusal(awkward("missing-value.csv")), "line 3, column 2");
    assert_contains(refusal(awkward("overflow.csv")), "line 2, column 1");
    assert_contains(refusal(awkward("huge-index.libsvm")), "line ");
}
