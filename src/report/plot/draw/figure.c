#include "report/plot/draw/figure.h"

#include <math.h>

#include "base/text.h"
#include "report/markup.h"
#include "results/csv.h"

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
    SX_APPEND(layer->arena, layer->points, layer->count, point);
}

static void write_place(sx_csv *csv, sx_arena *arena, const sx_axis *axis, double value) {
    if (axis->names.count > 0)
        sx_csv_text(csv, sx_printable(arena, axis->names.at[lround(value)]));
    else
        sx_csv_number(csv, value);
}

static void write_point(sx_csv *csv, const sx_panel *panel, const char *series,
                        const sx_point *point) {
    bool has_interval = point->low < point->high;
    sx_csv_text(csv, sx_printable(panel->arena, sx_or_empty(panel->title)));
    sx_csv_text(csv, sx_printable(panel->arena, sx_or_empty(series)));
    write_place(csv, panel->arena, &panel->x, point->x);
    write_place(csv, panel->arena, &panel->y, point->y);
    sx_csv_number(csv, has_interval ? point->low : (double)NAN);
    sx_csv_number(csv, has_interval ? point->high : (double)NAN);
    sx_csv_text(csv, point->timed_out ? "timeout" : point->at_limit ? "limit" : NULL);
    sx_csv_end_line(csv);
}

static void write_points(sx_csv *csv, const sx_figure *figure) {
    const sx_axis *x = &figure->panels->x, *y = &figure->panels->y;
    const char *x_name = x->column ? x->column : x->title,
               *y_name = y->column ? y->column : y->title;
    const char *const headings[] = {"panel", "series", x_name, y_name, "low", "high", "status"};
    for (size_t i = 0; i < SX_COUNT(headings); i++)
        sx_csv_text(csv, sx_printable(figure->arena, sx_or_empty(headings[i])));
    sx_csv_end_line(csv);
    for (size_t p = 0; p < figure->panel_count; p++)
        for (size_t l = 0; l < figure->panels[p].layer_count; l++) {
            const sx_plot_layer *layer = &figure->panels[p].layers[l];
            bool is_data = layer->name || layer->mark == SX_MARK_BARS; /* not shading or a rule */
            for (size_t i = 0; is_data && i < layer->count; i++)
                if (!isnan(layer->points[i].y) || layer->points[i].timed_out)
                    write_point(csv, &figure->panels[p], layer->name, &layer->points[i]);
        }
}

const char *sx_figure_points(const sx_figure *figure) {
    sx_capture text;
    if (!sx_capture_start(&text, figure->arena))
        return "";
    write_points(&(sx_csv){.stream = text.stream}, figure);
    return sx_capture_end(&text, figure->arena);
}
