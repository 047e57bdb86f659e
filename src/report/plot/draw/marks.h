/* The layers of a panel, drawn inside its frame. */
#ifndef SX_REPORT_PLOT_DRAW_MARKS_H
#define SX_REPORT_PLOT_DRAW_MARKS_H

#include "report/plot/draw/lettering.h"
#include "report/plot/draw/ruler.h"

#define SX_SMALL_FONT ((sx_font){.size = 12, .colour = SX_MUTED})
enum { SX_TIMEOUT_STRIP = 18, SX_SAMPLE_WIDTH = 28 };

/* A panel with its place on the canvas. */
typedef struct {
    const sx_panel *panel;
    sx_ruler x, y;
    sx_box box;
    bool has_strip; /* for time-outs */
} sx_frame;

void sx_draw_layers(sx_canvas *canvas, const sx_frame *frame);

/* What stands for a layer in a legend, centred on `at`. */
void sx_draw_sample(sx_canvas *canvas, const sx_plot_layer *layer, sx_spot at);

#endif
