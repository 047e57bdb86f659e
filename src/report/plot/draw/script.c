#include "report/plot/draw/script.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

/* Of a marker of size 1 in the SVG terminal, to which the others are scaled. */
static const double MARKER_RADIUS = 4.5;

/* Each terminal measures text, markers, lines and dashes in its own units. */
static const char *terminal_of(const sx_script *script, double width, double height) {
    double zoom = script->zoom;
    if (script->format == SX_IMAGE_SVG)
        return SX_PHRASE(script->arena, "svg size %.0f,%.0f linewidth %g", width, height, zoom);
    if (script->format == SX_IMAGE_PDF)
        return SX_PHRASE(script->arena,
                         "pdfcairo size %g,%g fontscale 0.5625 linewidth %g pointscale 1.125",
                         width / 96, height / 96, 1.5 * zoom);
    double dots = width < 700 ? 4 : 2; /* to a pixel: a small figure is for print */
    return SX_PHRASE(
        script->arena,
        "pngcairo size %.0f,%.0f fontscale %g linewidth %g pointscale %g dashlength %g",
        dots * width, dots * height, 0.75 * dots, dots * zoom, 1.5 * dots, 0.85 * dots * zoom);
}

const char *sx_script_start(const sx_script *script, double width, double height) {
    return SX_PHRASE(script->arena,
                     "set encoding utf8\n"
                     "set terminal %s noenhanced font '%s' rounded background 'white'\n"
                     "X(x) = x / %.1f; Y(y) = 1 - y / %.1f\n",
                     terminal_of(script, script->zoom * width, script->zoom * height),
                     sx_script_font(script, SX_FONT_SIZE, false), width, height);
}

/* Punctuation is written in octal, so that gnuplot sees no quote, backquote or macro in it. Its SVG
 * terminal copies "&#x" and "]]>" into the file as they are, where XML would read them. */
const char *sx_script_string(const sx_script *script, const char *text) {
    char *string = SX_NEW(script->arena, char, 6 * strlen(text) + 3), *end = string;
    if (!string)
        return "";
    *end++ = '"';
    for (; *text; text++) {
        bool markup = strncmp(text, "&#x", 3) == 0 || strncmp(text, "]]>", 3) == 0;
        if (markup && script->format == SX_IMAGE_SVG)
            end += snprintf(end, 7, "&#x%x;", (unsigned)*text);
        else if (strchr("\"'`@#$;\\\n", *text))
            end += snprintf(end, 7, "\\0%03o", (unsigned)*text);
        else
            *end++ = *text;
    }
    memcpy(end, "\"", 2);
    return string;
}

const char *sx_script_font(const sx_script *script, int size, bool bold) {
    const char *weight = script->format == SX_IMAGE_SVG ? " Bold" : ":Bold";
    return SX_PHRASE(script->arena, "sans-serif%s,%.3g", bold ? weight : "", script->zoom * size);
}

static uint32_t faded_colour(sx_style style) {
    return (uint32_t)lround(style.fade * 255) << 24 | style.colour;
}

const char *sx_script_line(const sx_script *script, sx_style style) {
    static const char *const dashes[] = {"solid", "(12,11)", "(1,7)"};
    return SX_PHRASE(script->arena, "linecolor '#%08x' linewidth %g dashtype %s",
                     faded_colour(style), style.width, dashes[style.dash]);
}

const char *sx_script_marker(const sx_script *script, sx_style style) {
    /* gnuplot's point types, filled and hollow, and the factor that evens out their weight. */
    static const struct {
        int filled, hollow;
        double scale;
    } types[] = {
        [SX_MARKER_CIRCLE] = {7, 6, 1},     [SX_MARKER_SQUARE] = {5, 4, 0.88},
        [SX_MARKER_TRIANGLE] = {9, 8, 1.1}, [SX_MARKER_DIAMOND] = {13, 12, 1.1},
        [SX_MARKER_NABLA] = {11, 10, 1.1},  [SX_MARKER_PENTAGON] = {15, 14, 1.1},
        [SX_MARKER_CROSS] = {2, 2, 1.15},
    };
    style.width = style.width > 0 ? style.width : 1.4;
    return SX_PHRASE(script->arena, "%s pointtype %d pointsize %.2f", sx_script_line(script, style),
                     style.hollow ? types[style.marker].hollow : types[style.marker].filled,
                     script->zoom * style.radius * types[style.marker].scale / MARKER_RADIUS);
}

sx_texts sx_wrap(sx_arena *arena, const char *text, double width, size_t most_lines) {
    sx_texts lines = {0};
    for (text = sx_or_empty(sx_printable(arena, sx_or_empty(text))); *text;) {
        size_t length = sx_line_length(text, (size_t)fmax(width / SX_CHARACTER_WIDTH, 1));
        sx_sentence(&lines, arena, "%.*s", (int)length, text);
        text += length + strspn(text + length, " ");
    }
    if (lines.count > most_lines) {
        lines.at[most_lines - 1] = lines.at[lines.count - 1];
        lines.at[most_lines - 2] = SX_PHRASE(arena, "%s…", lines.at[most_lines - 2]);
        lines.count = most_lines;
    }
    return lines;
}

const char *sx_script_lines(const sx_script *script, sx_texts lines) {
    const char *text = "";
    for (size_t i = 0; i < lines.count; i++)
        text = sx_joined(script->arena, text, "\n", lines.at[i]);
    return sx_script_string(script, text);
}
