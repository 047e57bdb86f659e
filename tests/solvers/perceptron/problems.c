#include "problems.h"

#include <math.h>

#include "base/random.h"
#include "kernels/isa.h"
#include "model/params.h"
#include "support/samples.h"
#include "support/support.h"

static double distort(double value, kind how, sx_random *random) {
    static const double scales[KINDS] = {
        [PLAIN] = 1,           [SPIKES] = 1,     [LARGE] = 1e99,       [HUGE_VALUES] = 1e140,
        [OVERFLOWING] = 3e153, [SMALL] = 1e-155, [SUBNORMAL] = 1e-320, [FAINT] = 0.02};
    switch (how) {
    case TENTHS:
        return round(value * 2) / 10;
    case FEW_VALUES:
        return round(value / 2);
    case FAR:
        return value + 1e5;
    case MIXED:
        return ldexp(value, (int)sx_random_below(random, 7) * 27 - 81);
    default:
        return value * scales[how];
    }
}

sx_matrix awkward_problem(size_t rows, size_t dims, double separation, kind how, uint64_t seed) {
    sx_matrix data =
        sample((sample_shape){.rows = rows, .dims = dims, .separation = separation, .seed = seed});
    sx_random random = sx_random_start(seed, SX_STREAM_NOISE);
    for (size_t i = 0; i < rows * dims; i++)
        ((double *)data.x)[i] = distort(data.x[i], how, &random);
    for (size_t i = 3; how == SPIKES && i + 1 < rows; i += 40) {
        for (size_t j = 0; j < dims; j++)
            ((double *)data.x)[i * dims + j] = ((double *)data.x)[(i + 1) * dims + j] = 1e9;
        ((int8_t *)data.y)[i] = -1;
        ((int8_t *)data.y)[i + 1] = 1;
    }
    return data;
}

sx_matrix thinned_problem(size_t rows, size_t dims, double density, kind how, uint64_t seed) {
    sx_matrix data = awkward_problem(rows, dims, 1, how, seed);
    sx_random random = sx_random_start(seed, SX_STREAM_ORDER);
    for (size_t i = 0; i < rows * dims; i++)
        if (sx_random_below(&random, 10000) >= 10000 * density)
            ((double *)data.x)[i] = 0;
    return data;
}

static result fit(const sx_data *data, sx_params params, sx_backend backend, sx_context context) {
    result found = {0};
    sx_model *model = NULL;
    params.backend = backend;
    found.status = sx_fit_data(data, &params, &context, &model, &found.outcome, NULL);
    found.hash = model ? sx_model_hash(model) : 0;
    sx_model_free(model);
    return found;
}

static void assert_same(const sx_data *data, const sx_params *params, result expected,
                        sx_backend backend, sx_context context) {
    result found = fit(data, *params, backend, context);
    bool same = found.status == expected.status && found.hash == expected.hash;
    if (same && found.status == SX_OK)
        same = found.outcome.stop == expected.outcome.stop &&
               found.outcome.epochs == expected.outcome.epochs &&
               found.outcome.updates == expected.outcome.updates;
    if (!same)
        cr_assert_fail("%s on %s (%s, %d threads), %zu x %zu, seed %d: status %d, not %d; %d "
                       "updates, not %d",
                       sx_algorithm_names[params->algorithm], sx_backend_names[backend],
                       sx_isa_names[context.isa], context.threads, data->x.rows, data->x.dims,
                       (int)params->seed, found.status, expected.status, (int)found.outcome.updates,
                       (int)expected.outcome.updates);
}

result compare_with_reference(const sx_data *dense, bool sparse, const sx_params *params,
                              int threads) {
    result expected = fit(dense, *params, SX_BACKEND_REFERENCE, (sx_context){0});
    sx_data data = *dense;
    if (sparse) {
        data.x = sparse_form(dense->x);
        assert_same(&data, params, expected, SX_BACKEND_REFERENCE, (sx_context){0});
    }
    assert_same(&data, params, expected, SX_BACKEND_BLAS, (sx_context){.threads = threads});
    for (sx_isa isa = SX_ISA_AUTO + 1; isa <= SX_ISA_GENERIC; isa++)
        if (sx_isa_available(isa))
            assert_same(&data, params, expected, SX_BACKEND_SIMD,
                        (sx_context){.isa = isa, .threads = threads});
    return expected;
}

sx_data data_of(const sx_matrix *matrix) {
    int32_t *classes = SX_NEW(test_arena(), int32_t, matrix->rows);
    for (size_t i = 0; i < matrix->rows; i++)
        classes[i] = matrix->y[i] > 0;
    return (sx_data){.x = {.values = matrix->x, .rows = matrix->rows, .dims = matrix->dims},
                     .classes = classes,
                     .class_count = 2};
}

result compare_backends(const sx_matrix *matrix, const sx_params *params, int threads) {
    sx_data data = data_of(matrix);
    return compare_with_reference(&data, false, params, threads);
}

sx_params draw_params(sx_algorithm algorithm, uint64_t seed, uint32_t most_updates) {
    static const double rates[] = {1, 1, 1, 0.1, 0.5, 7, 1e-150, 1e-310, 1e19, 1e160};
    sx_random random = sx_random_start(seed, SX_STREAM_SCHEDULE);
    sx_params params = sx_params_default(algorithm);
    params.seed = seed;
    params.order = (sx_order)(sx_random_below(&random, 5) / 2);
    params.init = (sx_init)(sx_random_below(&random, 3) == 0);
    params.rate = rates[sx_random_below(&random, SX_COUNT(rates))];
    params.extra_step = algorithm == SX_POCKET && sx_random_below(&random, 3) == 0;
    params.max_epochs = sx_random_below(&random, 30);
    params.max_updates = sx_random_below(&random, seed % 8 ? most_updates : 8);
    if (params.order != SX_ORDER_RANDOM_MISTAKE && params.max_epochs < 6)
        params.max_updates = SX_NO_LIMIT;
    return params;
}
