#include "kernels/probe.h"
#include "kernels/simd/simd.h"

/* Enough chains to hide the latency of every multiplier, and enough streams to keep a core's share
 * of the memory requests in flight. */
enum { CHAINS = SX_REGISTERS * 3 / 4, STREAMS = 4 };

static float multiply_add(size_t rounds, float factor) {
    vf chains[CHAINS], scale = vf_set(factor), step = vf_set(1);
    SX_UNROLL
    for (int c = 0; c < CHAINS; c++)
        chains[c] = vf_set((float)c + factor);
    for (size_t round = 0; round < rounds; round++) {
        SX_UNROLL
        for (int c = 0; c < CHAINS; c++)
            chains[c] = vf_muladd(chains[c], scale, step);
    }
    SX_UNROLL
    for (int c = 1; c < CHAINS; c++)
        chains[0] += chains[c];
    return vf_fold_sum(chains[0])[0];
}

static uint64_t sum(const uint64_t *words, size_t count) {
    size_t length = count / STREAMS;
    vq sums = vq_set(0);
    for (size_t i = 0; i < length; i += VD_LANES) {
        SX_UNROLL
        for (size_t stream = 0; stream < STREAMS; stream++)
            sums += vq_load(words + stream * length + i);
    }
    uint64_t total = 0;
    for (int lane = 0; lane < VD_LANES; lane++)
        total += sums[lane];
    return total;
}

const sx_probe_kernels SX_ISA_NAME(sx_probe) = {
    .multiply_add = multiply_add,
    .flops_per_round = 2 * CHAINS * VF_LANES,
    .sum = sum,
};
