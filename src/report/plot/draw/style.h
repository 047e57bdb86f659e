/* Colours, markers and lines. The colours stay apart for colour-blind readers (they come from the
 * palettes of Okabe and Ito, and of Paul Tol), and markers repeat what they say. */
#ifndef SX_REPORT_PLOT_DRAW_STYLE_H
#define SX_REPORT_PLOT_DRAW_STYLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SX_INK = 0x1F2328,
    SX_MUTED = 0x59636E,
    SX_RULE = 0xAFB8C1,
    SX_GRID = 0xE8EBEE,
    SX_PAPER = 0xFFFFFF
};

typedef enum {
    SX_MARKER_NONE,
    SX_MARKER_CIRCLE,
    SX_MARKER_SQUARE,
    SX_MARKER_TRIANGLE,
    SX_MARKER_DIAMOND,
    SX_MARKER_NABLA,
    SX_MARKER_PENTAGON,
    SX_MARKER_CROSS
} sx_marker;

typedef enum { SX_SOLID, SX_DASHED, SX_DOTTED } sx_dash;

typedef struct {
    uint32_t colour; /* 0xRRGGBB */
    double fade;     /* 0 is opaque, 1 invisible */
    sx_marker marker;
    bool hollow;
    double radius; /* of the marker, in pixels */
    double width;  /* of the line, in pixels; 0 draws none */
    sx_dash dash;
} sx_style;

/* An algorithm's colour and marker. Its `second` line in a figure, such as another machine's, is
 * darker and dashed, with another marker. */
sx_style sx_algorithm_style(const char *algorithm, bool second);

/* For other series: each of the first SX_MAX_SERIES has a colour of its own. */
enum { SX_MAX_SERIES = 12 };
sx_style sx_series_style(size_t index);

/* A colour with a share of another mixed in. */
uint32_t sx_mix_colours(uint32_t colour, uint32_t other, double share);

/* For a limit or an ideal to compare with. */
sx_style sx_guide_style(void);

#endif
