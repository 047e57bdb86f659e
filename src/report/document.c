#include "report/document.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/sentences.h"
#include "report/markup.h"

enum { WIDTH = 80, INDENT = 2, USUAL_GAP = 2 };

/* In characters, not bytes. */
static size_t width_of(const char *text, size_t length) {
    size_t width = 0;
    for (size_t i = 0; i < length; i++)
        width += ((unsigned char)text[i] & 0xC0) != 0x80;
    return width;
}

/* The first line starts with `first`, and the others with `later`. */
static void wrap(FILE *stream, const char *first, const char *later, const char *text) {
    size_t column = strlen(first);
    fputs(first, stream);
    for (const char *word = text; *word;) {
        size_t length = strcspn(word, " "), width = width_of(word, length);
        if (word > text && column + 1 + width > WIDTH) {
            column = strlen(later);
            fprintf(stream, "\n%s", later);
        } else if (word > text) {
            fputc(' ', stream);
            column++;
        }
        fwrite(word, 1, length, stream);
        column += width;
        word += length + (word[length] == ' ');
    }
    fputc('\n', stream);
}

/* Markdown needs an empty line between any two blocks but the items of one list. */
static void start_block(sx_document *document, sx_block_kind kind, bool new_part) {
    bool in_list = kind == SX_LIST_ITEM && document->last == SX_LIST_ITEM;
    if (document->last != SX_NO_BLOCK &&
        (new_part || (document->format == SX_AS_MARKDOWN && !in_list)))
        fputc('\n', document->stream);
    document->last = kind;
}

SX_PRINTF(4, 0)
static void say(sx_document *document, sx_block_kind kind, bool new_part, const char *format,
                va_list arguments) {
    const char *text = sx_or_empty(sx_arena_vprintf(document->arena, format, arguments));
    bool markdown = document->format == SX_AS_MARKDOWN, item = kind == SX_LIST_ITEM;
    text = sx_marked_up(document->arena, markdown ? SX_AS_MARKDOWN : SX_AS_TEXT,
                        text + strspn(text, " "), false);
    start_block(document, kind, new_part);
    if (markdown)
        fprintf(document->stream, "%s%s\n", item ? "- " : "", text);
    else if (document->format == SX_AS_LATEX)
        wrap(document->stream, "% ", "% ", text);
    else
        wrap(document->stream, item ? "  " : "", item ? "    " : "", text);
}

void sx_say(sx_document *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(document, SX_PARAGRAPH, false, format, arguments);
    va_end(arguments);
}

void sx_say_heading(sx_document *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(document, SX_PARAGRAPH, true, format, arguments);
    va_end(arguments);
}

void sx_say_item(sx_document *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(document, SX_LIST_ITEM, false, format, arguments);
    va_end(arguments);
}

static void add_cell(sx_tabular *table, const char *text, bool figure) {
    sx_document *document = table->document;
    if (sx_reserve(&table->cells, &table->capacity, table->count + 1, sizeof text))
        table->cells[table->count++] =
            sx_marked_up(document->arena, document->format, sx_or_empty(text), figure);
    else
        document->arena->failed = true;
}

void sx_tabular_heading(sx_tabular *table, const char *text) {
    table->column_count++;
    add_cell(table, text, false);
}

void sx_tabular_cell(sx_tabular *table, const char *text) {
    add_cell(table, text, table->count % table->column_count >= table->key_count);
}

sx_tabular sx_tabular_keyed(sx_document *document, const sx_columns *keys) {
    sx_tabular table = {document, .key_count = keys->count};
    for (size_t k = 0; k < keys->count; k++)
        sx_tabular_heading(&table, keys->at[k].name);
    return table;
}

void sx_tabular_keys(sx_tabular *table, const sx_row *row, const sx_columns *keys) {
    for (size_t k = 0; k < keys->count; k++)
        sx_tabular_cell(table, sx_phrase_key(row, keys->at[k]));
}

/* What a format puts around the cells of a line. */
typedef struct {
    const char *start, *between, *end;
} punctuation;

typedef struct {
    const sx_tabular *table;
    size_t *widths; /* 0 leaves a column out */
    punctuation marks;
    size_t lifted; /* the keys before this one have lines of their own */
} table_layout;

static const char *const *line_at(const sx_tabular *table, size_t line) {
    return table->cells + line * table->column_count;
}

static void measure_columns(table_layout *layout, size_t line_count) {
    for (size_t line = line_count; line-- > 0;) {
        for (size_t c = 0; c < layout->table->column_count; c++) {
            const char *cell = line_at(layout->table, line)[c];
            if (line > 0 || layout->widths[c] > 0)
                layout->widths[c] = sx_max(layout->widths[c], width_of(cell, strlen(cell)));
        }
    }
}

