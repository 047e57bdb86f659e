/* The fast SMO against LIBSVM and the independent check, on ordinary and on hard problems. */
#include <math.h>
#include <string.h>

#include "allocation/failing.h"
#include "kernels/isa.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(smo_fast, .timeout = 300);

static const sx_backend backends[] = {SX_BACKEND_SIMD, SX_BACKEND_BLAS};
static const sx_kernel kernels[] = {SX_KERNEL_LINEAR, SX_KERNEL_RBF, SX_KERNEL_POLY};
static const sx_context one_thread = {.threads = 1};

static sx_params smo(sx_kernel kernel, double C) {
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = kernel;
    params.C = C;
    return params;
}

typedef struct {
    sx_outcome outcome;
    sx_optimality optimality;
} verdict;

static verdict solve(const sx_matrix *data, sx_params params) {
    sx_error error;
    sx_model *model = NULL;
    verdict result;
    assert_ok(sx_fit(data, &params, &one_thread, &model, &result.outcome, &error));
    assert_ok(sx_check(model, data, &one_thread, &result.optimality, &error));
    sx_model_free(model);
    return result;
}

/* Both backends converge, by their own account and by the check's. Returns the last objective. */
static double expect_converged(const sx_matrix *data, sx_params params) {
    double objectives[SX_COUNT(backends)];
    for (size_t b = 0; b < SX_COUNT(backends); b++) {
        params.backend = backends[b];
        verdict result = solve(data, params);
        cr_expect(result.outcome.stop == SX_STOP_CONVERGED && result.optimality.converged,
                  "%zux%zu, kernel %d, C %g, backend %d: stop %d, violation %g", data->rows,
                  data->dims, params.kernel, params.C, params.backend, result.outcome.stop,
                  result.optimality.kkt_violation);
        objectives[b] = result.optimality.objective;
    }
    cr_expect_float_eq(objectives[0], objectives[1], 1e-4 * fabs(objectives[1]));
    return objectives[0];
}

static void expect_libsvm(const sx_matrix *data, sx_params params) {
    double ours = expect_converged(data, params), theirs = libsvm_objective(data, &params);
    cr_expect_float_eq(ours, theirs, 1e-4 * fabs(theirs),
                       "%zux%zu, kernel %d, C %g: %.9g, not %.9g", data->rows, data->dims,
                       params.kernel, params.C, ours, theirs);
}

static void expect_libsvm_for_all_kernels(sample_shape shape, double C) {
    sx_matrix data = sample(shape);
    for (size_t k = 0; k < SX_COUNT(kernels); k++)
        expect_libsvm(&data, smo(kernels[k], C));
}

Test(smo_fast, matches_libsvm_at_every_tail_length) {
    for (size_t n = 2; n < 72; n++)
        expect_libsvm_for_all_kernels((sample_shape){n, 1 + n * 7 % 37, n, .separation = 2}, 1);
}

Test(smo_fast, matches_libsvm_on_problems_too_large_for_one_working_set) {
    expect_libsvm_for_all_kernels((sample_shape){1300, 2, 1, .separation = 1.4}, 0.6);
    expect_libsvm_for_all_kernels((sample_shape){1050, 13, 2, .separation = 3}, 0.3);
    expect_libsvm_for_all_kernels((sample_shape){900, 1, 3, .separation = 5}, 2);
}

Test(smo_fast, matches_libsvm_with_a_rare_class) {
    expect_libsvm_for_all_kernels((sample_shape){1500, 4, 4, 2, .positive_share = 0.01}, 1);
    expect_libsvm_for_all_kernels((sample_shape){1500, 3, 5, 3, .positive_share = 1e-9}, 1);
}

Test(smo_fast, matches_libsvm_with_no_signal) {
    expect_libsvm_for_all_kernels((sample_shape){500, 5, 6, .separation = 0}, 0.5);
}

Test(smo_fast, matches_libsvm_with_more_features_than_rows) {
    expect_libsvm_for_all_kernels((sample_shape){41, 301, 7, .separation = 1}, 1);
    expect_libsvm_for_all_kernels((sample_shape){7, 5003, 8, .separation = 1}, 1);
}

