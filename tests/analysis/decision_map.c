#include "analysis/decision_map.h"

#include <math.h>

#include "analysis/learning_curve.h"
#include "report/plot/boundary.h"
#include "support/support.h"

TestSuite(decision_map, .timeout = 120);

static const sx_schema unscaled = {.dims = 2, .positive = "yes", .negative = "no"};
static const double corners[] = {0, 0, 0, 4, 4, 0, 4, 4, 2, 2};

static sx_data data_of(const int32_t *classes, size_t rows, size_t class_count) {
    return (sx_data){{corners, .rows = rows, .dims = 2}, classes, .class_count = class_count};
}

static sx_model *fitted(const sx_data *train, sx_params params) {
    sx_error error;
    sx_model *model;
    assert_ok(sx_fit_data(train, &params, NULL, &model, NULL, &error));
    return model;
}

static sx_decision_map decision_map_of(sx_data train, const sx_schema *schema, sx_params params) {
    sx_error error;
    sx_decision_map map;
    sx_model *model = fitted(&train, params);
    assert_ok(sx_decision_map_of(test_arena(), &train, schema, &map, &error));
    assert_ok(sx_decision_map_add_model(test_arena(), &map, schema, model, NULL, &error));
    sx_model_free(model);
    return map;
}

static double node_place(const sx_decision_map *map, size_t axis, size_t node) {
    size_t side = map->surfaces->side;
    double share = (double)(axis == 0 ? node % side : node / side) / (double)(side - 1);
    return map->axes[axis].low + share * (map->axes[axis].high - map->axes[axis].low);
}

static const sx_panel *panel_of(const sx_decision_map *map) {
    sx_figure *figure = sx_figure_new(test_arena(), "");
    sx_add_boundary_panels(figure, "", map, &(sx_model_label){.name = "model"});
    return figure->panels;
}

/* The widest margin between x = 0 and x = 4 has the score (x - 2) / 2. */
Test(decision_map, rows_and_scores_are_in_the_units_of_the_file) {
    sx_schema schema = unscaled;
    schema.offset = (const double[]){1000, -3};
    schema.divisor = (const double[]){250, 0.01};
    sx_decision_map map = decision_map_of(data_of((const int32_t[]){0, 0, 1, 1}, 4, 2), &schema,
                                          sx_params_default(SX_SMO));
    for (const sx_map_row *row = map.rows; row < map.rows + 4; row++)
        cr_assert_eq(row->x, row->class_id ? 2000 : 1000);
    cr_assert(map.axes[0].low < 1000 && map.axes[0].high > 2000 && map.axes[1].high < -2.9);
    for (size_t node = 0; node < map.surfaces->side * map.surfaces->side; node++)
        cr_assert_float_eq(map.surfaces->values[node], (node_place(&map, 0, node) - 1500) / 500,
                           0.01);
}

Test(decision_map, many_classes_are_shaded_by_the_nearest_corner) {
    sx_schema schema = unscaled;
    schema.class_count = 4;
    schema.class_names = (const char *const[]){"a", "b", "c", "d"};
    sx_decision_map map = decision_map_of(data_of((const int32_t[]){0, 1, 2, 3}, 4, 4), &schema,
                                          sx_params_default(SX_SMO));
    const sx_panel *panel = panel_of(&map);
    for (size_t c = 0; c < 4; c++) {
        const sx_plot_layer *shade = &panel->layers[c];
        cr_assert_gt(shade->count, map.surfaces->side / 3);
        for (const sx_point *run = shade->points; run < shade->points + shade->count; run++)
            if (fabs(run->y - 2) > 0.05)
                cr_assert_eq(2 * (run->x > 2) + (run->y > 2), (int)c);
        cr_assert_str_eq(panel->layers[4 + c].name, text_of("class %s", schema.class_names[c]));
    }
}

Test(decision_map, an_absent_boundary_is_a_note) {
    sx_params params = sx_params_default(SX_SMO);
    params.C = 0.001;
    sx_decision_map map =
        decision_map_of(data_of((const int32_t[]){1, 1, 1, 1, 0}, 5, 2), &unscaled, params);
    assert_contains(panel_of(&map)->note, "it calls everything class yes");
}

/* By hand: the updates give the scores -1, then 4 x1, and the second already separates. A row on
 * the boundary is predicted rightly but is still a mistake, so a third gives 4 x1 - 1. */
Test(decision_map, the_learning_curve_has_the_error_after_each_update) {
    sx_data train = data_of((const int32_t[]){0, 0, 1, 1}, 4, 2);
    sx_model *model = fitted(&train, sx_params_default(SX_PLA));
    sx_learning_curve curve;
    sx_error error;
    assert_ok(sx_learning_curve_of(test_arena(), &train, model, NULL, &curve, &error));
    cr_assert(curve.count == 3 && !curve.at_limit);
    cr_assert(curve.points[0].error == 0.5 && curve.points[1].error == 0 &&
              curve.points[2].error == 0);
    sx_model_free(model);
}
