#include "parts/plot_training.h"

#include "report/plot/draw/render.h"
#include "report/plot/training.h"

sx_status plot_training_allowed(const char *path, sx_error *error) {
    if (sx_image_format_of(path) == SX_IMAGE_FORMAT_COUNT)
        return SX_FAIL(error, SX_ERR_INPUT, "%s: a figure's name must end in .svg, .png or .pdf",
                       path);
    return sx_gnuplot_present(error);
}

static sx_status figure_of(sx_arena *arena, const char *data_name, const sx_problem *problem,
                           const sx_model *model, const sx_context *context, sx_figure **figure,
                           sx_error *error) {
    sx_decision_map map;
    sx_learning_curve curve;
    bool planar = problem->training.x.dims <= 2;
    if (planar) {
        SX_TRY(sx_decision_map_of(arena, &problem->training, &problem->schema, &map, error));
        SX_TRY(sx_decision_map_add_model(arena, &map, &problem->schema, model, context, error));
    }
    SX_TRY(sx_learning_curve_of(arena, &problem->training, model, context, &curve, error));
    *figure = sx_training_figure(arena, data_name, planar ? &map : NULL, &curve);
    if (!*figure)
        return SX_OUT_OF_MEMORY(error);
    if ((*figure)->panel_count == 0)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "nothing to draw: the fit made no update, and a boundary shows only for "
                       "one or two features");
    (*figure)->caption = SX_PHRASE(
        arena, "%s, %s.%s", sx_counted(arena, problem->training.x.rows, "training row"),
        sx_counted(arena, problem->training.x.dims, "feature"),
        sx_model_fit_count(model) > 1 ? " Updates and steps count within each binary fit." : "");
    return SX_OK;
}

sx_status plot_training(const char *path, bool replace, const char *data_name,
                        const sx_problem *problem, const sx_model *model, const sx_context *context,
                        sx_error *error) {
    sx_arena arena = {0};
    sx_figure *figure;
    sx_image image;
    sx_status status = figure_of(&arena, data_name, problem, model, context, &figure, error);
    if (status == SX_OK)
        status =
            sx_render(figure, (sx_plot_layout){.format = sx_image_format_of(path)}, &image, error);
    if (status == SX_OK)
        status = sx_image_save(image, path, replace, error);
    sx_arena_free(&arena);
    return status;
}
