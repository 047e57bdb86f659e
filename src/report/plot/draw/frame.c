#include "report/plot/draw/frame.h"

static const sx_font AXIS_FONT = {.size = 13, .colour = SX_INK, .align = SX_ALIGN_CENTRE};
static const double AXIS_TITLE_ROOM = 24, LABEL_GAP = 7;
enum { NAME_LINES = 4 };

static const sx_ruler *level_ruler(const sx_frame *frame) {
    return frame->panel->sideways ? &frame->y : &frame->x;
}

static const sx_ruler *upright_ruler(const sx_frame *frame) {
    return frame->panel->sideways ? &frame->x : &frame->y;
}

static void cover(const sx_axis *axis, sx_extent *extent, double value) {
    if (sx_axis_can_show(axis, value))
        sx_extent_add(extent, value);
}

static void cover_panel(const sx_panel *panel, sx_extent *x, sx_extent *y) {
    for (const sx_plot_layer *layer = panel->layers; layer < panel->layers + panel->layer_count;
         layer++)
        for (size_t i = 0; i < layer->count; i++) {
            const sx_point *point = &layer->points[i];
            bool bar = layer->mark == SX_MARK_BARS;
            cover(&panel->x, x, point->x);
            if (layer->mark != SX_MARK_TIMEOUTS)
                cover(&panel->y, y, point->y);
            if (point->low < point->high) {
                cover(bar ? &panel->x : &panel->y, bar ? x : y, point->low);
                cover(bar ? &panel->x : &panel->y, bar ? x : y, point->high);
            }
        }
}

static bool has_timeouts(const sx_panel *panel) {
    for (size_t i = 0; i < panel->layer_count; i++)
        if (panel->layers[i].mark == SX_MARK_TIMEOUTS && panel->layers[i].count > 0)
            return true;
    return false;
}

sx_frame sx_frame_of(sx_arena *arena, const sx_figure *figure, size_t index) {
    const sx_panel *panel = &figure->panels[index];
    sx_extent x = SX_NO_EXTENT, y = SX_NO_EXTENT;
    for (size_t i = 0; i < figure->panel_count; i++)
        if (i == index || figure->shared)
            cover_panel(&figure->panels[i], &x, &y);
    sx_frame frame = {.panel = panel,
                      .x = sx_ruler_of(arena, &panel->x, x),
                      .y = sx_ruler_of(arena, &panel->y, y)};
    /* Panels on one scale all have the strip if any needs it. */
    for (size_t i = 0; i < figure->panel_count; i++)
        frame.has_strip |= (i == index || figure->shared) && has_timeouts(&figure->panels[i]);
    return frame;
}

static sx_paragraph upright_label(sx_arena *arena, const sx_tick *tick, double name_width) {
    sx_font font = SX_SMALL_FONT;
    font.align = SX_ALIGN_RIGHT;
    return sx_paragraph_of(arena, font, tick->label, name_width, NAME_LINES);
}

/* The width and height of the largest label on the upright axis. */
static sx_spot upright_label_size(sx_arena *arena, const sx_frame *frame, double name_width) {
    const sx_ruler *ruler = upright_ruler(frame);
    sx_spot size = {0, 0};
    for (size_t i = 0; i < ruler->tick_count; i++) {
        sx_paragraph label = upright_label(arena, &ruler->ticks[i], name_width);
        size = (sx_spot){fmax(size.x, label.width), fmax(size.y, label.height)};
    }
    return size;
}

double sx_frame_left_room(sx_arena *arena, const sx_frame *frame, double name_width) {
    if (name_width == 0)
        return 0;
    return (upright_ruler(frame)->axis->title ? AXIS_TITLE_ROOM : 0) +
           upright_label_size(arena, frame, name_width).x + LABEL_GAP;
}

double sx_frame_right_room(const sx_frame *frame) {
    const sx_panel *panel = frame->panel;
    double room = 0;
    for (const sx_plot_layer *layer = panel->layers; layer < panel->layers + panel->layer_count;
         layer++) {
        room = fmax(room, sx_text_width(SX_SMALL_FONT, sx_or_empty(layer->tag)));
        for (size_t i = 0; panel->sideways && i < layer->count; i++)
            room = fmax(room, sx_text_width(SX_SMALL_FONT, sx_or_empty(layer->points[i].text)));
    }
    return room;
}

double sx_frame_height(sx_arena *arena, const sx_frame *frame, double width, double name_width) {
    const sx_axis *upright = upright_ruler(frame)->axis;
    if (frame->panel->square)
        return width;
    if (!upright->names)
        return fmin(fmax(0.62 * width, 210), 340);
    double row = frame->panel->sideways ? 16 * (double)frame->panel->lanes + 14 : 44;
    row = fmax(row, upright_label_size(arena, frame, name_width).y + 8);
    return fmax(row * (double)upright->stop_count, frame->panel->sideways ? 0 : 110);
}

