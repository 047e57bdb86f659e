#include "report/plot/boundary.h"

#include "base/random.h"
#include "model/model.h"
#include "report/plot/contour.h"

/* More rows than this only fill the picture with ink. */
enum { MOST_ROWS_SHOWN = 1200 };

/* One coordinate of the picture: a scaled value v is shown as origin + unit * v. */
typedef struct {
    double origin, unit;
    sx_extent view; /* as shown */
    bool constant;  /* scaled to 0, which any unit shows as the constant */
} coordinate;

typedef struct {
    const sx_scene *scene;
    const sx_context *context;
    coordinate x, y;
    uint32_t *rows; /* those shown */
    size_t row_count;
    sx_panel *panel;
} picture;

/* A single feature runs across, and the rows are spread over one lane a class. */
static double scaled_value(const sx_matrix *train, size_t row, size_t feature) {
    if (feature < train->dims)
        return train->x[row * train->dims + feature];
    const double golden = 0.6180339887498949;
    return (train->y[row] > 0) + 0.5 * (fmod(golden * (double)row, 1) - 0.5);
}

static coordinate coordinate_of(const sx_scene *scene, size_t feature) {
    coordinate shown = {.unit = 1, .view = SX_NO_EXTENT};
    if (feature >= scene->train.dims)
        return (coordinate){.unit = 1, .view = {-0.5, 1.5}};
    if (scene->schema->offset) {
        shown.origin = scene->schema->offset[feature];
        shown.constant = scene->schema->divisor[feature] == 0;
        shown.unit = shown.constant ? 1 : scene->schema->divisor[feature];
    }
    for (size_t row = 0; row < scene->train.rows; row++)
        sx_extent_add(&shown.view,
                      shown.origin + shown.unit * scaled_value(&scene->train, row, feature));
    double span = shown.view.high - shown.view.low;
    double padding = span > 0 ? 0.07 * span : fmax(1, 0.01 * fabs(shown.view.low));
    shown.view = (sx_extent){shown.view.low - padding, shown.view.high + padding};
    return shown;
}

/* Features of like size get one scale, on which a margin looks as wide as it is. */
static void even_out(sx_extent *x, sx_extent *y) {
    double wide = x->high - x->low, high = y->high - y->low;
    if (wide > 2 * high || high > 2 * wide)
        return;
    sx_extent *shorter = wide < high ? x : y;
    shorter->low -= fabs(wide - high) / 2;
    shorter->high += fabs(wide - high) / 2;
}

static sx_extent scaled_view(coordinate shown) {
    return (sx_extent){(shown.view.low - shown.origin) / shown.unit,
                       (shown.view.high - shown.origin) / shown.unit};
}

static sx_point as_shown(const picture *view, double x, double y) {
    return (sx_point){.x = view->x.origin + view->x.unit * x,
                      .y = view->y.origin + view->y.unit * y};
}

static sx_point row_point(const picture *view, size_t row) {
    const sx_matrix *train = &view->scene->train;
    return as_shown(view, scaled_value(train, row, 0), scaled_value(train, row, 1));
}

static const char *class_name(sx_arena *arena, const sx_schema *schema, bool positive) {
    return SX_PHRASE(arena, "%s %s", schema->label ? schema->label : "class",
                     positive ? schema->positive : schema->negative);
}

static sx_axis axis_of(sx_arena *arena, const sx_scene *scene, size_t feature, sx_extent view) {
    static const char *const lanes[] = {"", ""};
    if (feature >= scene->train.dims)
        return (sx_axis){.names = lanes, .stop_count = SX_COUNT(lanes)};
    const char *const *names = scene->schema->names;
    return (sx_axis){.title = names ? SX_PHRASE(arena, "%s", names[feature])
                                    : SX_PHRASE(arena, "x%zu", feature + 1),
                     .low = view.low,
                     .high = view.high};
}

static void add_note(sx_panel *panel, const char *sentence) {
    panel->note = sx_joined(panel->arena, sx_or_empty(panel->note), " ", sentence);
}

static bool choose_rows(picture *view) {
    size_t all = view->scene->train.rows;
    view->rows = SX_NEW(view->panel->arena, uint32_t, all);
    if (!view->rows)
        return false;
    sx_random random = sx_random_start(1, SX_STREAM_SUBSAMPLE);
    sx_random_permutation(&random, view->rows, all);
    view->row_count = sx_min(all, MOST_ROWS_SHOWN);
    if (view->row_count < all)
        add_note(view->panel, SX_PHRASE(view->panel->arena, "%zu of %zu training rows shown.",
                                        view->row_count, all));
    return true;
}

static double row_radius(const picture *view) {
    return view->row_count <= 100 ? 3.6 : view->row_count <= 500 ? 2.7 : 2;
}

static void add_class(const picture *view, bool positive) {
    sx_style style = {.colour = positive ? 0x30363D : 0xA3ADB8,
                      .marker = positive ? SX_MARKER_PLUS : SX_MARKER_CIRCLE,
                      .fade = 0.2,
                      .radius = row_radius(view) * (positive ? 1.15 : 1)};
    sx_plot_layer *layer =
        sx_panel_add_layer(view->panel, SX_MARK_POINTS, style,
                           class_name(view->panel->arena, view->scene->schema, positive));
    for (size_t i = 0; i < view->row_count; i++)
        if ((view->scene->train.y[view->rows[i]] > 0) == positive)
            sx_layer_add(layer, row_point(view, view->rows[i]));
}

