/* What PLA and Pocket promise besides equal bits: hand-worked updates, fair draws, bounded scratch.
 */
#include <math.h>

#include "allocation/failing.h"
#include "problems.h"
#include "solvers/solver.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(perceptron, .timeout = 300);

static sx_error error;

enum { MOST_STEPS = 4000 };

typedef struct {
    size_t count;
    sx_step steps[MOST_STEPS];
    double first_weights[MOST_STEPS];
} recording;

static void record(const sx_step *step, void *user) {
    recording *kept = user;
    kept->first_weights[kept->count] = step->weights[0];
    kept->steps[kept->count++] = *step;
}

static const recording *traced(const sx_matrix *data, sx_params params, sx_outcome *outcome) {
    static recording kept;
    sx_model *model = NULL;
    kept.count = 0;
    params.backend = SX_BACKEND_REFERENCE;
    assert_ok(sx_fit(data, &params, &(sx_context){.trace = record, .user = &kept}, &model, outcome,
                     &error));
    sx_model_free(model);
    return &kept;
}

/* (w, b) goes (2, 1), (1, 0), (0, -1), (2, 0), (1, -1), (0, -2), (2, -1), (1, -2), (3, -1), ... */
Test(perceptron, traces_each_update) {
    sx_matrix data = {(double[]){2, 1}, (int8_t[]){1, -1}, 2, 1};
    static const struct {
        size_t row;
        double weight, bias;
        size_t mistakes;
    } expected[] = {{0, 2, 1, 1}, {1, 1, 0, 1},  {1, 0, -1, 1},
                    {0, 2, 0, 1}, {1, 1, -1, 1}, {1, 0, -2, 1}};
    sx_params params = sx_params_default(SX_POCKET);
    params.max_updates = SX_COUNT(expected);
    sx_outcome outcome;
    const recording *kept = traced(&data, params, &outcome);
    cr_assert(outcome.stop == SX_STOP_MAX_UPDATES && outcome.epochs == 4);
    cr_assert_eq(kept->count, SX_COUNT(expected));
    for (size_t k = 0; k < kept->count; k++) {
        const sx_step *step = &kept->steps[k];
        cr_assert(step->update == k + 1 && step->i == expected[k].row, "update %zu", k + 1);
        cr_assert(kept->first_weights[k] == expected[k].weight && step->bias == expected[k].bias);
        cr_assert(step->mistakes == expected[k].mistakes && step->pocket_mistakes == 1);
    }
}

/* Without the extra steps, the rows would ascend through this one epoch. */
Test(perceptron, takes_one_extra_step_after_an_improvement) {
    sx_matrix data = sample((sample_shape){.rows = 2000, .dims = 30, .separation = 2});
    sx_params params = sx_params_default(SX_POCKET);
    params.extra_step = true;
    params.max_epochs = 1;
    const recording *kept = traced(&data, params, NULL);
    size_t best = data.rows, next_row = 0, out_of_order = 0, improving_extras = 0;
    bool extra = false;
    for (size_t k = 0; k < kept->count; k++) {
        const sx_step *step = &kept->steps[k];
        bool improved = step->mistakes < best;
        if (extra) {
            out_of_order += step->i < next_row || step->i > next_row + 100;
            improving_extras += improved;
        } else {
            cr_assert(step->i >= next_row && step->i <= next_row + 100);
            next_row = step->i + 1;
        }
        best = improved ? step->mistakes : best;
        cr_assert_eq(step->pocket_mistakes, best);
        extra = improved && !extra;
    }
    cr_assert(out_of_order > 10 && improving_extras > 0);
}

/* Three of 40 rows are wrong at the start, so the tries and the list each make many of the draws.
 */
