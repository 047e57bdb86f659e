/* A figure as a gnuplot script: its heading, then its key, then its panels in rows. */
#include <math.h>

#include "report/plot/draw/panel.h"

static const double LEAST_PANEL_WIDTH = 150, LEAST_PANEL_HEIGHT = 100;
enum { TITLE_SIZE = 15, MOST_TEXT_LINES = 12 };

typedef struct {
    sx_script script;
    const sx_figure *figure;
    size_t columns;
    double width, margin;
    double y; /* how far down it is filled */
} canvas;

/* A label for each line, since the terminals space the lines of one label differently. */
static void add_lines(const sx_script *script, sx_texts lines, double x, double y, int size,
                      uint32_t colour) {
    for (size_t i = 0; i < lines.count; i++)
        fprintf(script->out, "set label %s at screen X(%.1f),Y(%.1f) font '%s' textcolor '#%06x'\n",
                sx_script_string(script, lines.at[i]), x, y + ((double)i + 0.5) * SX_LINE_HEIGHT,
                sx_script_font(script, size, size == TITLE_SIZE), colour);
}

static void add_paragraph(canvas *page, const char *text, int size, uint32_t colour) {
    double width = (page->width - 2 * page->margin) * (size == TITLE_SIZE ? 0.76 : 1.06);
    sx_texts lines = sx_wrap(page->script.arena, text, width, MOST_TEXT_LINES);
    add_lines(&page->script, lines, page->margin, page->y, size, colour);
    page->y += (double)lines.count * SX_LINE_HEIGHT + (lines.count > 0 ? 3 : 0);
}

typedef struct {
    sx_texts names;
    const char *plots;
    size_t longest;
} key;

/* A name has one line, so the middle of one that is too long is left out. */
static void add_entry(const canvas *page, key *entries, const char *name, sx_style style) {
    const sx_script *script = &page->script;
    size_t known = entries->names.count;
    if (sx_place_of(&entries->names, script->arena, name) < known)
        return;
    sx_texts lines = sx_wrap(script->arena, name, 0.9 * page->width - 50, 2);
    if (lines.count > 1)
        lines = sx_wrap(script->arena, name, 0.45 * page->width - 30, 2);
    name = lines.count > 0
               ? sx_joined(script->arena, lines.at[0], " ", lines.count > 1 ? lines.at[1] : "")
               : "";
    entries->longest = sx_max(entries->longest, sx_text_width(name));
    style.radius = fmax(style.radius, 3.5);
    bool marked = style.marker != SX_MARKER_NONE;
    entries->plots = SX_PHRASE(script->arena, "%s, NaN with %s%s %s title %s", entries->plots,
                               style.width > 0 ? "lines" : "", marked ? "points" : "",
                               (marked ? sx_script_marker : sx_script_line)(script, style),
                               sx_script_string(script, name));
}

static sx_style sample_of(const sx_plot_layer *layer) {
    sx_style style = layer->style;
    if (layer->mark == SX_MARK_CELLS)
        return (sx_style){style.colour, style.fade, SX_MARKER_SQUARE, .radius = 7};
    style.fade = fmin(style.fade, 0.2);
    return style;
}

/* One entry for each name of a layer, and then those for limits and time-outs. */
static key key_of(const canvas *page) {
    const sx_figure *figure = page->figure;
    key entries = {.plots = "NaN notitle"};
    bool limits = false, time_outs = false;
    for (const sx_panel *panel = figure->panels; panel < figure->panels + figure->panel_count;
         panel++)
        for (const sx_plot_layer *layer = panel->layers; layer < panel->layers + panel->layer_count;
             layer++) {
            if (layer->name)
                add_entry(page, &entries, layer->name, sample_of(layer));
            for (size_t i = 0; i < layer->count; i++) {
                limits |= layer->points[i].at_limit && layer->mark == SX_MARK_POINTS;
                time_outs |= layer->points[i].timed_out != SX_END_NEITHER;
            }
        }
    if (limits)
        add_entry(page, &entries, "stopped at a limit",
                  (sx_style){SX_MUTED, .marker = SX_MARKER_CIRCLE, .hollow = true, .radius = 4});
    if (time_outs)
        add_entry(page, &entries, "timed out",
                  (sx_style){SX_MUTED, .marker = SX_MARKER_CROSS, .radius = 4.5});
    return entries;
}

