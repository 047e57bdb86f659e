#include "report/plot/draw/marks.h"

#include <stdlib.h>

static const double TAG_SPACING = 14, TAG_GAP = 4;

/* The layer's colour at three quarters of its brightness, which small text needs. */
static sx_font tag_font(const sx_plot_layer *layer) {
    sx_font font = SX_SMALL_FONT;
    font.colour = layer->style.colour - (layer->style.colour >> 2 & 0x3F3F3F);
    return font;
}

static sx_spot turned(const sx_frame *frame, double along_x, double along_y) {
    return frame->panel->sideways ? (sx_spot){along_y, along_x} : (sx_spot){along_x, along_y};
}

static sx_spot place(const sx_frame *frame, double x, double y) {
    return turned(frame, sx_ruler_place(&frame->x, x), sx_ruler_place(&frame->y, y));
}

static sx_box place_box(const sx_frame *frame, sx_extent x, sx_extent y, double inset) {
    sx_spot from = place(frame, x.low, y.high), to = place(frame, x.high, y.low);
    return (sx_box){from.x + inset, from.y + inset, to.x - inset, to.y - inset};
}

static bool shows(const sx_frame *frame, const sx_point *point) {
    return sx_axis_can_show(frame->x.axis, point->x) && sx_axis_can_show(frame->y.axis, point->y);
}

static void draw_line(sx_canvas *canvas, const sx_frame *frame, const sx_plot_layer *layer) {
    sx_spot *spots = SX_NEW(canvas->arena, sx_spot, layer->count);
    size_t count = 0;
    for (size_t i = 0; spots && i <= layer->count; i++) {
        if (i < layer->count && shows(frame, &layer->points[i])) {
            spots[count++] = place(frame, layer->points[i].x, layer->points[i].y);
        } else {
            sx_canvas_line(canvas, layer->style, spots, count);
            count = 0;
        }
    }
}

static void draw_marker(sx_canvas *canvas, sx_style style, sx_spot at) {
    /* A hollow marker on a line hides it, or would read as a filled one. */
    if (style.hollow && style.width > 0)
        sx_canvas_marker(
            canvas, (sx_style){.colour = SX_PAPER, .marker = style.marker, .radius = style.radius},
            at);
    sx_canvas_marker(canvas, style, at);
}

static void draw_points(sx_canvas *canvas, const sx_frame *frame, const sx_plot_layer *layer) {
    sx_style whisker = {.colour = layer->style.colour, .fade = 0.25, .width = 1.4};
    draw_line(canvas, frame, layer);
    for (const sx_point *point = layer->points; point < layer->points + layer->count; point++)
        if (shows(frame, point) && point->low < point->high)
            sx_canvas_segment(canvas, whisker, place(frame, point->x, point->low),
                              place(frame, point->x, point->high));
    for (const sx_point *point = layer->points; point < layer->points + layer->count; point++) {
        if (!shows(frame, point))
            continue;
        draw_marker(canvas, layer->style, place(frame, point->x, point->y));
        /* In a column of their own, where no line can cross them. */
        if (point->text && frame->panel->sideways)
            sx_canvas_text(
                canvas, (sx_spot){frame->box.right + TAG_GAP, sx_ruler_place(&frame->x, point->x)},
                tag_font(layer), point->text);
    }
}

/* A point without an interval leaves a gap. */
static void draw_band(sx_canvas *canvas, const sx_frame *frame, const sx_plot_layer *layer) {
    sx_spot *corners = SX_NEW(canvas->arena, sx_spot, 2 * layer->count);
    for (size_t first = 0, count; corners && first < layer->count; first += count + 1) {
        const sx_point *run = layer->points + first;
        count = 0;
        while (first + count < layer->count && run[count].low <= run[count].high)
            count++;
        for (size_t i = 0; i < count; i++) {
            corners[i] = place(frame, run[i].x, run[i].low);
            corners[2 * count - 1 - i] = place(frame, run[i].x, run[i].high);
        }
        if (count > 1)
            sx_canvas_area(canvas, layer->style, corners, 2 * count);
    }
}

static void draw_bars(sx_canvas *canvas, const sx_frame *frame, const sx_plot_layer *layer) {
    for (const sx_point *bar = layer->points; bar < layer->points + layer->count; bar++) {
        sx_box box = place_box(frame, (sx_extent){bar->low, bar->high}, (sx_extent){0, bar->y}, 0);
        box.right -= fmin(1, (box.right - box.left) / 4);
        if (bar->y > 0)
            sx_canvas_box(canvas, layer->style, box);
    }
}

/* Text that does not fit a tile is left out: the colour and the legend still say who it is. */
static void label_tile(sx_canvas *canvas, const sx_point *tile, sx_box box) {
    const double line_height = 15;
    sx_font font = {.size = 12, .colour = SX_INK, .align = SX_ALIGN_CENTRE};
    const char *candidates[] = {tile->heading, tile->text}, *lines[2];
    size_t count = 0;
    for (size_t i = 0; i < SX_COUNT(candidates); i++)
        if (candidates[i] && sx_text_width(font, candidates[i]) <= box.right - box.left)
            lines[count++] = candidates[i];
    for (size_t i = 0; i < count; i++) {
        double shift = line_height * ((double)i - (double)(count - 1) / 2);
        sx_canvas_text(canvas,
                       (sx_spot){(box.left + box.right) / 2, (box.top + box.bottom) / 2 + shift},
                       font, lines[i]);
    }
}

