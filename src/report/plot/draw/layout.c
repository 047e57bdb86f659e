#include "report/plot/draw/layout.h"

#include <string.h>

#include "report/plot/draw/frame.h"

static const double MARGIN = 16, PANEL_GAP = 2 * SX_OVERHANG + 4;
static const sx_font TITLE_FONT = {.size = 17, .colour = SX_INK, .bold = true};
static const sx_font PANEL_FONT = {.size = 13, .colour = SX_INK, .bold = true};
static const sx_font LEGEND_FONT = {.size = 13, .colour = SX_INK};

typedef struct {
    sx_canvas *canvas;
    const sx_figure *figure;
    size_t columns;
    double width;
    double y; /* how far down it is filled */
} sheet;

static void add_paragraph(sheet *page, sx_font font, const char *text) {
    sx_paragraph paragraph =
        sx_paragraph_of(page->canvas->arena, font, text, page->width - 2 * MARGIN, SX_MAX_LINES);
    sx_paragraph_draw(page->canvas, &paragraph, (sx_spot){MARGIN, page->y});
    page->y += paragraph.height + 2;
}

/* The layers of all panels in the order of the legend; NULL where a panel has no such layer. Panels
 * on one scale have the same layers, of which any may be empty, so they take turns. */
static const sx_plot_layer *layer_at(const sx_figure *figure, size_t turn) {
    size_t panel = figure->shared ? turn % figure->panel_count : turn / SX_MAX_LAYERS;
    size_t layer = figure->shared ? turn / figure->panel_count : turn % SX_MAX_LAYERS;
    return layer < figure->panels[panel].layer_count ? &figure->panels[panel].layers[layer] : NULL;
}

/* One layer for each name, time-outs last. */
static size_t legend_entries(const sx_figure *figure,
                             const sx_plot_layer *entries[SX_MAX_LAYERS + 1]) {
    const sx_plot_layer *timeouts = NULL;
    size_t count = 0;
    for (size_t turn = 0; turn < figure->panel_count * SX_MAX_LAYERS; turn++) {
        const sx_plot_layer *layer = layer_at(figure, turn);
        if (!layer || !layer->name || layer->count == 0)
            continue;
        size_t known = 0;
        while (known < count && strcmp(entries[known]->name, layer->name) != 0)
            known++;
        if (layer->mark == SX_MARK_TIMEOUTS)
            timeouts = layer;
        else if (known == count && count < SX_MAX_LAYERS)
            entries[count++] = layer;
    }
    if (timeouts)
        entries[count++] = timeouts;
    return count;
}

/* The legend has lines of its own above the panels, so it never covers data. */
static void add_legend(sheet *page) {
    const sx_plot_layer *entries[SX_MAX_LAYERS + 1];
    size_t count = legend_entries(page->figure, entries);
    double indent = SX_SAMPLE_WIDTH + 5, right = page->width - MARGIN;
    double x = MARGIN, line_height = 0;
    page->y += 6;
    for (size_t i = 0; i < count; i++) {
        sx_paragraph name = sx_paragraph_of(page->canvas->arena, LEGEND_FONT, entries[i]->name,
                                            right - MARGIN - indent, 3);
        if (x > MARGIN && x + indent + name.width > right) {
            x = MARGIN;
            page->y += line_height + 2;
            line_height = 0;
        }
        sx_draw_sample(page->canvas, entries[i], (sx_spot){x + SX_SAMPLE_WIDTH / 2.0, page->y + 9});
        sx_paragraph_draw(page->canvas, &name, (sx_spot){x + indent, page->y});
        x += indent + name.width + 16;
        line_height = fmax(line_height, name.height);
    }
    page->y += line_height;
}

/* Panels on one scale label the upright axis only at the start of a row. */
static double name_width(const sheet *page, size_t panel) {
    bool labelled = !page->figure->shared || panel % page->columns == 0;
    return labelled ? fmin(0.36 * page->width, 240) : 0;
}

/* Gives all frames one width, and lines up their columns. */
static void place_columns(const sheet *page, sx_frame *frames) {
    double left_room[SX_MAX_PANELS] = {0}, right_room = 0;
    for (size_t i = 0; i < page->figure->panel_count; i++) {
        double *room = &left_room[i % page->columns];
        *room =
            fmax(*room, sx_frame_left_room(page->canvas->arena, &frames[i], name_width(page, i)));
        right_room = fmax(right_room, sx_frame_right_room(&frames[i]));
    }
    double gap = fmax(PANEL_GAP, right_room > 0 ? right_room + 26 : 0);
    double spare = page->width - 2 * MARGIN - right_room - (double)(page->columns - 1) * gap;
    for (size_t column = 0; column < page->columns; column++)
        spare -= left_room[column];
    double x = MARGIN, width = spare / (double)page->columns;
    for (size_t column = 0; column < page->columns; column++) {
        x += left_room[column];
        for (size_t i = column; i < page->figure->panel_count; i += page->columns)
            frames[i].box = (sx_box){.left = x, .right = x + width};
        x += width + gap;
    }
}

static void add_row(sheet *page, sx_frame *frames, size_t count) {
    sx_arena *arena = page->canvas->arena;
    double width = frames->box.right - frames->box.left, title_height = 0, height = 0;
    page->y += 14;
    for (size_t i = 0; i < count; i++) {
        sx_paragraph title = sx_paragraph_of(arena, PANEL_FONT, frames[i].panel->title, width, 5);
        sx_paragraph_draw(page->canvas, &title, (sx_spot){frames[i].box.left, page->y});
        title_height = fmax(title_height, title.height);
        height = fmax(height, sx_frame_height(arena, &frames[i], width, name_width(page, 0)));
    }
    double top = page->y + title_height + 6;
    for (size_t i = 0; i < count; i++) {
        frames[i].box.top = top;
        frames[i].box.bottom = top + height;
        page->y = fmax(page->y, sx_frame_draw(page->canvas, &frames[i], name_width(page, i)));
    }
}

sx_spot sx_lay_out(sx_canvas *canvas, const sx_figure *figure, sx_plot_layout layout) {
    size_t count = figure->panel_count;
    sheet page = {.canvas = canvas, .figure = figure, .columns = 1, .width = 390, .y = MARGIN - 4};
    if (layout == SX_LAYOUT_WIDE) {
        page.columns = figure->stacked ? 1 : count == 4 ? 2 : sx_min(count, 3);
        page.width = page.columns > 1 ? 920 : figure->panels->square ? 600 : 720;
    }
    add_paragraph(&page, TITLE_FONT, figure->title);
    add_paragraph(&page, SX_SMALL_FONT, figure->subtitle);
    add_legend(&page);

    sx_frame *frames = SX_NEW(canvas->arena, sx_frame, count);
    if (frames) {
        for (size_t i = 0; i < count; i++)
            frames[i] = sx_frame_of(canvas->arena, figure, i);
        place_columns(&page, frames);
        for (size_t first = 0; first < count; first += page.columns)
            add_row(&page, frames + first, sx_min(page.columns, count - first));
    }
    return (sx_spot){page.width, page.y + MARGIN - 2};
}