static bool fits(const table_layout *layout, size_t gap) {
    size_t total = INDENT;
    for (size_t c = layout->lifted; c < layout->table->column_count; c++)
        total += layout->widths[c] ? layout->widths[c] + gap : 0;
    return total <= WIDTH + gap;
}

static void fit_to_terminal(table_layout *layout) {
    if (!fits(layout, USUAL_GAP) && fits(layout, 1))
        layout->marks.between = " ";
    else
        while (!fits(layout, USUAL_GAP) && layout->lifted < layout->table->key_count)
            layout->lifted++;
}

static void print_lifted(const table_layout *layout, size_t line) {
    const sx_tabular *table = layout->table;
    sx_arena *arena = table->document->arena;
    const char *const *cells = line_at(table, line);
    bool changed = line == 1;
    for (size_t c = 0; c < layout->lifted; c++)
        changed |= strcmp(cells[c], line_at(table, line - 1)[c]) != 0;
    const char *title = "";
    for (size_t c = 0; changed && c < layout->lifted; c++)
        if (*cells[c])
            title = sx_joined(arena, title, ", ", sx_joined(arena, table->cells[c], " ", cells[c]));
    if (*title)
        wrap(table->document->stream, " ", "   ", sx_joined(arena, title, "", ":"));
}

/* Blanks are held back until something follows them, so that no line ends in any. */
static void put_text(FILE *stream, const char *text, size_t *blanks) {
    for (; *text; text++) {
        for (; *text != ' ' && *blanks > 0; --*blanks)
            putc_unlocked(' ', stream);
        if (*text == ' ')
            ++*blanks;
        else
            putc_unlocked(*text, stream);
    }
}

static void print_line(const table_layout *layout, const char *const *cells) {
    const sx_tabular *table = layout->table;
    FILE *stream = table->document->stream;
    const char *before = layout->marks.start;
    size_t blanks = 0;
    flockfile(stream);
    for (size_t c = layout->lifted; c < table->column_count; c++) {
        if (layout->widths[c] == 0)
            continue;
        size_t width = width_of(cells[c], strlen(cells[c]));
        size_t spare = sx_max(layout->widths[c], width) - width;
        put_text(stream, before, &blanks);
        blanks += c < table->key_count ? 0 : spare;
        put_text(stream, cells[c], &blanks);
        blanks += c < table->key_count ? spare : 0;
        before = layout->marks.between;
    }
    put_text(stream, layout->marks.end, &blanks);
    putc_unlocked('\n', stream);
    funlockfile(stream);
}

/* The line that says how each column is aligned. */
static void print_alignment(const table_layout *layout, const char *start, const char *left,
                            const char *right, const char *end) {
    const sx_tabular *table = layout->table;
    fputs(start, table->document->stream);
    for (size_t c = 0; c < table->column_count; c++)
        if (layout->widths[c] > 0)
            fputs(c < table->key_count ? left : right, table->document->stream);
    fputs(end, table->document->stream);
}

static void print_table(table_layout *layout, size_t line_count) {
    const sx_tabular *table = layout->table;
    sx_document *document = table->document;
    measure_columns(layout, line_count);
    start_block(document, SX_TABLE_BLOCK, false);
    if (document->format == SX_AS_TEXT)
        fit_to_terminal(layout);
    if (document->format == SX_AS_LATEX)
        print_alignment(layout, "\\begin{tabular}{", "l", "r", "}\n\\hline\n");
    print_line(layout, table->cells);
    if (document->format == SX_AS_MARKDOWN)
        print_alignment(layout, "|", " :-- |", " --: |", "\n");
    if (document->format == SX_AS_LATEX)
        fputs("\\hline\n", document->stream);
    for (size_t line = 1; line < line_count; line++) {
        print_lifted(layout, line);
        print_line(layout, line_at(table, line));
    }
    if (document->format == SX_AS_LATEX)
        fputs("\\hline\n\\end{tabular}\n", document->stream);
}

void sx_tabular_print(sx_tabular *table) {
    static const punctuation marks[] = {[SX_AS_TEXT] = {"  ", "  ", ""},
                                        [SX_AS_MARKDOWN] = {"| ", " | ", " |"},
                                        [SX_AS_LATEX] = {"", " & ", " \\\\"}};
    table_layout layout = {table, SX_ZEROS(table->document->arena, size_t, table->column_count),
                           .marks = marks[table->document->format]};
    if (layout.widths && table->count > table->column_count)
        print_table(&layout, table->count / table->column_count);
    free((void *)table->cells);
    *table = (sx_tabular){0};
}
