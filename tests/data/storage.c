/* Sparse and dense storage hold the same rows. */
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "reading.h"

TestSuite(storage, .timeout = 120);

enum { ROWS = 2100, DIMS = 40 };

/* Feature 0 is never zero, feature 1 may be negative, and feature 2 may be missing. */
static const char *random_value(sx_random *random, int feature) {
    if (feature && sx_random_below(random, 10))
        return NULL;
    int value = (int)sx_random_below(random, 50) + 1;
    return feature == 2 && value < 9 ? "nan" : text_of("%d.1", feature == 1 ? value - 25 : value);
}

static void write_both_ways(const char *table_path, const char *libsvm_path) {
    FILE *table = fopen(table_path, "w"), *libsvm = fopen(libsvm_path, "w");
    sx_random random = sx_random_start(5, SX_STREAM_FEATURES);
    for (int i = 0; i < ROWS; i++) {
        fprintf(libsvm, "%d", i % 3);
        for (int j = 0; j < DIMS; j++) {
            const char *value = random_value(&random, j);
            fprintf(table, "%s,", value ? value : "0");
            if (value || i % 50 == 0)
                fprintf(libsvm, " %d:%s", j + 1, value ? value : "0");
        }
        fprintf(table, "class %d\n", i % 3);
        fputs(i % 100 ? "\n" : " # a:b\n\n", libsvm);
    }
    fclose(table);
    fclose(libsvm);
}

static void assert_same_rows(const sx_data *a, const sx_data *b) {
    sx_view views[] = {sx_view_of_features(&a->x), sx_view_of_features(&b->x)};
    cr_assert_eq(a->x.rows, b->x.rows);
    for (size_t i = 0; i < a->x.rows; i++) {
        double rows[2][DIMS];
        sx_view_copy_row(&views[0], i, rows[0]);
        sx_view_copy_row(&views[1], i, rows[1]);
        for (size_t j = 0; j < DIMS; j++)
            if (rows[0][j] != rows[1][j] || a->classes[i] != b->classes[i])
                cr_assert_fail("row %zu", i);
    }
}

Test(storage, a_sparse_file_gives_the_rows_and_hash_of_a_dense_one) {
    const char *paths[] = {scratch_path("table"), scratch_path("libsvm")};
    write_both_ways(paths[0], paths[1]);
    for (int way = 0; way < 12; way++) {
        sx_read_options options = {.scale = SX_SCALE_NONE + way % 3,
                                   .missing = SX_MISSING_DROP + way / 3 % 2};
        sx_problem problems[2];
        for (int sparse = 0; sparse < 2; sparse++) {
            sx_data_settings settings = whole_file(paths[sparse], options);
            settings.test_fraction = way < 6 ? 0 : 0.3;
            sx_path_data_sparse.mode = sparse ? SX_PATH_FORCED : SX_PATH_DISABLED;
            problems[sparse] = prepared(settings, 1 + 2 * sparse);
            cr_assert_eq(problems[sparse].training.x.starts != NULL, sparse);
        }
        assert_same_rows(&problems[0].training, &problems[1].training);
        assert_same_rows(&problems[0].testing, &problems[1].testing);
        cr_assert(problems[0].data_hash == problems[1].data_hash &&
                  problems[0].nonzeros == problems[1].nonzeros);
        sx_problem_free(&problems[0]);
        sx_problem_free(&problems[1]);
    }
}

Test(storage, memory_follows_the_nonzeros) {
    sx_problem problem =
        prepared(file_of("1 100000000:4\n0 1:2\n", WITH(.scale = SX_SCALE_MINMAX)), 0);
    const sx_features *x = &problem.training.x;
    cr_assert(x->dims == 100000000 && x->starts[2] == 2 && x->columns[0] == 99999999 &&
              x->values[0] == 1);
    sx_problem_free(&problem);
}

Test(storage, rows_in_memory_are_scaled_as_a_file_is) {
    sx_read_options options = {.missing = SX_MISSING_MEAN, .scale = SX_SCALE_MINMAX};
    sx_problem problem = prepared(file_of("0,10,0\n4,30,1\n", options), 0);
    const sx_features same[] = {
        {(double[]){8, NAN, 1, 0}, NULL, NULL, 2, 2},
        {(double[]){8, NAN, 1}, (size_t[]){0, 2, 3}, (uint32_t[]){0, 1, 0}, 2, 2}};
    sx_dataset *dataset = NULL;
    sx_error error;
    for (size_t i = 0; i < SX_COUNT(same); i++) {
        assert_ok(sx_scale_like(&same[i], &problem.schema, NULL, &dataset, &error));
        cr_assert_str_eq(spelled(sx_dataset_data(dataset)), "2 0.5:? 0.25 -0.5:?");
        sx_dataset_free(dataset);
    }
    const sx_features bad[] = {{(double[]){1}, NULL, NULL, 1, 1},
                               {(double[]){1, INFINITY}, NULL, NULL, 1, 2},
                               {(double[]){1}, (size_t[]){0, 1}, (uint32_t[]){2}, 1, 2},
                               {NULL, NULL, NULL, 1, 2}};
    for (size_t i = 0; i < SX_COUNT(bad); i++)
        cr_assert_eq(sx_scale_like(&bad[i], &problem.schema, NULL, &dataset, NULL), SX_ERR_INPUT);
    sx_problem_free(&problem);
}
