#include "report/plot/training.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "model/model.h"
#include "report/plot/boundary.h"
#include "report/plot/draw/render.h"
#include "solvers/solver.h"

/* The error after k updates is that of the same fit, stopped at k. This holds for every solver and
 * runs on the tuned kernels; a long fit is stopped at fewer points, so as to take about this long.
 */
static const double REPLAY_SECONDS = 2;
enum { FEWEST_STOPS = 16, MOST_STOPS = 1500 };

typedef struct {
    const sx_matrix *train;
    const sx_model *model; /* where the fit ended */
    sx_context context;
    int8_t *labels;
    uint64_t updates; /* of the whole fit */
    size_t stops;
} replay;

static sx_status format_of(const char *path, sx_image_format *format, sx_error *error) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && sx_image_formats[i]; i++)
        if (strcasecmp(dot + 1, sx_image_formats[i]) == 0) {
            *format = (sx_image_format)i;
            return SX_OK;
        }
    return SX_FAIL(error, SX_ERR_INPUT, "%s: a figure's name must end in .svg, .png or .pdf", path);
}

sx_status sx_plot_training_allowed(const char *path, sx_error *error) {
    sx_image_format format;
    SX_TRY(format_of(path, &format, error));
    return sx_gnuplot_present(error);
}

static sx_status error_of(const replay *fit, const sx_model *model, double *share,
                          sx_error *error) {
    SX_TRY(sx_predict(model, fit->train, &fit->context, fit->labels, error));
    size_t wrong = 0;
    for (size_t row = 0; row < fit->train->rows; row++)
        wrong += fit->labels[row] != fit->train->y[row];
    *share = (double)wrong / (double)fit->train->rows;
    return SX_OK;
}

static sx_status error_after(const replay *fit, sx_params params, uint64_t updates, double *share,
                             sx_error *error) {
    if (updates == fit->updates && params.algorithm == fit->model->params.algorithm)
        return error_of(fit, fit->model, share, error);
    if (sx_has_trait(&params, SX_TRAIT_WALK)) {
        params.backend = SX_BACKEND_SIMD; /* the same bits, sooner */
        params.max_updates = updates;
    } else {
        params.max_steps = updates;
    }
    sx_model *model;
    SX_TRY(sx_fit(fit->train, &params, &fit->context, &model, NULL, error));
    sx_status status = error_of(fit, model, share, error);
    sx_model_free(model);
    return status;
}

/* Stops spaced on a log scale cost about an eighth of the fit each. */
static sx_status choose_stops(replay *fit, const sx_params *params, sx_error *error) {
    double start = sx_now(), share;
    SX_TRY(error_after(fit, *params, fit->updates / 8 + 1, &share, error));
    double affordable = fmin(REPLAY_SECONDS / (sx_now() - start), MOST_STOPS);
    fit->stops = sx_min(fit->updates, sx_max(FEWEST_STOPS, (size_t)affordable));
    return SX_OK;
}

/* Every update, or where that is too many, updates evenly spaced on a log scale. */
static sx_status add_errors(const replay *fit, sx_params params, sx_plot_layer *layer,
                            sx_error *error) {
    uint64_t update = 0;
    for (size_t stop = 1; update < fit->updates; stop++) {
        double spaced = pow((double)fit->updates, (double)stop / (double)fit->stops);
        bool skips = fit->stops < fit->updates && stop > 1;
        update = sx_min(fit->updates, sx_max(update + 1, skips ? (size_t)llround(spaced) : 0));
        sx_point point = {.x = (double)update};
        SX_TRY(error_after(fit, params, update, &point.y, error));
        sx_layer_add(layer, point);
    }
    return SX_OK;
}

static sx_plot_layer *add_error_layer(sx_panel *panel, const replay *fit, sx_algorithm algorithm,
                                      const char *name) {
    sx_style style = sx_algorithm_style(sx_solvers[algorithm]->name, 0);
    if (fit->updates > 60)
        style.marker = SX_MARKER_NONE;
    if (fit->updates > 200 && algorithm == SX_PLA)
        style.width = 0.8;
    style.radius = 3;
    return sx_panel_add_layer(panel, SX_MARK_POINTS, style, name);
}

static sx_status add_error_panel(sx_figure *figure, replay *fit, const sx_params *params,
                                 const char *name, sx_error *error) {
    SX_TRY(choose_stops(fit, params, error));
    bool every = fit->stops == fit->updates;
    const char *step = sx_has_trait(params, SX_TRAIT_WALK) ? "update" : "step";
    sx_panel *panel = sx_figure_add_panel(
        figure, SX_PHRASE(figure->arena, "Error after each %s", step),
        (sx_axis){.title = step, .unit = SX_UNIT_COUNT, .log = !every, .from_zero = every},
        (sx_axis){.title = "training error", .unit = SX_UNIT_SHARE, .from_zero = true});
    /* Without its extra steps, Pocket walks exactly as PLA does. */
    if (sx_has_trait(params, SX_TRAIT_POCKET) && !params->extra_step) {
        sx_params walk = *params;
        walk.algorithm = SX_PLA;
        SX_TRY(add_errors(fit, walk, add_error_layer(panel, fit, SX_PLA, "current weights (PLA)"),
                          error));
    }
    sx_plot_layer *layer = add_error_layer(panel, fit, params->algorithm, name);
    SX_TRY(add_errors(fit, *params, layer, error));
    if (!every)
        panel->note = SX_PHRASE(figure->arena, "Measured at %zu of the %ss.", layer->count, step);
    return SX_OK;
}

static sx_status draw(sx_arena *arena, const sx_scene *scene, replay *fit, sx_image_format format,
                      sx_image *image, sx_error *error) {
    const sx_model *model = fit->model;
    const char *algorithm = sx_solvers[model->params.algorithm]->name;
    sx_boundary boundary = {model, sx_algorithm_title(algorithm), sx_algorithm_style(algorithm, 0)};
    sx_figure *figure = sx_figure_new(
        arena, SX_PHRASE(arena, "%s on %s", sx_capitalised(arena, boundary.name), scene->name));
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    figure->subtitle =
        SX_PHRASE(arena, "Training rows: %zu. Features: %zu. Updates: %llu.", scene->train.rows,
                  scene->train.dims, (unsigned long long)fit->updates);
    if (scene->train.dims <= 2) {
        SX_TRY(sx_add_boundary_panel(figure, scene, &boundary, 1, &fit->context, error));
        figure->panels->title = "The boundary";
    }
    if (fit->updates > 0)
        SX_TRY(add_error_panel(figure, fit, &model->params, boundary.name, error));
    if (figure->panel_count == 0)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "nothing to draw: the fit made no update, and a boundary shows only for "
                       "one or two features");
    return sx_render(figure, format, SX_LAYOUT_WIDE, image, error);
}

sx_status sx_plot_training(const char *path, bool replace, const sx_scene *scene,
                           const sx_model *model, const sx_outcome *outcome,
                           const sx_context *context, sx_error *error) {
    sx_image_format format;
    SX_TRY(format_of(path, &format, error));
    sx_arena arena = {0};
    replay fit = {.train = &scene->train,
                  .model = model,
                  .context = context ? *context : (sx_context){0},
                  .labels = SX_NEW(&arena, int8_t, scene->train.rows),
                  .updates = outcome->updates};
    fit.context.progress = NULL;
    fit.context.trace = NULL;
    fit.context.time_limit = 0;
    sx_image image;
    sx_status status = draw(&arena, scene, &fit, format, &image, error);
    if (status == SX_OK)
        status = sx_image_save(image, path, replace, error);
    sx_arena_free(&arena);
    return status;
}
