#include "report/plot/boundary.h"

#include <math.h>
#include <string.h>

SX_PRINTF(2, 3)
static void add_note(sx_panel *panel, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *sentence = sx_or_empty(sx_arena_vprintf(panel->arena, format, arguments));
    va_end(arguments);
    panel->note = sx_joined(panel->arena, sx_or_empty(panel->note), " ", sentence);
}

static sx_panel *add_panel(sx_figure *figure, const char *title, const sx_decision_map *map) {
    sx_axis axes[2];
    for (size_t i = 0; i < 2; i++)
        axes[i] = (sx_axis){map->axes[i].name, .low = map->axes[i].low, .high = map->axes[i].high};
    if (map->dims == 1)
        axes[1] = (sx_axis){.names = {map->class_names, map->class_count}};
    sx_panel *panel = sx_figure_add_panel(figure, title, axes[0], axes[1]);
    panel->square = map->dims == 2;
    if (map->row_count < map->train_rows)
        add_note(panel, "%zu of %zu training rows shown.", map->row_count, map->train_rows);
    return panel;
}

static double row_radius(const sx_decision_map *map) {
    return map->row_count <= 100 ? 3.6 : map->row_count <= 500 ? 2.7 : 2;
}

/* Past the number of colours, classes share them. */
static size_t colours_in(const sx_decision_map *map) {
    return sx_min(map->class_count, SX_MAX_SERIES);
}

/* Two classes are grey, which leaves the colours to the boundaries. */
static void add_rows(sx_panel *panel, const sx_decision_map *map) {
    static const sx_style greys[] = {{0xA3ADB8, 0.2, .marker = SX_MARKER_CIRCLE},
                                     {0x30363D, 0.2, .marker = SX_MARKER_DIAMOND}};
    size_t colours = colours_in(map);
    for (size_t c = 0; c < colours; c++) {
        sx_style style = colours == 2 ? greys[c] : sx_series_style(c);
        style.width = 0;
        style.radius = row_radius(map);
        sx_plot_layer *layer = sx_panel_add_layer(
            panel, SX_MARK_POINTS, style, colours == map->class_count ? map->class_names[c] : NULL);
        for (const sx_map_row *row = map->rows; row < map->rows + map->row_count; row++)
            if ((size_t)row->class_id % SX_MAX_SERIES == c)
                sx_layer_add(layer, (sx_point){.x = row->x, .y = row->y});
    }
    if (colours < map->class_count)
        add_note(panel, "The %zu classes share %zu colours.", map->class_count, colours);
}

static void add_support_vectors(sx_panel *panel, const sx_decision_map *map, const bool *supports,
                                uint32_t colour) {
    sx_style ring = {colour, 0, SX_MARKER_CIRCLE, .hollow = true, .radius = row_radius(map) + 2.6};
    sx_plot_layer *layer = sx_panel_add_layer(panel, SX_MARK_POINTS, ring, "support vector");
    for (size_t i = 0; i < map->row_count; i++)
        if (supports[i])
            sx_layer_add(layer, (sx_point){.x = map->rows[i].x, .y = map->rows[i].y});
    layer->style.fade = layer->count > 200 ? 0.8 : layer->count > 40 ? 0.6 : 0;
}

static bool crosses(const sx_surface *surface, double level) {
    for (size_t i = 1; i < surface->side * surface->side; i++)
        if ((surface->values[i] > level) != (surface->values[0] > level))
            return true;
    return false;
}

static void add_contour(sx_panel *panel, const sx_surface *surface, double level, const char *name,
                        sx_style style) {
    sx_plot_layer *layer = sx_panel_add_layer(panel, SX_MARK_CONTOUR, style, name);
    layer->grid = surface->values;
    layer->grid_side = surface->side;
    layer->level = level;
}

