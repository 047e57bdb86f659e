#include "data/decimal.h"

const double sx_exact_tens[SX_EXACT_TENS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                             1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                             1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* 10^-k is 2^-k / 5^k. */
#define TOP_BIT(five_to_k) (127 - __builtin_clzll(five_to_k))
#define RECIPROCAL(k, five_to_k)                                            \
    [k] = {(uint64_t)(((sx_uint128)1 << TOP_BIT(five_to_k)) / (five_to_k)), \
           TOP_BIT(five_to_k) + (k)}

const sx_reciprocal sx_reciprocal_tens[SX_RECIPROCALS] = {RECIPROCAL(1, 5),
                                                          RECIPROCAL(2, 25),
                                                          RECIPROCAL(3, 125),
                                                          RECIPROCAL(4, 625),
                                                          RECIPROCAL(5, 3125),
                                                          RECIPROCAL(6, 15625),
                                                          RECIPROCAL(7, 78125),
                                                          RECIPROCAL(8, 390625),
                                                          RECIPROCAL(9, 1953125),
                                                          RECIPROCAL(10, 9765625),
                                                          RECIPROCAL(11, 48828125),
                                                          RECIPROCAL(12, 244140625),
                                                          RECIPROCAL(13, 1220703125),
                                                          RECIPROCAL(14, 6103515625),
                                                          RECIPROCAL(15, 30517578125),
                                                          RECIPROCAL(16, 152587890625),
                                                          RECIPROCAL(17, 762939453125),
                                                          RECIPROCAL(18, 3814697265625),
                                                          RECIPROCAL(19, 19073486328125),
                                                          RECIPROCAL(20, 95367431640625),
                                                          RECIPROCAL(21, 476837158203125),
                                                          RECIPROCAL(22, 2384185791015625),
                                                          RECIPROCAL(23, 11920928955078125),
                                                          RECIPROCAL(24, 59604644775390625),
                                                          RECIPROCAL(25, 298023223876953125),
                                                          RECIPROCAL(26, 1490116119384765625),
                                                          RECIPROCAL(27, 7450580596923828125)};
