/* The bound on a product of codes, where rounding does its worst. */
#include "kernels/perceptron/code.h"

#include "support/support.h"

TestSuite(perceptron_code, .timeout = 60);

/* With 36 values of this size, a vector is as long as a code. */
enum { VALUES = 36, SIZE = 5461 };

/* Every value is rounded by nearly a half, and always so as to lower the product, to zero. */
Test(perceptron_code, doubt_covers_the_worst_rounding_and_little_more) {
    double row[VALUES], weights[VALUES + 8] = {0}, exact = 0;
    for (size_t j = 0; j < VALUES; j++) {
        double sign = j % 2 ? 1 : -1;
        row[j] = SIZE + 0.499 * sign;
        weights[j] = SIZE * sign + 0.499;
        exact += row[j] * weights[j];
    }
    for (size_t j = 0; j < VALUES; j++)
        row[j] /= row[VALUES - 1];
    sx_course course = {.data = {row, (int8_t[]){1}, 1, VALUES - 1}};

    for (sx_isa isa = SX_ISA_AUTO + 1; isa <= SX_ISA_GENERIC; isa++) {
        if (!sx_isa_available(isa))
            continue;
        const sx_code_kernels *kernels = sx_code_for(isa);
        sx_word row_code[VALUES + SX_CODE_SLACK] = {0}, weights_code[VALUES + SX_CODE_SLACK] = {0};
        float cosines[16];
        float doubt = kernels->encode_rows(&course, 1, 0, 1, row_code, &(float){0}) +
                      kernels->encode_weights(weights, VALUES - 1, 1, 1, weights_code);
        kernels->cosines(&(sx_selection){row_code, VALUES - 1, (uint32_t[]){0}, 1}, weights_code,
                         cosines);
        double error = exact * SX_COSINE_UNIT - cosines[0];
        cr_assert(error <= doubt && doubt <= sx_code_doubt(VALUES - 1));
        cr_assert_geq(error, 0.99 * doubt);
    }
}
