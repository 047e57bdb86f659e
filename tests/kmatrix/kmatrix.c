/* The kernel matrix against the kernel's definition, and its cache against fresh values. */
#include "kmatrix/kmatrix.h"

#include <math.h>
#include <string.h>

#include "base/fast_path.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(kmatrix, .timeout = 300);

extern sx_fast_path sx_path_kmatrix_cache, sx_path_kmatrix_cache_reads, sx_path_kmatrix_int16,
    sx_path_kmatrix_inverted, sx_path_kernels_vnni;

static sx_params params_for(sx_kernel kernel, double gamma) {
    sx_params params = sx_params_default(SX_SMO);
    params.kernel = kernel;
    params.gamma = gamma;
    params.coef0 = 0.5;
    return params;
}

static sx_kmatrix_use open_matrix(sx_features rows, sx_params params, sx_isa isa) {
    sx_view view = sx_view_of_features(&rows);
    sx_parallel *alone = SX_ZEROS(test_arena(), sx_parallel, 1);
    alone->size = 1;
    sx_kmatrix_use use = {sx_kmatrix_new(&view, &params, isa), test_arena(), alone, NULL};
    cr_assert(sx_kmatrix_prepare(&use));
    return use;
}

/* Rows `first`, `first` + `step` and so on, modulo `rows`, with values from -1 to 1. */
static sx_subvector some_rows(size_t count, size_t first, size_t step, size_t rows) {
    sx_subvector vector = sx_subvector_new(test_arena(), count);
    for (size_t i = 0; i < vector.count; i++) {
        vector.rows[i] = (uint32_t)((first + i * step) % rows);
        vector.values[i] = sin((double)(first + i));
    }
    return vector;
}

static void expect_definition(const sx_kmatrix_use *use, sx_precision precision,
                              sx_features dense) {
    static const double errors[] = {
        [SX_INT16_PRODUCTS] = 1e-3, [SX_SINGLE] = 1e-5, [SX_DOUBLE] = 1e-13};
    const sx_params *params = &use->matrix->params;
    double allowed = errors[precision] * use->matrix->largest, worst = 0;
    sx_subvector list = some_rows(dense.rows - 3, 2, 1, dense.rows);
    sx_subvector sums = some_rows(list.count, 2, 1, dense.rows);
    sx_gram gram = sx_kmatrix_gram(use, precision, list.rows, list.count);
    sx_kmatrix_subtract(use, precision, list, sums);
    for (size_t i = 0; i < list.count; i++) {
        double sum = list.values[i];
        for (size_t j = 0; j < list.count; j++) {
            double value = plain_kernel(params, dense.values + list.rows[i] * dense.dims,
                                        dense.values + list.rows[j] * dense.dims, dense.dims);
            worst = fmax(worst, fabs(sx_gram_value(&gram, i, j) - value));
            sum -= list.values[j] * value;
        }
        cr_assert_float_eq(sums.values[i], sum, 10 * allowed);
        cr_assert_float_eq(gram.diagonal[i], sx_gram_value(&gram, i, i), allowed);
    }
    cr_expect_leq(worst, allowed, "%zu features, kernel %d, precision %d: %g", dense.dims,
                  params->kernel, precision, worst);
}

/* The linear kernel is left out, since its rows are centred. Gamma = 3 goes by distances. */
Test(kmatrix, agrees_with_the_definition_in_every_storage_and_precision) {
    sx_path_kmatrix_int16.mode = SX_PATH_FORCED;
    for (size_t n = 0; n < 36; n++) {
        sx_features dense = class_sample(20 + 4 * n, 1 + n * 7 % 41, 2, n).x;
        double gamma = n % 3 == 1 ? 3 : 0.3 / (double)dense.dims;
        sx_params params = params_for(n % 3 < 2 ? SX_KERNEL_RBF : SX_KERNEL_POLY, gamma);
        sx_kmatrix_use use = open_matrix(n % 2 ? sparse_form(dense) : dense, params, SX_ISA_AUTO);
        sx_precision precision = sx_kmatrix_choose_precision(&use, 1);
        for (precision = gamma > 1 && n % 2 ? SX_DOUBLE : precision; precision <= SX_DOUBLE;
             precision++)
            expect_definition(&use, precision, dense);
        sx_kmatrix_free(use.matrix);
    }
    cr_expect_gt(sx_path_kmatrix_int16.runs, 5);
}

/* Dense rows in which feature j is non-zero about once in 1 + j / 8 rows. One row is empty. */
static sx_features word_sample(size_t rows, size_t dims, uint64_t seed) {
    sx_features words = class_sample(rows, dims, 2, seed).x;
    double *values = SX_ZEROS(test_arena(), double, (rows * dims));
    for (size_t k = 0; k < rows * dims; k++)
        if (k / dims != 5 && (size_t)fabs(1e6 * words.values[k]) % (1 + k % dims / 8) == 0)
            values[k] = words.values[k];
    words.values = values;
    return words;
}

