#include "analysis/decision_map.h"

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

static sx_map_row row_of(const sx_data *train, const sx_schema *schema, uint32_t index) {
    const double golden = 0.6180339887498949;
    double x[2];
    sx_view view = sx_view_of_features(&train->x);
    sx_view_copy_row(&view, index, x);
    int32_t class_id = train->classes[index];
    double lane = class_id + 0.5 * (fmod(golden * index, 1) - 0.5);
    return (sx_map_row){in_file_units(schema, 0, x[0]),
                        view.dims == 2 ? in_file_units(schema, 1, x[1]) : lane, class_id, index};
}

static void cover(sx_map_axis *axis, double value) {
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

static void widen(sx_map_axis *axis, double padding) {
    axis->low -= padding;
    axis->high += padding;
}

/* Features of like size get one scale, on which a margin looks as wide as it is. */
static void choose_view(sx_decision_map *map) {
    for (sx_map_axis *axis = map->axes; axis < map->axes + map->dims; axis++) {
        double span = axis->high - axis->low;
        widen(axis, span > 0 ? 0.07 * span : fmax(1, 0.01 * fabs(axis->low)));
    }
    double wide = map->axes[0].high - map->axes[0].low;
    double high = map->axes[1].high - map->axes[1].low;
    if (map->dims == 1)
        map->axes[1] = (sx_map_axis){NULL, -0.5, (double)map->class_count - 0.5};
    else if (wide <= 2 * high && high <= 2 * wide)
        widen(&map->axes[wide > high], fabs(wide - high) / 2);
}

sx_status sx_decision_map_of(sx_arena *arena, const sx_data *train, const sx_schema *schema,
                             sx_decision_map *map, sx_error *error) {
    size_t all = train->x.rows, shown = sx_min(all, MOST_ROWS);
    *map = (sx_decision_map){.dims = train->x.dims,
                             .class_count = train->class_count,
                             .class_names = SX_NEW(arena, const char *, train->class_count),
                             .rows = SX_NEW(arena, sx_map_row, shown),
                             .row_count = shown,
                             .train_rows = all};
    uint32_t *order = SX_NEW(arena, uint32_t, all);
    if (!order || !map->rows || !map->class_names)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < map->class_count; i++)
        map->class_names[i] = SX_PHRASE(arena, "%s %s", schema->label ? schema->label : "class",
                                        sx_schema_class_name(schema, i));
    for (size_t i = 0; i < map->dims; i++)
        map->axes[i] = (sx_map_axis){SX_PHRASE(arena, "%s", sx_feature_name(schema, i, arena)),
                                     INFINITY, -INFINITY};
    sx_random random = sx_random_start(1, SX_STREAM_SUBSAMPLE);
    sx_random_permutation(&random, order, all);
    for (size_t i = 0; i < all; i++) {
        sx_map_row row = row_of(train, schema, order[i]);
        cover(&map->axes[0], row.x);
        cover(&map->axes[1], row.y);
        if (i < shown)
            map->rows[i] = row;
    }
    choose_view(map);
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

static sx_features grid_of(sx_arena *arena, const sx_decision_map *map, const sx_schema *schema,
                           size_t side) {
    double *values = SX_NEW(arena, double, side *side * map->dims);
    for (size_t node = 0; values && node < side * side; node++)
        for (size_t j = 0; j < map->dims; j++) {
            const sx_map_axis *axis = &map->axes[j];
            double share = (double)(j == 0 ? node % side : node / side) / (double)(side - 1);
            values[node * map->dims + j] =
                scaled(schema, j, axis->low + share * (axis->high - axis->low));
        }
    return (sx_features){.values = values, .rows = side * side, .dims = map->dims};
}

static const bool *supports_of(sx_arena *arena, const sx_decision_map *map, const sx_model *model) {
    sx_support support = sx_model_support(model);
    bool *among_all = SX_ZEROS(arena, bool, map->train_rows);
    bool *shown = SX_NEW(arena, bool, map->row_count);
    if (support.count == 0 || !among_all || !shown)
        return NULL;
    for (size_t i = 0; i < support.count; i++)
        among_all[support.rows[i]] = true;
    for (size_t i = 0; i < map->row_count; i++)
        shown[i] = among_all[map->rows[i].index];
    return shown;
}

sx_status sx_decision_map_add_model(sx_arena *arena, sx_decision_map *map, const sx_schema *schema,
                                    const sx_model *model, const sx_context *context,
                                    sx_error *error) {
    size_t side = map->class_count == 2 ? SCORE_SIDE : CLASS_SIDE;
    sx_features grid = grid_of(arena, map, schema, side);
    double *values = SX_NEW(arena, double, grid.rows);
    int32_t *classes = SX_NEW(arena, int32_t, grid.rows);
    const bool *supports = supports_of(arena, map, model);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (map->class_count == 2) {
        SX_TRY(sx_scores_data(model, &grid, context, values, error));
    } else {
        SX_TRY(sx_predict_data(model, &grid, context, classes, error));
        for (size_t i = 0; i < grid.rows; i++)
            values[i] = classes[i];
    }
    if (map->surface_count < SX_MAX_SURFACES)
        map->surfaces[map->surface_count++] = (sx_surface){values, side, supports};
    return SX_OK;
}
