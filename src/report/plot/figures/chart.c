#include "report/plot/figures/chart.h"

#include <math.h>

#include "analysis/power.h"

enum { MOST_CATEGORIES = 24, MOST_MARKERS = 40, MOST_DOTS = 3000 };

typedef struct {
    sx_arena *arena;
    const sx_chart *chart;
    sx_slice slice;
    bool sideways, names_data;
    size_t fewest_runs, most_runs; /* behind one point */
    bool has_intervals;
    sx_texts remarks; /* for the caption */
} drawing;

/* As where `dims` is the axis and each file has its own. A line would join unlike problems. */
static bool data_follows_axis(const drawing *d) {
    for (size_t p = 0; p < d->slice.panels.count; p++)
        if (sx_varies_within(d->arena, d->slice.panels.at[p], d->slice.series_columns,
                             SX_SETTING(DATA)))
            return true;
    return false;
}

static const char *category_name(const drawing *d, const sx_row *row) {
    sx_column along = d->chart->along;
    const char *name = sx_value_phrase(d->arena, row, along);
    if (!*name && sx_same_column(along, SX_SETTING(THREADS)))
        name = sx_value_phrase(d->arena, row, SX_SETTING(COPIES));
    if (!*name)
        name = SX_PHRASE(d->arena, "no %s", along.name);
    if (d->names_data && !sx_same_column(along, SX_SETTING(DATA)))
        name = sx_joined(d->arena, sx_value_phrase(d->arena, row, SX_SETTING(DATA)), ", ", name);
    return name;
}

/* Numbers are on a log scale if they lie more evenly that way. */
static sx_axis choose_x_axis(drawing *d, sx_groups values) {
    sx_column along = d->chart->along;
    double first = sx_row_number(values.at[0].at[0], along);
    double middle = sx_row_number(values.at[(values.count - 1) / 2].at[0], along);
    double last = sx_row_number(values.at[values.count - 1].at[0], along);
    d->sideways = d->names_data || d->chart->as_dots || along.type == SX_COLUMN_TEXT ||
                  values.count == 1 || isnan(last);
    if (d->sideways)
        return (sx_axis){.column = along.name};
    bool geometric = last >= 8 * first && middle < 0.3 * (first + last);
    return (sx_axis){sx_column_title(d->arena, along), along.name, sx_column_unit(along),
                     .log = first > 0 && (geometric || d->chart->variable), .at_points = true};
}

static void add_points_at(drawing *d, sx_panel *panel, sx_rows rows, double x) {
    sx_groups lines = sx_grouped(d->arena, rows, d->slice.series_columns);
    for (const sx_rows *own = lines.at; own < lines.at + lines.count; own++) {
        sx_point point = sx_measure_over(d->arena, d->chart->y, *own);
        point.x = x;
        point.text = d->sideways ? sx_phrase_measure(d->arena, d->chart->y, point.y) : NULL;
        sx_layer_add(&panel->layers[sx_slice_series(&d->slice, own->at[0])], point);
        if (!isnan(point.y)) {
            d->fewest_runs = sx_min(d->fewest_runs, own->count);
            d->most_runs = sx_max(d->most_runs, own->count);
            d->has_intervals |= point.low < point.high;
        }
    }
}

static void tag_with_powers(drawing *d, sx_panel *panel, sx_rows rows) {
    sx_arena *arena = d->arena;
    sx_groups lines = sx_grouped(arena, rows, d->slice.series_columns);
    for (const sx_rows *own = lines.at; own < lines.at + lines.count; own++) {
        sx_power power = sx_power_of(arena, *own, d->chart->along, d->chart->y);
        if (power.refusal)
            sx_place_of(&d->remarks, arena,
                        SX_PHRASE(arena, "A line has no power where %s.", power.refusal));
        if (isnan(power.exponent))
            continue;
        if (power.terms)
            sx_place_of(&d->remarks, arena,
                        SX_PHRASE(arena, "Powers through hollow points are %s.", power.terms));
        panel->layers[sx_slice_series(&d->slice, own->at[0])].tag =
            SX_PHRASE(arena, "%s^%.1f", d->chart->variable, power.exponent);
    }
}

