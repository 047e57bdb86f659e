#include "report/markup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"

enum { LONGEST_ESCAPE = 18 };

/* A bracket or star after a line's closing \\ would be its argument, and two hyphens a dash. */
static char *put_latex(char *out, const char *at) {
    static const char *const commands[128] = {['\\'] = "\\textbackslash{}",
                                              ['~'] = "\\textasciitilde{}",
                                              ['^'] = "\\textasciicircum{}",
                                              ['<'] = "\\textless{}",
                                              ['>'] = "\\textgreater{}",
                                              ['|'] = "\\textbar{}",
                                              ['"'] = "\\texttt{\"}",
                                              ['`'] = "\\`{}",
                                              ['['] = "{[}",
                                              ['*'] = "{*}"};
    if ((unsigned char)*at < SX_COUNT(commands) && commands[(unsigned char)*at])
        return stpcpy(out, commands[(unsigned char)*at]);
    if (strchr("#$%&_{}", *at))
        *out++ = '\\';
    *out++ = *at;
    return at[0] == at[1] && strchr("-',", *at) ? stpcpy(out, "{}") : out;
}

/* An underscore within a word is no emphasis. What starts a block counts only at the start, digits
 * aside, and the marks of an address would make it a link. */
static char *put_markdown(char *out, const char *text, const char *at) {
    bool inner = at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
    bool opens_block = at == text ? strchr("-+=", *at) != NULL
                                  : strchr(".)", *at) && !isdigit((unsigned char)at[1]) &&
                                        at == text + strspn(text, "0123456789");
    bool links = strncmp(at, "://", 3) == 0 || (at >= text + 3 && strncmp(at - 3, "www.", 4) == 0);
    if (strchr("\\`*[]<>|&#~$@", *at) || (*at == '_' && !inner) || opens_block || links)
        *out++ = '\\';
    *out++ = *at;
    return out;
}

const char *sx_marked_up(sx_arena *arena, sx_report_format format, const char *text, bool figure) {
    static const char *const signs[][3] = {
        {"+-", "± ", "$\\pm$ "}, {" us", " µs", " $\\mu$s"}, {"x", "×", "$\\times$"}};
    const char *plain = text;
    while (*plain >= ' ' && *plain <= '~')
        plain++;
    text = *plain ? sx_or_empty(sx_printable(arena, text)) : text;
    if (format == SX_AS_TEXT)
        return text;
    char *marked = SX_NEW(arena, char, LONGEST_ESCAPE *strlen(text) + 1), *out = marked;
    if (!marked)
        return "";
    for (const char *at = text; *at;) {
        size_t s = figure ? 0 : SX_COUNT(signs);
        while (s < SX_COUNT(signs) && strncmp(at, signs[s][0], strlen(signs[s][0])) != 0)
            s++;
        if (s < SX_COUNT(signs)) {
            out = stpcpy(out, signs[s][format == SX_AS_LATEX ? 2 : 1]);
            at += strlen(signs[s][0]);
        } else {
            out = format == SX_AS_LATEX ? put_latex(out, at) : put_markdown(out, text, at);
            at++;
        }
    }
    *out = '\0';
    return marked;
}

/* Adds the width of the first character, and returns its bytes. */
static size_t step_over(const char *text, size_t *width) {
    utf8proc_int32_t character;
    utf8proc_ssize_t bytes = utf8proc_iterate((const uint8_t *)text, -1, &character);
    *width += (size_t)utf8proc_charwidth(character);
    return (size_t)bytes;
}

size_t sx_text_width(const char *text) {
    size_t width = 0;
    while (*text)
        text += step_over(text, &width);
    return width;
}

size_t sx_line_length(const char *text, size_t columns) {
    size_t length = 0, space = 0, width = 0;
    while (text[length]) {
        space = text[length] == ' ' ? length : space;
        size_t bytes = step_over(text + length, &width);
        if (width > columns && length > 0)
            return space ? space : length;
        length += bytes;
    }
    return length;
}

bool sx_capture_start(sx_capture *capture, sx_arena *arena) {
    *capture = (sx_capture){0};
    capture->stream = open_memstream(&capture->bytes, &capture->size);
    arena->failed |= !capture->stream;
    return capture->stream != NULL;
}

const char *sx_capture_end(sx_capture *capture, sx_arena *arena) {
    arena->failed |= ferror(capture->stream) != 0;
    arena->failed |= fclose(capture->stream) != 0 || !capture->bytes;
    const char *text = arena->failed ? "" : sx_arena_text(arena, capture->bytes, capture->size);
    free(capture->bytes);
    return sx_or_empty(text);
}
