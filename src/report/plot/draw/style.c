#include "report/plot/draw/style.h"

#include <math.h>
#include <string.h>

static sx_style line_style(uint32_t colour, sx_marker marker, sx_dash dash) {
    /* A circle shows around the square that covers it, as Pocket's often does PLA's. */
    double radius = marker == SX_MARKER_CIRCLE ? 4.7 : 4;
    return (sx_style){
        .colour = colour, .marker = marker, .radius = radius, .width = 1.8, .dash = dash};
}

uint32_t sx_mix_colours(uint32_t colour, uint32_t other, double share) {
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double part = (1 - share) * (colour >> shift & 0xFF) + share * (other >> shift & 0xFF);
        mixed |= (uint32_t)lround(part) << shift;
    }
    return mixed;
}

sx_style sx_algorithm_style(const char *algorithm, bool second) {
    static const struct {
        const char *name;
        uint32_t colour;
        sx_marker marker, second_marker;
    } styles[] = {{"pla", 0x0072B2, SX_MARKER_CIRCLE, SX_MARKER_PENTAGON},
                  {"pocket", 0xD55E00, SX_MARKER_SQUARE, SX_MARKER_DIAMOND},
                  {"smo", 0x009E73, SX_MARKER_TRIANGLE, SX_MARKER_NABLA},
                  {"smo-simplified", 0xCC79A7, SX_MARKER_DIAMOND, SX_MARKER_SQUARE},
                  {NULL, SX_MUTED, SX_MARKER_PENTAGON, SX_MARKER_CIRCLE}};
    size_t i = 0;
    while (styles[i].name && strcmp(styles[i].name, algorithm) != 0)
        i++;
    return second ? line_style(sx_mix_colours(styles[i].colour, 0, 0.45), styles[i].second_marker,
                               SX_DASHED)
                  : line_style(styles[i].colour, styles[i].marker, SX_SOLID);
}

sx_style sx_series_style(size_t index) {
    static const uint32_t colours[SX_MAX_SERIES] = {0x332288, 0xE69F00, 0x56B4E9, 0xAA3377,
                                                    0x117733, 0x555555, 0xEE6677, 0x44AA99,
                                                    0x999933, 0x0072B2, 0x7F3B08, 0xCC79A7};
    const size_t shapes = SX_MARKER_PENTAGON;
    return line_style(colours[index % SX_MAX_SERIES], (sx_marker)(1 + index % shapes),
                      (sx_dash)(index / shapes % (SX_DOTTED + 1)));
}

sx_style sx_guide_style(void) {
    return (sx_style){.colour = SX_MUTED, .width = 1.3, .dash = SX_DASHED};
}
