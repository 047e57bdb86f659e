#include "kernels/lines.h"

#include "kernels/simd/simd.h"

static size_t count(const char *text, size_t size) {
    const int8_t *bytes = (const int8_t *)text;
    size_t total = 0, i = 0;
    while (size - i >= SX_VECTOR_BYTES) {
        vb sums = vb_set(0); /* a true comparison is -1, and a lane holds INT8_MAX of them */
        for (int step = 0; step < INT8_MAX && size - i >= SX_VECTOR_BYTES; step++) {
            vb here = vb_load(bytes + i), next = vb_load(bytes + i + 1);
            sums -= (vb)((here == '\n') | ((here == '\r') & (next != '\n')));
            i += SX_VECTOR_BYTES;
        }
        for (int lane = 0; lane < SX_VECTOR_BYTES; lane++)
            total += (uint8_t)sums[lane];
    }
    for (; i < size; i++)
        total += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    return total;
}

static size_t occurrences(const char *text, size_t size, char byte) {
    size_t total = 0, i = 0;
    for (; size - i >= SX_VECTOR_BYTES; i += SX_VECTOR_BYTES)
        total += (size_t)__builtin_popcountll(
            vb_eq_bits(vb_load((const int8_t *)text + i), vb_set((int8_t)byte)));
    for (; i < size; i++)
        total += text[i] == byte;
    return total;
}

SX_INLINE uint64_t stops_in_window(const char *text, int8_t delimiter, int8_t twin) {
    uint64_t bits = 0;
    SX_UNROLL
    for (int i = 0; i < SX_STOP_WINDOW; i += SX_VECTOR_BYTES) {
        vb bytes = vb_load((const int8_t *)text + i);
        vb hits = (vb)((bytes == '\n') | (bytes == '\r') | (bytes == 0) | (bytes == delimiter) |
                       (bytes == twin));
        bits |= vb_eq_bits(hits, vb_set(-1)) << i;
    }
    return bits;
}

/* Writes SX_SPARE_STOPS places at a time, wanted or not: a branch for each would be mispredicted.
 */
static size_t stops(const char *text, size_t size, char delimiter, uint16_t *places) {
    int8_t twin = (int8_t)(delimiter == ' ' ? '\t' : delimiter);
    size_t total = 0;
    for (size_t at = 0; at < size; at += SX_STOP_WINDOW) {
        uint64_t bits = stops_in_window(text + at, (int8_t)delimiter, twin);
        uint16_t *out = places + total;
        total += (size_t)__builtin_popcountll(bits);
        do {
            SX_UNROLL
            for (int i = 0; i < SX_SPARE_STOPS; i++, bits &= bits - 1)
                *out++ = (uint16_t)(at + (size_t)__builtin_ctzll(bits | 1ULL << 63));
        } while (bits);
    }
    return total;
}

const sx_line_kernels SX_ISA_NAME(sx_lines) = {count, occurrences, stops};
