#include "report/plot/boundary.h"

#include <math.h>
#include <string.h>

#include "model/model.h"
#include "support/samples.h"
#include "support/support.h"

static sx_arena arena;

static void free_arena(void) {
    sx_arena_free(&arena);
}

TestSuite(plot_boundary, .fini = free_arena, .timeout = 120);

static const sx_schema unscaled = {.dims = 2, .positive = "yes", .negative = "no"};

static const sx_panel *panel_of(sx_matrix train, const sx_schema *schema, const sx_model *model) {
    sx_error error;
    sx_figure *figure = sx_figure_new(&arena, "");
    sx_boundary boundary = {model, "model", sx_algorithm_style("smo", 0)};
    assert_ok(
        sx_add_boundary_panel(figure, &(sx_scene){"", train, schema}, &boundary, 1, NULL, &error));
    return figure->panels;
}

static const sx_plot_layer *layer_named(const sx_panel *panel, const char *name) {
    for (size_t i = 0; i < panel->layer_count; i++)
        if (strcmp(panel->layers[i].name, name) == 0)
            return &panel->layers[i];
    cr_assert_fail("no layer is named %s", name);
    return NULL;
}

/* From the definition, not through sx_scores, which the drawing uses. */
static double plain_score(const sx_model *model, const double *x) {
    double score = model->bias;
    for (size_t j = 0; model->weights && j < 2; j++)
        score += model->weights[j] * x[j];
    for (size_t i = 0; !model->weights && i < model->support_count; i++)
        score +=
            model->coefficients[i] *
            plain_kernel(&model->params, model->support_vectors + i * model->dims, x, model->dims);
    return score;
}

static void expect_scores(const sx_plot_layer *layer, const sx_schema *schema,
                          const sx_model *model, double magnitude) {
    size_t checked = 0;
    for (const sx_point *point = layer->points; point < layer->points + layer->count; point++) {
        if (isnan(point->y))
            continue;
        double x[] = {point->x, point->y};
        for (size_t j = 0; schema->offset && j < 2; j++)
            x[j] = (x[j] - schema->offset[j]) / schema->divisor[j];
        cr_assert_float_eq(fabs(plain_score(model, x)), magnitude, 1e-8, "%s", layer->name);
        checked++;
    }
    cr_assert_geq(checked, 20);
}

static sx_model *fitted(sx_matrix train, sx_algorithm algorithm, sx_kernel kernel) {
    sx_error error;
    sx_params params = sx_params_default(algorithm);
    params.kernel = kernel;
    params.coef0 = 1;
    sx_model *model;
    assert_ok(sx_fit(&train, &params, NULL, &model, NULL, &error));
    return model;
}

static sx_model *linear(size_t dims, const double *weights, double bias) {
    sx_error error;
    sx_params params = sx_params_default(SX_PLA);
    sx_model *model;
    assert_ok(sx_model_from_weights(&params, dims, weights, bias, &model, &error));
    return model;
}

Test(plot_boundary, drawn_points_score_zero_and_margins_one) {
    const sx_schema scaled = {.dims = 2,
                              .positive = "yes",
                              .negative = "no",
                              .offset = (const double[]){1000, -3},
                              .divisor = (const double[]){250, 0.01}};
    const struct {
        sx_algorithm algorithm;
        sx_kernel kernel;
    } fits[] = {{SX_PLA, SX_KERNEL_LINEAR},
                {SX_POCKET, SX_KERNEL_LINEAR},
                {SX_SMO, SX_KERNEL_LINEAR},
                {SX_SMO, SX_KERNEL_RBF},
                {SX_SMO, SX_KERNEL_POLY}};
    for (size_t i = 0; i < 2 * SX_COUNT(fits); i++) {
        const sx_schema *schema = i % 2 ? &scaled : &unscaled;
        sx_matrix train = sample((sample_shape){.rows = 80, .dims = 2, .seed = i, .separation = 3});
        sx_model *model = fitted(train, fits[i / 2].algorithm, fits[i / 2].kernel);
        const sx_panel *panel = panel_of(train, schema, model);
        expect_scores(layer_named(panel, "model"), schema, model, 0);
        if (fits[i / 2].algorithm == SX_SMO) {
            expect_scores(layer_named(panel, "margins"), schema, model, 1);
            cr_assert_eq(layer_named(panel, "support vector")->count, model->support_count);
        }
        sx_model_free(model);
    }
}

static const double corners[] = {0, 0, 0, 4, 4, 0, 4, 4, 2, 2};

Test(plot_boundary, a_vertical_boundary_is_one_line_from_edge_to_edge) {
    sx_model *model = linear(2, (const double[]){2, 0}, -3);
    const sx_panel *panel =
        panel_of((sx_matrix){corners, (const int8_t[]){-1, -1, 1, 1}, 4, 2}, &unscaled, model);
    const sx_plot_layer *line = layer_named(panel, "model");
    for (size_t i = 0; i + 1 < line->count; i++)
        cr_assert_float_eq(line->points[i].x, 1.5, 1e-12);
    cr_assert_float_eq(line->points[0].y, panel->y.low, 1e-12);
    cr_assert_float_eq(line->points[line->count - 2].y, panel->y.high, 1e-12);
    cr_assert(panel->x.low < 0 && panel->x.low > -1 && panel->x.high > 4 && panel->x.high < 5);
    sx_model_free(model);
}

Test(plot_boundary, a_curve_around_one_row_closes) {
    sx_matrix train = {corners, (const int8_t[]){-1, -1, -1, -1, 1}, 5, 2};
    sx_model *model = fitted(train, SX_SMO, SX_KERNEL_RBF);
    const sx_plot_layer *curve = layer_named(panel_of(train, &unscaled, model), "model");
    cr_assert_gt(curve->count, 10);
    for (size_t i = 1; i + 1 < curve->count; i++)
        cr_assert_lt(hypot(curve->points[i].x - curve->points[i - 1].x,
                           curve->points[i].y - curve->points[i - 1].y),
                     0.1);
    cr_assert_eq(curve->points[0].x, curve->points[curve->count - 2].x);
    cr_assert_eq(curve->points[0].y, curve->points[curve->count - 2].y);
    sx_model_free(model);
}

Test(plot_boundary, an_absent_boundary_is_a_note) {
    sx_model *model = linear(2, (const double[]){0, 0}, 1);
    const sx_panel *panel =
        panel_of((sx_matrix){corners, (const int8_t[]){-1, -1, 1, 1}, 4, 2}, &unscaled, model);
    cr_assert_eq(layer_named(panel, "model")->count, 0);
    assert_contains(panel->note, "it calls everything class yes");
    sx_model_free(model);
}

Test(plot_boundary, one_feature_gives_a_threshold) {
    sx_model *model = linear(1, (const double[]){2}, -20001);
    sx_matrix train = {(const double[]){10000, 10001}, (const int8_t[]){-1, 1}, 2, 1};
    const sx_plot_layer *line = layer_named(panel_of(train, &unscaled, model), "model");
    cr_assert_gt(line->count, 2);
    for (size_t i = 0; i + 1 < line->count; i++)
        cr_assert_float_eq(line->points[i].x, 10000.5, 1e-9);
    sx_model_free(model);
}
