#include "analysis/scene.h"

#include <math.h>

#include "analysis/learning_curve.h"
#include "report/plot/boundary.h"
#include "support/support.h"

TestSuite(scene, .timeout = 120);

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

static sx_scene scene_of(sx_data train, const sx_schema *schema, sx_params params) {
    sx_error error;
    sx_scene scene;
    sx_model *model = fitted(&train, params);
    assert_ok(sx_scene_of(test_arena(), &train, schema, &scene, &error));
    assert_ok(sx_scene_add_model(test_arena(), &scene, schema, model, NULL, &error));
    sx_model_free(model);
    return scene;
}

static double node_place(const sx_scene *scene, size_t axis, size_t node) {
    size_t side = scene->surfaces->side;
    double share = (double)(axis == 0 ? node % side : node / side) / (double)(side - 1);
    return scene->axes[axis].low + share * (scene->axes[axis].high - scene->axes[axis].low);
}

static const sx_panel *panel_of(const sx_scene *scene) {
    sx_figure *figure = sx_figure_new(test_arena(), "");
    sx_add_boundary_panels(figure, "", scene, &(sx_model_look){.name = "model"});
    return figure->panels;
}

/* The widest margin between x = 0 and x = 4 has the score (x - 2) / 2. */
Test(scene, rows_and_scores_are_in_the_units_of_the_file) {
    sx_schema schema = unscaled;
    schema.offset = (const double[]){1000, -3};
    schema.divisor = (const double[]){250, 0.01};
    sx_scene scene =
        scene_of(data_of((const int32_t[]){0, 0, 1, 1}, 4, 2), &schema, sx_params_default(SX_SMO));
    for (const sx_scene_row *row = scene.rows; row < scene.rows + 4; row++)
        cr_assert_eq(row->x, row->class_id ? 2000 : 1000);
    cr_assert(scene.axes[0].low < 1000 && scene.axes[0].high > 2000 && scene.axes[1].high < -2.9);
    for (size_t node = 0; node < scene.surfaces->side * scene.surfaces->side; node++)
        cr_assert_float_eq(scene.surfaces->values[node], (node_place(&scene, 0, node) - 1500) / 500,
                           0.01);
}

Test(scene, many_classes_are_shaded_by_the_nearest_corner) {
    sx_schema schema = unscaled;
    schema.class_count = 4;
    schema.class_names = (const char *const[]){"a", "b", "c", "d"};
    sx_scene scene =
        scene_of(data_of((const int32_t[]){0, 1, 2, 3}, 4, 4), &schema, sx_params_default(SX_SMO));
    const sx_panel *panel = panel_of(&scene);
    for (size_t c = 0; c < 4; c++) {
        const sx_plot_layer *shade = &panel->layers[c];
        cr_assert_gt(shade->count, scene.surfaces->side / 3);
        for (const sx_point *run = shade->points; run < shade->points + shade->count; run++)
            if (fabs(run->y - 2) > 0.05)
                cr_assert_eq(2 * (run->x > 2) + (run->y > 2), (int)c);
        cr_assert_str_eq(panel->layers[4 + c].name, text_of("class %s", schema.class_names[c]));
    }
}

Test(scene, an_absent_boundary_is_a_note) {
    sx_params params = sx_params_default(SX_SMO);
    params.C = 0.001;
    sx_scene scene = scene_of(data_of((const int32_t[]){1, 1, 1, 1, 0}, 5, 2), &unscaled, params);
    assert_contains(panel_of(&scene)->note, "it calls everything class yes");
}

/* By hand: the updates give the scores -1, then 4 x1, and the second already separates. A row on
 * the boundary is predicted rightly but is still a mistake, so a third gives 4 x1 - 1. */
Test(scene, the_learning_curve_has_the_error_after_each_update) {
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
