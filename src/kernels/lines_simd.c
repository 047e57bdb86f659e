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

const sx_line_kernels SX_ISA_NAME(sx_lines) = {count};
