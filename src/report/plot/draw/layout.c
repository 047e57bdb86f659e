#include "report/plot/draw/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/plot/draw/panel.h"

static const double SAMPLE_WIDTH = 36, LEAST_PANEL_WIDTH = 150, LEAST_PANEL_HEIGHT = 100;
enum { TITLE_SIZE = 15, MOST_TEXT_LINES = 12, MOST_ENTRIES = 32 };

typedef struct {
    sx_script script;
    const sx_figure *figure;
    size_t columns;
    double width, margin;
    double y; /* how far down it is filled */
} canvas;

/* A label for each line, since the terminals space the lines of one label differently. */
static void add_lines(const canvas *page, sx_wrapped text, double x, double y, int size,
                      uint32_t colour) {
    const sx_script *script = &page->script;
    for (const char *line = text.text; *line; y += SX_LINE_HEIGHT) {
        size_t length = strcspn(line, "\n");
        fprintf(script->out, "set label %s at screen X(%.1f),Y(%.1f) font '%s' textcolor '#%06x'\n",
                sx_script_string(script, SX_PHRASE(script->arena, "%.*s", (int)length, line)), x,
                y + SX_LINE_HEIGHT / 2.0, sx_script_font(script, size, size == TITLE_SIZE), colour);
        line += length + (line[length] != '\0');
    }
}

static void add_paragraph(canvas *page, const char *text, int size, uint32_t colour) {
    double width = (page->width - 2 * page->margin) * (size == TITLE_SIZE ? 0.76 : 1.06);
    sx_wrapped wrapped = sx_wrap(page->script.arena, text, width, MOST_TEXT_LINES);
    add_lines(page, wrapped, page->margin, page->y, size, colour);
    page->y += (double)wrapped.lines * SX_LINE_HEIGHT + (wrapped.lines > 0 ? 3 : 0);
}

typedef struct {
    struct {
        const char *name;
        sx_style style;
    } at[MOST_ENTRIES];
    size_t count;
} legend;

static void add_entry(legend *entries, const char *name, sx_style style) {
    for (size_t i = 0; i < entries->count; i++)
        if (strcmp(entries->at[i].name, name) == 0)
            return;
    if (entries->count < MOST_ENTRIES) {
        entries->at[entries->count].name = name;
        entries->at[entries->count++].style = style;
    }
}

static sx_style sample_of(const sx_plot_layer *layer) {
    sx_style style = layer->style;
    if (layer->mark == SX_MARK_BARS || layer->mark == SX_MARK_CELLS)
        return (sx_style){style.colour, style.fade, SX_MARKER_SQUARE, .radius = 7};
    style.radius = fmax(style.radius, 3.5);
    style.fade = fmin(style.fade, 0.2);
    return style;
}

/* One entry for each name of a layer that shows, and then those for limits and time-outs. Panels on
 * one scale have the same layers, of which any may be empty, so they take turns. */
static legend legend_of(const sx_figure *figure) {
    legend entries = {0};
    bool limits = false, time_outs = false;
    for (size_t turn = 0; turn < figure->panel_count * SX_MAX_LAYERS; turn++) {
        const sx_panel *panel =
            &figure->panels[figure->shared ? turn % figure->panel_count : turn / SX_MAX_LAYERS];
        size_t index = figure->shared ? turn / figure->panel_count : turn % SX_MAX_LAYERS;
        const sx_plot_layer *layer = &panel->layers[index];
        if (index >= panel->layer_count || !layer->name || (layer->count == 0 && !layer->grid))
            continue;
        add_entry(&entries, layer->name, sample_of(layer));
        for (size_t i = 0; i < layer->count; i++) {
            limits |= layer->points[i].at_limit && layer->mark == SX_MARK_POINTS;
            time_outs |= layer->points[i].timed_out != SX_END_NEITHER;
        }
    }
    if (limits)
        add_entry(&entries, "stopped at a limit",
                  (sx_style){SX_MUTED, .marker = SX_MARKER_CIRCLE, .hollow = true, .radius = 4});
    if (time_outs)
        add_entry(&entries, "timed out",
                  (sx_style){SX_MUTED, .marker = SX_MARKER_CROSS, .radius = 4.5});
    return entries;
}

/* The legend has lines of its own above the panels, so it never covers data. gnuplot's key would
 * give every entry the width of the longest. */
static void add_legend(canvas *page) {
    const sx_script *script = &page->script;
    legend entries = legend_of(page->figure);
    double x = page->margin, right = page->width - page->margin, height = 0;
    for (size_t i = 0; i < entries.count; i++) {
        sx_style style = entries.at[i].style;
        double indent = style.width > 0 ? SAMPLE_WIDTH : SAMPLE_WIDTH / 2;
        sx_wrapped name =
            sx_wrap(script->arena, entries.at[i].name, 0.9 * (right - page->margin - indent), 3);
        if (x > page->margin && x + indent + name.width > right) {
            x = page->margin;
            page->y += height;
            height = 0;
        }
        double y = page->y + SX_LINE_HEIGHT / 2.0;
        if (style.width > 0)
            fprintf(script->out,
                    "set arrow from screen X(%.1f),Y(%.1f) rto screen X(%.1f),0 nohead %s\n", x, y,
                    indent - 6, sx_script_line(script, style));
        if (style.marker != SX_MARKER_NONE)
            fprintf(script->out, "set label '' at screen X(%.1f),Y(%.1f) front point %s\n",
                    x + indent / 2 - 3, y, sx_script_marker(script, style));
        add_lines(page, name, x + indent, page->y, SX_FONT_SIZE, SX_INK);
        x += indent + name.width + 18;
        height = fmax(height, (double)name.lines * SX_LINE_HEIGHT);
    }
    page->y += height + 4;
}