static void set_ruler_ends(sx_frame *frame) {
    sx_box box = frame->box;
    double strip = frame->has_strip ? SX_TIMEOUT_STRIP : 0;
    if (frame->panel->sideways) {
        frame->x.start = box.top;
        frame->x.end = box.bottom;
        frame->y.start = box.left;
        frame->y.end = box.right - strip;
    } else {
        frame->x.start = box.left;
        frame->x.end = box.right;
        frame->y.start = box.bottom;
        frame->y.end = box.top + strip;
    }
}

static void draw_backdrop(sx_canvas *canvas, const sx_frame *frame) {
    const sx_style grid = {.colour = SX_GRID, .width = 1}, rule = {.colour = SX_RULE, .width = 1};
    const sx_ruler *level = level_ruler(frame), *upright = upright_ruler(frame);
    sx_box box = frame->box, strip = box;
    if (frame->panel->sideways)
        strip.left = box.right - SX_TIMEOUT_STRIP;
    else
        strip.bottom = box.top + SX_TIMEOUT_STRIP;
    if (level->axis->names) /* a grid of tiles needs no lines */
        return;
    for (size_t i = 0; i < level->tick_count; i++) {
        double x = sx_ruler_place(level, level->ticks[i].value);
        sx_canvas_segment(canvas, grid, (sx_spot){x, box.top}, (sx_spot){x, box.bottom});
    }
    /* Lines run through numbers, but between names. */
    for (size_t i = 0; i < upright->tick_count; i++) {
        double y =
            sx_ruler_place(upright, upright->ticks[i].value - (upright->axis->names ? 0.5 : 0));
        sx_canvas_segment(canvas, grid, (sx_spot){box.left, y}, (sx_spot){box.right, y});
    }
    if (frame->has_strip)
        sx_canvas_box(canvas, grid, strip);
    sx_spot corner[] = {{box.left, box.top}, {box.left, box.bottom}, {box.right, box.bottom}};
    sx_canvas_line(canvas, rule, corner, SX_COUNT(corner));
}

/* Labels every `stride`th tick, or with no canvas only tells whether those labels stay apart. */
static bool draw_level_labels(sx_canvas *canvas, const sx_frame *frame, size_t stride) {
    const sx_ruler *ruler = level_ruler(frame);
    sx_font font = SX_SMALL_FONT;
    font.align = SX_ALIGN_CENTRE;
    double taken = -INFINITY;
    for (size_t i = 0; i < ruler->tick_count; i += stride) {
        const sx_tick *tick = &ruler->ticks[i];
        double x = sx_ruler_place(ruler, tick->value), half = sx_text_width(font, tick->label) / 2;
        if (x - half < frame->box.left - SX_OVERHANG || x + half > frame->box.right + SX_OVERHANG)
            continue;
        if (x - half < taken + LABEL_GAP)
            return false;
        if (canvas)
            sx_canvas_text(canvas, (sx_spot){x, frame->box.bottom + 14}, font, tick->label);
        taken = x + half;
    }
    return true;
}

static double draw_level_axis(sx_canvas *canvas, const sx_frame *frame) {
    size_t stride = 1;
    while (!draw_level_labels(NULL, frame, stride))
        stride++;
    draw_level_labels(canvas, frame, stride);
    sx_box box = frame->box;
    sx_paragraph title = sx_paragraph_of(canvas->arena, AXIS_FONT, level_ruler(frame)->axis->title,
                                         box.right - box.left, NAME_LINES);
    sx_paragraph_draw(canvas, &title, (sx_spot){(box.left + box.right) / 2, box.bottom + 25});
    return box.bottom + 25 + title.height;
}

static void draw_upright_axis(sx_canvas *canvas, const sx_frame *frame, double name_width) {
    const sx_ruler *ruler = upright_ruler(frame);
    sx_box box = frame->box;
    for (size_t i = 0; i < ruler->tick_count; i++) {
        sx_paragraph label = upright_label(canvas->arena, &ruler->ticks[i], name_width);
        double y = sx_ruler_place(ruler, ruler->ticks[i].value);
        sx_paragraph_draw(canvas, &label, (sx_spot){box.left - LABEL_GAP, y - label.height / 2});
    }
    sx_font font = AXIS_FONT;
    font.upright = true;
    sx_paragraph title =
        sx_paragraph_of(canvas->arena, font, ruler->axis->title, box.bottom - box.top + 40, 1);
    double left = box.left - sx_frame_left_room(canvas->arena, frame, name_width);
    sx_paragraph_draw(canvas, &title, (sx_spot){left, (box.top + box.bottom) / 2});
}

double sx_frame_draw(sx_canvas *canvas, sx_frame *frame, double name_width) {
    set_ruler_ends(frame);
    draw_backdrop(canvas, frame);
    sx_draw_layers(canvas, frame);
    if (name_width > 0)
        draw_upright_axis(canvas, frame, name_width);
    double bottom = draw_level_axis(canvas, frame);
    sx_paragraph note = sx_paragraph_of(canvas->arena, SX_SMALL_FONT, frame->panel->note,
                                        frame->box.right - frame->box.left, SX_MAX_LINES);
    sx_paragraph_draw(canvas, &note, (sx_spot){frame->box.left, bottom + 2});
    return bottom + note.height;
}
