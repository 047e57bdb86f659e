/* Data of one or two features, with each algorithm's boundary. */
#include "model/params.h"
#include "report/plot/boundary.h"
#include "report/plot/figures/kinds.h"
#include "report/plot/figures/slice.h"

/* A decision map takes a new fit of each cell, which should not keep anyone waiting. */
static const double MOST_FIT_SECONDS = 5, MOST_ROWS = 1e6;

static bool fits_a_plane(const sx_row *row, const void *unused) {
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

static void add_problem(sx_report_input *input, sx_figure *figure, const sx_slice *slice,
                        sx_rows rows) {
    sx_arena *arena = input->arena;
    sx_groups fits = sx_grouped(arena, rows, slice->series_columns);
    const sx_row *cells[SX_MAX_SERIES];
    sx_model_label labels[SX_MAX_SERIES];
    for (size_t i = 0; i < fits.count; i++) {
        cells[i] = fits.at[i].at[0];
        const sx_series *series = &slice->series[sx_slice_series(slice, cells[i])];
        labels[i] = (sx_model_label){series->name, series->style, cells[i]->status == SX_ROW_LIMIT};
    }
    sx_decision_map map;
    sx_error error;
    if (fits.count == 0)
        return;
    if (input->decision_maps.get(input->decision_maps.user, (sx_rows){cells, fits.count}, &map,
                                 &error) == SX_OK)
        sx_add_boundary_panels(figure, sx_values_phrase(arena, rows.at[0], &slice->panel_columns),
                               &map, labels);
    else
        sx_place_of(&input->notes, arena,
                    SX_PHRASE(arena, "No picture of %s: %s.",
                              sx_value_phrase(arena, rows.at[0], SX_SETTING(DATA)), error.message));
}

sx_figure *sx_figure_boundaries(sx_report_input *input, sx_rows rows) {
    sx_arena *arena = input->arena;
    sx_rows planar = sx_keep(arena, rows, fits_a_plane, NULL);
    rows = sx_keep(arena, planar, can_refit, NULL);
    if (rows.count == 0 && planar.count > 0)
        sx_place_of(&input->notes, arena,
                    "Boundaries are not drawn for outside solvers, fits of over 5 s, or "
                    "over a million rows.");
    sx_slicing slicing = {.most_series = 6, .one_fit = true};
    /* Sizes of one problem all look alike. */
    rows = sx_hold_fixed(arena, rows, SX_SETTING(ROWS),
                         &SX_COLUMNS(SX_SETTING(ALGORITHM), SX_SETTING(DATA)), true);
    sx_slice slice = sx_slice_of(arena, rows, &slicing);
    sx_figure *figure = sx_figure_new(arena, "Where does each model divide the classes?");
    if (!figure)
        return NULL;
    figure->sentence =
        sx_rows_tally(slice.rows, SX_COLUMN(classes)).mean > 2
            ? "Each mark is a training row. The shading is the class that the model predicts there."
            : "Each mark is a training row, and each line the boundary that a model drew between "
              "the two classes.";
    figure->caption = slice.caption;
    for (size_t i = 0; i < slice.panels.count; i++)
        add_problem(input, figure, &slice, slice.panels.at[i]);
    return figure->panel_count > 0 ? figure : NULL;
}
