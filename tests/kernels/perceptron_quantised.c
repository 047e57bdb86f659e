/* The bound on products of quantised vectors, where rounding does its worst. */
#include "kernels/perceptron/quantised.h"

#include "support/support.h"

TestSuite(perceptron_quantised, .timeout = 60);

enum { MOST_VALUES = 43 * 43 };

/* Two vectors of side * side values are as long as quantised ones. Every value is then rounded by
 * `rounding`, and always so as to lower the product. */
static void assert_tight_bound(size_t side, double rounding) {
    size_t values = side * side, dims = values - 1;
    double row[MOST_VALUES], weights[MOST_VALUES + 8] = {0}, exact = 0;
    for (size_t j = 0; j < values; j++) {
        double sign = j % 2 ? 1 : -1, size = SX_INT16_LENGTH / (double)side;
        row[j] = size + rounding * sign;
        weights[j] = size * sign + rounding;
        exact += row[j] * weights[j];
    }
    for (size_t j = 0; j < values; j++)
        row[j] /= row[dims];
    sx_examples rows = {.values = row, .y = (int8_t[]){1}, .count = 1, .dims = dims};

    for (sx_isa isa = SX_ISA_AUTO + 1; isa <= SX_ISA_GENERIC; isa++) {
        if (!sx_isa_available(isa))
            continue;
        const sx_cosine_kernels *kernels = sx_cosines_for(isa);
        sx_word32 quantised[2][MOST_VALUES + SX_WORD_PADDING] = {0};
        float cosines[16];
        float bound = kernels->quantise_rows(&rows, 1, 0, 1, quantised[0], &(float){0}) +
                      kernels->quantise_weights(weights, dims, 1, 1, quantised[1]);
        sx_quantised_list list = {quantised[0], sx_quantised_words(dims), (uint32_t[]){0}, 1};
        kernels->with_vector(kernels, &list, quantised[1], cosines);
        double error = fabs(exact * SX_COSINE_UNIT - cosines[0]);
        cr_assert(error <= bound && error >= 0.99 * bound, "%g, %g", error, bound);
    }
}

Test(perceptron_quantised, the_error_bound_covers_the_worst_rounding_and_little_more) {
    assert_tight_bound(6, 0.499);
    assert_tight_bound(43, 0.498);
}

Test(perceptron_quantised, with_many_features_the_bound_follows_the_real_rounding) {
    assert_tight_bound(43, 0.1);
}
