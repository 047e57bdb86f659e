#include "report/plot/draw/style.h"

#include <string.h>

#include "base/error.h"

typedef struct {
    const char *name, *title;
    uint32_t colour;
    sx_marker marker;
} algorithm_look;

static const algorithm_look algorithms[] = {
    {"pla", "PLA", 0x0072B2, SX_MARKER_CIRCLE},
    {"pocket", "Pocket", 0xD55E00, SX_MARKER_SQUARE},
    {"smo", "SMO", 0x009E73, SX_MARKER_TRIANGLE},
    {"smo-simplified", "simplified SMO", 0xCC79A7, SX_MARKER_DIAMOND},
};

static algorithm_look look_of(const char *name) {
    for (size_t i = 0; i < SX_COUNT(algorithms); i++)
        if (strcmp(algorithms[i].name, name) == 0)
            return algorithms[i];
    return (algorithm_look){name, name, SX_MUTED, SX_MARKER_PENTAGON};
}

static sx_style line_style(uint32_t colour, sx_marker marker, size_t variant) {
    return (sx_style){
        .colour = colour,
        .marker = marker,
        .hollow = (variant + variant / SX_DASH_COUNT) % 2 == 1,
        /* A circle shows around the square that covers it, as Pocket's often does PLA's. */
        .radius = marker == SX_MARKER_CIRCLE ? 4.7 : 4,
        .width = 1.8,
        .dash = (sx_dash)(variant % SX_DASH_COUNT)};
}

sx_style sx_algorithm_style(const char *algorithm, size_t variant) {
    algorithm_look look = look_of(algorithm);
    return line_style(look.colour, look.marker, variant);
}

sx_style sx_series_style(size_t index) {
    static const struct {
        uint32_t colour;
        sx_marker marker;
    } looks[] = {{0x332288, SX_MARKER_NABLA},    {0xE69F00, SX_MARKER_PENTAGON},
                 {0x56B4E9, SX_MARKER_DIAMOND},  {0x882255, SX_MARKER_CIRCLE},
                 {0x999933, SX_MARKER_TRIANGLE}, {0x444444, SX_MARKER_SQUARE}};
    size_t look = index % SX_COUNT(looks);
    return line_style(looks[look].colour, looks[look].marker, index / SX_COUNT(looks));
}

sx_style sx_guide_style(void) {
    return (sx_style){.colour = SX_MUTED, .width = 1.3, .dash = SX_DASHED};
}

const char *sx_algorithm_title(const char *algorithm) {
    return look_of(algorithm).title;
}
