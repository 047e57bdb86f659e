/* Instruction sets, and how a family of kernels is chosen for one.
 *
 * Every src/kernels/NAME_simd.c is compiled once per instruction set. It includes
 * "kernels/simd/simd.h" and defines one table, `const TYPE SX_ISA_NAME(NAME) = {...}`. The family's
 * header declares the tables with SX_KERNEL_FAMILY(TYPE, NAME), which also gives NAME_for(isa).
 *
 * A file that is named NAME_dot_simd.c, and declared with SX_DOT_KERNEL_FAMILY, is also compiled
 * for x86's integer dot products, AVX-512 VNNI and AVX-VNNI. They are exact, so they change no
 * bits. */
#ifndef SX_KERNELS_ISA_H
#define SX_KERNELS_ISA_H

#include <stdbool.h>

#include "separatrix/context.h"

enum { SX_ISA_COUNT = SX_ISA_GENERIC + 1 };

extern const char *const sx_isa_names[SX_ISA_COUNT];

bool sx_isa_available(sx_isa isa);

/* The widest set this CPU has for SX_ISA_AUTO; any other as it is. */
sx_isa sx_isa_resolve(sx_isa isa);

/* Whether to use this set's VNNI: the CPU has it, and the path "kernels.vnni" is not disabled. */
bool sx_isa_takes_vnni(sx_isa isa);

#if defined(__x86_64__)
#define SX_KERNEL_FAMILY(type, name)                                \
    extern const type name##_avx512, name##_avx2, name##_generic;   \
    static inline const type *name##_for(sx_isa isa) {              \
        isa = sx_isa_resolve(isa);                                  \
        if (isa == SX_ISA_AVX512)                                   \
            return &name##_avx512;                                  \
        return isa == SX_ISA_AVX2 ? &name##_avx2 : &name##_generic; \
    }
#define SX_DOT_KERNEL_FAMILY(type, name)                                                \
    extern const type name##_avx512_vnni, name##_avx512, name##_avx2_vnni, name##_avx2, \
        name##_generic;                                                                 \
    static inline const type *name##_for(sx_isa isa) {                                  \
        isa = sx_isa_resolve(isa);                                                      \
        if (isa == SX_ISA_AVX512)                                                       \
            return sx_isa_takes_vnni(isa) ? &name##_avx512_vnni : &name##_avx512;       \
        if (isa == SX_ISA_AVX2)                                                         \
            return sx_isa_takes_vnni(isa) ? &name##_avx2_vnni : &name##_avx2;           \
        return &name##_generic;                                                         \
    }
#elif defined(__aarch64__)
#define SX_KERNEL_FAMILY(type, name)                                                \
    extern const type name##_neon, name##_generic;                                  \
    static inline const type *name##_for(sx_isa isa) {                              \
        return sx_isa_resolve(isa) == SX_ISA_NEON ? &name##_neon : &name##_generic; \
    }
#else
#define SX_KERNEL_FAMILY(type, name)                   \
    extern const type name##_generic;                  \
    static inline const type *name##_for(sx_isa isa) { \
        (void)isa;                                     \
        return &name##_generic;                        \
    }
#endif

#ifndef SX_DOT_KERNEL_FAMILY
#define SX_DOT_KERNEL_FAMILY SX_KERNEL_FAMILY
#endif

#endif
