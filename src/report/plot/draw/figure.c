#include "report/plot/draw/figure.h"

#include <string.h>

sx_figure *sx_figure_new(sx_arena *arena, const char *title) {
    sx_figure *figure = SX_ZEROS(arena, sx_figure, 1);
    if (figure) {
        figure->title = title;
        figure->arena = arena;
    }
    return figure;
}

sx_panel *sx_figure_add_panel(sx_figure *figure, const char *title, sx_axis x, sx_axis y) {
    sx_panel *panel = &figure->panels[figure->panel_count];
    figure->panel_count = sx_min(figure->panel_count + 1, SX_MAX_PANELS);
    *panel = (sx_panel){.title = title, .x = x, .y = y, .arena = figure->arena};
    return panel;
}

sx_plot_layer *sx_panel_add_layer(sx_panel *panel, sx_mark mark, sx_style style, const char *name) {
    sx_plot_layer *layer = &panel->layers[panel->layer_count];
    panel->layer_count = sx_min(panel->layer_count + 1, SX_MAX_LAYERS);
    *layer = (sx_plot_layer){.mark = mark, .style = style, .name = name, .arena = panel->arena};
    return layer;
}

void sx_layer_add(sx_plot_layer *layer, sx_point point) {
    if (layer->count == layer->capacity) {
        size_t capacity = sx_max(16, 2 * layer->capacity);
        sx_point *points = SX_NEW(layer->arena, sx_point, capacity);
        if (!points)
            return;
        if (layer->count > 0)
            memcpy(points, layer->points, layer->count * sizeof *points);
        layer->points = points;
        layer->capacity = capacity;
    }
    layer->points[layer->count++] = point;
}
