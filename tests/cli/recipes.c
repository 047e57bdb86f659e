/* Runs the commands of docs/recipes.md as they are written there, and checks what it promises. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/sweeping.h"
#include "data/source.h"
#include "support/training.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image_write.h>

static sx_rows rows;

TestSuite(recipes, .timeout = 600);

/* Runs the first block of commands under a heading, and returns their output. */
static const char *follow(const char *heading) {
    const char *page = file_text(source_path("docs/recipes.md"));
    const char *section = strstr(page, text_of("\n## %s\n", heading));
    cr_assert_not_null(section, "no recipe is headed %s", heading);
    const char *start = strstr(section, "```sh\n") + strlen("```sh\n");
    command_result result = run("set -e\n%.*s", (int)(strstr(start, "```") - start), start);
    cr_assert_eq(result.status, 0, "%s", result.err);
    return result.out;
}

static void fetch(const char *name) {
    cr_assert_eq(run("cp '%s' .", public_data(name)).status, 0);
}

/* Over the rows of one algorithm in which a setting has a value. */
static double mean(sx_column column, const char *algorithm, sx_setting_id setting,
                   const char *value) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const sx_row *row = rows.at[i];
        if (sx_row_is(row, SX_SETTING_ALGORITHM, algorithm) && sx_row_is(row, setting, value)) {
            sum += sx_row_number(row, column);
            count++;
        }
    }
    return sum / count;
}

static double accuracy(const char *algorithm, sx_setting_id setting, const char *value) {
    return mean(SX_COLUMN(test_accuracy), algorithm, setting, value);
}

Test(recipes, pla_against_pocket) {
    follow("PLA against Pocket");
    rows = rows_in("pla-pocket.csv");
    cr_assert_eq(rows.count, 2 * 3 * 200);
    const char *apart = "(-5,0)/(0,5)", *overlapping = "(-1,0)/(0,1)";
    cr_expect_gt(accuracy("pla", SX_SETTING_MEANS, apart), 0.99);
    cr_expect_gt(accuracy("pocket", SX_SETTING_MEANS, overlapping),
                 accuracy("pla", SX_SETTING_MEANS, overlapping) + 0.04);
}

enum { SIDE = 28, IMAGES_HEADER = 16, LABELS_HEADER = 8 };

/* Writes a set as BMP files, whose names sort by class, and as an IDX pair in that same order. */
static void write_digits(const char *set, const char *folder) {
    sx_source images, labels;
    sx_error error;
    assert_ok(sx_source_open(&images, public_data(text_of("mnist/%s-images-idx3-ubyte.gz", set)),
                             &error));
    assert_ok(sx_source_open(&labels, public_data(text_of("mnist/%s-labels-idx1-ubyte.gz", set)),
                             &error));
    cr_assert_eq(run("mkdir -p digits/%s", folder).status, 0);
    FILE *sorted_images = fopen(scratch_path(text_of("%s-images-idx3-ubyte", folder)), "w");
    FILE *sorted_labels = fopen(scratch_path(text_of("%s-labels-idx1-ubyte", folder)), "w");
    cr_assert(sorted_images && sorted_labels);
    fwrite(images.begin, 1, IMAGES_HEADER, sorted_images);
    fwrite(labels.begin, 1, LABELS_HEADER, sorted_labels);
    for (char digit = 0; digit <= 1; digit++) {
        for (long i = 0; labels.begin + LABELS_HEADER + i < labels.end; i++) {
            if (labels.begin[LABELS_HEADER + i] != digit)
                continue;
            const char *pixels = images.begin + IMAGES_HEADER + i * SIDE * SIDE;
            const char *name = text_of("digits/%s/%d_%04ld.bmp", folder, digit, i);
            if (!stbi_write_bmp(scratch_path(name), SIDE, SIDE, 1, pixels))
                cr_assert_fail("cannot write %s", name);
            fwrite(pixels, SIDE, SIDE, sorted_images);
            fputc(digit, sorted_labels);
        }
    }
    cr_assert(fclose(sorted_images) == 0 && fclose(sorted_labels) == 0);
    sx_source_close(&images);
    sx_source_close(&labels);
}

