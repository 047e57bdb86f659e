/* The linear solver: each method alone against the reference, on either storage and with weights.
 */
#include "solvers/svm/linear/linear.h"

#include <math.h>
#include <string.h>

#include "allocation/failing.h"
#include "base/random.h"
#include "kernels/isa.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(linear_svm, .timeout = 120);

static sx_error error;
static sx_arena kept;
static const sx_context one_thread = {.threads = 1};
static sx_fast_path *const methods[] = {&sx_path_linear_coordinate, &sx_path_linear_cholesky,
                                        &sx_path_linear_cg, &sx_path_linear_pairs};
enum { COORDINATE, CHOLESKY, CONJUGATE_GRADIENTS, PAIRS };

static void use_only(size_t method) {
    for (size_t m = 0; m < SX_COUNT(methods); m++) {
        methods[m]->mode = m == method ? SX_PATH_FORCED : SX_PATH_DISABLED;
        methods[m]->runs = 0;
    }
}

static sx_params linear(double C) {
    sx_params params = sx_params_default(SX_SMO);
    params.C = C;
    return params;
}

typedef struct {
    sx_outcome outcome;
    double objective;
    uint64_t hash;
} fit;

/* It must converge, by its own account and by the check's. */
static fit solve(const sx_data *data, sx_params params, sx_context context) {
    sx_model *model = NULL;
    fit result;
    sx_optimality found;
    assert_ok(sx_fit_data(data, &params, &context, &model, &result.outcome, &error));
    assert_ok(sx_check_data(model, data, &context, &found, &error));
    cr_assert(result.outcome.stop == SX_STOP_CONVERGED && found.converged,
              "%zu x %zu, C %g: stop %d, violation %g", data->x.rows, data->x.dims, params.C,
              result.outcome.stop, found.kkt_violation);
    cr_assert_eq(result.outcome.updates, result.outcome.newton_steps + result.outcome.pair_steps);
    result.objective = found.objective;
    result.hash = sx_model_hash(model);
    sx_model_free(model);
    return result;
}

static void expect_same_optimum(fit ours, fit theirs, size_t problem) {
    cr_expect_float_eq(ours.objective, theirs.objective, 1e-4 * fabs(theirs.objective),
                       "problem %zu: %.9g, not %.9g", problem, ours.objective, theirs.objective);
}

static double log_uniform(sx_random *random, double low, double high) {
    return low * pow(high / low, sx_random_unit(random));
}

/* Dense counts of words, of which a few are common and most are rare. */
static sx_data documents(size_t rows, size_t dims, double words, uint64_t seed) {
    sx_random random = sx_random_start(seed, SX_STREAM_SOLVER);
    double *x = SX_ZEROS(&kept, double, (rows * dims));
    int32_t *classes = SX_NEW(&kept, int32_t, rows);
    for (size_t i = 0; i < rows; i++) {
        classes[i] = (int32_t)(i % 2);
        for (size_t k = (size_t)(2 * words * sx_random_unit(&random)); k > 0; k--) {
            size_t pair = (size_t)log_uniform(&random, 1, (double)dims / 2) - 1;
            x[i * dims + 2 * pair + (i + (sx_random_unit(&random) < 0.3)) % 2]++;
        }
    }
    return (sx_data){{x, .rows = rows, .dims = dims}, classes, .class_count = 2};
}

static sx_data with_weights(sx_data data, uint64_t seed) {
    sx_random random = sx_random_start(seed, SX_STREAM_SOLVER);
    double *weights = SX_NEW(&kept, double, data.x.rows);
    for (size_t i = 0; i < data.x.rows; i++)
        weights[i] = i % 17 == 16 ? 0 : log_uniform(&random, 0.1, 10);
    data.weights = weights;
    return data;
}

static sx_data as_sparse(sx_data data) {
    data.x = sparse_form(data.x);
    return data;
}

Test(linear_svm, each_method_alone_finds_the_references_optimum) {
    for (size_t n = 0; n < 12; n++) {
        sx_data data =
            n % 2 ? class_sample(90 + 7 * n, 2 + n, 2, n) : documents(120, 20 + 20 * n, 6, n);
        data = n % 3 ? with_weights(data, n) : data;
        sx_data sparse = as_sparse(data);
        sx_params params = linear(n % 4 < 2 ? 0.05 : 1), textbook = params;
        textbook.backend = SX_BACKEND_REFERENCE;
        fit expected = solve(n % 4 ? &sparse : &data, textbook, one_thread);
        for (size_t method = 0; method < PAIRS; method++) {
            use_only(method);
            fit dense_fit = solve(&data, params, one_thread);
            fit sparse_fit = solve(&sparse, params, one_thread);
            expect_same_optimum(dense_fit, expected, n);
            expect_same_optimum(sparse_fit, expected, n);
            cr_expect_eq(methods[method]->runs, 2);
            cr_expect_eq(dense_fit.outcome.pair_steps + sparse_fit.outcome.pair_steps, 0,
                         "problem %zu: %s did not finish", n, methods[method]->name);
        }
    }
}

