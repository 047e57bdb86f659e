#include "analysis/scene.h"

#include <math.h>

#include "base/prose.h"
#include "base/random.h"
#include "data/schema.h"
#include "data/view.h"

/* More rows only fill the picture with ink. A boundary is interpolated between scores, whereas
 * classes can only be looked up, and so need the finer grid. */
enum { MOST_ROWS = 1200, SCORE_SIDE = 81, CLASS_SIDE = 241 };

static double in_file_units(const sx_schema *schema, size_t feature, double scaled) {
    return schema->offset ? schema->offset[feature] + schema->divisor[feature] * scaled : scaled;
}

static double scaled(const sx_schema *schema, size_t feature, double value) {
    if (!schema->offset)
        return value;
    double divisor = schema->divisor[feature];
    return divisor == 0 ? 0 : (value - schema->offset[feature]) / divisor;
}

static sx_scene_row row_of(const sx_data *train, const sx_schema *schema, uint32_t index) {
    const double golden = 0.6180339887498949;
    double x[2];
    sx_view view = sx_view_of_features(&train->x);
    sx_view_copy_row(&view, index, x);
    int32_t class_id = train->classes[index];
    double lane = class_id + 0.5 * (fmod(golden * index, 1) - 0.5);
    return (sx_scene_row){in_file_units(schema, 0, x[0]),
                          view.dims == 2 ? in_file_units(schema, 1, x[1]) : lane, class_id, index};
}

static void cover(sx_scene_axis *axis, double value) {
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

static void widen(sx_scene_axis *axis, double padding) {
    axis->low -= padding;
    axis->high += padding;
}

/* Features of like size get one scale, on which a margin looks as wide as it is. */
static void choose_view(sx_scene *scene) {
    for (sx_scene_axis *axis = scene->axes; axis < scene->axes + scene->dims; axis++) {
        double span = axis->high - axis->low;
        widen(axis, span > 0 ? 0.07 * span : fmax(1, 0.01 * fabs(axis->low)));
    }
    double wide = scene->axes[0].high - scene->axes[0].low;
    double high = scene->axes[1].high - scene->axes[1].low;
    if (scene->dims == 1)
        scene->axes[1] = (sx_scene_axis){NULL, -0.5, (double)scene->class_count - 0.5};
    else if (wide <= 2 * high && high <= 2 * wide)
        widen(&scene->axes[wide > high], fabs(wide - high) / 2);
}

sx_status sx_scene_of(sx_arena *arena, const sx_data *train, const sx_schema *schema,
                      sx_scene *scene, sx_error *error) {
    size_t all = train->x.rows, shown = sx_min(all, MOST_ROWS);
    *scene = (sx_scene){.dims = train->x.dims,
                        .class_count = train->class_count,
                        .class_names = SX_NEW(arena, const char *, train->class_count),
                        .rows = SX_NEW(arena, sx_scene_row, shown),
                        .row_count = shown,
                        .train_rows = all};
    uint32_t *order = SX_NEW(arena, uint32_t, all);
    if (!order || !scene->rows || !scene->class_names)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < scene->class_count; i++)
        scene->class_names[i] = SX_PHRASE(arena, "%s %s", schema->label ? schema->label : "class",
                                          sx_schema_class_name(schema, i));
    for (size_t i = 0; i < scene->dims; i++)
        scene->axes[i] = (sx_scene_axis){SX_PHRASE(arena, "%s", sx_feature_name(schema, i, arena)),
                                         INFINITY, -INFINITY};
    sx_random random = sx_random_start(1, SX_STREAM_SUBSAMPLE);
    sx_random_permutation(&random, order, all);
    for (size_t i = 0; i < all; i++) {
        sx_scene_row row = row_of(train, schema, order[i]);
        cover(&scene->axes[0], row.x);
        cover(&scene->axes[1], row.y);
        if (i < shown)
            scene->rows[i] = row;
    }
    choose_view(scene);
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

static sx_features grid_of(sx_arena *arena, const sx_scene *scene, const sx_schema *schema,
                           size_t side) {
    double *values = SX_NEW(arena, double, side *side * scene->dims);
    for (size_t node = 0; values && node < side * side; node++)
        for (size_t j = 0; j < scene->dims; j++) {
            const sx_scene_axis *axis = &scene->axes[j];
            double share = (double)(j == 0 ? node % side : node / side) / (double)(side - 1);
            values[node * scene->dims + j] =
                scaled(schema, j, axis->low + share * (axis->high - axis->low));
        }
    return (sx_features){.values = values, .rows = side * side, .dims = scene->dims};
}

static const bool *supports_of(sx_arena *arena, const sx_scene *scene, const sx_model *model) {
    sx_support support = sx_model_support(model);
    bool *among_all = SX_ZEROS(arena, bool, scene->train_rows);
    bool *shown = SX_NEW(arena, bool, scene->row_count);
    if (support.count == 0 || !among_all || !shown)
        return NULL;
    for (size_t i = 0; i < support.count; i++)
        among_all[support.rows[i]] = true;
    for (size_t i = 0; i < scene->row_count; i++)
        shown[i] = among_all[scene->rows[i].index];
    return shown;
}

sx_status sx_scene_add_model(sx_arena *arena, sx_scene *scene, const sx_schema *schema,
                             const sx_model *model, const sx_context *context, sx_error *error) {
    size_t side = scene->class_count == 2 ? SCORE_SIDE : CLASS_SIDE;
    sx_features grid = grid_of(arena, scene, schema, side);
    double *values = SX_NEW(arena, double, grid.rows);
    int32_t *classes = SX_NEW(arena, int32_t, grid.rows);
    const bool *supports = supports_of(arena, scene, model);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (scene->class_count == 2) {
        SX_TRY(sx_scores_data(model, &grid, context, values, error));
    } else {
        SX_TRY(sx_predict_data(model, &grid, context, classes, error));
        for (size_t i = 0; i < grid.rows; i++)
            values[i] = classes[i];
    }
    if (scene->surface_count < SX_MAX_SURFACES)
        scene->surfaces[scene->surface_count++] = (sx_surface){values, side, supports};
    return SX_OK;
}
