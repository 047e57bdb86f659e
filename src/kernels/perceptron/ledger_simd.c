#include "kernels/perceptron/ledger.h"

#include "kernels/simd/simd.h"

SX_INLINE void improve_forecast(sx_forecast *forecast, size_t first, vi floors, vi fresh) {
    vf mistakes = vf_muladd(vf_from_ints(fresh), vf_set(forecast->ahead), vf_from_ints(floors));
    if (__builtin_expect(!mf_bits(vf_lt(mistakes, vf_set(forecast->mistakes))), 1))
        return;
    float lanes[VF_LANES];
    vf_store(lanes, mistakes);
    for (size_t k = 0; k < VF_LANES; k++) {
        if (lanes[k] < forecast->mistakes) {
            forecast->mistakes = lanes[k];
            forecast->update = first + k;
        }
    }
}

static size_t merge(sx_ledger *given, uint32_t cutoff, sx_forecast *result) {
    const sx_ledger ledger = *given;
    sx_forecast forecast = *result;
    vi hopefuls = vi_set(0);
    size_t kept = 0;
    for (size_t p = 0; p < ledger.open_count; p++) {
        size_t first = (size_t)ledger.open[p] * ledger.bunch;
        vi before = hopefuls;
        for (size_t i = first; i < first + ledger.bunch; i += VF_LANES) {
            vu fresh = vu_load(ledger.fresh + i), floors = vu_load(ledger.floors + i) + fresh;
            vu_store(ledger.floors + i, floors);
            vu_store(ledger.fresh + i, vu_set(0));
            hopefuls = vi_count(hopefuls, vi_lt((vi)floors, vi_set((int32_t)cutoff)));
            improve_forecast(&forecast, i, (vi)floors, (vi)fresh);
        }
        ledger.open[kept] = ledger.open[p];
        kept += mf_bits(vi_lt(before, hopefuls)) != 0;
    }
    given->open_count = kept;
    *result = forecast;
    return (size_t)vi_fold_sum(hopefuls)[0];
}

static size_t pick(const float *values, const uint32_t *names, size_t count, float low, float high,
                   uint32_t *picks) {
    size_t picked = 0, i = 0;
    for (; i + VF_LANES <= count; i += VF_LANES)
        picked += vf_store_chosen((float *)picks + picked, (vf)vu_load(names + i),
                                  vf_lt(vf_load(values + i), vf_set(high)) &
                                      ~vf_lt(vf_load(values + i), vf_set(low)));
    for (; i < count; i++) {
        picks[picked] = names[i];
        picked += (values[i] >= low) & (values[i] < high);
    }
    return picked;
}

const sx_ledger_kernels SX_ISA_NAME(sx_ledgers) = {merge, pick};