Test(linear_svm, a_weight_counts_as_copies_of_its_row) {
    enum { ROWS = 150, DIMS = 4 };
    sx_data weighted = class_sample(ROWS, DIMS, 2, 1), copied = weighted;
    double weights[ROWS], x[2 * ROWS][DIMS];
    int32_t classes[2 * ROWS];
    copied.x = (sx_features){&x[0][0], .dims = DIMS};
    for (size_t i = 0; i < ROWS; i++) {
        weights[i] = (double)(1 + i % 3);
        for (size_t copy = 0; copy <= i % 3; copy++) {
            memcpy(x[copied.x.rows], weighted.x.values + i * DIMS, sizeof *x);
            classes[copied.x.rows++] = weighted.classes[i];
        }
    }
    copied.classes = classes;
    weighted.weights = weights;
    fit expected = solve(&copied, linear(0.3), one_thread);
    sx_params params = linear(0.3);
    for (params.backend = 0; (int)params.backend < SX_BACKEND_COUNT; params.backend++)
        expect_same_optimum(solve(&weighted, params, one_thread), expected, params.backend);
    params = sx_params_default(SX_SMO_SIMPLIFIED);
    params.C = 0.3;
    expect_same_optimum(solve(&weighted, params, one_thread), expected, 3);
}

static void expect_no_effect_on_the_optimum(sx_fast_path *path, sx_data data, double C) {
    path->mode = SX_PATH_DISABLED;
    fit without = solve(&data, linear(C), one_thread);
    path->mode = SX_PATH_FORCED;
    path->runs = 0;
    fit with = solve(&data, linear(C), one_thread);
    expect_same_optimum(with, without, data.x.rows);
    cr_expect(path->runs > 0 && with.outcome.pair_steps == 0, "%s", path->name);
    if (path == &sx_path_linear_momentum)
        cr_expect_lt(with.outcome.updates, without.outcome.updates / 2);
    path->mode = SX_PATH_DISABLED;
}

Test(linear_svm, each_shortcut_within_a_method_keeps_the_optimum) {
    use_only(CHOLESKY);
    sx_path_linear_shrinking.mode = SX_PATH_DISABLED;
    expect_no_effect_on_the_optimum(&sx_path_linear_sample, class_sample(4001, 5, 2, 1), 1);
    expect_no_effect_on_the_optimum(&sx_path_linear_shrinking, class_sample(3001, 7, 2, 2), 1);
    use_only(COORDINATE);
    expect_no_effect_on_the_optimum(&sx_path_linear_revisits, as_sparse(documents(500, 4000, 4, 4)),
                                    30);
    expect_no_effect_on_the_optimum(&sx_path_linear_momentum, as_sparse(documents(800, 400, 8, 3)),
                                    5);
}

Test(linear_svm, tiny_problems_and_steps_pairs_take_only_pair_steps) {
    sx_data tiny = class_sample(20, 2, 2, 1), larger = class_sample(500, 2, 2, 1);
    sx_outcome outcome = solve(&tiny, linear(1), one_thread).outcome;
    cr_expect(sx_path_linear_pairs.runs == 1 && outcome.pair_steps > 0);
    sx_params params = linear(1);
    fit expected = solve(&larger, params, one_thread);
    cr_expect(expected.outcome.newton_steps > 0 && expected.outcome.pair_steps == 0);
    params.steps = SX_STEPS_PAIRS;
    for (params.backend = 0; (int)params.backend < SX_BACKEND_COUNT; params.backend++) {
        fit pairs = solve(&larger, params, one_thread);
        expect_same_optimum(pairs, expected, params.backend);
        cr_expect(pairs.outcome.newton_steps == 0 && pairs.outcome.pair_steps > 50);
    }
}

Test(linear_svm, sparse_and_dense_rows_have_one_optimum) {
    sx_random random = sx_random_start(1, SX_STREAM_SOLVER);
    for (size_t n = 0; n < 30; n++) {
        size_t rows = (size_t)log_uniform(&random, 30, 700),
               dims = (size_t)log_uniform(&random, 8, 1200);
        sx_data data = documents(rows, dims, log_uniform(&random, 2, 30), n);
        data = n % 3 ? data : with_weights(data, n);
        sx_data sparse = as_sparse(data);
        sx_params params = linear(log_uniform(&random, 0.01, 1000));
        expect_same_optimum(solve(&sparse, params, one_thread), solve(&data, params, one_thread),
                            n);
    }
}

