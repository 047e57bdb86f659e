/* Finding lines and fields in text at the speed of memory. */
#ifndef SX_KERNELS_LINES_H
#define SX_KERNELS_LINES_H

#include "kernels/isa.h"

enum { SX_STOP_WINDOW = 64, SX_SPARE_STOPS = 8 };

typedef struct {
    /* Line ends among `size` bytes: LF, CR LF or a lone CR. It also reads the byte after them. */
    size_t (*count)(const char *text, size_t size);
    size_t (*occurrences)(const char *text, size_t size, char byte);
    /* Lists where the line ends, zero bytes and delimiters are, and returns how many. A space as
     * the delimiter stands for tabs too. `size` is rounded up to whole windows, and `places` needs
     * room for that many and SX_SPARE_STOPS more. */
    size_t (*stops)(const char *text, size_t size, char delimiter, uint16_t *places);
} sx_line_kernels;

SX_KERNEL_FAMILY(sx_line_kernels, sx_lines)

#endif
