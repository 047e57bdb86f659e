#include "report/document.h"

#include <string.h>

enum { WIDTH = 80, INDENT = 2, USUAL_GAP = 2 };

/* The first line starts with `indent`, and the others with `later`. Words stay whole. */
static void wrap(FILE *stream, const char *indent, const char *later, const char *text) {
    for (; *text; indent = later) {
        size_t length = sx_line_length(text, WIDTH - strlen(indent));
        length += strcspn(text + length, " ");
        fprintf(stream, "%s%.*s\n", indent, (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

/* Markdown needs an empty line between any two blocks but the items of one list. */
static void start_block(sx_document *document, sx_block_kind kind) {
    bool in_list = kind == SX_ITEM && document->last == SX_ITEM;
    if (document->last != SX_NO_BLOCK &&
        (kind == SX_HEADING || (document->format == SX_AS_MARKDOWN && !in_list)))
        fputc('\n', document->stream);
    document->last = kind;
}

void sx_say(sx_document *document, sx_block_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = sx_or_empty(sx_arena_vprintf(document->arena, format, arguments));
    va_end(arguments);
    bool markdown = document->format == SX_AS_MARKDOWN, item = kind == SX_ITEM;
    text = sx_marked_up(document->arena, markdown ? SX_AS_MARKDOWN : SX_AS_TEXT,
                        text + strspn(text, " "), false);
    start_block(document, kind);
    if (markdown)
        fprintf(document->stream, "%s%s\n", item ? "- " : "", text);
    else if (document->format == SX_AS_LATEX)
        wrap(document->stream, "% ", "% ", text);
    else
        wrap(document->stream, item ? "  " : "", item ? "    " : "", text);
}

void sx_say_each(sx_document *document, sx_block_kind kind, sx_texts sentences) {
    for (size_t i = 0; i < sentences.count; i++)
        sx_say(document, i > 0 && kind == SX_HEADING ? SX_PARAGRAPH : kind, "%s", sentences.at[i]);
}

static void add_cell(sx_tabular *table, const char *heading, const char *text, bool figure) {
    sx_arena *arena = table->document->arena;
    sx_report_format format = table->document->format;
    if (table->line_count == 1)
        SX_APPEND(arena, table->headings.at, table->headings.count,
                  sx_marked_up(arena, format, heading, false));
    SX_APPEND(arena, table->cells.at, table->cells.count,
              sx_marked_up(arena, format, sx_or_empty(text), figure));
}

void sx_tabular_key(sx_tabular *table, const char *heading, const char *text) {
    table->key_count += table->line_count == 1;
    add_cell(table, heading, text, false);
}

void sx_tabular_cell(sx_tabular *table, const char *heading, const char *text) {
    add_cell(table, heading, text, true);
}

void sx_tabular_line(sx_tabular *table, const sx_row *row, const sx_columns *keys) {
    table->line_count++;
    for (size_t k = 0; keys && k < keys->count; k++)
        sx_tabular_key(table, keys->at[k].name, sx_phrase_key(row, keys->at[k]));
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

/* Line 0 has the headings. */
static const char *const *line_at(const sx_tabular *table, size_t line) {
    return line ? table->cells.at + (line - 1) * table->headings.count : table->headings.at;
}

static void measure_columns(table_layout *layout) {
    for (size_t line = layout->table->line_count + 1; line-- > 0;) {
        for (size_t c = 0; c < layout->table->headings.count; c++) {
            const char *cell = line_at(layout->table, line)[c];
            if (line > 0 || layout->widths[c] > 0)
                layout->widths[c] = sx_max(layout->widths[c], sx_text_width(cell));
        }
    }
}

static bool fits(const table_layout *layout, size_t gap) {
    size_t total = INDENT;
    for (size_t c = layout->lifted; c < layout->table->headings.count; c++)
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
            title = sx_joined(arena, title, ", ",
                              sx_joined(arena, table->headings.at[c], " ", cells[c]));
    if (*title)
        wrap(table->document->stream, " ", "   ", sx_joined(arena, title, "", ":"));
}

static void print_line(const table_layout *layout, const char *const *cells) {
    const sx_tabular *table = layout->table;
    const char *before = layout->marks.start;
    bool open = !*layout->marks.end; /* so blanks would be the last on the line */
    size_t end = table->headings.count;
    while (open && end > 0 && !*cells[end - 1])
        end--;
    for (size_t c = layout->lifted; c < end; c++) {
        if (layout->widths[c] == 0)
            continue;
        int spare = (int)(layout->widths[c] - sx_text_width(cells[c]));
        bool key = c < table->key_count;
        fprintf(table->document->stream, "%s%*s%s%*s", before, key ? 0 : spare, "", cells[c],
                key && !(open && c + 1 == end) ? spare : 0, "");
        before = layout->marks.between;
    }
    fprintf(table->document->stream, "%s\n", layout->marks.end);
}

/* The line that says how each column is aligned. */
static void print_alignment(const table_layout *layout, const char *start, const char *left,
                            const char *right, const char *end) {
    const sx_tabular *table = layout->table;
    fputs(start, table->document->stream);
    for (size_t c = 0; c < table->headings.count; c++)
        if (layout->widths[c] > 0)
            fputs(c < table->key_count ? left : right, table->document->stream);
    fputs(end, table->document->stream);
}

static void print_table(table_layout *layout) {
    const sx_tabular *table = layout->table;
    sx_document *document = table->document;
    measure_columns(layout);
    start_block(document, SX_TABLE_BLOCK);
    if (document->format == SX_AS_TEXT)
        fit_to_terminal(layout);
    if (document->format == SX_AS_LATEX)
        print_alignment(layout, "\\begin{tabular}{", "l", "r", "}\n\\hline\n");
    print_line(layout, table->headings.at);
    if (document->format == SX_AS_MARKDOWN)
        print_alignment(layout, "|", " :-- |", " --: |", "\n");
    if (document->format == SX_AS_LATEX)
        fputs("\\hline\n", document->stream);
    for (size_t line = 1; line <= table->line_count; line++) {
        print_lifted(layout, line);
        print_line(layout, line_at(table, line));
    }
    if (document->format == SX_AS_LATEX)
        fputs("\\hline\n\\end{tabular}\n", document->stream);
}

void sx_tabular_print(const sx_tabular *table) {
    static const punctuation marks[] = {[SX_AS_TEXT] = {"  ", "  ", ""},
                                        [SX_AS_MARKDOWN] = {"| ", " | ", " |"},
                                        [SX_AS_LATEX] = {"", " & ", " \\\\"}};
    table_layout layout = {table, SX_ZEROS(table->document->arena, size_t, table->headings.count),
                           .marks = marks[table->document->format]};
    if (!table->document->arena->failed && table->line_count > 0)
        print_table(&layout);
}
