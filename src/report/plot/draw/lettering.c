#include "report/plot/draw/lettering.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

static const double LINE_SPACING = 1.35;

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* A UTF-8 character's width is counted at its first byte. */
static double byte_width(sx_font font, char byte) {
    double ems = 0.64;
    if (continues_character(byte))
        ems = 0;
    else if ((unsigned char)byte >= 0xE0 || strchr("%@MWm", byte))
        ems = 1;
    else if (strchr(" ',.:;/\\|IJijl", byte))
        ems = 0.33;
    else if (strchr("!()-[]frt", byte))
        ems = 0.41;
    else if ((unsigned char)byte >= 0xC0 || strchr("#&+<=>^~w", byte))
        ems = 0.84;
    else if (byte >= 'A' && byte <= 'Z')
        ems = 0.74;
    return ems * font.size * (font.bold ? 1.14 : 1);
}

double sx_text_width(sx_font font, const char *text) {
    double width = 0;
    for (; *text; text++)
        width += byte_width(font, *text);
    return width;
}

/* The bytes of the most characters that fit, and at least of one. */
static size_t bytes_within(sx_font font, const char *text, double width) {
    size_t length = 0;
    for (; text[length]; length++) {
        width -= byte_width(font, text[length]);
        if (width < -1e-6 && length > 0 && !continues_character(text[length]))
            break;
    }
    return length;
}

static size_t line_length(sx_font font, const char *text, double width) {
    size_t length = bytes_within(font, text, width);
    if (!text[length])
        return length;
    for (size_t end = length; end > 0; end--)
        if (text[end] == ' ')
            return end;
    return length;
}

sx_paragraph sx_paragraph_of(sx_arena *arena, sx_font font, const char *text, double width,
                             size_t max_lines) {
    sx_paragraph paragraph = {.font = font};
    max_lines = sx_min(max_lines, SX_MAX_LINES);
    /* Measured as it will show: a byte that is not text becomes a wide U+FFFD. */
    text = text ? sx_printable(arena, text) : NULL;
    while (text && *text && paragraph.count < max_lines) {
        size_t length = line_length(font, text, width);
        bool cut = text[length] && paragraph.count + 1 == max_lines;
        if (cut)
            length = bytes_within(font, text, width - font.size);
        const char *line = sx_arena_printf(arena, "%.*s%s", (int)length, text, cut ? "…" : "");
        if (!line)
            break;
        paragraph.lines[paragraph.count++] = line;
        paragraph.width = fmax(paragraph.width, sx_text_width(font, line));
        paragraph.height += LINE_SPACING * font.size;
        text += length + strspn(text + length, " ");
    }
    return paragraph;
}

void sx_paragraph_draw(sx_canvas *canvas, const sx_paragraph *paragraph, sx_spot at) {
    for (size_t i = 0; i < paragraph->count; i++) {
        double offset = ((double)i + 0.5) * LINE_SPACING * paragraph->font.size;
        sx_spot line = paragraph->font.upright ? (sx_spot){at.x + offset, at.y}
                                               : (sx_spot){at.x, at.y + offset};
        sx_canvas_text(canvas, line, paragraph->font, paragraph->lines[i]);
    }
}
