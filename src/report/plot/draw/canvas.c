#include "report/plot/draw/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Each terminal measures text, markers, lines and dashes in its own units. These options bring all
 * to pixels: a PNG has two dots to a pixel, and a PDF half a point. */
static const struct {
    const char *name, *options;
    const char *size; /* turns a length in pixels into the terminal's */
    const char *bold; /* follows a font's name */
} terminals[SX_IMAGE_FORMAT_COUNT] = {
    [SX_IMAGE_SVG] = {"svg", "", "", " Bold"},
    [SX_IMAGE_PNG] = {"pngcairo", "fontscale 1.5 linewidth 2 pointscale 2.5 dashlength 1.7", "*2",
                      ":Bold"},
    [SX_IMAGE_PDF] = {"pdfcairo", "fontscale 0.375 pointscale 0.625", "/144.", ":Bold"},
};

/* The radius of a marker of size 1 beside a 10-pixel font. */
static const double MARKER_RADIUS = 3.75;

/* The script holds whole tenths, which print the same in every locale. */
static long tenths(double value) {
    return lround(value * 10);
}

static bool open_part(sx_script_part *part) {
    part->stream = open_memstream(&part->text, &part->size);
    return part->stream != NULL;
}

static bool close_part(sx_script_part *part) {
    if (!part->stream)
        return false;
    bool whole = !ferror(part->stream);
    return fclose(part->stream) == 0 && whole && part->text;
}

static bool close_parts(sx_canvas *canvas) {
    bool blocks = close_part(&canvas->blocks);
    bool labels = close_part(&canvas->labels);
    return close_part(&canvas->plot) && blocks && labels;
}

static void free_parts(sx_canvas *canvas) {
    free(canvas->blocks.text);
    free(canvas->labels.text);
    free(canvas->plot.text);
}

sx_status sx_canvas_open(sx_canvas *canvas, sx_image_format format, sx_arena *arena,
                         sx_error *error) {
    *canvas = (sx_canvas){.format = format, .arena = arena};
    if (open_part(&canvas->blocks) && open_part(&canvas->labels) && open_part(&canvas->plot))
        return SX_OK;
    close_parts(canvas);
    free_parts(canvas);
    return SX_OUT_OF_MEMORY(error);
}

static void end_block(sx_canvas *canvas) {
    if (canvas->block_count > 0)
        fputs("END\n", canvas->blocks.stream);
}

sx_status sx_canvas_close(sx_canvas *canvas, double width, double height, const char **script,
                          sx_error *error) {
    end_block(canvas);
    long wide = lround(width), high = lround(height);
    const char *size = terminals[canvas->format].size;
    *script = NULL;
    if (close_parts(canvas))
        *script = sx_arena_printf(
            canvas->arena,
            "set encoding utf8\n"
            "set terminal %s size %ld%s,%ld%s noenhanced font 'sans-serif,10' rounded "
            "background '#ffffff' %s\n"
            "unset key; unset tics; unset border; set margins 0,0,0,0\n"
            "set xrange [0:%ld]; set yrange [%ld:0]\n"
            "%s%splot %s\n",
            terminals[canvas->format].name, wide, size, high, size,
            terminals[canvas->format].options, 10 * wide, 10 * high, canvas->blocks.text,
            canvas->labels.text, canvas->plot.text);
    free_parts(canvas);
    return *script && !canvas->arena->failed ? SX_OK : SX_OUT_OF_MEMORY(error);
}

/* Inside single quotes gnuplot expands nothing: no backquoted command, macro or escape. Its SVG
 * terminal, though, copies "&#x" and "]]>" into the file as they are, where XML would read them. */
static void write_quoted(const sx_canvas *canvas, const char *text) {
    FILE *stream = canvas->labels.stream;
    bool xml = canvas->format == SX_IMAGE_SVG;
    fputc('\'', stream);
    for (const char *c = text; *c; c++) {
        if (*c == '\'')
            fputs("''", stream);
        else if (xml && (strncmp(c, "&#x", 3) == 0 || strncmp(c, "]]>", 3) == 0))
            fprintf(stream, "&#x%x;", (unsigned)*c);
        else
            fputc(*c, stream);
    }
    fputc('\'', stream);
}

