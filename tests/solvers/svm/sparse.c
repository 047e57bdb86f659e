/* The kernel SMO on sparse rows and on weighted rows, over seeded problems. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "kernels/isa.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(smo_sparse, .timeout = 300);

typedef enum { ONES, COUNTS, REALS, VALUE_KINDS } value_kind;

static double log_uniform(sx_random *random, double low, double high) {
    return low * pow(high / low, sx_random_unit(random));
}

/* Dense rows of a few words each. Early words are common, and each class favours half of them. Some
 * rows are empty. */
static sx_data documents(size_t rows, size_t dims, size_t words, value_kind kind,
                         sx_random *random) {
    double *x = SX_ZEROS(test_arena(), double, rows *dims);
    int32_t *classes = SX_NEW(test_arena(), int32_t, rows);
    for (size_t i = 0; i < rows; i++) {
        classes[i] = (int32_t)(i < 2 ? i : sx_random_below(random, 2));
        for (size_t w = sx_random_below(random, 2 * words); w > 0; w--) {
            size_t word = (size_t)log_uniform(random, 1, (double)dims) - 1;
            word += word % 2 != (size_t)classes[i] && sx_random_below(random, 3) == 0;
            double *value = &x[i * dims + word];
            *value =
                kind == ONES ? 1 : *value + (kind == COUNTS ? 1 : sx_random_unit(random) - 0.3);
        }
    }
    return (sx_data){{.values = x, .rows = rows, .dims = dims}, classes, .class_count = 2};
}

typedef struct {
    double objective;
    uint64_t hash;
} optimum;

static optimum solve(const sx_data *data, const sx_params *params, sx_context context) {
    sx_error error;
    sx_model *model = NULL;
    sx_outcome outcome;
    sx_optimality found;
    assert_ok(sx_fit_data(data, params, &context, &model, &outcome, &error));
    assert_ok(sx_check_data(model, data, NULL, &found, &error));
    cr_expect(outcome.stop == SX_STOP_CONVERGED && found.converged,
              "%zux%zu, C %g, gamma %g: stop %d, violation %g", data->x.rows, data->x.dims,
              params->C, params->gamma, outcome.stop, found.kkt_violation);
    optimum result = {found.objective, sx_model_hash(model)};
    sx_model_free(model);
    return result;
}

static void expect_one_hash(const sx_data *data, const sx_params *params, uint64_t hash) {
    static const int teams[] = {2, 7, 64};
    for (sx_isa isa = SX_ISA_AUTO + 1; isa <= SX_ISA_GENERIC; isa++)
        if (sx_isa_available(isa))
            cr_expect_eq(solve(data, params, (sx_context){.isa = isa, .threads = 1}).hash, hash,
                         "%s", sx_isa_names[isa]);
    for (size_t t = 0; t < SX_COUNT(teams); t++)
        cr_expect_eq(solve(data, params, (sx_context){.threads = teams[t]}).hash, hash,
                     "%d threads", teams[t]);
}

Test(smo_sparse, reaches_the_optimum_of_dense_rows_with_one_hash) {
    for (uint64_t seed = 0; seed < 24; seed++) {
        sx_random random = sx_random_start(seed, SX_STREAM_FEATURES);
        size_t words = (size_t)log_uniform(&random, 2, 12);
        size_t dims = (size_t)((double)words / log_uniform(&random, 0.0005, 0.3));
        size_t rows = sx_min((size_t)log_uniform(&random, 30, 1500), 400000 / dims + 10);
        sx_data dense = documents(rows, dims, words, seed % VALUE_KINDS, &random), sparse = dense;
        sparse.x = sparse_form(dense.x);
        sx_params params = sx_params_default(SX_SMO);
        params.kernel = seed % 4 ? SX_KERNEL_RBF : SX_KERNEL_POLY;
        params.C = log_uniform(&random, 0.1, 1000);
        params.gamma = log_uniform(&random, 0.01, seed % 4 ? 10 : 1) / (double)words;
        optimum ours = solve(&sparse, &params, (sx_context){.threads = 1});
        double theirs = solve(&dense, &params, (sx_context){.threads = 1}).objective;
        cr_expect_float_eq(ours.objective, theirs, 1e-4 * fabs(theirs), "seed %zu", (size_t)seed);
        if (seed % 5 == 0)
            expect_one_hash(&sparse, &params, ours.hash);
    }
}

/* One huge feature, such as a time stamp, makes the products of rows cancel even in doubles. */
Test(smo_sparse, keeps_the_digits_of_long_rows) {
    static const double offsets[] = {30, 1e3, 1e9};
    for (size_t n = 0; n < SX_COUNT(offsets); n++) {
        sx_random random = sx_random_start(n, SX_STREAM_FEATURES);
        sx_data data = documents(200, 50, 4, REALS, &random);
        for (size_t i = 0; i < data.x.rows; i++)
            ((double *)data.x.values)[i * data.x.dims + 7] += offsets[n];
        sx_params params = sx_params_default(SX_SMO);
        params.kernel = SX_KERNEL_RBF;
        params.gamma = 0.5;
        params.backend = SX_BACKEND_REFERENCE;
        double theirs = solve(&data, &params, (sx_context){0}).objective;
        data.x = sparse_form(data.x);
        params.backend = SX_BACKEND_SIMD;
        cr_expect_float_eq(solve(&data, &params, (sx_context){0}).objective, theirs,
                           1e-4 * fabs(theirs));
    }
}

/* Each row as many times as its weight says. */
static sx_data with_copies(sx_data data) {
    size_t dims = data.x.dims, count = 0;
    double *x = SX_NEW(test_arena(), double, 3 * data.x.rows * dims);
    int32_t *classes = SX_NEW(test_arena(), int32_t, 3 * data.x.rows);
    for (size_t i = 0; i < data.x.rows; i++)
        for (int copy = 0; copy < (int)data.weights[i]; copy++, count++) {
            memcpy(x + count * dims, data.x.values + i * dims, dims * sizeof *x);
            classes[count] = data.classes[i];
        }
    return (sx_data){{.values = x, .rows = count, .dims = dims}, classes, .class_count = 2};
}

Test(smo_sparse, takes_a_weight_as_that_many_copies_of_a_row) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        sx_data data = class_sample(seed < 2 ? 90 : 1400, 2 + 3 * seed, 2, seed);
        double *weights = SX_NEW(test_arena(), double, data.x.rows);
        for (size_t i = 0; i < data.x.rows; i++)
            weights[i] = (double)((i * 7 + 1) % (data.classes[i] ? 4 : 3));
        data.weights = weights;
        sx_data copies = with_copies(data);
        data.x = seed % 2 ? sparse_form(data.x) : data.x;
        sx_params params = sx_params_default(SX_SMO);
        params.kernel = SX_KERNEL_RBF;
        params.gamma = 0.1;
        params.C = seed % 3 ? 0.05 : 5;
        double theirs = solve(&copies, &params, (sx_context){0}).objective;
        cr_expect_float_eq(solve(&data, &params, (sx_context){0}).objective, theirs,
                           1e-4 * fabs(theirs));
    }
}
