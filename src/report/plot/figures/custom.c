#include "report/plot/figures/custom.h"

#include <math.h>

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

static sx_status find_series(const sx_study *study, const char *list, sx_columns *by,
                             sx_error *error) {
    for (const char *rest = list; rest;) {
        sx_item item;
        sx_column column;
        SX_TRY(sx_next_item(&rest, &item, error));
        const char *name = SX_PHRASE(study->arena, "%.*s", (int)item.length, item.text);
        SX_TRY(find_column(study->runs, "by", name, &column, error));
        sx_columns_add(by, column);
    }
    size_t count = sx_grouped(study->arena, study->runs, by).count;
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
    figure->subtitle =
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
                                        .y = sx_row_number(own.at[i], chart->y.column)});
        }
    }
    return figure;
}

static sx_status chart_for(const sx_study *study, sx_figure_request request, sx_chart *chart,
                           sx_error *error) {
    sx_column y;
    SX_TRY(find_column(study->runs, "y", request.y ? request.y : "fit_s", &y, error));
    if (sx_rows_tally(study->runs, y).count == 0)
        return SX_FAIL(error, SX_ERR_INPUT, "--y: %s holds no numbers; it can be --x or --by",
                       y.name);
    *chart = (sx_chart){.y = sx_measure_of(study->arena, y)};
    if (request.by)
        SX_TRY(find_series(study, request.by, &chart->by, error));
    if (request.x)
        return find_column(study->runs, "x", request.x, &chart->along, error);
    chart->along = sx_natural_axis(study->arena, study->runs, chart->y);
    return SX_OK;
}

sx_status sx_custom_gallery(const sx_study *study, sx_figure_request request, sx_gallery *gallery,
                            sx_error *error) {
    sx_arena *arena = study->arena;
    sx_chart chart;
    SX_TRY(chart_for(study, request, &chart, error));
    sx_columns named = chart.by; /* which may tell two runs of a cell apart, as `governor` does */
    sx_columns_add(&named, chart.along);
    sx_rows rows = sx_keep_filled(arena, sx_cells_once(arena, study->runs, named), chart.along);
    sx_figure *figure = sx_column_holds_number(chart.along) ? scatter(arena, rows, &chart)
                                                            : sx_chart_figure(arena, rows, &chart);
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