Test(smo_fast, matches_libsvm_at_extreme_C) {
    expect_libsvm_for_all_kernels((sample_shape){400, 3, 9, .separation = 2}, 1e-12);
    expect_libsvm_for_all_kernels((sample_shape){120, 30, 10, .separation = 7}, 1e9);
    sx_matrix overlapping = sample((sample_shape){400, 3, 11, .separation = 2});
    for (size_t k = 0; k < SX_COUNT(kernels); k++) /* where LIBSVM would take minutes */
        expect_converged(&overlapping, smo(kernels[k], 1e5));
}

Test(smo_fast, matches_libsvm_far_from_the_origin) {
    sx_matrix data = sample((sample_shape){500, 4, 12, 2, .offset = 1e7});
    expect_libsvm(&data, smo(SX_KERNEL_LINEAR, 1));
    expect_libsvm(&data, smo(SX_KERNEL_RBF, 1));
}

/* Some rows, or most, have a huge stand-in for a missing value; or they lie in far clusters. */
Test(smo_fast, keeps_the_digits_of_rows_beside_wild_values) {
    static const double wild[] = {1e14, 1e20, -3.4e38};
    static const size_t every[] = {300, 7, 2};
    for (size_t n = 0; n < 18; n++) {
        sx_matrix data = sample((sample_shape){300, 3, n, .separation = 2});
        double *x = (double *)data.x;
        for (size_t i = 0; i < data.rows; i += every[n / 3 % 3])
            x[i * data.dims] = wild[n % 3] + (n < 9 ? 0 : x[i * data.dims]);
        sx_params params = smo(SX_KERNEL_RBF, 1);
        double ours = expect_converged(&data, params);
        params.backend = SX_BACKEND_REFERENCE;
        double theirs = solve(&data, params).optimality.objective;
        cr_expect_float_eq(ours, theirs, 1e-4 * fabs(theirs), "problem %zu", n);
    }
}

Test(smo_fast, matches_libsvm_at_huge_and_tiny_gamma) {
    static const double gammas[] = {1e-30, 1e-6, 30, 1e4, 1e30};
    sx_matrix data = sample((sample_shape){300, 3, 13, .separation = 2});
    for (size_t g = 0; g < SX_COUNT(gammas); g++) {
        sx_params params = smo(SX_KERNEL_RBF, 3);
        params.gamma = gammas[g];
        expect_libsvm(&data, params);
    }
}

Test(smo_fast, matches_libsvm_on_polynomials) {
    sx_matrix data = sample((sample_shape){200, 6, 14, .separation = 2});
    sx_params params = smo(SX_KERNEL_POLY, 0.5);
    params.coef0 = 1;
    for (params.degree = 1; params.degree <= 6; params.degree++)
        expect_libsvm(&data, params);
}

/* Such a problem has several local optima, so only the conditions for one can be asked. */
Test(smo_fast, converges_on_a_kernel_that_is_not_positive_definite) {
    sx_matrix data = sample((sample_shape){900, 3, 15, .separation = 2});
    sx_params params = smo(SX_KERNEL_POLY, 1);
    params.coef0 = -1;
    for (params.degree = 2; params.degree <= 4; params.degree++) {
        verdict result = solve(&data, params);
        cr_expect(result.outcome.stop == SX_STOP_CONVERGED && result.optimality.converged);
    }
}

/* The labels stay as drawn, so the copies of a row contradict each other. */
static sx_matrix repeated(sample_shape shape, size_t distinct) {
    sx_matrix data = sample(shape);
    double *x = (double *)data.x;
    for (size_t i = distinct; i < data.rows; i++)
        memcpy(x + i * data.dims, x + i % distinct * data.dims, data.dims * sizeof *x);
    return data;
}

Test(smo_fast, matches_libsvm_on_duplicates_and_contradictions) {
    static const size_t distinct[] = {1, 2, 9, 150};
    for (size_t d = 0; d < SX_COUNT(distinct); d++) {
        sx_matrix data = repeated((sample_shape){300, 3, 16, .separation = 2}, distinct[d]);
        for (size_t k = 0; k < SX_COUNT(kernels); k++)
            expect_libsvm(&data, smo(kernels[k], 1));
    }
    /* Their rounding errors add up where independent ones would cancel. */
    sx_matrix many = repeated((sample_shape){3000, 16, 17, .separation = 2}, 20);
    expect_converged(&many, smo(SX_KERNEL_RBF, 20));
}