/* The spread over seeds is a band under its line, which leaves whiskers to mean an interval. */
static bool shows_bands(const drawing *d) {
    return d->most_runs > 1 && !d->sideways;
}

static void style_lines(const drawing *d, sx_panel *panel, sx_rows rows) {
    for (sx_plot_layer *line = panel->layers; line < panel->layers + d->slice.series_count;
         line++) {
        line->band = shows_bands(d) && line->count > 1;
        if (d->sideways || sx_columns_have(&d->slice.series_columns, d->chart->along))
            line->style.width = 0;
        else if (line->count > MOST_MARKERS && sx_count_status(rows, SX_ROW_LIMIT) == 0)
            line->style.marker = SX_MARKER_NONE;
    }
}

static void fill_panel(drawing *d, sx_panel *panel, sx_rows rows) {
    const sx_chart *chart = d->chart;
    sx_groups values = sx_values(d->arena, rows, chart->along);
    panel->sideways = d->sideways;
    if (d->sideways && values.count > MOST_CATEGORIES) {
        values.count = MOST_CATEGORIES;
        sx_place_of(&d->remarks, d->arena,
                    SX_PHRASE(d->arena, "Only the first %d values are shown.", MOST_CATEGORIES));
    }
    sx_plot_layer *guide =
        sx_panel_add_layer(panel, SX_MARK_POINTS, sx_guide_style(), chart->guide_name);
    for (size_t i = 0; i < values.count; i++) {
        const sx_row *row = values.at[i].at[0];
        double x = d->sideways ? (double)i : sx_row_number(row, chart->along);
        if (d->sideways)
            SX_APPEND(d->arena, panel->x.names.at, panel->x.names.count, category_name(d, row));
        add_points_at(d, panel, values.at[i], x);
        if (chart->guide_name && sx_rows_first_with(values.at[i], chart->guide))
            sx_layer_add(guide, (sx_point){.x = x, .y = sx_rows_mean(values.at[i], chart->guide)});
    }
    style_lines(d, panel, rows);
    if (chart->variable && !d->sideways)
        tag_with_powers(d, panel, rows);
}

static const char *how_to_read(const drawing *d) {
    if (d->most_runs == 1)
        return d->has_intervals ? "Whiskers are 95% intervals." : "";
    return SX_PHRASE(
        d->arena, "%s of %s%s; %s span %s.",
        d->chart->y.type == SX_COLUMN_SECONDS ? "Medians" : "Means",
        d->fewest_runs < d->most_runs ? "up to " : "", sx_counted(d->arena, d->most_runs, "run"),
        shows_bands(d) ? "bands" : "whiskers", d->most_runs < 20 ? "them all" : "the middle 90%");
}

static const char *sentence_of(const drawing *d) {
    sx_arena *arena = d->arena;
    sx_rows rows = d->slice.rows;
    const char *text = d->sideways ? "" : sx_column_explanation(arena, rows, d->chart->along);
    text = sx_joined(arena, text, " ", sx_or_empty(d->chart->sentence));
    if (sx_measure_is_cost(d->chart->y) && sx_rows_first_with(rows, SX_SETTING(COPIES)))
        text = sx_joined(arena, text, " ",
                         "Copies run at once, a core each, and their time is per fit delivered.");
    bool textbook = false, other_steps = false;
    for (size_t i = 0; i < rows.count; i++) {
        textbook |= sx_row_is(rows.at[i], SX_SETTING_BACKEND, "reference");
        other_steps |= rows.at[i]->pair_steps < rows.at[i]->updates;
    }
    if (!textbook || !sx_rows_vary(rows, SX_SETTING(BACKEND)))
        return text;
    return sx_joined(
        arena, text, " ",
        SX_PHRASE(arena, "The reference backend is the textbook's code; simd is the fast one%s.",
                  other_steps ? ", whose linear SMO starts with a quicker method" : ""));
}