/* The key is an empty plot above the panels, so it never covers data. gnuplot gives each of its
 * columns the longest name's characters and those of a sample, at 0.7 of the font's size. */
static void add_key(canvas *page) {
    key entries = key_of(page);
    double saved = 0.15 * (double)entries.longest - 1; /* as real letters are narrower */
    double column = 0.7 * SX_FONT_SIZE * ((double)entries.longest - saved + 5.5);
    double rows = ceil((double)entries.names.count / fmax(floor(page->width / column), 1));
    fprintf(
        page->script.out,
        "unset border; unset tics; set margins 0,0,0,0\n"
        "set key at screen X(%.1f),Y(%.1f) top left Left reverse vertical maxrows %g samplen 2.5 "
        "width %g spacing %g textcolor '#%06x'\nplot [0:1][0:1] %s\nunset key; unset label\n",
        page->margin - 4, page->y, fmax(rows, 1), -saved,
        page->script.format == SX_IMAGE_SVG ? 1 : 1.25, SX_INK, entries.plots);
    page->y += rows * SX_LINE_HEIGHT + 4;
}

/* Adds a row of panels, of the height that suits them unless one is given. False if they would
 * be too small to read. */
static bool add_row(canvas *page, size_t first, double height) {
    const sx_figure *figure = page->figure;
    size_t end = sx_min(first + page->columns, figure->panel_count), note_lines = 0;
    sx_panel_box box = {.top = page->y, .width = page->width / (double)page->columns};
    sx_texts notes[SX_MAX_PANELS];
    for (size_t i = first; i < end; i++) {
        const sx_panel *panel = &figure->panels[i];
        notes[i] = sx_wrap(figure->arena, panel->note, box.width - 40, MOST_TEXT_LINES);
        note_lines = sx_max(note_lines, notes[i].count);
        box.title_lines = sx_max(box.title_lines, sx_panel_title(panel, box.width).count);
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
        add_lines(&page->script, notes[i], box.left + 30, box.top + box.height, SX_FONT_SIZE,
                  SX_MUTED);
        sx_draw_panel(&page->script, figure, &figure->panels[i], box);
    }
    page->y += box.height + note_height + (height > 0 ? 0 : 6);
    return true;
}

static sx_status add_all(canvas *page, sx_plot_layout layout, sx_error *error) {
    const sx_figure *figure = page->figure;
    fputs("set multiplot\n", page->script.out);
    if (!layout.bare) {
        add_paragraph(page, figure->title, TITLE_SIZE, SX_INK);
        add_paragraph(page, figure->sentence, SX_FONT_SIZE, SX_INK);
        add_paragraph(page, figure->caption, SX_FONT_SIZE, SX_MUTED);
    }
    add_key(page);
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

sx_status sx_figure_script(const sx_figure *figure, sx_plot_layout layout, const char **script,
                           sx_error *error) {
    sx_capture body;
    if (!sx_capture_start(&body, figure->arena))
        return SX_OUT_OF_MEMORY(error);
    double zoom = zoom_for(layout);
    layout.width /= zoom;
    layout.height /= zoom;
    size_t columns = columns_for(figure, layout);
    double usual = columns > 1 ? 920 : figure->panels->square ? 600 : 720;
    double margin = layout.height > 0 ? 4 : 12;
    canvas page = {
        {body.stream, figure->arena, layout.format, zoom}, figure,           columns,
        .width = layout.width > 0 ? layout.width : usual,  .margin = margin, .y = margin - 2};
    sx_status status = add_all(&page, layout, error);
    double height = layout.height > 0 ? layout.height : ceil(page.y);
    *script = SX_PHRASE(figure->arena, "%s%s", sx_script_start(&page.script, page.width, height),
                        sx_capture_end(&body, figure->arena));
    return figure->arena->failed ? SX_OUT_OF_MEMORY(error) : status;
}