void sx_canvas_text(sx_canvas *canvas, sx_spot at, sx_font font, const char *text) {
    static const char *const alignments[] = {"left", "center", "right"};
    const char *printable = sx_printable(canvas->arena, text);
    if (!printable || !*printable)
        return;
    fputs("set label ", canvas->labels.stream);
    write_quoted(canvas, printable);
    fprintf(canvas->labels.stream,
            " at %ld,%ld %s rotate by %d font 'sans-serif%s,%ld' textcolor '#%06x' front\n",
            tenths(at.x), tenths(at.y), alignments[font.align], font.upright ? 90 : 0,
            font.bold ? terminals[canvas->format].bold : "", lround(font.size), font.colour);
}

/* Starts a shape. Shapes drawn alike share one block of points, with blank lines between them. */
static void take_pen(sx_canvas *canvas, const char *pen) {
    if (strcmp(pen, canvas->pen) == 0) {
        fputc('\n', canvas->blocks.stream);
        return;
    }
    end_block(canvas);
    snprintf(canvas->pen, sizeof canvas->pen, "%s", pen);
    fprintf(canvas->blocks.stream, "$b%zu << END\n", canvas->block_count);
    fprintf(canvas->plot.stream, "%s$b%zu with %s", canvas->block_count > 0 ? ", " : "",
            canvas->block_count, pen);
    canvas->block_count++;
}

static void write_shape(sx_canvas *canvas, const char *pen, const sx_spot *spots, size_t count) {
    take_pen(canvas, pen);
    for (size_t i = 0; i < count; i++)
        fprintf(canvas->blocks.stream, "%ld %ld\n", tenths(spots[i].x), tenths(spots[i].y));
}

static uint32_t faded_colour(sx_style style) {
    return (uint32_t)lround(style.fade * 255) << 24 | style.colour;
}

void sx_canvas_line(sx_canvas *canvas, sx_style style, const sx_spot *spots, size_t count) {
    static const char *const dashes[] = {"solid", "(12,11)", "(1,7)", "(14,8,1,8)"};
    if (style.width <= 0 || count < 2)
        return;
    char pen[sizeof canvas->pen];
    snprintf(pen, sizeof pen, "lines linecolor '#%08x' linewidth %ld/10. dashtype %s",
             faded_colour(style), tenths(style.width), dashes[style.dash]);
    write_shape(canvas, pen, spots, count);
}

void sx_canvas_segment(sx_canvas *canvas, sx_style style, sx_spot from, sx_spot to) {
    sx_canvas_line(canvas, style, (sx_spot[]){from, to}, 2);
}

void sx_canvas_marker(sx_canvas *canvas, sx_style style, sx_spot at) {
    /* gnuplot's point types, filled and hollow, and the factor that evens out their weight. */
    static const struct {
        int filled, hollow;
        double scale;
    } types[] = {
        [SX_MARKER_CIRCLE] = {7, 6, 1},     [SX_MARKER_SQUARE] = {5, 4, 0.88},
        [SX_MARKER_TRIANGLE] = {9, 8, 1.1}, [SX_MARKER_DIAMOND] = {13, 12, 1},
        [SX_MARKER_NABLA] = {11, 10, 1.1},  [SX_MARKER_PENTAGON] = {15, 14, 1},
        [SX_MARKER_PLUS] = {1, 1, 1},       [SX_MARKER_CROSS] = {2, 2, 0.9},
    };
    if (style.marker == SX_MARKER_NONE)
        return;
    char pen[sizeof canvas->pen];
    snprintf(
        pen, sizeof pen, "points linecolor '#%08x' linewidth 1.3 pointtype %d pointsize %ld/100.",
        faded_colour(style), style.hollow ? types[style.marker].hollow : types[style.marker].filled,
        lround(100 * style.radius * types[style.marker].scale / MARKER_RADIUS));
    write_shape(canvas, pen, &at, 1);
}

void sx_canvas_area(sx_canvas *canvas, sx_style style, const sx_spot *corners, size_t count) {
    char pen[sizeof canvas->pen];
    snprintf(pen, sizeof pen,
             "filledcurves closed fillcolor '#%06x' fillstyle transparent solid %ld/100. noborder",
             style.colour, lround(100 * (1 - style.fade)));
    write_shape(canvas, pen, corners, count);
}

void sx_canvas_box(sx_canvas *canvas, sx_style style, sx_box box) {
    sx_spot corners[] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    sx_canvas_area(canvas, style, corners, SX_COUNT(corners));
}
