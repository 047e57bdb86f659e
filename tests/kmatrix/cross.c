/* Kernel values between two sets of rows. */
#include "kmatrix/cross.h"

#include "model/params.h"
#include "support/samples.h"
#include "support/support.h"

enum { SOURCES = SX_CROSS_SOURCES, TARGETS = SX_CROSS_COLUMNS, DIMS = 8 };

static void subtract_all(sx_cross *cross, sx_subvector coefficients, double sums[TARGETS]) {
    uint32_t rows[TARGETS];
    bool valid[TARGETS];
    for (uint32_t i = 0; i < TARGETS; i++)
        rows[i] = i;
    sx_cross_load_targets(cross, 0, rows, TARGETS, valid);
    sx_cross_load_sources(cross, 0, coefficients.rows, coefficients.count);
    sx_cross_compute(cross, 0, 0);
    sx_cross_subtract(cross, 0, NULL, coefficients.values, coefficients.count, sums);
}

/* With so small a gamma every kernel value is about 1, so sums of one sign grow fastest. */
Test(cross, the_estimated_error_covers_sums_of_one_sign) {
    sx_matrix from = sample((sample_shape){SOURCES, DIMS, .seed = 1});
    sx_matrix to = sample((sample_shape){TARGETS, DIMS, .seed = 2});
    sx_view sources = sx_view_of_matrix(&from), targets = sx_view_of_matrix(&to);
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    params.gamma = 1e-3;
    sx_context context;
    cr_assert_eq(sx_context_resolve(NULL, &context, NULL), SX_OK);
    sx_parallel alone = {.size = 1};
    sx_kmatrix_use rough = {sx_kmatrix_new(&sources, &params, context.isa), test_arena(), &alone,
                            NULL};
    sx_kmatrix_use exact = rough;
    exact.matrix = sx_kmatrix_new(&sources, &params, context.isa);
    sx_subvector ones = {(uint32_t[SOURCES]){0}, (double[SOURCES]){0}, SOURCES};
    for (uint32_t i = 0; i < SOURCES; i++) {
        ones.rows[i] = i;
        ones.values[i] = 1;
    }
    double found[TARGETS] = {0}, truth[TARGETS] = {0}, variance = 0;
    sx_cross *cross = sx_cross_rough(rough, &targets, SX_SINGLE, 1);
    subtract_all(cross, ones, found);
    subtract_all(sx_cross_exact(exact, &targets), ones, truth);
    for (size_t i = 0; i < TARGETS; i++)
        variance += (found[i] - truth[i]) * (found[i] - truth[i]) / TARGETS;
    double share = variance / sx_cross_variance(cross, ones);
    cr_expect(share > 0.1 && share < 1, "%g", share);
    sx_kmatrix_free(exact.matrix);
    sx_kmatrix_free(rough.matrix);
}
