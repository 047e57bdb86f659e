#include "kernels/isa.h"

const char *const sx_isa_names[SX_ISA_COUNT] = {"auto", "avx512", "avx2", "neon", "generic"};

bool sx_isa_available(sx_isa isa) {
    switch (isa) {
    case SX_ISA_AUTO:
    case SX_ISA_GENERIC:
#if defined(__aarch64__)
    case SX_ISA_NEON:
#endif
        return true;
#if defined(__x86_64__)
    case SX_ISA_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    case SX_ISA_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#endif
    default:
        return false;
    }
}

sx_isa sx_isa_resolve(sx_isa isa) {
    if (isa != SX_ISA_AUTO)
        return isa;
    sx_isa widest = SX_ISA_AVX512;
    while (!sx_isa_available(widest))
        widest++;
    return widest;
}
