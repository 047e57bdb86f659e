/* Vector types of SX_VECTOR_BYTES bytes, with their loads, stores and broadcasts. A cast between
 * two of them keeps the bits. */
#ifndef SX_KERNELS_SIMD_TYPES_H
#define SX_KERNELS_SIMD_TYPES_H

#include <stddef.h>
#include <stdint.h>

#define SX_INLINE static inline __attribute__((always_inline))

/* Before a loop with a constant trip count, so that arrays of vectors stay in registers. A
 * sanitized build gains nothing by it, and takes far longer to compile. */
#if defined(__SANITIZE_ADDRESS__)
#define SX_UNROLL
#elif defined(__clang__)
#define SX_UNROLL _Pragma("unroll")
#else
#define SX_UNROLL _Pragma("GCC unroll 32")
#endif

/* Such a loop, from 0 to before `count`. */
#define SX_EACH(i, count) SX_UNROLL for (size_t i = 0; (i) < (count); (i)++)

enum { VF_LANES = SX_VECTOR_BYTES / 4, VD_LANES = SX_VECTOR_BYTES / 8 };

/* Loads and stores need no alignment. Subtracting zero broadcasts and keeps the sign of -0. */
#define SX_VECTOR(type, item)                                                   \
    typedef item type __attribute__((vector_size(SX_VECTOR_BYTES), may_alias)); \
    typedef item type##_loose                                                   \
        __attribute__((vector_size(SX_VECTOR_BYTES), may_alias, aligned(1)));   \
    SX_INLINE type type##_load(const item from[]) {                             \
        return *(const type##_loose *)from;                                     \
    }                                                                           \
    SX_INLINE void type##_store(item to[], type v) {                            \
        *(type##_loose *)to = v;                                                \
    }                                                                           \
    SX_INLINE type type##_set(item value) {                                     \
        return value - (type){0};                                               \
    }

SX_VECTOR(vf, float)
SX_VECTOR(vd, double)
SX_VECTOR(vb, int8_t)
SX_VECTOR(vs, int16_t)
SX_VECTOR(vw, uint16_t)
SX_VECTOR(vi, int32_t)
SX_VECTOR(vu, uint32_t)
SX_VECTOR(vq, uint64_t)

#endif
