/* Counting lines of text at the speed of memory. */
#ifndef SX_KERNELS_LINES_H
#define SX_KERNELS_LINES_H

#include "kernels/isa.h"

typedef struct {
    /* Line ends among `size` bytes: LF, CR LF or a lone CR. It also reads the byte after them. */
    size_t (*count)(const char *text, size_t size);
} sx_line_kernels;

SX_KERNEL_FAMILY(sx_line_kernels, sx_lines)

#endif