Test(recipes, handwritten_digits) {
    write_digits("train01-1600", "train");
    write_digits("t10k01-515", "test");
    follow("Handwritten 0 against 1");
    cr_expect_str_eq(run("wc -l < digits.txt").out, "515\n");
    rows = rows_in("digits.csv");
    for (size_t i = 0; i < rows.count; i++)
        cr_expect_gt(rows.at[i]->test_accuracy, 0.99);

    train_json(
        "train-images-idx3-ubyte --test test-images-idx3-ubyte --algorithm pla --scale none");
    const sx_row *first = rows.at[0];
    cr_assert(sx_row_is(first, SX_SETTING_ALGORITHM, "pla") &&
              sx_row_is(first, SX_SETTING_SEED, "1"));
    cr_expect(first->train_rows == 1600 && first->test_rows == 515);
    cr_expect_str_eq(first->data_hash, trained_text("data_hash"));
    cr_expect_str_eq(first->model_hash, trained_text("model_hash"));
}

Test(recipes, missing_labels) {
    fetch("news/shares.csv.gz");
    assert_contains(follow("Filling in missing labels"), "295495 updates in 100 epochs");
    cr_expect_str_eq(run("wc -l < predictions.txt; grep -c '^1' predictions.txt").out,
                     "2962\n2227\n");
}

Test(recipes, simplified_smo) {
    fetch("mlia/testSet.txt");
    const char *out = follow("Simplified SMO, step by step");
    assert_contains(out, "b1");
    for (int command = 0; command < 2; command++) {
        out = strstr(out, "rows 18, 30, 56\n");
        cr_assert_not_null(out);
        out = strstr(out, "1 where ");
        double w1, w2, b;
        cr_assert_eq(sscanf(out, "1 where %lf * x1 - %lf * x2 - %lf", &w1, &w2, &b), 3);
        cr_expect(fabs(w1 - 0.814396) < 2e-3 && fabs(w2 - 0.272499) < 2e-3 &&
                  fabs(b - 3.837847) < 1e-2);
    }
}

Test(recipes, lins_homework) {
    fetch("lin/hw1_15_train.dat");
    fetch("lin/hw1_18_train.dat");
    fetch("lin/hw1_18_test.dat");
    follow("Lin's homework");
    rows = rows_in("lin-pla.csv");
    cr_expect_eq(mean(SX_COLUMN(updates), "pla", SX_SETTING_ORDER, "cyclic"), 45);
    cr_expect_float_eq(mean(SX_COLUMN(updates), "pla", SX_SETTING_ORDER, "shuffled"), 40, 1);
    rows = rows_in("lin-pocket.csv");
    cr_expect_float_eq(1 - accuracy("pocket", SX_SETTING_MAX_UPDATES, "50"), 0.132, 0.003);
    cr_expect_float_eq(1 - accuracy("pocket", SX_SETTING_MAX_UPDATES, "100"), 0.116, 0.003);
    /* One run's deviation is 0.16, so this is three standard errors. */
    cr_expect_float_eq(1 - accuracy("pla", SX_SETTING_MAX_UPDATES, "50"), 0.355, 0.011);
}

Test(recipes, pla_against_its_bound) {
    follow("PLA against its bound");
    rows = rows_in("margin.csv");
    for (size_t i = 0; i < rows.count; i++) {
        const sx_row *row = rows.at[i];
        cr_assert(row->status == SX_ROW_CONVERGED && row->updates <= row->update_bound);
    }
    cr_expect_gt(mean(SX_COLUMN(updates), "pla", SX_SETTING_SEPARATION, "0.01"),
                 10 * mean(SX_COLUMN(updates), "pla", SX_SETTING_SEPARATION, "2.56"));
}

Test(recipes, choosing_c) {
    cr_assert_eq(run("bench generate --data moons --out mydata.csv").status, 0);
    const char *out = follow("Choosing C and gamma");
    assert_contains(out, "cross-validation, the best of 12");
    assert_contains(out, "test_accuracy: kernel = rbf, C = ");
    rows = rows_in("choose.csv");
    cr_expect_eq(rows.count, 2 * 4 * 5);
}

Test(recipes, a_sweep_for_public_data_asks_for_it) {
    const char *const sweeps[] = {"digits.cfg", "lin-pla.cfg", "lin-pocket.cfg"};
    for (size_t i = 0; i < SX_COUNT(sweeps); i++) {
        command_result result = run("bench --sweep %s --dry-run", sweeps[i]);
        cr_expect_eq(result.status, 2);
        assert_contains(result.err, "--data");
    }
}