static sx_figure *lines_or_dots(drawing *d, sx_axis y) {
    sx_groups values = sx_values(d->arena, d->slice.rows, d->chart->along);
    d->names_data = data_follows_axis(d);
    sx_figure *figure =
        values.count > 0 ? sx_slice_figure(d->arena, &d->slice, choose_x_axis(d, values), y) : NULL;
    if (!figure)
        return NULL;
    for (size_t p = 0; p < figure->panel_count; p++)
        fill_panel(d, &figure->panels[p], d->slice.panels.at[p]);
    figure->stacked = d->sideways;
    figure->sentence = sentence_of(d);
    figure->caption = sx_joined(d->arena, figure->caption, " ", how_to_read(d));
    for (size_t i = 0; i < d->remarks.count; i++)
        figure->caption = sx_joined(d->arena, figure->caption, " ", d->remarks.at[i]);
    return d->most_runs > 0 ? figure : NULL;
}

/* Against something measured there is nothing to average over. */
static sx_figure *scatter(const drawing *d, sx_axis y) {
    sx_arena *arena = d->arena;
    sx_column x = d->chart->along;
    sx_figure *figure =
        sx_slice_figure(arena, &d->slice, sx_measure_axis(arena, x, d->slice.rows), y);
    if (!figure)
        return NULL;
    size_t stride = (d->slice.rows.count - 1) / MOST_DOTS + 1;
    bool dense = d->slice.rows.count > 300;
    figure->caption =
        sx_joined(arena, figure->caption, " ",
                  stride == 1 ? "A dot for each cell that finished."
                              : SX_PHRASE(arena, "A dot for one cell in %zu.", stride));
    for (size_t p = 0; p < figure->panel_count; p++)
        for (size_t s = 0; s < d->slice.series_count; s++) {
            sx_rows own = sx_keep_like(arena, d->slice.panels.at[p], d->slice.series[s].row,
                                       d->slice.series_columns);
            sx_plot_layer *dots = &figure->panels[p].layers[s];
            dots->style = (sx_style){dots->style.colour, dense ? 0.5 : 0.1, dots->style.marker,
                                     .radius = dense ? 2.5 : 4};
            for (size_t i = 0; i < own.count; i += stride)
                if (sx_row_finished(own.at[i]))
                    sx_layer_add(dots, (sx_point){sx_row_number(own.at[i], x),
                                                  sx_row_number(own.at[i], d->chart->y),
                                                  .at_limit = own.at[i]->status == SX_ROW_LIMIT});
        }
    return figure;
}

sx_figure *sx_chart_figure(sx_arena *arena, sx_rows rows, const sx_chart *chart) {
    bool measured = sx_column_holds_number(chart->along);
    sx_slicing slicing = {SX_COLUMNS(chart->along), chart->by,
                          .most_series = chart->by.count > 0 ? 0 : 6,
                          .cost = sx_measure_is_cost(chart->y) || sx_measure_is_cost(chart->along),
                          .pooled = measured};
    rows = sx_measured_rows(arena, chart->y,
                            measured ? sx_measured_rows(arena, chart->along, rows) : rows);
    drawing d = {arena, chart, sx_slice_of(arena, rows, &slicing), .fewest_runs = SIZE_MAX};
    sx_axis y = sx_measure_axis(arena, chart->y, d.slice.rows);
    y.log |= chart->log;
    sx_figure *figure = measured ? scatter(&d, y) : lines_or_dots(&d, y);
    const char *plain = SX_PHRASE(arena, "%s %s %s", y.title, d.sideways ? "by" : "against",
                                  sx_column_title(arena, chart->along));
    if (figure)
        figure->title = chart->title ? chart->title : sx_capitalised(arena, plain);
    return figure;
}
