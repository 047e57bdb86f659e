/* A shortcut for the plain decimal numbers that data files are made of. It gives exactly what
 * sx_scan_double would, or declines. It reads up to 8 bytes past a number, eight digits at once. */
#ifndef SX_DATA_DECIMAL_H
#define SX_DATA_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digits are read as little-endian words");

__extension__ typedef unsigned __int128 sx_uint128;

enum { SX_EXACT_TENS = 23, SX_RECIPROCALS = 28 };

/* 10^-k lies between mantissa and mantissa + 1 times 2^-shift, and mantissa has its top bit set. */
typedef struct {
    uint64_t mantissa;
    int shift;
} sx_reciprocal;

extern const double sx_exact_tens[SX_EXACT_TENS];
extern const sx_reciprocal sx_reciprocal_tens[SX_RECIPROCALS]; /* from k = 1 */

/* Each byte is a digit's value, the first digit in the lowest. Neighbours join into pairs, then
 * fours, then the whole. */
static inline uint64_t sx_eight_digits(uint64_t word) {
    word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (word * (10000ULL << 32 | 1)) >> 32;
}

/* Appends a run of digits to `*value`, which wraps past 19 of them, and returns its end. */
static inline const char *sx_scan_digits(const char *at, uint64_t *value) {
    static const uint64_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    for (;; at += 8) {
        uint64_t word = 0;
        memcpy(&word, at, sizeof word);
        word ^= 0x3030303030303030;
        uint64_t above_nine = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
        if (above_nine) {
            int top_bit = __builtin_ctzll(above_nine), count = top_bit >> 3;
            *value = *value * tens[count] + sx_eight_digits(word << 8 << (63 - top_bit));
            return at + count;
        }
        *value = *value * 100000000 + sx_eight_digits(word);
    }
}

/* The nearest double to digits / 10^k, with its sign. A 64-bit reciprocal pins the quotient between
 * two integers of over 60 bits; if both round to the same double, so does everything between them.
 */
static inline bool sx_divide_by_ten_to(uint64_t digits, int k, int64_t negative, double *value) {
    int zeros = __builtin_clzll(digits);
    int64_t low = (int64_t)((sx_uint128)(digits << zeros) * sx_reciprocal_tens[k].mantissa >> 66);
    uint64_t power_bits = (uint64_t)(1023 + 66 - zeros - sx_reciprocal_tens[k].shift) << 52;
    power_bits |= (uint64_t)negative << 63;
    double power = 0;
    memcpy(&power, &power_bits, sizeof power);
    *value = (double)low * power;
    return (double)low == (double)(low + 2);
}

/* Returns the byte after the number, or NULL to decline. -0 is read as 0, and no result is above
 * 1e38. */
__attribute__((always_inline)) static inline const char *
sx_quick_decimal(const char *at, char point, double *value) {
    int64_t negative = *at == '-';
    const char *first = at + negative;
    uint64_t digits = (uint64_t)(*first - '0');
    if (first[1] == point && digits <= 9) {
        at = first + 1;
    } else {
        digits = 0;
        at = sx_scan_digits(first, &digits);
    }
    int64_t count = at - first, exponent = 0;
    if (*at == point) {
        first = at + 1;
        at = sx_scan_digits(first, &digits);
        exponent = first - at;
        count -= exponent;
    }
    if ((*at | ' ') == 'e') {
        bool down = at[1] == '-';
        uint64_t written = 0;
        first = at + 1 + (down | (at[1] == '+'));
        at = sx_scan_digits(first, &written);
        if (at == first || at - first > 3)
            return NULL;
        exponent += (1 - 2 * down) * (int64_t)written;
    }
    if (count < 1 || count > 19)
        return NULL;

    /* Up to 15 digits and these powers are exact as doubles, so one operation rounds correctly. */
    if (count <= 15 || !digits) {
        double whole = (double)(((int64_t)digits ^ -negative) + negative);
        if (exponent <= -SX_EXACT_TENS || exponent >= SX_EXACT_TENS)
            return NULL;
        *value = exponent < 0 ? whole / sx_exact_tens[-exponent] : whole * sx_exact_tens[exponent];
        return at;
    }
    bool known = exponent < 0 && exponent > -SX_RECIPROCALS;
    return known && sx_divide_by_ten_to(digits, (int)-exponent, negative, value) ? at : NULL;
}

#endif
