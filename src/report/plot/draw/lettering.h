/* Measuring and fitting text. gnuplot cannot say how wide a label will be, and an SVG is set in the
 * reader's font, so widths are estimated for DejaVu Sans, the widest of the usual ones. */
#ifndef SX_REPORT_PLOT_DRAW_LETTERING_H
#define SX_REPORT_PLOT_DRAW_LETTERING_H

#include "report/plot/draw/canvas.h"

enum { SX_MAX_LINES = 12 };

typedef struct {
    const char *lines[SX_MAX_LINES];
    size_t count;
    sx_font font;
    double width, height;
} sx_paragraph;

double sx_text_width(sx_font font, const char *text);

/* Breaks `text` into lines of at most `width`, at spaces where it can. What does not fit in
 * `max_lines` gives way to an ellipsis. NULL has no lines. */
sx_paragraph sx_paragraph_of(sx_arena *arena, sx_font font, const char *text, double width,
                             size_t max_lines);

/* `at` is on the paragraph's top edge, or the left edge of an upright one. */
void sx_paragraph_draw(sx_canvas *canvas, const sx_paragraph *paragraph, sx_spot at);

#endif
