#include "report/plot/figures/custom.h"

#include <math.h>

#include "analysis/cells.h"
#include "report/plot/figures/chart.h"
#include "report/plot/figures/kinds.h"
#include "report/plot/wording.h"
#include "settings/list.h"

enum { MOST_DOTS = 3000 };

static sx_status find_column(sx_rows rows, const char *option, const char *name, sx_column *column,
                             sx_error *error) {
    size_t index;
    if (sx_column_find(name, &index, error) != SX_OK) {
        sx_error_prefix(error, "--%s: ", option);
        return SX_ERR_INPUT;
    }
    *column = sx_column_at(index);
    if (column->type == SX_COLUMN_SAMPLES)
        return SX_FAIL(error, SX_ERR_INPUT, "--%s: %s is a list; use fit_s", option, column->name);
    if (!sx_rows_first_with(rows, *column))
        return SX_FAIL(error, SX_ERR_INPUT, "--%s: %s is empty in every row", option, column->name);
    return SX_OK;
}

static sx_status find_series(const sx_report_input *input, const char *list, sx_columns *by,
                             sx_error *error) {
    for (const char *rest = list; rest;) {
        sx_item item;
        sx_column column;
        SX_TRY(sx_next_item(&rest, &item, error));
        const char *name = SX_PHRASE(input->arena, "%.*s", (int)item.length, item.text);
        SX_TRY(find_column(input->analysis.runs, "by", name, &column, error));
        sx_columns_add(by, column);
    }
    size_t count = sx_grouped(input->arena, input->analysis.runs, by).count;
    if (count > SX_MAX_SERIES)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "--by %s gives %zu lines, and a figure can tell %d apart; choose some with "
                       "--where",
                       list, count, SX_MAX_SERIES);
    return SX_OK;
}

/* Against something measured there is nothing to average over: every cell is a dot. */
static sx_figure *scatter(sx_arena *arena, sx_rows rows, const sx_chart *chart) {
    sx_measure x = sx_measure_of(arena, chart->along);
    rows = sx_measured_rows(arena, x, sx_measured_rows(arena, chart->y, rows));
    sx_slicing slicing = {.series = chart->by.count > 0 ? chart->by
                                                        : (sx_columns){{SX_SETTING(ALGORITHM)}, 1},
                          .most_panels = 6,
                          .pooled = true};
    sx_slice slice = sx_slice_of(arena, rows, &slicing);
    sx_figure *figure = sx_figure_new(
        arena, sx_capitalised(arena, SX_PHRASE(arena, "%s against %s", chart->y.title, x.title)));
    if (!figure || slice.rows.count == 0)
        return NULL;
    size_t stride = (rows.count - 1) / MOST_DOTS + 1;
    figure->shared = true;
    figure->caption =
        sx_joined(arena, slice.caption, " ",
                  stride == 1 ? "A dot for each cell that finished."
                              : SX_PHRASE(arena, "A dot for one cell in %zu.", stride));
    for (size_t p = 0; p < slice.panels.count; p++) {
        sx_rows own = slice.panels.at[p];
        sx_panel *panel =
            sx_figure_add_panel(figure, sx_values_phrase(arena, own.at[0], &slice.panel_columns),
                                sx_measure_axis(x, rows), sx_measure_axis(chart->y, rows));
        size_t seen[SX_MAX_SERIES] = {0};
        for (size_t i = 0; i < slice.series_count; i++) {
            sx_style style = slice.series[i].style;
            style.width = 0;
            style.radius = rows.count > 300 ? 2.5 : 4;
            style.fade = rows.count > 300 ? 0.5 : 0.1;
            sx_panel_add_layer(panel, SX_MARK_POINTS, style, slice.series[i].name);
        }
        for (size_t i = 0; i < own.count; i++) {
            size_t series = sx_slice_series(&slice, own.at[i]);
            if (sx_row_finished(own.at[i]) && seen[series]++ % stride == 0)
                sx_layer_add(&panel->layers[series],
                             (sx_point){.x = sx_row_number(own.at[i], x.column),
                                        .y = sx_row_number(own.at[i], chart->y.column),
                                        .at_limit = own.at[i]->status == SX_ROW_LIMIT});
        }
    }
    return figure;
}

