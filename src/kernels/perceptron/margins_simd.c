#include "kernels/perceptron/margins.h"

#include "kernels/simd/simd.h"

enum { SHORT_LANES = 2 * VF_LANES, BLOCK_VECTORS = SX_MARGIN_ROWS / SHORT_LANES };

/* Adding 1.5 * 2^23 leaves the nearest integer in the low bits. */
SX_INLINE vu nearest_bits(vf value) {
    return (vu)(value + 0x1.8p23F);
}

/* Half of SX_MARGIN_ROUNDING is added first: 0.5 for taking the nearest integer, and 0.02 for a few
 * roundings in single precision, each of at most 2^-9. */
static void round_up(const float *cosines, const uint32_t *entries, size_t count,
                     const float *lengths, float error, float offset, sx_block_margins *table) {
    offset += (float)SX_MARGIN_ROUNDING / 2;
    for (size_t i = 0; i < count; i++, cosines += SX_MARGIN_ROWS) {
        size_t entry = entries[i];
        vf length = vf_set(lengths[entry]), rise = length * error + offset;
        SX_UNROLL
        for (size_t k = 0; k < SX_MARGIN_ROWS; k += SHORT_LANES) {
            vu low = nearest_bits(vf_muladd(vf_load(cosines + k), length, rise));
            vu high = nearest_bits(vf_muladd(vf_load(cosines + k + VF_LANES), length, rise));
            vs_store(table[entry].of + k, (vs)((low & 0xFFFF) | high << 16));
        }
    }
}

static void follow(const uint32_t *chunks, size_t count, const sx_block_margins *starts,
                   const sx_block_margins *increments, const uint32_t *entry_of,
                   uint32_t *mistakes) {
    for (size_t c = 0; c < count; c++) {
        size_t first = (size_t)chunks[c] * SX_CHUNK_UPDATES;
        vs margins[BLOCK_VECTORS];
        SX_EACH(v, BLOCK_VECTORS)
            margins[v] = vs_load(starts[chunks[c]].of + v * SHORT_LANES);
        SX_EACH(t, SX_CHUNK_UPDATES) {
            const int16_t *increment = increments[entry_of[first + t]].of;
            unsigned negatives = 0;
            SX_EACH(v, BLOCK_VECTORS)
                margins[v] += vs_load(increment + v * SHORT_LANES);
            SX_EACH(v, BLOCK_VECTORS / 2)
                negatives += vs_negatives(margins[2 * v], margins[2 * v + 1]);
            mistakes[first + t] += negatives;
        }
    }
}

/* A positive float orders as its bits do. The lowest of those give way to the update's number. */
static void summarise(const sx_stage_counts *given, const uint32_t *chunks, size_t count,
                      sx_chunk_summary *summaries) {
    const sx_stage_counts counts = *given;
    for (size_t c = 0; c < count; c++) {
        size_t first = (size_t)chunks[c] * SX_CHUNK_UPDATES;
        vi lowest = vi_set(INT32_MAX);
        uint32_t open = 0;
        SX_UNROLL
        for (size_t t = 0; t < SX_CHUNK_UPDATES; t += VF_LANES) {
            vu fresh = vu_set(0);
            for (size_t m = 0; m < counts.members; m++) {
                fresh += vu_load(counts.fresh + m * counts.stride + first + t);
                vu_store(counts.fresh + m * counts.stride + first + t, vu_set(0));
            }
            vi total = (vi)(vu_load(counts.totals + first + t) + fresh);
            vu_store(counts.totals + first + t, (vu)total);
            open +=
                (uint32_t)__builtin_popcount(mf_bits(vi_lt(total, vi_set((int32_t)counts.cutoff))));
            vf forecast = vf_from_ints(total) + vf_from_ints((vi)fresh) * counts.stages_ahead + 1;
            lowest = vi_min(lowest, ((vi)forecast & -SX_CHUNK_UPDATES) + vi_lanes() + (int32_t)t);
        }
        vf best = -vf_fold_max(-(vf)lowest);
        summaries[c] = (sx_chunk_summary){open, (uint32_t)fminf(best[0] - 1, SX_RULED_OUT),
                                          (uint32_t)first + ((vu)best)[0] % SX_CHUNK_UPDATES};
    }
}

const sx_margin_kernels SX_ISA_NAME(sx_incremental_margins) = {round_up, follow, summarise};
