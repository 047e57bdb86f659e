/* The bound on products of quantised vectors, where rounding does its worst. */
#include "kernels/perceptron/quantised.h"

#include "support/support.h"

TestSuite(perceptron_quantised, .timeout = 60);

/* With 36 values of this size, a vector is as long as a quantised one. */
enum { VALUES = 36, SIZE = 5461 };

/* Every value is rounded by nearly a half, and always so as to lower the product, to zero. */
Test(perceptron_quantised, the_error_bound_covers_the_worst_rounding_and_little_more) {
    double row[VALUES], weights[VALUES + 8] = {0}, exact = 0;
    for (size_t j = 0; j < VALUES; j++) {
        double sign = j % 2 ? 1 : -1;
        row[j] = SIZE + 0.499 * sign;
        weights[j] = SIZE * sign + 0.499;
        exact += row[j] * weights[j];
    }
    for (size_t j = 0; j < VALUES; j++)
        row[j] /= row[VALUES - 1];
    sx_examples rows = {.values = row, .y = (int8_t[]){1}, .count = 1, .dims = VALUES - 1};

    for (sx_isa isa = SX_ISA_AUTO + 1; isa <= SX_ISA_GENERIC; isa++) {
        if (!sx_isa_available(isa))
            continue;
        const sx_cosine_kernels *kernels = sx_cosines_for(isa);
        sx_word32 quantised[2][VALUES + SX_WORD_PADDING] = {0};
        float cosines[16], bound = 2 * sx_quantisation_error(VALUES - 1);
        cr_assert(kernels->quantise_rows(&rows, 1, 0, 1, quantised[0], &(float){0}));
        kernels->quantise_weights(weights, VALUES - 1, 1, 1, quantised[1]);
        sx_quantised_list list = {quantised[0], sx_quantised_words(VALUES - 1), (uint32_t[]){0}, 1};
        kernels->with_vector(kernels, &list, quantised[1], cosines);
        double error = exact * SX_COSINE_UNIT - cosines[0];
        cr_assert(error <= bound && error >= 0.99 * bound);
    }
}
