/* Loops that do nothing but load one part of the machine, in order to measure it. */
#ifndef SX_KERNELS_PROBE_H
#define SX_KERNELS_PROBE_H

#include <stddef.h>
#include <stdint.h>

#include "kernels/isa.h"

enum { SX_PROBE_WORDS = 256 };

/* Each returns a value that depends on all of its work, so that none can be optimised away. */
typedef struct {
    /* Rounds of independent single-precision multiply-adds, in registers. */
    float (*multiply_add)(size_t rounds, float factor);
    double flops_per_round;

    /* The sum of `count` words, a multiple of SX_PROBE_WORDS. */
    uint64_t (*sum)(const uint64_t *words, size_t count);
} sx_probe_kernels;

SX_KERNEL_FAMILY(sx_probe_kernels, sx_probe)

#endif