Test(smo_fast, reaches_tolerances_beyond_single_precision) {
    sx_matrix data = sample((sample_shape){1100, 14, 18, .separation = 3});
    for (size_t k = 0; k < SX_COUNT(kernels); k++) {
        sx_params params = smo(kernels[k], 1);
        params.tolerance = 1e-9;
        expect_converged(&data, params);
    }
}

Test(smo_fast, solves_tall_and_ill_scaled_linear_problems) {
    sx_matrix tall = sample((sample_shape){30000, 5, 19, .separation = 1.5});
    sx_matrix scaled = sample((sample_shape){3000, 9, 20, 2, .scale = 300});
    sx_matrix square = sample((sample_shape){500, 110, 21, .separation = 1});
    expect_converged(&tall, smo(SX_KERNEL_LINEAR, 100));
    expect_converged(&scaled, smo(SX_KERNEL_LINEAR, 10));
    expect_converged(&square, smo(SX_KERNEL_LINEAR, 100));
}

/* With one feature the linear solver is often left with no free row, and its bias runs away. */
Test(smo_fast, solves_linear_problems_of_one_feature) {
    static const double scales[] = {0.01, 0.03, 1, 400};
    for (size_t n = 0; n < 120; n++) {
        sx_matrix data = sample((sample_shape){900 + 13 * n, 1, n, n % 3 ? 0.7 : 5,
                                               n % 3 ? 0.5 : 0.004, scales[n % 4]});
        verdict result = solve(&data, smo(SX_KERNEL_LINEAR, n % 5 ? 1 : 4000));
        cr_expect(result.outcome.stop == SX_STOP_CONVERGED && result.optimality.converged,
                  "problem %zu: violation %g", n, result.optimality.kkt_violation);
    }
}

Test(smo_fast, keeps_its_pace_and_memory_when_free_rows_outnumber_a_working_set) {
    sx_matrix data = sample((sample_shape){3600, 30, 25, .separation = 1});
    verdict result = solve(&data, smo(SX_KERNEL_RBF, 50));
    size_t promised = data.rows * (data.dims * sizeof(double) + 100) + (32 << 20);
    cr_expect(result.optimality.converged);
    cr_expect_leq(result.outcome.memory_bytes, promised);
    cr_expect_lt(result.outcome.updates, 15 * data.rows);
}

/* The rounding errors of long rows are the largest, and those of copies add up. */
Test(smo_fast, minds_the_error_of_long_rows_and_of_copies) {
    for (size_t n = 0; n < 12; n++) {
        sx_matrix data = sample((sample_shape){1100, 130, 40 + n, .separation = (double)(n % 4),
                                               .positive_share = n % 3 ? 0.08 : 0.3});
        double *x = (double *)data.x;
        for (size_t i = 0; i < data.rows; i++)
            for (size_t j = 0; i % 8 == 7 && j < data.dims; j++)
                x[i * data.dims + j] =
                    (n % 6 || i % 32 != 31) ? 2.5 * x[i * data.dims + j] : x[7 * data.dims + j];
        verdict result = solve(&data, smo(SX_KERNEL_RBF, n < 6 ? 0.03 : 0.05));
        cr_expect(result.outcome.stop == SX_STOP_CONVERGED && result.optimality.converged,
                  "problem %zu: violation %g", n, result.optimality.kkt_violation);
    }
}

/* With a cubic of one feature, far rows drift much more than those at the margin. */
Test(smo_fast, updates_far_rows_before_it_stops) {
    for (size_t n = 0; n < 60; n++) {
        sx_matrix data =
            sample((sample_shape){900 + 7 * n, 1, 50 + n, .separation = (double)(n % 4),
                                  .positive_share = 0.08, .scale = 3});
        verdict result = solve(&data, smo(SX_KERNEL_POLY, 10));
        cr_expect(result.outcome.stop == SX_STOP_CONVERGED && result.optimality.converged,
                  "problem %zu: violation %g", n, result.optimality.kkt_violation);
    }
}