static void draw_tiles(sx_canvas *canvas, const sx_frame *frame, const sx_plot_layer *layer) {
    for (const sx_point *tile = layer->points; tile < layer->points + layer->count; tile++) {
        sx_box box = place_box(frame, (sx_extent){tile->x - 0.5, tile->x + 0.5},
                               (sx_extent){tile->y - 0.5, tile->y + 0.5}, 1);
        sx_canvas_box(canvas, layer->style, box);
        label_tile(canvas, tile, box);
    }
}

static sx_style timeout_style(uint32_t colour) {
    return (sx_style){.colour = colour, .marker = SX_MARKER_CROSS, .radius = 4.5};
}

/* The crosses of several layers at one x stand side by side. */
static double timeout_shift(const sx_frame *frame, const sx_plot_layer *layer, double x) {
    double before = 0, all = 0;
    const sx_panel *panel = frame->panel;
    for (const sx_plot_layer *other = panel->layers; other < panel->layers + panel->layer_count;
         other++)
        for (size_t i = 0; other->mark == SX_MARK_TIMEOUTS && i < other->count; i++)
            if (other->points[i].x == x) {
                all++;
                before += other < layer;
            }
    return (before - (all - 1) / 2) * fmin(9, 27 / all);
}

static void draw_timeouts(sx_canvas *canvas, const sx_frame *frame, const sx_plot_layer *layer) {
    double strip = frame->panel->sideways ? frame->box.right - SX_TIMEOUT_STRIP / 2.0
                                          : frame->box.top + SX_TIMEOUT_STRIP / 2.0;
    for (const sx_point *point = layer->points; point < layer->points + layer->count; point++) {
        double along = sx_ruler_place(&frame->x, point->x) + timeout_shift(frame, layer, point->x);
        sx_canvas_marker(canvas, timeout_style(layer->style.colour), turned(frame, along, strip));
    }
}

typedef struct {
    const sx_plot_layer *layer;
    double y;
} tag;

static int by_height(const void *a, const void *b) {
    double first = ((const tag *)a)->y, second = ((const tag *)b)->y;
    return (first > second) - (first < second);
}

/* Right of the frame, each as near to the end of its line as the others allow. */
static void draw_tags(sx_canvas *canvas, const sx_frame *frame) {
    tag tags[SX_MAX_LAYERS];
    size_t count = 0;
    for (size_t i = 0; i < frame->panel->layer_count; i++) {
        const sx_plot_layer *layer = &frame->panel->layers[i];
        size_t end = layer->count;
        while (end > 0 && !shows(frame, &layer->points[end - 1]))
            end--;
        if (layer->tag && end > 0)
            tags[count++] = (tag){layer, sx_ruler_place(&frame->y, layer->points[end - 1].y)};
    }
    qsort(tags, count, sizeof *tags, by_height);
    for (size_t i = 1; i < count; i++)
        tags[i].y = fmax(tags[i].y, tags[i - 1].y + TAG_SPACING);
    double lowest = frame->box.bottom - TAG_SPACING / 2;
    for (size_t i = count; i-- > 0;) {
        sx_spot at = {frame->box.right + TAG_GAP, fmin(tags[i].y, lowest)};
        sx_canvas_text(canvas, at, tag_font(tags[i].layer), tags[i].layer->tag);
        lowest = at.y - TAG_SPACING;
    }
}

void sx_draw_layers(sx_canvas *canvas, const sx_frame *frame) {
    static void (*const draw[])(sx_canvas *, const sx_frame *, const sx_plot_layer *) = {
        [SX_MARK_POINTS] = draw_points,     [SX_MARK_BAND] = draw_band,
        [SX_MARK_BARS] = draw_bars,         [SX_MARK_TILES] = draw_tiles,
        [SX_MARK_TIMEOUTS] = draw_timeouts,
    };
    const sx_panel *panel = frame->panel;
    for (const sx_plot_layer *layer = panel->layers; layer < panel->layers + panel->layer_count;
         layer++)
        if (layer->count > 0)
            draw[layer->mark](canvas, frame, layer);
    draw_tags(canvas, frame);
}

void sx_draw_sample(sx_canvas *canvas, const sx_plot_layer *layer, sx_spot at) {
    double reach = SX_SAMPLE_WIDTH / 2.0;
    if (layer->mark == SX_MARK_TIMEOUTS) {
        sx_canvas_marker(canvas, timeout_style(SX_MUTED), at);
    } else if (layer->mark == SX_MARK_POINTS) {
        sx_style style = layer->style;
        style.radius = fmax(style.radius, 3.5);
        style.fade = fmin(style.fade, 0.2);
        sx_canvas_segment(canvas, style, (sx_spot){at.x - reach, at.y},
                          (sx_spot){at.x + reach, at.y});
        draw_marker(canvas, style, at);
    } else {
        sx_canvas_box(canvas, layer->style, (sx_box){at.x - 9, at.y - 6, at.x + 9, at.y + 6});
    }
}
