/* Data of one or two features, with each algorithm's boundary. */
#include "report/plot/boundary.h"
#include "report/plot/figures/kinds.h"
#include "report/plot/figures/slice.h"
#include "report/plot/wording.h"
#include "solvers/solver.h"

/* A report fits these cells again, and should not keep anyone waiting. */
static const double MOST_FIT_SECONDS = 5, MOST_ROWS = 1e6;

static bool is_flat(const sx_row *row, const void *unused) {
    (void)unused;
    return sx_row_finished(row) && sx_row_number(row, SX_SETTING(DIMS)) <= 2;
}

static bool can_refit(const sx_row *row, const void *unused) {
    (void)unused;
    bool ours = false;
    for (size_t i = 0; i < SX_BACKEND_COUNT; i++)
        ours |= sx_row_reads(row, SX_SETTING(BACKEND), sx_backend_names[i]);
    return ours && row->fit_s <= MOST_FIT_SECONDS && row->train_rows <= MOST_ROWS;
}

static sx_status draw_problem(const sx_study *study, sx_figure *figure, const sx_slice *slice,
                              sx_rows rows, const sx_problem *problem, sx_error *error) {
    sx_groups fits = sx_grouped(study->arena, rows, &slice->series_columns);
    sx_model *models[SX_MAX_SERIES] = {0};
    sx_boundary boundaries[SX_MAX_SERIES];
    size_t count = fits.count;
    sx_status status = SX_OK;
    for (size_t i = 0; i < count && status == SX_OK; i++) {
        const sx_row *row = fits.at[i].at[0];
        const sx_series *series = &slice->series[sx_slice_series(slice, row)];
        status = study->refitter->fit(row, study->refitter->user, problem, &models[i], error);
        boundaries[i] = (sx_boundary){models[i], series->name, series->style};
    }
    sx_scene scene = {sx_values_phrase(study->arena, rows.at[0], &slice->panel_columns),
                      problem->train, &problem->schema};
    if (status == SX_OK)
        status = sx_add_boundary_panel(figure, &scene, boundaries, count, NULL, error);
    for (size_t i = 0; i < count; i++)
        sx_model_free(models[i]);
    return status;
}

static void add_panel(sx_study *study, sx_figure *figure, const sx_slice *slice, sx_rows rows) {
    size_t panels_before = figure->panel_count;
    sx_problem problem = {0};
    sx_error error;
    if (study->refitter->prepare(rows.at[0], study->refitter->user, &problem, &error) != SX_OK ||
        draw_problem(study, figure, slice, rows, &problem, &error) != SX_OK) {
        figure->panel_count = panels_before;
        sx_study_note(study, SX_PHRASE(study->arena, "No picture of %s: %s.",
                                       sx_value_phrase(study->arena, rows.at[0], SX_SETTING(DATA)),
                                       error.message));
    }
    sx_problem_free(&problem);
}

sx_figure *sx_figure_boundaries(sx_study *study, sx_rows rows) {
    sx_arena *arena = study->arena;
    sx_rows flat = sx_keep(arena, rows, is_flat, NULL);
    rows = sx_keep(arena, flat, can_refit, NULL);
    if (rows.count == 0 && flat.count > 0)
        sx_study_note(study, "Boundaries are not drawn for outside solvers, fits of over 5 s, or "
                             "over a million rows.");
    sx_slicing slicing = {.series = {{SX_SETTING(ALGORITHM)}, 1},
                          .most_series = 5,
                          .most_panels = 6,
                          .one_fit = true};
    /* Sizes of one problem all look alike. */
    rows = sx_hold(arena, rows, SX_SETTING(ROWS),
                   &(sx_columns){{SX_SETTING(ALGORITHM), SX_SETTING(DATA)}, 2}, true);
    sx_slice slice = sx_slice_of(arena, rows, &slicing);
    sx_figure *figure = sx_figure_new(arena, "The training rows and the boundaries");
    if (!figure)
        return NULL;
    figure->subtitle = slice.caption;
    for (size_t i = 0; i < slice.panels.count; i++)
        add_panel(study, figure, &slice, slice.panels.at[i]);
    return figure->panel_count > 0 ? figure : NULL;
}
