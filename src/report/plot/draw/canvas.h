/* A sheet to draw on, kept as a gnuplot script. Lengths are pixels, from the top left corner.
 * Shapes are painted in the order given, and all text above them. */
#ifndef SX_REPORT_PLOT_DRAW_CANVAS_H
#define SX_REPORT_PLOT_DRAW_CANVAS_H

#include <stdio.h>

#include "base/arena.h"
#include "report/plot/draw/style.h"

typedef enum { SX_IMAGE_SVG, SX_IMAGE_PNG, SX_IMAGE_PDF, SX_IMAGE_FORMAT_COUNT } sx_image_format;

typedef struct {
    double x, y;
} sx_spot;

typedef struct {
    double left, top, right, bottom;
} sx_box;

typedef enum { SX_ALIGN_LEFT, SX_ALIGN_CENTRE, SX_ALIGN_RIGHT } sx_align;

typedef struct {
    double size;
    uint32_t colour;
    bool bold;
    sx_align align;
    bool upright; /* runs up the page */
} sx_font;

typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} sx_script_part;

typedef struct {
    sx_image_format format;
    sx_arena *arena;
    sx_script_part blocks, labels, plot;
    char pen[160]; /* how the open block of points is drawn */
    size_t block_count;
} sx_canvas;

/* An open canvas must not move. */
sx_status sx_canvas_open(sx_canvas *canvas, sx_image_format format, sx_arena *arena,
                         sx_error *error);

/* Ends the canvas, also on failure, and gives the script, in the arena. It writes the image to
 * standard output. */
sx_status sx_canvas_close(sx_canvas *canvas, double width, double height, const char **script,
                          sx_error *error);

/* `at` is halfway up the line. Any text is safe, and shows as it is. */
void sx_canvas_text(sx_canvas *canvas, sx_spot at, sx_font font, const char *text);

void sx_canvas_line(sx_canvas *canvas, sx_style style, const sx_spot *spots, size_t count);
void sx_canvas_segment(sx_canvas *canvas, sx_style style, sx_spot from, sx_spot to);
void sx_canvas_marker(sx_canvas *canvas, sx_style style, sx_spot at);
void sx_canvas_area(sx_canvas *canvas, sx_style style, const sx_spot *corners, size_t count);
void sx_canvas_box(sx_canvas *canvas, sx_style style, sx_box box);

#endif
