#include "report/terminal.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/prose.h"
#include "base/text.h"

enum { WIDTH = 80, INDENT = 2, USUAL_GAP = 2, MOST_COLUMNS = 192 };

/* In characters, not bytes. */
static size_t width_of(const char *text, size_t length) {
    size_t width = 0;
    for (size_t i = 0; i < length; i++)
        width += ((unsigned char)text[i] & 0xC0) != 0x80;
    return width;
}

static const char *printable(sx_terminal *terminal, const char *text) {
    const char *at = text;
    while (*at >= ' ' && *at <= '~')
        at++;
    const char *mended = *at ? sx_printable(terminal->arena, text) : text;
    return sx_or_empty(mended);
}

static void wrap(sx_terminal *terminal, const char *text) {
    size_t indent = strspn(text, " "), column = indent;
    fprintf(terminal->stream, "%*s", (int)indent, "");
    text = printable(terminal, text + indent);
    for (bool first = true; *text; first = false) {
        size_t length = strcspn(text, " "), width = width_of(text, length);
        if (!first && column + 1 + width > WIDTH) {
            column = indent ? indent + INDENT : 0;
            fprintf(terminal->stream, "\n%*s", (int)column, "");
        } else if (!first) {
            fputc(' ', terminal->stream);
            column++;
        }
        fwrite(text, 1, length, terminal->stream);
        column += width;
        text += length + (text[length] == ' ');
    }
    fputc('\n', terminal->stream);
}

void sx_terminal_say(sx_terminal *terminal, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    wrap(terminal, sx_or_empty(sx_arena_vprintf(terminal->arena, format, arguments)));
    va_end(arguments);
}

void sx_terminal_heading(sx_terminal *terminal, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputc('\n', terminal->stream);
    wrap(terminal, sx_or_empty(sx_arena_vprintf(terminal->arena, format, arguments)));
    va_end(arguments);
}

void sx_terminal_cell(sx_terminal_table *table, const char *text) {
    if (sx_reserve(&table->cells, &table->capacity, table->count + 1, sizeof text))
        table->cells[table->count++] = text ? printable(table->terminal, text) : "";
    else
        table->terminal->arena->failed = true;
}

typedef struct {
    const sx_terminal_table *table;
    size_t widths[MOST_COLUMNS]; /* 0 leaves a column out */
    size_t gap;
    size_t lifted; /* the keys before this one have lines of their own */
} table_layout;

static const char *const *line_at(const sx_terminal_table *table, size_t line) {
    return table->cells + line * table->column_count;
}

static bool fits(const table_layout *layout) {
    size_t total = INDENT;
    for (size_t c = layout->lifted; c < layout->table->column_count; c++)
        total += layout->widths[c] ? layout->widths[c] + layout->gap : 0;
    return total <= WIDTH + layout->gap;
}

static table_layout lay_out(const sx_terminal_table *table, size_t line_count) {
    table_layout layout = {.table = table, .gap = USUAL_GAP};
    for (size_t line = line_count; line-- > 0;) {
        for (size_t c = 0; c < table->column_count; c++) {
            const char *cell = line_at(table, line)[c];
            if (line > 0 || layout.widths[c] > 0)
                layout.widths[c] = sx_max(layout.widths[c], width_of(cell, strlen(cell)));
        }
    }
    if (fits(&layout))
        return layout;
    layout.gap = 1;
    if (fits(&layout))
        return layout;
    for (layout.gap = USUAL_GAP; !fits(&layout) && layout.lifted < table->key_count;)
        layout.lifted++;
    return layout;
}

static void print_lifted(const table_layout *layout, size_t line) {
    const sx_terminal_table *table = layout->table;
    const char *const *cells = line_at(table, line);
    bool changed = line == 1;
    for (size_t c = 0; c < layout->lifted; c++)
        changed |= strcmp(cells[c], line_at(table, line - 1)[c]) != 0;
    const char *title = "";
    for (size_t c = 0; changed && c < layout->lifted; c++)
        if (*cells[c])
            title = sx_joined(table->terminal->arena, title, ", ",
                              sx_joined(table->terminal->arena, table->cells[c], " ", cells[c]));
    if (*title)
        sx_terminal_say(table->terminal, " %s:", title);
}

static void print_line(const table_layout *layout, size_t line) {
    const sx_terminal_table *table = layout->table;
    FILE *stream = table->terminal->stream;
    size_t blanks = INDENT; /* held back, so that no line ends in any */
    flockfile(stream);
    for (size_t c = layout->lifted; c < table->column_count; c++) {
        if (layout->widths[c] == 0)
            continue;
        const char *cell = line_at(table, line)[c];
        size_t spare = layout->widths[c] - width_of(cell, strlen(cell));
        bool flush_left = c < table->key_count;
        for (blanks += flush_left ? 0 : spare; *cell && blanks > 0; blanks--)
            putc_unlocked(' ', stream);
        for (; *cell; cell++)
            putc_unlocked(*cell, stream);
        blanks += layout->gap + (flush_left ? spare : 0);
    }
    putc_unlocked('\n', stream);
    funlockfile(stream);
}

void sx_terminal_table_print(sx_terminal_table *table) {
    size_t line_count = table->count / table->column_count;
    if (line_count > 1 && table->column_count <= MOST_COLUMNS) {
        table_layout layout = lay_out(table, line_count);
        print_line(&layout, 0);
        for (size_t line = 1; line < line_count; line++) {
            print_lifted(&layout, line);
            print_line(&layout, line);
        }
    }
    free((void *)table->cells);
    *table = (sx_terminal_table){0};
}
