/* The fast backends against the reference, on seeded problems of every awkward kind. */
#include <math.h>
#include <string.h>

#include "problems.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(perceptron_same_bits, .timeout = 600);

/* Every remainder of the features by the widest step, and as many of the rows. */
static void compare_every_tail(sx_algorithm algorithm, uint32_t most_updates) {
    int endings[SX_STOP_MAX_UPDATES + 1] = {0}, failures = 0;
    for (size_t dims = 1; dims <= 72; dims++) {
        for (uint64_t k = 0; k < (dims <= 9 ? 4 : 1) * (uint64_t)KINDS; k++) {
            uint64_t seed = dims * 1000 + k;
            size_t rows = 2 + (dims * 37 + k * 53) % 190;
            sx_matrix data =
                awkward_problem(rows, dims, (double)(seed / 7 % 5), (kind)(k % KINDS), seed);
            sx_params params = draw_params(algorithm, seed, most_updates);
            result expected = compare_backends(&data, &params, 1);
            failures += expected.status == SX_ERR_NUMERIC;
            endings[expected.outcome.stop] += expected.status == SX_OK;
        }
    }
    cr_assert(failures && endings[SX_STOP_CONVERGED] && endings[SX_STOP_MAX_EPOCHS] &&
              endings[SX_STOP_MAX_UPDATES]);
}

Test(perceptron_same_bits, pla_over_every_tail) {
    compare_every_tail(SX_PLA, 1500);
}

Test(perceptron_same_bits, pocket_over_every_tail) {
    compare_every_tail(SX_POCKET, 300);
}

Test(perceptron_same_bits, on_any_number_of_threads) {
    static const int teams[] = {2, 3, 7, 65};
    static const size_t widths[] = {2, 5, 19};
    for (uint64_t seed = 0; seed < 36; seed++) {
        sx_matrix data = awkward_problem(300 + seed, widths[seed % 3], 2, (kind)(seed / 12), seed);
        sx_params params = draw_params(seed % 5 ? SX_POCKET : SX_PLA, seed, 1500);
        params.rate = 1;
        compare_backends(&data, &params, teams[seed % 4]);
    }
}

Test(perceptron_same_bits, on_sparse_rows) {
    static const double densities[] = {0.002, 0.03, 0.3, 1};
    static const size_t widths[] = {1, 7, 40, 700, 3000};
    static const int teams[] = {1, 1, 2, 1, 3, 1, 7};
    int failures = 0;
    for (uint64_t seed = 0; seed < 240; seed++) {
        size_t dims = widths[seed / KINDS % 5];
        double density = fmin(densities[seed / 60], 60 / (double)dims);
        sx_matrix matrix =
            thinned_problem(20 + seed * 13 % 120, dims, density, (kind)(seed % KINDS), seed);
        sx_data data = data_of(&matrix);
        sx_params params = draw_params(seed % 5 ? SX_POCKET : SX_PLA, seed, 200);
        failures += compare_with_reference(&data, true, &params, teams[seed % 7]).status != SX_OK;
    }
    cr_assert(failures > 0 && failures < 60);
}

/* Leaving rows out makes each fit a view with a list of rows. */
Test(perceptron_same_bits, on_many_classes_and_some_of_the_rows) {
    for (uint64_t seed = 0; seed < 48; seed++) {
        sx_data data = class_sample(150 + seed, 2 + seed % 4 * 15, 2 + seed % 3, seed);
        for (size_t i = 20; i < data.x.rows; i += 2 + seed % 5)
            ((int32_t *)data.classes)[i] = SX_NO_CLASS;
        sx_params params = draw_params(seed / 4 % 2 ? SX_POCKET : SX_PLA, seed, 600);
        params.rate = 1;
        cr_assert_eq(
            compare_with_reference(&data, seed / 8 % 2, &params, 1 + (int)(seed / 16)).status,
            SX_OK);
    }
}

Test(perceptron_same_bits, a_large_fit_on_1_7_and_64_threads) {
    sx_matrix matrix = awkward_problem(20000, 32, 4, PLAIN, 1);
    sx_params params = sx_params_default(SX_POCKET);
    params.max_epochs = 3;
    uint64_t hashes[3];
    for (size_t k = 0; k < 3; k++) {
        sx_model *model = NULL;
        sx_context context = {.threads = (int[]){1, 7, 64}[k]};
        cr_assert_eq(sx_fit(&matrix, &params, &context, &model, NULL, NULL), SX_OK);
        hashes[k] = sx_model_hash(model);
        sx_model_free(model);
    }
    cr_assert(hashes[0] == hashes[1] && hashes[0] == hashes[2]);
}

/* These span several kernel calls, blocks, logs and rankings, and fill the largest batches. A row
 * that contradicts another keeps them from converging. */