Test(smo_fast, gives_up_soon_on_what_no_precision_can_reach) {
    sx_matrix data = sample((sample_shape){400, 4, 22, .separation = 1});
    for (size_t k = 0; k < SX_COUNT(kernels); k++) {
        sx_params params = smo(kernels[k], 1);
        params.tolerance = 1e-30;
        verdict result = solve(&data, params);
        cr_expect_eq(result.outcome.stop, SX_STOP_NO_PROGRESS);
        cr_expect_lt(result.outcome.updates, 200000);
        cr_expect_lt(result.optimality.kkt_violation, 1e-9);
    }
    sx_params huge = smo(SX_KERNEL_POLY, 20);
    huge.gamma = 1e9;
    verdict result = solve(&data, huge);
    cr_expect_eq(result.outcome.stop, SX_STOP_NO_PROGRESS);
    cr_expect_lt(result.outcome.updates, 1000000);
}

Test(smo_fast, makes_no_false_claim_at_the_ends_of_the_range) {
    static const double ends[] = {1e-300, 1e-40, 1e40, 1e300}, scales[] = {1e-100, 1, 1e100};
    size_t claims = 0;
    for (size_t n = 0; n < 72; n++) {
        sx_matrix data = sample((sample_shape){60, 2, n, 2, .scale = scales[n / 4 % 3]});
        sx_params params = smo(kernels[n / 12 % 3], n < 36 ? ends[n % 4] : 1);
        params.gamma = n < 36 ? 0 : ends[n % 4];
        params.max_steps = 100000;
        sx_model *model = NULL;
        sx_outcome outcome;
        sx_optimality optimality;
        sx_status status = sx_fit(&data, &params, &one_thread, &model, &outcome, NULL);
        cr_expect(status == SX_OK || status == SX_ERR_NUMERIC, "problem %zu", n);
        if (status == SX_OK && outcome.stop == SX_STOP_CONVERGED) {
            claims++;
            cr_expect(sx_check(model, &data, &one_thread, &optimality, NULL) == SX_OK &&
                          optimality.converged,
                      "problem %zu", n);
        }
        sx_model_free(model);
    }
    cr_expect_gt(claims, 30);
}

Test(smo_fast, stops_at_max_steps_with_a_usable_model) {
    sx_matrix data = sample((sample_shape){2000, 3, 23, .separation = 1.5});
    for (size_t k = 0; k < SX_COUNT(kernels); k++) {
        sx_params params = smo(kernels[k], 1);
        params.max_steps = 3;
        verdict result = solve(&data, params);
        cr_expect_eq(result.outcome.stop, SX_STOP_MAX_STEPS);
        cr_expect_eq(result.outcome.updates, 3);
        cr_expect_leq(result.optimality.objective, 0);
    }
}

Test(smo_fast, a_step_limit_just_short_of_the_tolerance_counts_as_converged) {
    sx_matrix data = sample((sample_shape){150, 3, 23, .separation = 1.5});
    for (size_t k = 0; k < SX_COUNT(kernels); k++) {
        sx_params params = smo(kernels[k], 1);
        params.steps = SX_STEPS_PAIRS;
        params.max_steps = solve(&data, params).outcome.updates - 1;
        cr_assert_eq(solve(&data, params).outcome.stop, SX_STOP_CONVERGED, "kernel %zu", k);
        for (; params.max_steps > 0; params.max_steps = params.max_steps * 9 / 10) {
            verdict result = solve(&data, params);
            cr_assert_eq(result.outcome.stop == SX_STOP_CONVERGED, result.optimality.converged);
        }
    }
}

/* Far from the origin, the solver's own gap is mostly rounding. */
Test(smo_fast, a_step_limit_with_an_uncertain_gap_is_left_to_the_check) {
    const double x[] = {10, 10, 10.5, 10, 10, 10, 10, 10, 10.5};
    sx_params params = smo(SX_KERNEL_POLY, 10);
    params.degree = 2;
    params.gamma = 10;
    params.max_steps = 10;
    verdict result = solve(&(sx_matrix){x, (int8_t[]){1, -1, -1}, 3, 3}, params);
    cr_expect(result.optimality.converged && result.outcome.stop == SX_STOP_CONVERGED);
}

Test(smo_fast, says_converged_exactly_when_the_check_does) {
    static const double sizes[] = {1e-6, 1e-2, 1, 1e2, 1e5};
    size_t claims = 0;
    for (size_t n = 0; n < 225; n++) {
        sx_matrix data =
            sample((sample_shape){20 + n % 61, 1 + n % 7, n, 2, .scale = sizes[n % 5]});
        sx_params params = smo(kernels[n / 25 % 3], sizes[n / 5 % 5]);
        params.tolerance = pow(1e-3, (double)(1 + n % 4));
        verdict result = solve(&data, params);
        claims += result.outcome.stop == SX_STOP_CONVERGED;
        cr_expect_eq(result.outcome.stop == SX_STOP_CONVERGED, result.optimality.converged,
                     "problem %zu: violation %g", n, result.optimality.kkt_violation);
    }
    cr_expect_gt(claims, 130);
}

