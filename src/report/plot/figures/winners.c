/* A map of who wins, over two of separation, rows and features. */
#include <math.h>

#include "analysis/algorithms.h"
#include "analysis/winner.h"
#include "report/plot/figures/kinds.h"
#include "report/plot/figures/slice.h"

enum { MOST_TILES_A_SIDE = 12 };

/* A long list of values is thinned evenly. */
static sx_axis tile_axis(sx_arena *arena, sx_rows rows, sx_column column) {
    sx_groups values = sx_values(arena, rows, column);
    sx_axis axis = {.title = sx_column_title(arena, column)};
    for (size_t i = 0; i < values.count; i += values.count / (MOST_TILES_A_SIDE + 1) + 1)
        sx_place_of(&axis.names, arena, sx_value_text(arena, values.at[i].at[0], column));
    return axis;
}

static double place_on(sx_arena *arena, const sx_axis *axis, const sx_row *row, sx_column column) {
    size_t place = sx_find_text(axis->names, sx_value_text(arena, row, column));
    return place < axis->names.count ? (double)place : NAN;
}

static const char *lead_text(sx_arena *arena, sx_ranking ranking, sx_column measure) {
    bool time = measure.type == SX_COLUMN_SECONDS;
    double lead = time ? ranking.lead : 100 * ranking.lead;
    const char *sign = !time ? "+" : ranking.at[1].timed_out ? ">" : "";
    return SX_PHRASE(arena, lead < 10 ? "%s%.2g%s%s" : "%s%.0f%s%s", sign, lead, time ? "x" : "",
                     ranking.at->at_limit ? "*" : "");
}

/* Its layers are the series in order, then one for no winner. Returns the number of tiles. */
static size_t fill_panel(sx_panel *panel, const sx_slice *slice, sx_groups tiles,
                         const sx_column sides[2], sx_column measure) {
    sx_arena *arena = panel->arena;
    sx_panel_add_layer(panel, SX_MARK_CELLS, (sx_style){.colour = SX_RULE}, "no clear winner");
    for (sx_plot_layer *layer = panel->layers; layer < panel->layers + panel->layer_count; layer++)
        *layer = (sx_plot_layer){SX_MARK_CELLS,
                                 {layer->style.colour, .fade = 0.58},
                                 layer->name,
                                 .cell_height = 0.94,
                                 .arena = arena};
    size_t count = 0;
    for (const sx_rows *rows = tiles.at; rows < tiles.at + tiles.count; rows++) {
        double x = place_on(arena, &panel->x, rows->at[0], sides[0]),
               y = place_on(arena, &panel->y, rows->at[0], sides[1]);
        sx_groups candidates = sx_grouped(arena, *rows, slice->series_columns);
        sx_ranking ranking = sx_ranking_of(arena, candidates, measure);
        if (isnan(x) || isnan(y) || ranking.count < 2)
            continue;
        const char *text = ranking.clear           ? lead_text(arena, ranking, measure)
                           : ranking.at->timed_out ? "timeout"
                                                   : "tie";
        size_t layer = ranking.clear
                           ? sx_slice_series(slice, candidates.at[ranking.at->index].at[0])
                           : slice->series_count;
        sx_layer_add(&panel->layers[layer],
                     (sx_point){x, y, x - 0.48, x + 0.48, text,
                                .at_limit = ranking.clear && ranking.at->at_limit});
        count++;
    }
    return count;
}

static sx_figure *winner_map(sx_arena *arena, sx_rows rows, sx_column measure, sx_column candidate,
                             const char *title) {
    const sx_column sizes[] = {SX_SETTING(SEPARATION), SX_SETTING(ROWS), SX_SETTING(DIMS)};
    sx_slicing slicing = {.series = SX_COLUMNS(candidate), .cost = sx_measure_is_cost(measure)};
    const sx_column *sides = slicing.axes.at;
    for (size_t i = 0; i < SX_COUNT(sizes) && slicing.axes.count < 2; i++)
        if (sx_rows_vary(rows, sizes[i]))
            sx_columns_add(&slicing.axes, sizes[i]);
    if (!sx_rows_vary(rows, candidate) || slicing.axes.count < 2)
        return NULL;
    rows = sx_keep_filled(arena, sx_measured_rows(arena, measure, rows), sides[0]);
    sx_slice slice = sx_slice_of(arena, rows, &slicing);
    sx_axis x = tile_axis(arena, slice.rows, sides[0]), y = tile_axis(arena, slice.rows, sides[1]);
    sx_figure *figure = sx_slice_figure(arena, &slice, x, y);
    if (!figure || x.names.count < 2 || y.names.count < 2)
        return NULL;
    figure->title = title;
    figure->stacked = x.names.count > 5;
    figure->sentence = SX_PHRASE(
        arena,
        "Each tile has the winner's colour, and its lead over the next%s%s. A "
        "lead within noise is a tie, and a * marks a winner that stopped at a limit.",
        slicing.cost ? "" : " in points of ", slicing.cost ? "" : sx_column_title(arena, measure));
    size_t kept = 0;
    for (size_t p = 0; p < figure->panel_count; p++)
        if (fill_panel(&figure->panels[p], &slice,
                       sx_grouped(arena, slice.panels.at[p], slicing.axes), sides, measure) > 0)
            figure->panels[kept++] = figure->panels[p];
    figure->panel_count = kept;
    return kept > 0 ? figure : NULL;
}

sx_figure *sx_figure_fastest_algorithm(sx_report_input *input, sx_rows rows) {
    return winner_map(input->arena, rows, SX_COLUMN(fit_s), SX_SETTING(ALGORITHM),
                      "Which algorithm is the fastest?");
}

sx_figure *sx_figure_fastest_backend(sx_report_input *input, sx_rows rows) {
    return winner_map(input->arena, rows, SX_COLUMN(fit_s), SX_SETTING(BACKEND),
                      "Which backend is the fastest?");
}

sx_figure *sx_figure_most_accurate(sx_report_input *input, sx_rows rows) {
    return winner_map(input->arena, rows, sx_accuracy_column(rows), SX_SETTING(ALGORITHM),
                      "Which algorithm is the most accurate?");
}
