#include "report/plot/training.h"

#include <math.h>

#include "model/params.h"
#include "report/plot/boundary.h"

static sx_plot_layer *add_line(sx_panel *panel, const sx_learning_curve *curve,
                               sx_model_label label) {
    label.style.radius = 3;
    if (curve->count > 60)
        label.style.marker = SX_MARKER_NONE;
    return sx_panel_add_layer(panel, SX_MARK_POINTS, label.style, label.name);
}

static void add_errors(sx_figure *figure, const sx_learning_curve *curve, sx_model_label label) {
    bool every = curve->count == curve->updates;
    const char *step =
        curve->algorithm == SX_PLA || curve->algorithm == SX_POCKET ? "update" : "step";
    sx_panel *panel = sx_figure_add_panel(
        figure, SX_PHRASE(figure->arena, "Error after each %s", step),
        (sx_axis){.title = step, .unit = SX_UNIT_COUNT, .log = !every, .from_zero = every},
        (sx_axis){.title = "training error", .unit = SX_UNIT_SHARE, .from_zero = true});
    sx_model_label current = {"current weights (PLA)", .style = sx_algorithm_style("pla", false)};
    current.style.width = curve->count > 200 ? 0.8 : current.style.width;
    current.name = isnan(curve->points->current_error) ? NULL : current.name;
    sx_plot_layer *thin = add_line(panel, curve, current), *line = add_line(panel, curve, label);
    for (const struct sx_curve_point *at = curve->points; at < curve->points + curve->count; at++) {
        sx_layer_add(line, (sx_point){.x = at->update, .y = at->error});
        if (!isnan(at->current_error))
            sx_layer_add(thin, (sx_point){.x = at->update, .y = at->current_error});
    }
    if (!every)
        panel->note = SX_PHRASE(figure->arena, "Measured at %zu of the %llu %ss.", curve->count,
                                (unsigned long long)curve->updates, step);
}

sx_figure *sx_training_figure(sx_arena *arena, const char *data_name, const sx_decision_map *map,
                              const sx_learning_curve *curve) {
    const char *algorithm = sx_algorithm_names[curve->algorithm];
    sx_model_label label = {sx_algorithm_title(algorithm), sx_algorithm_style(algorithm, false),
                            curve->at_limit};
    sx_figure *figure = sx_figure_new(
        arena, SX_PHRASE(arena, "%s on %s", sx_capitalised(arena, label.name), data_name));
    if (figure && map)
        sx_add_boundary_panels(figure, "The boundary", map, &label);
    if (figure && curve->count > 0)
        add_errors(figure, curve, label);
    return figure;
}