Test(perceptron, draws_wrong_rows_uniformly) {
    enum { ROWS = 40, SEEDS = 6000 };
    double x[ROWS] = {0};
    int8_t y[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        y[i] = i == 0 || i == 1 || i == ROWS - 1 ? -1 : 1;
    sx_params params = sx_params_default(SX_PLA);
    params.order = SX_ORDER_RANDOM_MISTAKE;
    params.init = SX_INIT_ONES;
    params.max_updates = 1;
    int draws[ROWS] = {0};
    for (params.seed = 0; params.seed < SEEDS; params.seed++)
        draws[traced(&(sx_matrix){x, y, ROWS, 1}, params, NULL)->steps[0].i]++;
    for (size_t i = 0; i < ROWS; i++)
        cr_assert_leq(fabs(draws[i] - (y[i] < 0 ? SEEDS / 3.0 : 0)), y[i] < 0 ? 150 : 0, "row %zu",
                      i);
}

Test(perceptron, pocket_keeps_a_start_without_mistakes) {
    sx_matrix data = sample((sample_shape){.rows = 100, .dims = 3, .separation = 30});
    for (size_t i = 0; i < data.rows; i++)
        ((int8_t *)data.y)[i] = data.x[3 * i] + data.x[3 * i + 1] + data.x[3 * i + 2] > -1 ? 1 : -1;
    sx_params params = sx_params_default(SX_POCKET);
    params.init = SX_INIT_ONES;
    for (params.backend = 0; params.backend <= SX_BACKEND_REFERENCE; params.backend++) {
        sx_model *model = NULL;
        sx_outcome outcome;
        assert_ok(sx_fit(&data, &params, NULL, &model, &outcome, &error));
        cr_assert(outcome.stop == SX_STOP_CONVERGED && outcome.updates == 0);
        cr_assert_eq(sx_model_bias(model), 1);
        sx_model_free(model);
    }
}

Test(perceptron, scratch_stays_within_its_bound_on_a_large_team) {
    static const size_t shapes[][3] = {{100000, 1, 1100},
                                       {20000, 3, 500000},
                                       {9000, 20, 40000},
                                       {500, 300, 1100},
                                       {24, 30000, 30}};
    for (size_t k = 0; k < 2 * SX_COUNT(shapes); k++) {
        const size_t *shape = shapes[k / 2];
        sx_matrix data =
            sample((sample_shape){.rows = shape[0], .dims = shape[1], .separation = 3});
        sx_params params = sx_params_default(SX_POCKET);
        params.backend = k % 2 ? SX_BACKEND_BLAS : SX_BACKEND_SIMD;
        params.order = SX_ORDER_SHUFFLED;
        params.max_updates = shape[2];
        sx_model *model = NULL;
        sx_outcome outcome;
        assert_ok(sx_fit(&data, &params, &(sx_context){.threads = 65}, &model, &outcome, &error));
        cr_assert_leq(outcome.memory_bytes,
                      data.rows * (data.dims * sizeof(double) + 100) + (32 << 20));
        sx_model_free(model);
    }
}

/* Rows of 30 values each: with few features they are quantised too, and with many only copied. */
Test(perceptron, scratch_stays_within_its_bound_on_sparse_rows) {
    enum { ROWS = 40000, VALUES = 30 };
    static size_t starts[ROWS + 1];
    static uint32_t columns[ROWS * VALUES];
    sx_matrix values = sample((sample_shape){.rows = ROWS, .dims = VALUES, .separation = 5});
    sx_data data = data_of(&values);
    for (size_t spread = 8; spread <= 8000; spread *= 1000) {
        for (size_t k = 0; k < ROWS * VALUES; k++) {
            starts[k / VALUES + 1] = k + 1;
            columns[k] = (uint32_t)(k % VALUES * spread + k / VALUES % 8);
        }
        data.x = (sx_features){values.x, starts, columns, ROWS, VALUES * spread};
        sx_params params = sx_params_default(SX_POCKET);
        params.order = SX_ORDER_SHUFFLED;
        params.max_epochs = 6;
        sx_model *model = NULL;
        sx_outcome outcome;
        assert_ok(
            sx_fit_data(&data, &params, &(sx_context){.threads = 65}, &model, &outcome, &error));
        cr_assert_leq(outcome.memory_bytes, ROWS * (VALUES * 12 + 100) + (32 << 20));
        sx_model_free(model);
    }
}

/* The shapes are for each filter, and for panels. */
Test(perceptron, pocket_keeps_its_time_limit) {
    static const size_t shapes[][2] = {{100, 4}, {200000, 2}, {3000, 30}, {100000, 30}};
    for (size_t k = 0; k < SX_COUNT(shapes); k++) {
        sx_matrix data = sample((sample_shape){.rows = shapes[k][0], .dims = shapes[k][1]});
        sx_params params = sx_params_default(SX_POCKET);
        params.max_epochs = SX_NO_LIMIT;
        params.max_updates = 1000000000000;
        sx_model *model = NULL;
        sx_context context = {.threads = 2, .time_limit = 0.05};
        cr_assert_eq(sx_fit(&data, &params, &context, &model, NULL, &error), SX_ERR_TIMEOUT);
    }
}

typedef struct {
    sx_data data;
    sx_params params;
} request;

static sx_status fit_and_hash(const void *input, uint64_t *digest, sx_error *failure) {
    const request *asked = input;
    sx_model *model = NULL;
    SX_TRY(sx_fit_data(&asked->data, &asked->params, &(sx_context){.threads = 1}, &model, NULL,
                       failure));
    *digest = sx_model_hash(model);
    sx_model_free(model);
    return SX_OK;
}

Test(perceptron, survives_each_failed_allocation) {
    for (size_t k = 0; k < 16 * SX_BACKEND_COUNT; k++) {
        sx_matrix matrix = sample((sample_shape){.rows = 80, .dims = k % 2 ? 2 : 10});
        request asked = {data_of(&matrix), sx_params_default(SX_POCKET)};
        if (k / 8 % 2)
            asked.data.x = sparse_form(asked.data.x);
        asked.params.backend = (sx_backend)(k / 16);
        asked.params.order = SX_ORDER_SHUFFLED;
        asked.params.algorithm = k / 2 % 4 == 0 ? SX_PLA : SX_POCKET;
        asked.params.extra_step = k / 2 % 4 == 1;
        asked.params.max_updates = k / 2 % 4 == 2 ? 3 : 600;
        fail_each_allocation(text_of("case %zu", k), fit_and_hash, &asked);
    }
    for (size_t dims = 1; dims <= 20; dims += 19) { /* boxes, and panels */
        sx_matrix matrix = sample((sample_shape){.rows = 4000, .dims = dims, .separation = 1});
        request asked = {data_of(&matrix), sx_params_default(SX_POCKET)};
        asked.params.max_updates = 1000;
        fail_each_allocation(text_of("%zu features", dims), fit_and_hash, &asked);
    }
}