/* An experiment with one value of the axis would be a panel of lone points beside real lines. */
static sx_rows experiments_along(sx_arena *arena, sx_rows rows, sx_column along) {
    sx_groups experiments = sx_values(arena, rows, SX_COLUMN(experiment));
    size_t kept = 0;
    for (size_t i = 0; i < experiments.count; i++)
        if (sx_rows_vary(experiments.at[i], along))
            experiments.at[kept++] = experiments.at[i];
    return kept > 0 ? sx_concatenated(arena, (sx_groups){experiments.at, kept}) : rows;
}

static sx_status chart_for(const sx_report_input *input, sx_figure_request request, sx_chart *chart,
                           sx_error *error) {
    sx_column y;
    SX_TRY(find_column(input->analysis.runs, "y", request.y ? request.y : "fit_s", &y, error));
    if (sx_rows_tally(input->analysis.runs, y).count == 0)
        return SX_FAIL(error, SX_ERR_INPUT, "--y: %s holds no numbers; it can be --x or --by",
                       y.name);
    *chart = (sx_chart){.y = sx_measure_of(input->arena, y)};
    if (request.by)
        SX_TRY(find_series(input, request.by, &chart->by, error));
    if (request.x)
        return find_column(input->analysis.runs, "x", request.x, &chart->along, error);
    chart->along = sx_natural_axis(input->arena, input->analysis.runs, chart->y);
    return SX_OK;
}

sx_status sx_custom_gallery(const sx_report_input *input, sx_figure_request request,
                            sx_gallery *gallery, sx_error *error) {
    sx_arena *arena = input->arena;
    sx_chart chart;
    SX_TRY(chart_for(input, request, &chart, error));
    sx_columns named = chart.by; /* which may tell two runs of a cell apart, as `governor` does */
    sx_columns_add(&named, chart.along);
    sx_rows rows =
        sx_keep_filled(arena, sx_cells_once(arena, input->analysis.runs, named), chart.along);
    sx_figure *figure =
        sx_column_holds_number(chart.along)
            ? scatter(arena, rows, &chart)
            : sx_chart_figure(arena, experiments_along(arena, rows, chart.along), &chart);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (!figure)
        return SX_FAIL(error, SX_ERR_INPUT, "no finished cell has both %s and %s", chart.along.name,
                       chart.y.column.name);
    *gallery = (sx_gallery){0};
    sx_gallery_add(gallery, SX_PHRASE(arena, "%s-%s", chart.y.column.name, chart.along.name),
                   figure);
    return SX_OK;
}

static sx_status change_scale(sx_panel *panel, size_t side, sx_axis_scale scale, sx_error *error) {
    sx_axis *axis = side == 0 ? &panel->x : &panel->y;
    const char *option = side == 0 ? "--x-scale" : "--y-scale";
    if (axis->names || axis->low < axis->high)
        return SX_FAIL(error, SX_ERR_INPUT, "%s: this figure's axis has no scale to choose",
                       option);
    axis->log = scale == SX_AXIS_LOG;
    for (size_t l = 0; axis->log && l < panel->layer_count; l++)
        for (size_t i = 0; i < panel->layers[l].count; i++) {
            const sx_point *point = &panel->layers[l].points[i];
            if ((side == 0 ? point->x : point->y) <= 0)
                return SX_FAIL(error, SX_ERR_INPUT,
                               "%s: a log scale cannot show %s = %g; leave it out with --where",
                               option, axis->column ? axis->column : axis->title,
                               side == 0 ? point->x : point->y);
        }
    return SX_OK;
}

sx_status sx_change_figure(sx_figure *figure, const sx_figure_changes *changes, sx_error *error) {
    figure->title = changes->title ? changes->title : figure->title;
    for (sx_panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++)
        for (size_t side = 0; side < 2; side++) {
            if (changes->scales[side] != SX_AXIS_AS_DRAWN)
                SX_TRY(change_scale(panel, side, changes->scales[side], error));
            if (changes->labels[side])
                (side == 0 ? &panel->x : &panel->y)->title = changes->labels[side];
        }
    return SX_OK;
}