/* The largest has more rows than an index, and rare features with lists of several steps. */
Test(kmatrix, agrees_with_the_definition_through_an_inverted_index) {
    static const size_t shapes[][2] = {{9, 300}, {70, 5}, {101, 900}, {600, 170}};
    sx_path_kmatrix_inverted.mode = SX_PATH_FORCED;
    for (size_t n = 0; n < SX_COUNT(shapes); n++) {
        sx_features dense = word_sample(shapes[n][0], shapes[n][1], n);
        sx_params params = params_for(n == 2 ? SX_KERNEL_POLY : SX_KERNEL_RBF, 0.01);
        sx_kmatrix_use use = open_matrix(sparse_form(dense), params, SX_ISA_AUTO);
        expect_definition(&use, SX_SINGLE, dense);
        expect_definition(&use, SX_DOUBLE, dense);
        sx_kmatrix_free(use.matrix);
    }
    cr_expect_eq(sx_path_kmatrix_inverted.runs, SX_COUNT(shapes));
}

enum { ROWS = 1201, ROUNDS = 4, GRAM_ROWS = 420, TARGETS = 700 };

/* Gram matrices that overlap, and products whose sources and targets are partly among their rows.
 */
static const double *history_of(sx_features rows, double cache, sx_isa isa, size_t *bytes) {
    sx_params params = params_for(SX_KERNEL_RBF, 0.01);
    params.cache = cache;
    sx_kmatrix_use use = open_matrix(rows, params, isa);
    sx_precision precision = sx_kmatrix_choose_precision(&use, 1);
    double *history = SX_NEW(test_arena(), double, (size_t)ROUNDS *(TARGETS + GRAM_ROWS));
    double *next = history;
    for (size_t round = 0; round < ROUNDS; round++) {
        sx_subvector list = some_rows(GRAM_ROWS, 700 * round, 7, ROWS);
        sx_gram gram = sx_kmatrix_gram(&use, precision, list.rows, list.count);
        for (size_t i = 0; i < GRAM_ROWS; i++)
            *next++ = sx_gram_value(&gram, i, i * 31 % GRAM_ROWS);
        sx_subvector targets = some_rows(TARGETS, round, 3, ROWS);
        sx_kmatrix_subtract(&use, precision, some_rows(1100 - 301 * round, 5, 11, ROWS), targets);
        next = (double *)memcpy(next, targets.values, TARGETS * sizeof *next) + TARGETS;
    }
    *bytes = use.matrix->cache.peak_bytes;
    sx_kmatrix_free(use.matrix);
    return history;
}

static bool are_the_same_bits(const double *a, const double *b) {
    return memcmp((const void *)a, (const void *)b, sizeof *a * ROUNDS * (TARGETS + GRAM_ROWS)) ==
           0;
}

Test(kmatrix, has_the_same_bits_with_any_cache_and_stays_within_it) {
    static const double sizes[] = {0.1, 2, 5, 100};
    sx_features dense = class_sample(ROWS, 29, 2, 1).x,
                forms[] = {dense, sparse_form(dense), sparse_form(word_sample(ROWS, 400, 1))};
    sx_path_kmatrix_cache_reads.mode = SX_PATH_FORCED;
    for (size_t f = 0; f < SX_COUNT(forms); f++) {
        size_t bytes = 0;
        sx_path_kmatrix_inverted.mode = f == 2 ? SX_PATH_FORCED : SX_PATH_DISABLED;
        sx_path_kmatrix_cache.mode = SX_PATH_DISABLED;
        const double *fresh = history_of(forms[f], 100, SX_ISA_AUTO, &bytes);
        cr_expect_eq(bytes, 0);
        sx_path_kmatrix_cache.mode = SX_PATH_FORCED;
        for (size_t s = 0; s < SX_COUNT(sizes); s++) {
            cr_expect(are_the_same_bits(history_of(forms[f], sizes[s], SX_ISA_AUTO, &bytes), fresh),
                      "form %zu, %g MiB", f, sizes[s]);
            cr_expect(sizes[s] < 1 ? bytes == 0 : bytes > 0 && (double)bytes <= sizes[s] * 0x1p20);
        }
    }
}

Test(kmatrix, has_the_same_bits_on_every_instruction_set_with_and_without_vnni) {
    sx_features rows = class_sample(ROWS, 29, 2, 2).x;
    size_t bytes = 0;
    const double *plain = history_of(rows, 100, SX_ISA_GENERIC, &bytes);
    cr_assert_eq(sx_path_kmatrix_int16.runs, 1);
    for (sx_isa isa = SX_ISA_AUTO + 1; isa < SX_ISA_GENERIC; isa++)
        for (int vnni = 0; vnni < 2 && sx_isa_available(isa); vnni++) {
            sx_path_kernels_vnni.mode = vnni ? SX_PATH_FORCED : SX_PATH_DISABLED;
            size_t runs = sx_path_kernels_vnni.runs;
            cr_expect(are_the_same_bits(history_of(rows, 100, isa, &bytes), plain), "%s",
                      sx_isa_names[isa]);
            bool ran = sx_path_kernels_vnni.runs > runs;
            cr_expect_eq(ran, sx_isa_takes_vnni(isa));
        }
}

Test(kmatrix, has_the_same_bits_on_every_instruction_set_through_an_inverted_index) {
    sx_features rows = sparse_form(word_sample(ROWS, 400, 2));
    size_t bytes = 0;
    sx_path_kmatrix_inverted.mode = SX_PATH_FORCED;
    const double *plain = history_of(rows, 100, SX_ISA_GENERIC, &bytes);
    for (sx_isa isa = SX_ISA_AUTO + 1; isa < SX_ISA_GENERIC; isa++)
        if (sx_isa_available(isa))
            cr_expect(are_the_same_bits(history_of(rows, 100, isa, &bytes), plain), "%s",
                      sx_isa_names[isa]);
}
