#include "kmatrix/series/series.h"

#include <math.h>

#include "base/random.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(series, .timeout = 300);

enum { SOURCES = 333, TARGETS = 150, MOST_DIMS = 20 };

static const double origin[MOST_DIMS];
static double coefficients[SOURCES];

typedef struct {
    double sums[TARGETS], bounds[TARGETS];
} answer;

static sx_series_problem random_problem(size_t dims, double gamma) {
    sx_random random = sx_random_start(dims, SX_STREAM_SOLVER);
    for (size_t s = 0; s < SOURCES; s++)
        coefficients[s] = 2 * sx_random_unit(&random) - 1;
    sx_matrix rows = sample((sample_shape){.rows = SOURCES + TARGETS, .dims = dims, .seed = dims});
    return (sx_series_problem){.sources = {rows.x, NULL, SOURCES},
                               .targets = {rows.x + SOURCES * dims, NULL, TARGETS},
                               .coefficients = coefficients,
                               .centre = origin,
                               .dims = dims,
                               .gamma = gamma};
}

/* The targets are cut at `cut`, and two members take turns. */
static answer solve(const sx_series_problem *problem, sx_series_plan plan, size_t cut) {
    sx_arena arena = {0};
    answer found = {{0}, {0}};
    sx_series *series = sx_series_new(&arena, problem, plan, 2);
    cr_assert_not_null(series);
    for (size_t part = plan.parts; part-- > 0;)
        sx_series_add(series, part, (int)((part + cut) % 2));
    sx_series_join(series);
    sx_series_evaluate(series, (sx_span){0, cut}, 0, found.sums, found.bounds);
    sx_series_evaluate(series, (sx_span){cut, problem->targets.count}, 1, found.sums + cut,
                       found.bounds + cut);
    sx_arena_free(&arena);
    return found;
}

static double direct_sum(const sx_series_problem *problem, size_t target) {
    sx_params params = {.kernel = SX_KERNEL_RBF, .gamma = problem->gamma};
    size_t dims = problem->dims;
    double sum = 0;
    for (size_t s = 0; s < problem->sources.count; s++)
        sum += problem->coefficients[s] *
               plain_kernel(&params, sx_row_at(problem->sources, s, dims),
                            sx_row_at(problem->targets, target, dims), dims);
    return sum;
}

/* Holds every instruction set to the same bits and each sum to its bound. Returns how many bounds
 * are within `allowed`. */
static size_t count_within(sx_series_problem problem, sx_series_plan plan, double allowed) {
    answer found = solve(&problem, plan, 0);
    for (problem.isa = SX_ISA_AVX512; problem.isa <= SX_ISA_GENERIC; problem.isa++) {
        if (!sx_isa_available(problem.isa))
            continue;
        answer again = solve(&problem, plan, 7 * problem.isa);
        cr_assert_arr_eq(&again, &found, sizeof found, "%s", sx_isa_names[problem.isa]);
    }
    size_t within = 0, bounded = 0;
    for (size_t i = 0; i < problem.targets.count; i++) {
        bounded += fabs(found.sums[i] - direct_sum(&problem, i)) <= found.bounds[i];
        within += found.bounds[i] <= allowed;
    }
    cr_assert_eq(bounded, problem.targets.count, "%zu features, order %zu", problem.dims,
                 plan.order);
    return within;
}

Test(series, sums_converge_to_the_definition) {
    const struct {
        size_t dims, order;
        double gamma;
    } cases[] = {{1, 128, 2},   {2, 50, 0.5},  {3, 22, 0.1},
                 {6, 8, 0.004}, {20, 3, 2e-5}, {5, 1, 1e-300}};
    for (size_t k = 0; k < SX_COUNT(cases); k++) {
        sx_series_problem problem = random_problem(cases[k].dims, cases[k].gamma);
        sx_series_plan plan = {.order = cases[k].order, .parts = 1 + k};
        cr_assert_eq(count_within(problem, plan, 1e-7), TARGETS, "case %zu", k);
        plan.order = 1 + plan.order / 4;
        count_within(problem, plan, 0);
    }
}

/* For a target on a source, Cauchy and Schwarz is an equality: any smaller bound would be wrong. */
Test(series, the_bound_is_tight) {
    for (size_t order = 1; order <= 9; order++) {
        sx_series_problem problem = random_problem(1 + order % 3, 1);
        const double point[] = {0.5, -0.2, 0.3};
        problem.sources = problem.targets = (sx_row_set){point, NULL, 1};
        answer found = solve(&problem, (sx_series_plan){.order = order, .parts = 1}, 0);
        double error = fabs(found.sums[0] - coefficients[0]);
        cr_assert_leq(error, found.bounds[0]);
        cr_assert_gt(error, 0.9 * found.bounds[0]);
    }
}

Test(series, outliers_and_listed_rows_stay_within_their_bounds) {
    const double distances[] = {6, 12, 24, 25, 1e3, 1e100};
    uint32_t rows[TARGETS];
    for (uint32_t i = 0; i < TARGETS; i++)
        rows[i] = 3 * i % 200;
    for (size_t k = 0; k < SX_COUNT(distances); k++) {
        sx_series_problem problem = random_problem(2, 0.5);
        ((double *)problem.sources.x)[6] = distances[k];
        problem.sources = problem.targets = (sx_row_set){problem.sources.x, rows, TARGETS};
        size_t within = count_within(problem, (sx_series_plan){.order = 60, .parts = 2}, 1e-6);
        cr_assert_geq(within, TARGETS - 1);
    }
}

Test(series, what_is_not_finite_has_no_bound) {
    sx_series_problem problem = random_problem(2, 0.5);
    ((double *)problem.targets.x)[2] = NAN;
    ((double *)problem.targets.x)[5] = INFINITY;
    answer found = solve(&problem, (sx_series_plan){.order = 9, .parts = 1}, 0);
    cr_assert(isfinite(found.bounds[0]) && isnan(found.bounds[1]) && isnan(found.bounds[2]));
}

Test(series, a_plan_meets_the_allowed_error_or_declines) {
    sx_series_problem problem = random_problem(2, 0.5);
    problem.allowed = 2e-6;
    problem.direct_seconds = 1e-3;
    sx_series_plan plan = sx_series_plan_for(&problem);
    cr_assert(plan.order > 10 && plan.order < 50, "%zu", plan.order);
    cr_assert_geq(count_within(problem, plan, problem.allowed), TARGETS * 9 / 10);
    problem.gamma = 1e3;
    cr_assert_eq(sx_series_plan_for(&problem).order, 0);
    problem.gamma = 0.5;
    problem.direct_seconds = 1e-6;
    cr_assert_eq(sx_series_plan_for(&problem).order, 0);
}
