#include "kernels/isa.h"

#include "base/fast_path.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

sx_fast_path sx_path_kernels_vnni = {.name = "kernels.vnni"};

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

#if defined(__x86_64__)
/* Older clangs' __builtin_cpu_supports does not know AVX-VNNI. The answer is kept, because a
 * virtual machine takes microseconds over each question. */
static bool has_avx_vnni(void) {
    static atomic_int answer = -1;
    unsigned a = 0, b = 0, c = 0, d = 0;
    if (answer < 0)
        answer = __get_cpuid_count(7, 1, &a, &b, &c, &d) && a >> 4 & 1;
    return answer;
}

bool sx_isa_takes_vnni(sx_isa isa) {
    bool present = isa == SX_ISA_AVX512 ? __builtin_cpu_supports("avx512vnni")
                                        : isa == SX_ISA_AVX2 && has_avx_vnni();
    return present && sx_take_path(&sx_path_kernels_vnni, true);
}
#else
bool sx_isa_takes_vnni(sx_isa isa) {
    (void)isa;
    return false;
}
#endif
