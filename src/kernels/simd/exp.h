/* Powers of two with the same bits on every instruction set. For e^x, scale x by SX_LOG2_E.
 *
 * x splits into a whole number, which goes into the exponent field, and a rest within +-0.5, whose
 * power a polynomial gives. 2^0 is exactly 1. vd_exp2 raises its argument to a floor that keeps
 * results, and their products with a coefficient, clear of slow subnormal numbers. */
#ifndef SX_KERNELS_SIMD_EXP_H
#define SX_KERNELS_SIMD_EXP_H

#include "kernels/simd/simd.h"

#define SX_LOG2_E 1.4426950408889634

/* The terms go from the highest degree down to the constant. */
SX_INLINE vf vf_exp2_by(vf x, const float *terms, int degree) {
    vf shifted = x + 0x1.8p23F; /* its low bits are the nearest whole number */
    vf rest = x - (shifted - 0x1.8p23F);
    vf power = vf_set(terms[0]);
    SX_UNROLL
    for (int i = 1; i <= degree; i++)
        power = vf_fma(power, rest, vf_set(terms[i]));
    return (vf)((vu)power + ((vu)shifted << 23));
}

/* Relative error under 4e-7. x must be from -125 to 127. */
SX_INLINE vf vf_exp2_within(vf x) {
    static const float terms[] = {0.0013381303F, 0.0096663685F, 0.05550381F,
                                  0.24022349F,   0.69314718F,   1};
    return vf_exp2_by(x, terms, 5);
}

/* The same with an error under 3.2e-6. */
SX_INLINE vf vf_exp2_roughly(vf x) {
    static const float terms[] = {0.009582853F, 0.055906426F, 0.24024099F, 0.69312418F, 1};
    return vf_exp2_by(x, terms, 4);
}

/* Relative error under 3e-16 for x from -900 to 1023. */
SX_INLINE vd vd_exp2(vd x) {
    static const double terms[] = {7.072585949269223e-09,
                                   1.0178062445845774e-07,
                                   1.321544258792169e-06,
                                   1.525273382983612e-05,
                                   0.0001540353044173605,
                                   0.0013333558146416936,
                                   0.009618129107606888,
                                   0.0555041086648216,
                                   0.24022650695910097,
                                   0.6931471805599453,
                                   1};
    x = vd_max(x, vd_set(-900));
    vd shifted = x + 0x1.8p52, rest = x - (shifted - 0x1.8p52);
    vd power = vd_set(4.4549605981865186e-10);
    SX_UNROLL
    for (int i = 0; i < 11; i++)
        power = vd_fma(power, rest, vd_set(terms[i]));
    return (vd)((vq)power + ((vq)shifted << 52));
}

#endif