/* Small scales leave no free row, so that nothing holds the bias; large ones are nearly a linear
 * program; and in a few rows of many features, a small C puts every row at its bound. */
Test(linear_svm, converges_by_itself_at_any_scale_and_balance) {
    sx_random random = sx_random_start(2, SX_STREAM_SOLVER);
    size_t helped = 0;
    sx_path_linear_pairs.mode = SX_PATH_DISABLED; /* so that they only come as the last resort */
    for (size_t n = 0; n < 300; n++) {
        bool wide = n % 20 == 0;
        sample_shape shape = {wide ? 128 : (size_t)log_uniform(&random, 101, 1500),
                              wide ? 128 : 1 + n % 4, n};
        shape.separation = 6 * sx_random_unit(&random);
        shape.positive_share = n % 3 ? log_uniform(&random, 0.003, 0.5) : 0.5;
        shape.scale = wide ? 1 : log_uniform(&random, 0.003, 300);
        sx_matrix matrix = sample(shape);
        int32_t *classes = SX_NEW(&kept, int32_t, shape.rows);
        for (size_t i = 0; i < shape.rows; i++)
            classes[i] = matrix.y[i] > 0;
        sx_data data = {
            {matrix.x, .rows = shape.rows, .dims = shape.dims}, classes, .class_count = 2};
        double C = wide ? 1e-3 : log_uniform(&random, 0.01, 1e3);
        helped += solve(&data, linear(C), one_thread).outcome.pair_steps > 0;
    }
    cr_expect_lt(helped, 6);
}

Test(linear_svm, memory_follows_the_non_zeros) {
    enum { ROWS = 2000, DIMS = 200000, WORDS = 10 };
    size_t *starts = SX_ZEROS(&kept, size_t, ROWS + 1);
    uint32_t *columns = SX_NEW(&kept, uint32_t, (size_t)ROWS * WORDS);
    sx_data data = class_sample(ROWS, WORDS, 2, 1);
    for (size_t k = 0; k < (size_t)ROWS * WORDS; k++) {
        columns[k] = (uint32_t)(k % WORDS * (DIMS / WORDS) + k * k % 997);
        starts[k / WORDS + 1] = k + 1;
    }
    data.x = (sx_features){data.x.values, starts, columns, ROWS, DIMS};
    cr_expect_lt(solve(&data, linear(1), one_thread).outcome.memory_bytes, 16 * DIMS);
}

Test(linear_svm, each_method_gives_one_hash_on_every_instruction_set_and_team) {
    static const int teams[] = {2, 7, 64};
    sx_data problems[] = {class_sample(12001, 11, 2, 1),
                          with_weights(class_sample(301, 70, 2, 2), 2),
                          as_sparse(documents(9001, 60, 9, 3))};
    for (size_t n = 0; n < 3 * SX_COUNT(problems); n++) {
        const sx_data *data = &problems[n / 3];
        use_only(n % 3);
        uint64_t hash = solve(data, linear(0.01), one_thread).hash;
        for (sx_isa isa = SX_ISA_AVX512; isa <= SX_ISA_GENERIC; isa++)
            if (sx_isa_available(isa))
                cr_expect_eq(solve(data, linear(0.01), (sx_context){.isa = isa, .threads = 1}).hash,
                             hash, "problem %zu on %s", n, sx_isa_names[isa]);
        for (size_t t = 0; t < SX_COUNT(teams); t++)
            cr_expect_eq(solve(data, linear(0.01), (sx_context){.threads = teams[t]}).hash, hash,
                         "problem %zu on %d threads", n, teams[t]);
    }
}

static sx_status fit_once(const void *data, uint64_t *digest, sx_error *failure) {
    sx_model *model = NULL;
    sx_params params = linear(1);
    SX_TRY(sx_fit_data(data, &params, &one_thread, &model, NULL, failure));
    *digest = sx_model_hash(model);
    sx_model_free(model);
    return SX_OK;
}

Test(linear_svm, each_method_survives_failed_allocations_and_stops_at_max_steps) {
    sx_data data = as_sparse(documents(1200, 150, 5, 1));
    for (size_t method = 0; method < PAIRS; method++) {
        use_only(method);
        fail_each_allocation(methods[method]->name, fit_once, &data);
        sx_params params = linear(1);
        params.max_steps = 3;
        sx_model *model = NULL;
        sx_outcome outcome;
        assert_ok(sx_fit_data(&data, &params, &one_thread, &model, &outcome, &error));
        cr_expect(outcome.stop == SX_STOP_MAX_STEPS && outcome.updates == 3, "%s: %d steps",
                  methods[method]->name, (int)outcome.updates);
        sx_model_free(model);
    }
}