Test(perceptron_same_bits, on_long_tall_and_wide_problems) {
    static const struct {
        size_t rows, dims;
        double separation;
        uint64_t updates;
    } shapes[] = {{300, 2, 1, 9000}, {9000, 1, 3, 600},  {7000, 2, 4, 700},
                  {5000, 3, 1, 700}, {3000, 12, 3, 900}, {600, 201, 1, 250},
                  {90, 2100, 0, 90}, {6, 12001, 0, 300}, {4, 70001, 0, 20}};
    for (uint64_t k = 0; k < 2 * SX_COUNT(shapes); k++) {
        size_t at = k / 2;
        sx_matrix data = awkward_problem(shapes[at].rows, shapes[at].dims, shapes[at].separation,
                                         k % 2 ? TENTHS : PLAIN, k);
        memcpy((double *)data.x + data.dims, data.x, data.dims * sizeof(double));
        ((int8_t *)data.y)[1] = (int8_t)-data.y[0];
        sx_params params = sx_params_default(SX_POCKET);
        params.order = k % 2 ? SX_ORDER_SHUFFLED : SX_ORDER_CYCLIC;
        params.extra_step = k % 3 == 2;
        params.max_epochs = 1000;
        params.max_updates = shapes[at].updates;
        compare_backends(&data, &params, 1 + (int)(k / 2 + k) % 2);
        params.algorithm = SX_PLA;
        params.extra_step = false;
        params.max_epochs = 12;
        params.max_updates = SX_NO_LIMIT;
        compare_backends(&data, &params, 2);
    }
}

/* Shapes that each method is chosen for, on rows few enough that many counts
 * nearly tie. */
Test(perceptron_same_bits, pocket_by_its_own_choice_of_method) {
    static const size_t shapes[][3] = {{90, 1, 1500},   {1500, 2, 2500}, {50, 2, 3000},
                                       {70, 3, 3000},   {130, 21, 2000}, {2500, 17, 400},
                                       {1100, 95, 300}, {2500, 5, 1200}};
    for (uint64_t seed = 0; seed < SX_COUNT(shapes) * KINDS; seed++) {
        const size_t *shape = shapes[seed / KINDS];
        sx_matrix data = awkward_problem(shape[0] + seed, shape[1], 1, (kind)(seed % KINDS), seed);
        sx_params params = draw_params(SX_POCKET, seed, 1);
        params.rate = seed % 5 ? 1 : 0.1;
        params.max_epochs = SX_NO_LIMIT;
        params.max_updates = shape[2];
        compare_backends(&data, &params, 1 + (int)(seed / 2 % 3));
    }
}

/* Some end on each limit, and the last fills more than one log. */
Test(perceptron_same_bits, pocket_on_few_rows_and_many_updates) {
    static const size_t widths[] = {1, 2, 4, 9};
    for (uint64_t seed = 0; seed <= 2 * (uint64_t)KINDS; seed++) {
        sx_matrix data =
            awkward_problem(50 + seed, widths[seed % 4], 1, (kind)(seed % KINDS), seed);
        sx_params params = sx_params_default(SX_POCKET);
        params.order = (sx_order)(seed / 4 % 3);
        params.max_epochs = seed % 3 ? 200 : SX_NO_LIMIT;
        params.max_updates = seed < 2 * (uint64_t)KINDS ? 5001 : 450000;
        compare_backends(&data, &params, 2);
    }
}

Test(perceptron_same_bits, one_bad_value_fails_only_a_fit_that_scores_it) {
    static const double bad[] = {NAN, INFINITY, -INFINITY, 1e308};
    int failures = 0, fits = 0;
    for (uint64_t seed = 0; seed < 64; seed++, fits++) {
        sx_matrix data = awkward_problem(900, seed % 8 < 4 ? 2 : 20, 1, PLAIN, seed);
        ((double *)data.x)[800 * data.dims + 1] = bad[seed % 4];
        sx_params params = draw_params(seed < 48 ? SX_PLA : SX_POCKET, seed, 600);
        failures += compare_backends(&data, &params, 1).status == SX_ERR_NUMERIC;
    }
    cr_assert(failures > 16 && failures < fits);
}

/* The weights in between overflow on the last row, though training never scores it with them. */
Test(perceptron_same_bits, pocket_fails_on_a_score_that_it_could_have_skipped) {
    enum { ROWS = 40 };
    double x[ROWS][2] = {{1, 1e150}, {-1, 1e150}};
    int8_t y[ROWS] = {1, -1};
    for (size_t i = 2; i < ROWS; i++) {
        x[i][0] = y[i] = 1;
        x[i][1] = i == ROWS - 1 ? 1e200 : 0;
    }
    sx_matrix data = {x[0], y, ROWS, 2};
    sx_params params = sx_params_default(SX_PLA);
    cr_assert_eq(compare_backends(&data, &params, 1).status, SX_OK);
    params.algorithm = SX_POCKET;
    cr_assert_eq(compare_backends(&data, &params, 1).status, SX_ERR_NUMERIC);
}
