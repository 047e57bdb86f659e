#include "report/plot/page/page.h"

#include <string.h>

#include "analysis/algorithms.h"
#include "base/hash.h"
#include "base/path.h"
#include "report/markup.h"
#include "report/plot/figures/measure.h"

enum { PHONE_WIDTH = 380 };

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
    write_escaped(p->out, sx_marked_up(p->arena, SX_AS_TEXT, text, false), "&<>\"'", "&#%u;");
    fputs(after, p->out);
}

static void write_scope(const page *p) {
    sx_rows rows = p->cells;
    size_t machines = sx_values(p->arena, rows, SX_COLUMN(machine)).count;
    write_text(p, "", sx_counted(p->arena, rows.count, "cell"), " on ");
    write_text(p, "", sx_counted(p->arena, machines, "machine"), ", from ");
    write_text(p, "", p->content->sources, "");
}

static void write_items(const page *p, const char **texts, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        write_text(p, "<li>", texts[i], "</li>\n");
}

/* Of a measured number the highest, and of the start times the first. */
static const char *fact_of(sx_arena *arena, sx_rows rows, sx_column column) {
    if (sx_same_column(column, SX_COLUMN(warnings)))
        return sx_phrase_warnings(arena, rows);
    if (sx_same_column(column, SX_COLUMN(started)))
        return SX_PHRASE(arena, "%.10s", sx_or_empty(rows.at[0]->started));
    sx_samples values = sx_measure_values(arena, column, rows);
    return values.count > 0 && sx_column_holds_number(column)
               ? sx_phrase_measure(arena, column, values.values[values.count - 1])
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

static sx_status write_figure(const page *p, const sx_figure *figure, const sx_report_file *own,
                              sx_error *error) {
    sx_image wide, narrow;
    SX_TRY(sx_render(figure, (sx_plot_layout){.bare = true}, &wide, error));
    SX_TRY(sx_render(figure, (sx_plot_layout){.width = PHONE_WIDTH, .bare = true}, &narrow, error));
    write_text(p, "<figure id=\"", figure->name, "\" data-points=\"");
    write_escaped(p->out, sx_figure_points(figure), "&<>\"\r", "&#%u;");
    write_text(p, "\"><h3>", figure->title, "</h3>");
    write_text(p, "<p>", sx_or_empty(figure->sentence), "</p>");
    write_image(p, "<picture><source media=\"screen and (max-width: 640px)\" srcset=", narrow);
    write_image(p, "><img src=", wide);
    write_text(p, " alt=\"", figure->title, "\"></picture>");
    write_text(p, "<p class=\"notes\">", sx_or_empty(figure->caption), "</p>");
    char hash[SX_HASH_TEXT];
    write_text(p, SX_CAPTION_START,
               own ? sx_hash_text(sx_hash(0, own->content.bytes, own->content.size), hash) : "",
               "\">");
    write_text(p, "", own ? sx_base_name(own->path) : "", "</figcaption></figure>\n");
    return SX_OK;
}

/* The main results come before the settings, so that a phone shows them without scrolling. */
static sx_columns columns_to_show(sx_rows rows) {
    const sx_column details[] = {SX_COLUMN(fit_lo_s),        SX_COLUMN(fit_hi_s),
                                 SX_COLUMN(train_accuracy),  SX_COLUMN(test_balanced_accuracy),
                                 SX_COLUMN(test_auc),        SX_COLUMN(updates),
                                 SX_COLUMN(support_vectors), SX_COLUMN(note),
                                 SX_COLUMN(warnings)};
    sx_columns shown = SX_COLUMNS(SX_SETTING(ALGORITHM), SX_COLUMN(fit_s), sx_accuracy_column(rows),
                                  SX_COLUMN(status));
    sx_columns factors = SX_COLUMNS(SX_COLUMN(machine), SX_SETTING(BACKEND), SX_COLUMN(experiment));
    factors = sx_varying_columns(
        rows, sx_columns_with(sx_columns_and(factors, sx_cell_settings()), SX_COLUMN(classes)));
    shown = sx_columns_union(shown, factors);
    for (size_t i = 0; i < SX_COUNT(details); i++)
        if (sx_rows_first_with(rows, details[i]))
            sx_columns_add(&shown, details[i]);
    return shown;
}

/* For the script, a line for each column: its name, meaning, type and values, between tabs. */
static void write_cells(const page *p) {
    sx_columns columns = columns_to_show(p->cells);
    for (const sx_column *column = columns.at; column < columns.at + columns.count; column++) {
        sx_unit unit = sx_column_unit(*column);
        write_text(p, column == columns.at ? "" : "\n", column->name, "\t");
        write_text(p, "", column->meaning, "\t");
        fputs(!sx_column_holds_number(*column) ? "text"
              : unit == SX_UNIT_SECONDS        ? "seconds"
              : unit == SX_UNIT_SHARE          ? "share"
                                               : "number",
              p->out);
        char buffer[SX_NUMBER_TEXT];
        for (size_t i = 0; i < p->cells.count; i++)
            write_text(p, "\t", sx_or_empty(sx_row_text(p->cells.at[i], *column, buffer)), "");
    }
}

/* Writes what a {{slot}} of report.html stands for. */
static sx_status fill_slot(const page *p, const char *slot, sx_error *error) {
    const sx_page *content = p->content;
    const sx_analysis *analysis = &content->input->analysis;
    if (strcmp(slot, "scope") == 0) {
        write_scope(p);
    } else if (strcmp(slot, "findings") == 0) {
        write_items(p, analysis->findings.at, 0, analysis->leading);
    } else if (strcmp(slot, "figures") == 0) {
        for (size_t i = 0; i < content->gallery.count; i++)
            SX_TRY(write_figure(p, content->gallery.at[i],
                                content->files ? &content->files[i] : NULL, error));
    } else if (strcmp(slot, "more") == 0) {
        write_items(p, analysis->findings.at, analysis->leading, analysis->findings.count);
        write_items(p, content->input->notes.at, 0, content->input->notes.count);
    } else if (strcmp(slot, "machines") == 0) {
        write_machines(p);
    } else if (strcmp(slot, "cells") == 0) {
        write_cells(p);
    } else {
        fputs(strcmp(slot, "style") == 0 ? sx_asset_report_css : sx_asset_report_js, p->out);
    }
    return SX_OK;
}

sx_status sx_page_text(const sx_page *content, sx_image *text, sx_error *error) {
    sx_arena *arena = content->input->arena;
    sx_capture html;
    if (!sx_capture_start(&html, arena))
        return SX_OUT_OF_MEMORY(error);
    page p = {html.stream, arena, content, content->input->analysis.cells};
    const char *rest = sx_asset_report_html;
    sx_status status = SX_OK;
    for (const char *slot; status == SX_OK && (slot = strstr(rest, "{{"));
         rest = strchr(slot, '}') + 2) {
        fwrite(rest, 1, (size_t)(slot - rest), p.out);
        status =
            fill_slot(&p, SX_PHRASE(arena, "%.*s", (int)strcspn(slot + 2, "}"), slot + 2), error);
    }
    fputs(rest, p.out);
    text->bytes = sx_capture_end(&html, arena);
    text->size = html.size;
    return arena->failed ? SX_OUT_OF_MEMORY(error) : status;
}
