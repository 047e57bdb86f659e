/* Instruction sets, and how a family of kernels is chosen for one.
 *
 * Every src/kernels/NAME_simd.c is compiled once per instruction set. It includes
 * "kernels/simd/simd.h" and defines one table, `const TYPE SX_ISA_NAME(NAME) = {...}`. The family's
 * header declares the tables with SX_KERNEL_FAMILY(TYPE, NAME), which also gives NAME_for(isa). */
#ifndef SX_KERNELS_ISA_H
#define SX_KERNELS_ISA_H

#include <stdbool.h>

#include "separatrix/context.h"

enum { SX_ISA_COUNT = SX_ISA_GENERIC + 1 };

extern const char *const sx_isa_names[SX_ISA_COUNT];

bool sx_isa_available(sx_isa isa);

/* The widest set this CPU has for SX_ISA_AUTO; any other as it is. */
sx_isa sx_isa_resolve(sx_isa isa);

#if defined(__x86_64__)
#define SX_KERNEL_FAMILY(type, name)                                \
    extern const type name##_avx512, name##_avx2, name##_generic;   \
    static inline const type *name##_for(sx_isa isa) {              \
        isa = sx_isa_resolve(isa);                                  \
        if (isa == SX_ISA_AVX512)                                   \
            return &name##_avx512;                                  \
        return isa == SX_ISA_AVX2 ? &name##_avx2 : &name##_generic; \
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

#endif