static uint64_t hash_on(const sx_matrix *data, const sx_params *params, sx_context context) {
    sx_error error;
    sx_model *model = NULL;
    assert_ok(sx_fit(data, params, &context, &model, NULL, &error));
    uint64_t hash = sx_model_hash(model);
    sx_model_free(model);
    return hash;
}

/* Between them: every precision, the linear solver, the multilevel start, all forms of RBF, and
 * Newton steps. */
Test(smo_fast, simd_gives_one_hash_on_every_instruction_set_and_team) {
    static const int teams[] = {2, 3, 7, 64};
    static const struct {
        sample_shape shape;
        sx_kernel kernel;
        double C, gamma;
    } problems[] = {
        {{5003, 11, 1, .separation = 1.5}, SX_KERNEL_LINEAR, 1, 0},
        {{301, 101, 2, .separation = 1}, SX_KERNEL_LINEAR, 50, 0},
        {{67, 203, 3, .separation = 2}, SX_KERNEL_LINEAR, 1, 0},
        {{1001, 35, 4, .separation = 3}, SX_KERNEL_RBF, 2, 0.005},
        {{1101, 13, 8, .separation = 5}, SX_KERNEL_RBF, 2, 0},
        {{1051, 141, 9, .separation = 5}, SX_KERNEL_RBF, 1, 0},
        {{1301, 15, 10, .separation = 3}, SX_KERNEL_RBF, 9, 0.1},
        {{2203, 1, 11, .separation = 1}, SX_KERNEL_RBF, 1, 0},
        {{903, 2, 5, .separation = 1.5}, SX_KERNEL_RBF, 300, 0},
        {{411, 3, 6, .separation = 2}, SX_KERNEL_RBF, 1, 9},
        {{613, 5, 7, .separation = 2}, SX_KERNEL_POLY, 5, 0},
    };
    for (size_t p = 0; p < SX_COUNT(problems); p++) {
        sx_matrix data = sample(problems[p].shape);
        sx_params params = smo(problems[p].kernel, problems[p].C);
        params.gamma = problems[p].gamma;
        uint64_t hash = hash_on(&data, &params, one_thread);
        for (sx_isa isa = SX_ISA_AUTO + 1; isa <= SX_ISA_GENERIC; isa++)
            if (sx_isa_available(isa))
                cr_expect_eq(hash_on(&data, &params, (sx_context){.isa = isa, .threads = 1}), hash,
                             "problem %zu on %s", p, sx_isa_names[isa]);
        for (size_t t = 0; t < SX_COUNT(teams); t++)
            cr_expect_eq(hash_on(&data, &params, (sx_context){.threads = teams[t]}), hash,
                         "problem %zu on %d threads", p, teams[t]);
    }
}

typedef struct {
    sx_matrix data;
    sx_params params;
} request;

static sx_status fit_request(const void *input, uint64_t *digest, sx_error *error) {
    const request *asked = input;
    sx_model *model = NULL;
    SX_TRY(sx_fit(&asked->data, &asked->params, &one_thread, &model, NULL, error));
    *digest = sx_model_hash(model);
    sx_model_free(model);
    return SX_OK;
}

Test(smo_fast, survives_each_failed_allocation) {
    request requests[] = {
        {sample((sample_shape){700, 2, 1, .separation = 2}), smo(SX_KERNEL_LINEAR, 1)},
        {sample((sample_shape){40, 9, 2, .separation = 1}), smo(SX_KERNEL_LINEAR, 10)},
        {sample((sample_shape){800, 1, 3, .separation = 2}), smo(SX_KERNEL_RBF, 0.05)},
        {sample((sample_shape){1000, 64, 5, .separation = 7}), smo(SX_KERNEL_RBF, 1)},
        {sample((sample_shape){60, 2, 4, .separation = 1}), smo(SX_KERNEL_POLY, 1e4)},
    };
    for (size_t r = 0; r < SX_COUNT(requests); r++)
        fail_each_allocation(text_of("request %zu", r), fit_request, &requests[r]);
}
