/* The bounds on products of codes and of bytes, where rounding does its worst. */
#include "kernels/perceptron/code.h"

#include "base/random.h"
#include "kernels/perceptron/bytes.h"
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

/* This vector is as long as a code, and all its values but one are whole. */
Test(perceptron_code, blur_is_measured_on_wide_codes) {
    enum { WIDE = 4 * VALUES, SMALL_SIZE = 2730 };
    double weights[WIDE + 8] = {0}, square = 0;
    for (size_t j = 2; j < WIDE; j++)
        square += (weights[j] = SMALL_SIZE) * SMALL_SIZE;
    weights[0] = 2000;
    weights[1] = sqrt(SX_CODE_LENGTH * SX_CODE_LENGTH - square - weights[0] * weights[0]);
    float expected = sx_code_blur(WIDE - 1, fabs(weights[1] - round(weights[1])));
    for (sx_isa isa = SX_ISA_AUTO + 1; isa <= SX_ISA_GENERIC; isa++) {
        sx_word code[WIDE + SX_CODE_SLACK];
        if (sx_isa_available(isa))
            cr_assert_float_eq(sx_code_for(isa)->encode_weights(weights, WIDE - 1, 1, 1, code),
                               expected, expected / 1000);
    }
}

/* Two runs of bytes, and part of a third. */
enum { WORDS = 4 * SX_BYTE_RUN + 7, MOST_LANES = 32 };

/* Each lane's values have one size, so that all round the same way, and signs that follow the same
 * pattern, so that the errors add up and the sums are as large as they get. */
static void fill_panel(sx_word *panel, size_t group, size_t used_words, sx_random *random,
                       int32_t *sizes) {
    for (size_t lane = 0; lane < group; lane++) {
        uint32_t most = (uint32_t)(SX_CODE_LENGTH / sqrt(2 * (double)used_words));
        sizes[lane] = (int32_t)(most - sx_random_below(random, most / 8)) * (lane % 3 ? 1 : -1);
        for (size_t j = 0; j < WORDS; j++)
            panel[j * group + lane] = j < used_words ? (uint16_t)sizes[lane] * 0x10001U : 0;
    }
}

/* The offsets are from an anchor of zeros. A row's cosine with the anchor is free to choose, and is
 * set to bring the first lane's product to exactly zero, or well below. */
static void check_bytes(sx_isa isa, size_t used_words, sx_random *random) {
    const sx_byte_kernels *kernels = sx_bytes_for(isa);
    size_t group = sx_code_for(isa)->group;
    sx_word panel[WORDS * MOST_LANES], anchor[WORDS] = {0}, memory[2][WORDS * MOST_LANES];
    int32_t row_sizes[MOST_LANES], offset_sizes[MOST_LANES];
    sx_cut rows = sx_cut_at(memory[0], WORDS, group), offsets = sx_cut_at(memory[1], WORDS, group);
    fill_panel(panel, group, used_words, random, row_sizes);
    kernels->cut(panel, WORDS, NULL, &rows, 0);
    fill_panel(panel, group, used_words, random, offset_sizes);
    kernels->cut(panel, WORDS, anchor, &offsets, 0);
    for (uint32_t k = 0; k < 2 * group; k++) {
        uint32_t row = k / 2, wrong[MOST_LANES] = {0};
        float cosines[MOST_LANES] = {0};
        cosines[row] =
            (float)(-2 * (int32_t)used_words * row_sizes[row] * offset_sizes[0]) * SX_COSINE_UNIT -
            (float)(k % 2) / 16;
        sx_picking picking = {WORDS,   rows, group, rows.errors[row], rows.lengths[row], 0,
                              cosines, &row, 1};
        kernels->tally(&picking, &offsets, wrong);
        cr_assert_eq(wrong[0], k % 2);
    }
}

Test(perceptron_code, bytes_call_no_product_of_zero_negative) {
    sx_random random = sx_random_start(1, SX_STREAM_NOISE);
    for (sx_isa isa = SX_ISA_AUTO + 1; isa <= SX_ISA_GENERIC; isa++)
        for (size_t turn = 0; sx_isa_available(isa) && turn < 5 * (size_t)WORDS; turn++)
            check_bytes(isa, 1 + turn % WORDS, &random);
}