static void add_support_vectors(const picture *view, const sx_boundary *boundary) {
    const sx_model *model = boundary->model;
    bool *supports = SX_ZEROS(view->panel->arena, bool, view->scene->train.rows);
    if (!supports)
        return;
    for (size_t i = 0; i < model->support_count; i++)
        supports[model->support_rows[i]] = true;
    sx_style ring = {.colour = boundary->style.colour,
                     .marker = SX_MARKER_CIRCLE,
                     .hollow = true,
                     .fade = model->support_count > 200  ? 0.8
                             : model->support_count > 40 ? 0.6
                                                         : 0,
                     .radius = row_radius(view) + 2.6};
    sx_plot_layer *layer = sx_panel_add_layer(view->panel, SX_MARK_POINTS, ring, "support vector");
    for (size_t i = 0; i < view->row_count; i++)
        if (supports[view->rows[i]])
            sx_layer_add(layer, row_point(view, view->rows[i]));
}

static sx_status add_level(const picture *view, const sx_score_grid *grid, double level,
                           sx_plot_layer *layer, sx_error *error) {
    size_t first = layer->count;
    SX_TRY(sx_contour(grid, level, layer, error));
    for (sx_point *point = layer->points + first; first < layer->count; first++, point++)
        *point = as_shown(view, point->x, point->y);
    return SX_OK;
}

static bool same_curve(const sx_plot_layer *a, const sx_plot_layer *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = isnan(a->points[i].y) ||
               (a->points[i].x == b->points[i].x && a->points[i].y == b->points[i].y);
    return same;
}

/* Where the classes are apart, Pocket's line is PLA's. Dashes of the hidden one show both. */
static void uncover_twin(sx_panel *panel, const sx_plot_layer *line) {
    for (const sx_plot_layer *earlier = panel->layers; earlier < line; earlier++)
        if (earlier->name && earlier->style.width > 0 && same_curve(earlier, line)) {
            sx_plot_layer *dashes = sx_panel_add_layer(panel, SX_MARK_POINTS, earlier->style, NULL);
            dashes->style.dash = SX_DASHED;
            for (size_t i = 0; i < line->count; i++)
                sx_layer_add(dashes, line->points[i]);
            add_note(panel,
                     SX_PHRASE(panel->arena, "%s and %s coincide.", earlier->name, line->name));
            return;
        }
}

static sx_status add_boundary(const picture *view, const sx_boundary *boundary, bool with_margins,
                              sx_error *error) {
    sx_panel *panel = view->panel;
    sx_score_grid grid = {boundary->model,
                          view->context,
                          scaled_view(view->x),
                          scaled_view(view->y),
                          .x_is_zero = view->x.constant,
                          .y_is_zero = view->y.constant};
    SX_TRY(sx_score_grid_fill(&grid, panel->arena, error));
    sx_style style = {.colour = boundary->style.colour, .width = 2.2, .dash = boundary->style.dash};
    sx_plot_layer *line = sx_panel_add_layer(panel, SX_MARK_POINTS, style, boundary->name);
    SX_TRY(add_level(view, &grid, 0, line, error));
    if (line->count == 0) {
        add_note(panel,
                 SX_PHRASE(panel->arena, "%s has no boundary here: it calls everything %s.",
                           boundary->name,
                           class_name(panel->arena, view->scene->schema, grid.scores[0] > 0)));
        return SX_OK;
    }
    uncover_twin(panel, line);
    if (!with_margins)
        return SX_OK;
    style.width = 1.1;
    style.dash = SX_DASHED;
    sx_plot_layer *margins = sx_panel_add_layer(panel, SX_MARK_POINTS, style, "margins");
    SX_TRY(add_level(view, &grid, 1, margins, error));
    return add_level(view, &grid, -1, margins, error);
}

sx_status sx_add_boundary_panel(sx_figure *figure, const sx_scene *scene,
                                const sx_boundary *boundaries, size_t count,
                                const sx_context *context, sx_error *error) {
    sx_arena *arena = figure->arena;
    picture view = {scene, context, .x = coordinate_of(scene, 0), .y = coordinate_of(scene, 1)};
    bool plane = scene->train.dims == 2;
    if (plane)
        even_out(&view.x.view, &view.y.view);
    view.panel = sx_figure_add_panel(figure, SX_PHRASE(arena, "%s", scene->name),
                                     axis_of(arena, scene, 0, view.x.view),
                                     axis_of(arena, scene, 1, view.y.view));
    view.panel->square = plane;
    if (!choose_rows(&view))
        return SX_OUT_OF_MEMORY(error);
    add_class(&view, false);
    add_class(&view, true);

    size_t smo = 0;
    while (smo < count && boundaries[smo].model->support_count == 0)
        smo++;
    if (smo < count)
        add_support_vectors(&view, &boundaries[smo]);
    for (size_t i = 0; i < count; i++)
        SX_TRY(add_boundary(&view, &boundaries[i], i == smo, error));
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}
