#include "report/plot/figures/custom.h"

#include "analysis/cells.h"
#include "report/plot/figures/chart.h"
#include "report/plot/figures/kinds.h"
#include "settings/list.h"

static sx_status find_column(sx_rows rows, const char *option, const char *name, sx_column *column,
                             sx_error *error) {
    if (sx_column_find(name, column, error) != SX_OK) {
        sx_error_prefix(error, "--%s: ", option);
        return SX_ERR_INPUT;
    }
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
    size_t count = sx_numbered(input->arena, input->analysis.runs, *by).count;
    if (count > SX_MAX_SERIES)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "--by %s gives %zu lines, and a figure can tell %d apart; choose some with "
                       "--where",
                       list, count, SX_MAX_SERIES);
    return SX_OK;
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
    *chart = (sx_chart){.y = y};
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
    /* The named columns may tell two runs of a cell apart, as `governor` does. */
    sx_rows rows =
        sx_cells_once(arena, input->analysis.runs, sx_columns_with(chart.by, chart.along));
    rows = sx_keep_filled(arena, rows, chart.along);
    if (!sx_column_holds_number(chart.along))
        rows = experiments_along(arena, rows, chart.along);
    sx_figure *figure = sx_chart_figure(arena, rows, &chart);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    if (!figure)
        return SX_FAIL(error, SX_ERR_INPUT, "no finished cell has both %s and %s", chart.along.name,
                       chart.y.name);
    *gallery = (sx_gallery){0};
    sx_gallery_add(gallery, SX_PHRASE(arena, "%s-%s", chart.y.name, chart.along.name), figure);
    return SX_OK;
}

static sx_status change_scale(sx_panel *panel, size_t side, sx_axis_scale scale, sx_error *error) {
    sx_axis *axis = side == 0 ? &panel->x : &panel->y;
    const char *option = side == 0 ? "--x-scale" : "--y-scale";
    if (axis->names.count > 0 || axis->low < axis->high)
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
