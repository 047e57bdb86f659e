/* The words of a gnuplot script. Lengths are pixels of 1/96 inch, from the top left corner; the
 * script's functions X and Y turn them into gnuplot's screen coordinates. */
#ifndef SX_REPORT_PLOT_DRAW_SCRIPT_H
#define SX_REPORT_PLOT_DRAW_SCRIPT_H

#include <stdio.h>

#include "base/prose.h"
#include "report/plot/draw/style.h"

typedef enum { SX_IMAGE_SVG, SX_IMAGE_PNG, SX_IMAGE_PDF, SX_IMAGE_FORMAT_COUNT } sx_image_format;

/* gnuplot measures text by its number of characters, and so do we. */
enum { SX_FONT_SIZE = 12, SX_LINE_HEIGHT = 18 };
#define SX_CHARACTER_WIDTH 7.2

typedef struct {
    FILE *out;
    sx_arena *arena;
    sx_image_format format;
    double zoom; /* every length, font and marker comes out this many times as large */
} sx_script;

/* The commands that start a script for an image of this size before the zoom. It goes to standard
 * output. */
const char *sx_script_start(const sx_script *script, double width, double height);

/* A string constant that shows as `text` is, whatever it holds. */
const char *sx_script_string(const sx_script *script, const char *text);

const char *sx_script_font(const sx_script *script, int size, bool bold);

/* The properties of a style's line, and of its marker. */
const char *sx_script_line(const sx_script *script, sx_style style);
const char *sx_script_marker(const sx_script *script, sx_style style);

typedef struct {
    const char *text; /* printable, but for the newlines between its lines */
    size_t lines;
    double width;
} sx_wrapped;

/* Breaks text, which may be NULL, at spaces where it can. What exceeds `most_lines` is cut. */
sx_wrapped sx_wrap(sx_arena *arena, const char *text, double width, size_t most_lines);

#endif
