#include "kernels/perceptron/tracks.h"

#include "kernels/simd/simd.h"

enum { SHORT_LANES = 2 * VF_LANES, TRACK_VECTORS = SX_TRACK_ROWS / SHORT_LANES };

/* Adding 1.5 * 2^23 leaves the nearest integer in the low bits. */
SX_INLINE vu nearest_bits(vf value) {
    return (vu)(value + 0x1.8p23F);
}

/* Half the rounding comes first. It is a half for the nearest integer, and a fiftieth for the few
 * roundings in single precision, each of at most 2^-9. */
static void round_up(const sx_projections *given, sx_margins *table) {
    const sx_projections vectors = *given;
    float shift = (float)SX_TRACK_ROUNDING / 2 + vectors.rise;
    for (size_t i = 0; i < vectors.count; i++) {
        const float *cosines = vectors.cosines + i * SX_TRACK_ROWS;
        size_t entry = vectors.entries[i];
        vf length = vf_set(vectors.lengths[entry]), rise = length * vectors.blur + shift;
        SX_UNROLL
        for (size_t k = 0; k < SX_TRACK_ROWS; k += SHORT_LANES) {
            vu low = nearest_bits(vf_muladd(vf_load(cosines + k), length, rise));
            vu high = nearest_bits(vf_muladd(vf_load(cosines + k + VF_LANES), length, rise));
            vs_store(table[entry].of + k, (vs)((low & 0xFFFF) | high << 16));
        }
    }
}

static void follow(const uint32_t *pages, size_t count, const sx_margins *starts,
                   const sx_margins *steps, const uint32_t *step_of, uint32_t *fresh) {
    for (size_t p = 0; p < count; p++) {
        size_t first = (size_t)pages[p] * SX_PAGE;
        vs tracks[TRACK_VECTORS];
        SX_UNROLL
        for (size_t v = 0; v < TRACK_VECTORS; v++)
            tracks[v] = vs_load(starts[pages[p]].of + v * SHORT_LANES);
        SX_UNROLL
        for (size_t i = 0; i < SX_PAGE; i++) {
            const int16_t *step = steps[step_of[first + i]].of;
            unsigned wrong = 0;
            SX_UNROLL
            for (size_t v = 0; v < TRACK_VECTORS; v += 2) {
                tracks[v] += vs_load(step + v * SHORT_LANES);
                tracks[v + 1] += vs_load(step + (v + 1) * SHORT_LANES);
                wrong += vs_negatives(tracks[v], tracks[v + 1]);
            }
            fresh[first + i] += wrong;
        }
    }
}

const sx_track_kernels SX_ISA_NAME(sx_tracks) = {round_up, follow};
