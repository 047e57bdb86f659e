#include "report/plot/page/page.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"
#include "report/plot/figures/measure.h"
#include "report/plot/page/table.h"
#include "report/plot/wording.h"

/* report.html has a {{slot}} for each part below. */
extern const char sx_asset_report_html[], sx_asset_report_css[], sx_asset_report_js[];

typedef struct {
    FILE *out;
    sx_arena *arena;
    const sx_page *content;
    sx_rows cells;
} page;

/* Writes each of the `special` bytes by `format`, and all others as they are. */
static void write_escaped(FILE *out, const char *text, const char *special, const char *format) {
    while (*text) {
        size_t plain = strcspn(text, special);
        fwrite(text, 1, plain, out);
        text += plain;
        if (*text)
            fprintf(out, format, (unsigned)*text++);
    }
}

/* Safe between tags and inside a quoted attribute. */
static void write_text(const page *p, const char *before, const char *text, const char *after) {
    fputs(before, p->out);
    write_escaped(p->out, sx_or_empty(sx_printable(p->arena, text)), "&<>\"'", "&#%u;");
    fputs(after, p->out);
}

static void write_scope(const page *p) {
    sx_rows rows = p->cells;
    size_t machines = sx_values(p->arena, rows, SX_COLUMN(machine)).count;
    write_text(p, "", sx_counted(p->arena, rows.count, "cell"), " on ");
    write_text(p, "", sx_counted(p->arena, machines, "machine"), ", from ");
    write_text(p, "", p->content->sources, "");
}

static void write_items(const page *p, const char *const *texts, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        write_text(p, "<li>", texts[i], "</li>\n");
}

static void write_findings(const page *p) {
    const sx_analysis *analysis = &p->content->input->analysis;
    write_items(p, analysis->findings.at, 0, analysis->leading);
}

static void write_more_findings(const page *p) {
    const sx_report_input *input = p->content->input;
    write_items(p, input->analysis.findings.at, input->analysis.leading,
                input->analysis.findings.count);
    write_items(p, input->notes.text, 0, input->notes.count);
}

/* Of a measured number the highest, and of the start times the first. */
static const char *fact_of(sx_arena *arena, sx_rows rows, sx_column column) {
    if (sx_same_column(column, SX_COLUMN(warnings)))
        return sx_phrase_warnings(arena, rows);
    if (sx_same_column(column, SX_COLUMN(started)))
        return SX_PHRASE(arena, "%.10s", sx_or_empty(rows.at[0]->started));
    sx_samples values = sx_measure_values(arena, sx_measure_of(arena, column), rows);
    return values.count > 0 && sx_column_holds_number(column)
               ? sx_quantity(arena, values.values[values.count - 1], SX_UNIT_NUMBER, 3)
               : sx_phrase_values(arena, rows, column);
}

static void write_machines(const page *p) {
    const sx_column facts[] = {
        SX_COLUMN(machine),      SX_COLUMN(warnings),         SX_COLUMN(cpu),
        SX_COLUMN(cores),        SX_COLUMN(efficiency_cores), SX_COLUMN(isa_used),
        SX_COLUMN(threads_used), SX_COLUMN(peak_gflops),      SX_COLUMN(bandwidth_gbs),
        SX_COLUMN(power),        SX_COLUMN(governor),         SX_COLUMN(slowdown),
        SX_COLUMN(blas),         SX_COLUMN(compiler),         SX_COLUMN(os),
        SX_COLUMN(version),      SX_COLUMN(started)};
    sx_groups machines = sx_values(p->arena, p->cells, SX_COLUMN(machine));
    for (const sx_column *fact = facts; fact < facts + SX_COUNT(facts); fact++) {
        if (!sx_rows_first_with(p->cells, *fact))
            continue;
        write_text(p, "<tr class=\"", fact->name, "\">");
        write_text(p, "<th scope=\"row\" title=\"", fact->meaning, "\">");
        write_text(p, "", sx_column_title(p->arena, *fact), "</th>");
        for (size_t m = 0; m < machines.count; m++)
            write_text(p, "<td>", fact_of(p->arena, machines.at[m], *fact), "</td>");
        fputs("</tr>\n", p->out);
    }
}

/* As an image rather than inline, so that it keeps its own ids and could run nothing. A srcset
 * ends at a space. */
static void write_image(const page *p, const char *before, sx_image svg) {
    fprintf(p->out, "%s\"data:image/svg+xml,", before);
    write_escaped(p->out, svg.bytes, "\"#%&<>\n\r\t ", "%%%02x");
    fputc('"', p->out);
}

static void write_figure(const page *p, const sx_page_figure *shown) {
    const sx_figure *figure = shown->figure;
    write_text(p, "<figure id=\"", shown->name, "\" data-points=\"");
    write_escaped(p->out, sx_figure_points(figure), "&<>\"\r", "&#%u;");
    write_text(p, "\"><h3>", figure->title, "</h3>");
    write_text(p, "<p>", sx_or_empty(figure->sentence), "</p>");
    write_image(p,
                "<picture><source media=\"screen and (max-width: 640px)\" srcset=", shown->narrow);
    write_image(p, "><img src=", shown->wide);
    write_text(p, " alt=\"", figure->title, "\"></picture>");
    write_text(p, "<p class=\"notes\">", sx_or_empty(figure->caption), "</p>");
    char hash[SX_HASH_TEXT];
    sx_hash_text(sx_hash(0, shown->own.bytes, shown->own.size), hash);
    write_text(p, SX_CAPTION_START, hash, "\">");
    write_text(p, "", sx_or_empty(shown->file), "</figcaption></figure>\n");
}

static void write_figures(const page *p) {
    for (size_t i = 0; i < p->content->figure_count; i++)
        write_figure(p, &p->content->figures[i]);
}

/* With no "<" in it, nothing in the data can end its script element. */
static void write_cells(const page *p) {
    char *json = sx_table_json(p->arena, p->cells);
    if (json)
        write_escaped(p->out, json, "<", "\\u%04x");
    else
        p->arena->failed = true;
    free(json);
}

static void write_style(const page *p) {
    fputs(sx_asset_report_css, p->out);
}

static void write_script(const page *p) {
    fputs(sx_asset_report_js, p->out);
}

sx_status sx_page_write(FILE *stream, const sx_page *content, sx_error *error) {
    static const struct {
        const char *slot;
        void (*write)(const page *p);
    } parts[] = {{"{{scope}}", write_scope},       {"{{style}}", write_style},
                 {"{{findings}}", write_findings}, {"{{machines}}", write_machines},
                 {"{{figures}}", write_figures},   {"{{more}}", write_more_findings},
                 {"{{cells}}", write_cells},       {"{{script}}", write_script}};
    page p = {stream, content->input->arena, content, content->input->analysis.cells};
    for (const char *rest = sx_asset_report_html; *rest;) {
        size_t i = 0;
        while (i < SX_COUNT(parts) && strncmp(rest, parts[i].slot, strlen(parts[i].slot)) != 0)
            i++;
        if (i < SX_COUNT(parts)) {
            parts[i].write(&p);
            rest += strlen(parts[i].slot);
        } else {
            fputc(*rest++, stream);
        }
    }
    return p.arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}
