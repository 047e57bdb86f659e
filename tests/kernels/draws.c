/* The vector Philox against Random123's, and the normal transform against libm and against theory.
 */
#include "kernels/draws.h"

#include <Random123/philox.h>
#include <math.h>

#include "support/support.h"

TestSuite(draws, .timeout = 120);

enum { BLOCKS = 19, COUNTERS = BLOCKS * SX_DRAW_BLOCK };
static const uint64_t seed = 0x0123456789ABCDEF;
static const size_t first_block = ((size_t)1 << 28) - 3; /* the counter passes 2^32 */

static philox4x32_ctr_t reference(size_t counter) {
    uint64_t position = first_block * SX_DRAW_BLOCK + counter;
    philox4x32_ctr_t words = {{(uint32_t)position, (uint32_t)(position >> 32), 0, SX_STREAM_NOISE}};
    philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
    return philox4x32(words, key);
}

Test(draws, words_are_philox_on_every_instruction_set) {
    for (sx_isa isa = 0; (int)isa < SX_ISA_COUNT; isa++) {
        if (!sx_isa_available(isa))
            continue;
        uint32_t words[BLOCKS][2][SX_DRAW_BLOCK][2];
        sx_draws_for(isa)->words(seed, SX_STREAM_NOISE, first_block, BLOCKS, (uint32_t *)words);
        for (size_t c = 0; c < COUNTERS; c++)
            for (size_t w = 0; w < 4; w++)
                cr_assert_eq(words[c / SX_DRAW_BLOCK][w / 2][c % SX_DRAW_BLOCK][w % 2],
                             reference(c).v[w]);
    }
}

Test(draws, normals_are_box_muller_to_the_last_digits) {
    double values[BLOCKS][2][SX_DRAW_BLOCK];
    sx_draws_for(SX_ISA_AUTO)
        ->normals(seed, SX_STREAM_NOISE, first_block, BLOCKS, (double *)values);
    for (size_t c = 0; c < COUNTERS; c++) {
        philox4x32_ctr_t bits = reference(c);
        double u = 1 - ((double)((uint64_t)bits.v[1] << 20 | bits.v[0] >> 12) + 0.5) * 0x1p-52;
        double angle =
            ((double)((uint64_t)bits.v[3] << 20 | bits.v[2] >> 12) * 0x1p-52 - 0.5) * M_PI_2;
        double radius = sqrt(-2 * log(u)), along = radius * cos(angle) * (bits.v[2] & 1 ? -1 : 1);
        size_t exchanged = bits.v[2] >> 1 & 1;
        cr_assert_float_eq(values[c / SX_DRAW_BLOCK][exchanged][c % SX_DRAW_BLOCK], along,
                           1e-15 * radius);
        cr_assert_float_eq(values[c / SX_DRAW_BLOCK][!exchanged][c % SX_DRAW_BLOCK],
                           radius * sin(angle), 1e-15 * radius);
    }
}

/* Bins a quarter wide, with everything beyond 4.5 in the outermost. */
Test(draws, normals_fill_the_bell_out_to_its_tails) {
    enum { HALF = 19, STEP = 64, STEPS = 4096, VALUES = STEP * SX_NORMALS_A_BLOCK };
    double counts[2 * HALF] = {0}, values[VALUES], total = (double)STEPS * VALUES, products = 0;
    for (size_t step = 0; step < STEPS; step++) {
        sx_draws_for(SX_ISA_AUTO)->normals(1, SX_STREAM_FEATURES, step * STEP, STEP, values);
        for (size_t i = 0; i < VALUES; i++) {
            int bin = (int)(values[i] * 4 + 100) - 100 + HALF;
            counts[bin < 0 ? 0 : (bin < 2 * HALF ? bin : 2 * HALF - 1)]++;
            products += values[i] * values[i ^ SX_DRAW_BLOCK]; /* the two from one counter */
        }
    }
    for (int bin = 0; bin < 2 * HALF; bin++) {
        double above_low = bin ? erfc((bin - HALF) / 4.0 * M_SQRT1_2) : 2;
        double above_high = bin < 2 * HALF - 1 ? erfc((bin + 1 - HALF) / 4.0 * M_SQRT1_2) : 0;
        double expected = total * (above_low - above_high) / 2;
        cr_expect_float_eq(counts[bin], expected, 4 * sqrt(expected), "bin %d", bin);
    }
    cr_assert_lt(fabs(products), 4 * sqrt(2 * total));
}
