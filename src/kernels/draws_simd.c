/* Philox and the Box-Muller transform, one counter to a 64-bit lane. libm's log and sin differ from
 * one platform to the next, so both are series here. Nothing is fused, which keeps the generic
 * build fast on CPUs without FMA. */
#include "kernels/draws.h"

#include <math.h>

#include "kernels/simd/simd.h"

enum { VECTORS = SX_DRAW_BLOCK / VD_LANES, ROUNDS = 10, MANTISSA_BITS = 52 };

static const uint32_t multipliers[2] = {0xD2511F53, 0xCD9E8D57};
static const uint32_t key_steps[2] = {0x9E3779B9, 0xBB67AE85};

/* Only the low half of a lane counts: the multiplication ignores what collects in the other. */
typedef struct {
    vq word[4];
} counters;

SX_INLINE counters philox_round(counters in, uint32_t key0, uint32_t key1) {
    vq first = vq_mul32(in.word[0], vq_set(multipliers[0]));
    vq second = vq_mul32(in.word[2], vq_set(multipliers[1]));
    return (counters){
        {(second >> 32) ^ (in.word[1] ^ key0), second, (first >> 32) ^ (in.word[3] ^ key1), first}};
}

SX_INLINE vu join(vq low, vq high) {
    return (vu)((low & UINT32_MAX) | high << 32);
}

static void words(uint64_t seed, sx_stream stream, size_t first_block, size_t blocks,
                  uint32_t *out) {
    static const uint64_t lanes[SX_DRAW_BLOCK] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                  8, 9, 10, 11, 12, 13, 14, 15};
    for (size_t block = 0; block < blocks; block++, out += SX_WORDS_A_BLOCK) {
        counters state[VECTORS];
        SX_UNROLL
        for (size_t v = 0; v < VECTORS; v++) {
            vq position = vq_load(lanes + v * VD_LANES) + (first_block + block) * SX_DRAW_BLOCK;
            state[v] = (counters){{position, position >> 32, vq_set(0), vq_set(stream)}};
        }
        SX_UNROLL
        for (uint32_t round = 0; round < ROUNDS; round++) {
            SX_UNROLL
            for (size_t v = 0; v < VECTORS; v++)
                state[v] = philox_round(state[v], (uint32_t)seed + round * key_steps[0],
                                        (uint32_t)(seed >> 32) + round * key_steps[1]);
        }
        SX_UNROLL
        for (size_t v = 0; v < VECTORS; v++) {
            vu_store(out + v * VF_LANES, join(state[v].word[0], state[v].word[1]));
            vu_store(out + (VECTORS + v) * VF_LANES, join(state[v].word[2], state[v].word[3]));
        }
    }
}

/* Uniform on [1, 2), from the top 52 bits. */
SX_INLINE vd one_to_two(vq bits) {
    return (vd)(bits >> (64 - MANTISSA_BITS) | (vq)vd_set(1));
}

/* c[0] + c[1] x + c[2] x^2 + ..., an even number of terms, taken in pairs to shorten the chain. */
SX_INLINE vd series(const double *c, int terms, vd x) {
    vd square = x * x, sum = c[terms - 1] * x + c[terms - 2];
    SX_UNROLL
    for (int i = terms - 4; i >= 0; i -= 2)
        sum = sum * square + (c[i + 1] * x + c[i]);
    return sum;
}

/* With x = m 2^e and m within a factor sqrt 2 of 1, log x = e log 2 + 2 atanh((m - 1) / (m + 1)).
 */
SX_INLINE vd logarithm(vd x) {
    static const double atanh_terms[] = {1,        1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,
                                         1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19};
    vq one = (vq)vd_set(1);
    vq biased = ((vq)x + (one - (vq)vd_set(M_SQRT1_2))) >> MANTISSA_BITS;
    vd m = (vd)((vq)x + one - (biased << MANTISSA_BITS));
    vd e = (vd)(biased | (vq)vd_set(0x1p52)) - (0x1p52 + 1023);
    vd s = (m - 1) / (m + 1);
    return e * M_LN2 + (s + s) * series(atanh_terms, 10, s * s);
}

/* For angles up to an eighth of a turn. */
SX_INLINE vd sine(vd angle) {
    static const double terms[] = {1,
                                   -1.0 / 6,
                                   1.0 / 120,
                                   -1.0 / 5040,
                                   1.0 / 362880,
                                   -1.0 / 39916800,
                                   1.0 / 6227020800,
                                   -1.0 / 1307674368000};
    return angle * series(terms, 8, angle * angle);
}

SX_INLINE vd radius(vq bits) {
    vd uniform = (2 - one_to_two(bits)) - 0x1p-53; /* never 0 or 1 */
    return vd_sqrt(-2 * logarithm(uniform));
}

/* The top bits pick an angle within one quarter of the circle. The lowest two pick the quarter, by
 * mirroring x and by exchanging x and y. */
SX_INLINE void place_on_circle(vd length, vq bits, double *x_out, double *y_out) {
    vd y = sine((one_to_two(bits) - 1.5) * M_PI_2);
    vq along = (vq)(length * vd_sqrt(1 - y * y)) ^ bits << 63, across = (vq)(length * y);
    vq exchange = (along ^ across) & -(bits >> 1 & 1);
    vd_store(x_out, (vd)(along ^ exchange));
    vd_store(y_out, (vd)(across ^ exchange));
}

/* Short loops over a batch that stays in cache, since one long chain would leave the CPU idle. */
static void normals(uint64_t seed, sx_stream stream, size_t first_block, size_t blocks,
                    double *out) {
    enum { BATCH = 8 };
    uint32_t bits[BATCH][2][VECTORS][VF_LANES];
    vd lengths[BATCH][VECTORS];
    for (size_t done = 0; done < blocks; done += BATCH) {
        size_t batch = blocks - done < BATCH ? blocks - done : BATCH;
        words(seed, stream, first_block + done, batch, (uint32_t *)bits);
        for (size_t b = 0; b < batch; b++)
            for (size_t v = 0; v < VECTORS; v++)
                lengths[b][v] = radius((vq)vu_load(bits[b][0][v]));
        for (size_t b = 0; b < batch; b++, out += SX_NORMALS_A_BLOCK)
            for (size_t v = 0; v < VECTORS; v++)
                place_on_circle(lengths[b][v], (vq)vu_load(bits[b][1][v]), out + v * VD_LANES,
                                out + SX_DRAW_BLOCK + v * VD_LANES);
    }
}

const sx_draw_kernels SX_ISA_NAME(sx_draws) = {words, normals};
