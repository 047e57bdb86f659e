/* The words of a gnuplot script. Lengths are pixels of 1/96 inch, from the top left corner; the
 * script's functions X and Y turn them into gnuplot's screen coordinates. */
#ifndef SX_REPORT_PLOT_DRAW_SCRIPT_H
#define SX_REPORT_PLOT_DRAW_SCRIPT_H

#include "report/markup.h"
#include "report/plot/draw/render.h"

/* gnuplot lays out text on a grid of characters. */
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

/* The properties of a style's line, and those with its marker's. */
const char *sx_script_line(const sx_script *script, sx_style style);
const char *sx_script_marker(const sx_script *script, sx_style style);

/* Printable lines of at most a width, from text that may be NULL. Of too many, the last but one
 * ends in an ellipsis: names often differ only at their end. */
sx_texts sx_wrap(sx_arena *arena, const char *text, double width, size_t most_lines);

/* A string constant of some lines. */
const char *sx_script_lines(const sx_script *script, sx_texts lines);

#endif