/* Adds a row of panels, of the height that suits them unless one is given. False if they would
 * be too small to read. */
static bool add_row(canvas *page, size_t first, double height) {
    const sx_figure *figure = page->figure;
    size_t end = sx_min(first + page->columns, figure->panel_count), note_lines = 0;
    sx_panel_box box = {.top = page->y, .width = page->width / (double)page->columns};
    sx_wrapped notes[SX_MAX_PANELS];
    for (size_t i = first; i < end; i++) {
        const sx_panel *panel = &figure->panels[i];
        notes[i] = sx_wrap(figure->arena, panel->note, box.width - 40, MOST_TEXT_LINES);
        note_lines = sx_max(note_lines, notes[i].lines);
        box.title_lines = sx_max(box.title_lines, sx_panel_title(panel, box.width).lines);
        box.height = fmax(box.height, sx_panel_height(panel, box.width));
    }
    double note_height = (double)note_lines * SX_LINE_HEIGHT;
    double title_height = (double)box.title_lines * SX_LINE_HEIGHT;
    double least = figure->panels->sideways ? 0.7 * box.height : LEAST_PANEL_HEIGHT;
    box.height = height > 0 ? height - note_height : box.height + title_height;
    if (height > 0 && (box.height - title_height < least || box.width < LEAST_PANEL_WIDTH))
        return false;
    for (size_t i = first; i < end; i++) {
        box.left = (double)(i - first) * box.width;
        add_lines(page, notes[i], box.left + 30, box.top + box.height, SX_FONT_SIZE, SX_MUTED);
        sx_draw_panel(&page->script, figure, i, box);
        fputs("unset arrow\n", page->script.out);
    }
    page->y += box.height + note_height + (height > 0 ? 0 : 6);
    return true;
}

static sx_status add_all(canvas *page, sx_plot_layout layout, sx_error *error) {
    const sx_figure *figure = page->figure;
    fputs("set multiplot; unset key\n", page->script.out);
    if (!layout.bare) {
        add_paragraph(page, figure->title, TITLE_SIZE, SX_INK);
        add_paragraph(page, figure->sentence, SX_FONT_SIZE, SX_INK);
        add_paragraph(page, figure->caption, SX_FONT_SIZE, SX_MUTED);
    }
    add_legend(page);
    size_t rows = (figure->panel_count - 1) / page->columns + 1;
    double height = layout.height > 0 ? (layout.height - page->y) / (double)rows : 0;
    for (size_t first = 0; first < figure->panel_count; first += page->columns)
        if ((layout.height > 0 && height <= 0) || !add_row(page, first, height))
            return SX_FAIL(error, SX_ERR_INPUT,
                           "the size leaves no room for this figure's %s; make it larger, or "
                           "choose fewer cells with --where",
                           sx_counted(figure->arena, figure->panel_count, "panel"));
    fputs("unset multiplot\n", page->script.out);
    return SX_OK;
}

static size_t columns_for(const sx_figure *figure, sx_plot_layout layout) {
    size_t count = figure->panel_count;
    size_t room = layout.width > 0 ? (size_t)(layout.width / (layout.height > 0 ? 190 : 300)) : 3;
    size_t columns = figure->stacked ? 1 : sx_min(count, sx_max(room, 1));
    return count == 4 && columns == 3 ? 2 : columns;
}

/* Text is about 7 points high in a paper's column, and grows with a slide. */
static double zoom_for(sx_plot_layout layout) {
    return layout.height > 0 ? fmax(0.75, fmin(layout.width / 760, layout.height / 380)) : 1;
}

sx_status sx_lay_out(const sx_figure *figure, sx_plot_layout layout, const char **script,
                     sx_error *error) {
    char *body = NULL;
    double zoom = zoom_for(layout);
    layout.width /= zoom;
    layout.height /= zoom;
    size_t size, columns = columns_for(figure, layout);
    double usual = columns > 1 ? 920 : figure->panels->square ? 600 : 720;
    double margin = layout.height > 0 ? 4 : 12;
    canvas page = {{open_memstream(&body, &size), figure->arena, layout.format, zoom},
                   figure,
                   columns,
                   .width = layout.width > 0 ? layout.width : usual,
                   .margin = margin,
                   .y = margin - 2};
    if (!page.script.out)
        return SX_OUT_OF_MEMORY(error);
    sx_status status = add_all(&page, layout, error);
    figure->arena->failed |= ferror(page.script.out) != 0;
    figure->arena->failed |= fclose(page.script.out) != 0 || !body;
    double height = layout.height > 0 ? layout.height : ceil(page.y);
    *script = SX_PHRASE(figure->arena, "%s%s", sx_script_start(&page.script, page.width, height),
                        sx_or_empty(body));
    free(body);
    return figure->arena->failed ? SX_OUT_OF_MEMORY(error) : status;
}