/* Where the classes are apart, Pocket's line is PLA's. Dashes of the hidden one show both. */
static void show_identical(sx_panel *panel, const sx_decision_map *map,
                           const sx_model_label *labels, size_t model) {
    const sx_surface *own = &map->surfaces[model];
    for (size_t i = 0; i < model; i++)
        if (memcmp(map->surfaces[i].values, own->values, own->side * own->side * sizeof(double)) ==
            0) {
            add_contour(panel, own, 0, NULL,
                        (sx_style){labels[i].style.colour, .width = 2.2, .dash = SX_DASHED});
            add_note(panel, "%s and %s coincide.", labels[i].name, labels[model].name);
            return;
        }
}

static void add_boundaries(sx_panel *panel, const sx_decision_map *map,
                           const sx_model_label *labels) {
    size_t svms = 0;
    for (size_t i = 0; i < map->surface_count; i++)
        svms += map->surfaces[i].supports != NULL;
    add_rows(panel, map);
    for (size_t i = 0; svms == 1 && i < map->surface_count; i++)
        if (map->surfaces[i].supports)
            add_support_vectors(panel, map, map->surfaces[i].supports, labels[i].style.colour);
    for (size_t i = 0; i < map->surface_count; i++) {
        const sx_surface *surface = &map->surfaces[i];
        sx_style line = {labels[i].style.colour, .width = 2.2, .dash = labels[i].style.dash};
        bool only_svm = surface->supports && svms == 1;
        if (!crosses(surface, 0)) {
            add_note(panel, "%s has no boundary here: it calls everything %s.", labels[i].name,
                     map->class_names[surface->values[0] > 0]);
            continue;
        }
        add_contour(panel, surface, 0, labels[i].name, line);
        show_identical(panel, map, labels, i);
        if (only_svm && (crosses(surface, 1) || crosses(surface, -1)))
            add_contour(panel, surface, 1, "margins",
                        (sx_style){line.colour, .width = 1.1, .dash = SX_DASHED});
    }
}

/* One cell for each run of a class along a row of the grid. */
static void add_regions(sx_panel *panel, const sx_decision_map *map, const sx_surface *surface) {
    size_t side = surface->side, colours = colours_in(map);
    const sx_map_axis *x = &map->axes[0], *y = &map->axes[1];
    double width = (x->high - x->low) / (double)(side - 1);
    double height = (y->high - y->low) / (double)(side - 1);
    for (size_t c = 0; c < colours; c++)
        sx_panel_add_layer(panel, SX_MARK_CELLS, (sx_style){sx_series_style(c).colour, .fade = 0.8},
                           NULL)
            ->cell_height = height;
    for (size_t row = 0; row < side; row++)
        for (size_t first = 0, end = 1; end <= side; end++) {
            const double *classes = surface->values + row * side;
            if (end < side && classes[end] == classes[first])
                continue;
            sx_point run = {.y = fmin(y->low + (double)row * height, y->high),
                            .low = fmax(x->low + ((double)first - 0.5) * width, x->low),
                            .high = fmin(x->low + ((double)end - 0.5) * width, x->high)};
            run.x = (run.low + run.high) / 2;
            sx_layer_add(&panel->layers[(size_t)classes[first] % SX_MAX_SERIES], run);
            first = end;
        }
    add_rows(panel, map);
}

static void note_limits(sx_panel *panel, const sx_model_label *labels, size_t count) {
    sx_texts names = {0};
    for (size_t i = 0; i < count; i++)
        sx_sentence(&names, panel->arena, "%s", labels[i].at_limit ? labels[i].name : "");
    if (names.count > 0)
        add_note(panel, "%s stopped at a limit.", sx_listed(panel->arena, names.at, names.count));
}

void sx_add_boundary_panels(sx_figure *figure, const char *title, const sx_decision_map *map,
                            const sx_model_label *labels) {
    if (map->class_count == 2) {
        sx_panel *panel = add_panel(figure, title, map);
        add_boundaries(panel, map, labels);
        note_limits(panel, labels, map->surface_count);
        return;
    }
    for (size_t i = 0; i < map->surface_count; i++) {
        sx_panel *panel =
            add_panel(figure, sx_joined(figure->arena, title, ": ", labels[i].name), map);
        add_regions(panel, map, &map->surfaces[i]);
        note_limits(panel, &labels[i], 1);
    }
}
