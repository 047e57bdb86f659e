/* A map of who wins, over two of separation, rows and features. */
#include <math.h>

#include "analysis/algorithms.h"
#include "analysis/winner.h"
#include "report/plot/figures/kinds.h"
#include "report/plot/figures/measure.h"
#include "report/plot/figures/slice.h"
#include "report/plot/wording.h"

enum { MOST_TILES_A_SIDE = 12 };

typedef struct {
    sx_arena *arena;
    sx_measure measure;
    sx_slice slice;
    sx_column columns[2]; /* across, and up */
    sx_groups values[2];
    sx_axis axes[2];
} map;

static bool by_time(const map *m) {
    return m->measure.unit == SX_UNIT_SECONDS;
}

/* A long list of values is thinned evenly. */
static void set_axis(map *m, size_t side) {
    sx_groups all = sx_values(m->arena, m->slice.rows, m->columns[side]);
    size_t stride = all.count / (MOST_TILES_A_SIDE + 1) + 1, count = 0;
    const char **names = SX_NEW(m->arena, const char *, all.count);
    for (size_t i = 0; names && i < all.count; i += stride, count++) {
        all.at[count] = all.at[i];
        names[count] = sx_value_text(m->arena, all.at[i].at[0], m->columns[side]);
    }
    m->values[side] = (sx_groups){all.at, count};
    m->axes[side] = (sx_axis){
        .title = sx_column_title(m->arena, m->columns[side]), .names = names, .value_count = count};
}

static double place_on(const map *m, size_t side, const sx_row *row) {
    for (size_t i = 0; i < m->values[side].count; i++)
        if (sx_rows_agree(row, m->values[side].at[i].at[0], m->columns[side]))
            return (double)i;
    return NAN;
}

static void add_tile(const map *m, sx_panel *panel, sx_rows rows) {
    sx_arena *arena = m->arena;
    double x = place_on(m, 0, rows.at[0]), y = place_on(m, 1, rows.at[0]);
    sx_groups candidates = sx_grouped(arena, rows, &m->slice.series_columns);
    sx_ranking ranking = sx_ranking_of(arena, candidates, m->measure.column);
    if (isnan(x) || isnan(y) || ranking.count < 2)
        return;
    sx_point tile = {x, y, x - 0.48, x + 0.48, .text = ranking.at->timed_out ? "timed out" : "tie"};
    size_t layer = m->slice.series_count;
    if (ranking.clear) {
        layer = sx_slice_series(&m->slice, candidates.at[ranking.at->index].at[0]);
        tile.at_limit = ranking.at->at_limit;
        tile.text =
            SX_PHRASE(arena, "%s%s%s",
                      !by_time(m)               ? "+"
                      : ranking.at[1].timed_out ? ">"
                                                : "",
                      by_time(m) ? sx_quantity(arena, ranking.lead, SX_UNIT_RATIO, 2)
                                 : sx_quantity(arena, 100 * ranking.lead, SX_UNIT_NUMBER, 2),
                      tile.at_limit ? "*" : "");
    }
    sx_layer_add(&panel->layers[layer], tile);
}

/* Its layers are the series in order, then one for no winner. Returns the number of tiles. */
static size_t add_panel(const map *m, sx_figure *figure, sx_rows rows) {
    sx_panel *panel =
        sx_figure_add_panel(figure, sx_values_phrase(m->arena, rows.at[0], &m->slice.panel_columns),
                            m->axes[0], m->axes[1]);
    for (size_t i = 0; i < m->slice.series_count; i++)
        sx_panel_add_layer(panel, SX_MARK_CELLS,
                           (sx_style){.colour = m->slice.series[i].style.colour, .fade = 0.58},
                           m->slice.series[i].name);
    sx_panel_add_layer(panel, SX_MARK_CELLS, (sx_style){.colour = SX_GRID}, "no clear winner");
    sx_groups tiles = sx_grouped(m->arena, rows, &(sx_columns){{m->columns[0], m->columns[1]}, 2});
    for (size_t i = 0; i < tiles.count; i++)
        add_tile(m, panel, tiles.at[i]);
    size_t count = 0;
    for (size_t i = 0; i < panel->layer_count; i++) {
        panel->layers[i].cell_height = 0.94;
        count += panel->layers[i].count;
    }
    return count;
}

static bool choose_sides(map *m, sx_rows rows) {
    const sx_column candidates[] = {SX_SETTING(SEPARATION), SX_SETTING(ROWS), SX_SETTING(DIMS)};
    size_t found = 0;
    for (size_t i = 0; i < SX_COUNT(candidates) && found < 2; i++)
        if (sx_rows_vary(rows, candidates[i]))
            m->columns[found++] = candidates[i];
    return found == 2;
}

static sx_figure *winner_map(sx_arena *arena, sx_rows rows, sx_measure measure, sx_column candidate,
                             const char *title) {
    map m = {.arena = arena, .measure = measure};
    if (!sx_rows_vary(rows, candidate) || !choose_sides(&m, rows))
        return NULL;
    rows = sx_keep_filled(arena, sx_measured_rows(arena, measure, rows), m.columns[0]);
    sx_slicing slicing = {.axes = {{m.columns[0], m.columns[1]}, 2},
                          .series = {{candidate}, 1},
                          .most_panels = 6,
                          .cost = by_time(&m)};
    m.slice = sx_slice_of(arena, rows, &slicing);
    set_axis(&m, 0);
    set_axis(&m, 1);
    sx_figure *figure = sx_figure_new(arena, title);
    if (!figure || m.values[0].count < 2 || m.values[1].count < 2)
        return NULL;
    figure->shared = true;
    figure->stacked = m.values[0].count > 5;
    figure->sentence =
        SX_PHRASE(arena,
                  "Each tile has the winner's colour, and its lead over the next%s%s. A "
                  "lead within noise is a tie, and a * marks a winner that stopped at a limit.",
                  by_time(&m) ? "" : " in points of ", by_time(&m) ? "" : measure.title);
    figure->caption = m.slice.caption;
    for (size_t i = 0; i < m.slice.panels.count; i++)
        if (add_panel(&m, figure, m.slice.panels.at[i]) == 0)
            figure->panel_count--;
    return figure->panel_count > 0 ? figure : NULL;
}

sx_figure *sx_figure_fastest_algorithm(sx_report_input *input, sx_rows rows) {
    return winner_map(input->arena, rows, sx_measure_of(input->arena, SX_COLUMN(fit_s)),
                      SX_SETTING(ALGORITHM), "Which algorithm is the fastest?");
}

sx_figure *sx_figure_fastest_backend(sx_report_input *input, sx_rows rows) {
    return winner_map(input->arena, rows, sx_measure_of(input->arena, SX_COLUMN(fit_s)),
                      SX_SETTING(BACKEND), "Which backend is the fastest?");
}

sx_figure *sx_figure_most_accurate(sx_report_input *input, sx_rows rows) {
    return winner_map(input->arena, rows, sx_measure_of(input->arena, sx_accuracy_column(rows)),
                      SX_SETTING(ALGORITHM), "Which algorithm is the most accurate?");
}
