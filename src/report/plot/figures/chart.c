#include "report/plot/figures/chart.h"

#include <math.h>

#include "report/plot/wording.h"

enum { MOST_CATEGORIES = 24, MOST_STOPS = 8, MOST_MARKERS = 40 };

typedef struct {
    sx_arena *arena;
    const sx_chart *chart;
    sx_figure *figure;
    sx_slice slice;
    sx_groups stops; /* the slice by the values of `along` */
    sx_axis x, y;
    size_t fewest_runs, most_runs; /* behind one point */
    bool has_intervals;
    bool lost_points; /* to time-outs, where time is x and there is no place to mark them */
} drawing;

typedef struct {
    sx_plot_layer *line, *timeouts;
} series_layers;

static bool is_sideways(const drawing *d) {
    return d->x.names != NULL;
}

static double stop_value(const drawing *d, size_t stop) {
    return sx_row_number(d->stops.at[stop].at[0], d->chart->along);
}

static sx_axis category_axis(const drawing *d) {
    size_t count = sx_min(d->stops.count, MOST_CATEGORIES);
    const char **names = SX_NEW(d->arena, const char *, count);
    for (size_t i = 0; names && i < count; i++) {
        names[i] = sx_value_phrase(d->arena, d->stops.at[i].at[0], d->chart->along);
        if (!*names[i] && sx_same_column(d->chart->along, SX_SETTING(THREADS)))
            names[i] = sx_value_phrase(d->arena, d->stops.at[i].at[0], SX_SETTING(COPIES));
        if (!*names[i])
            names[i] = SX_PHRASE(d->arena, "no %s", d->chart->along.name);
    }
    return (sx_axis){.names = names, .stop_count = names ? count : 0};
}

/* Logarithmic if the values lie more evenly that way. */
static sx_axis number_axis(const drawing *d) {
    size_t count = d->stops.count;
    double first = stop_value(d, 0), last = stop_value(d, count - 1);
    double middle = stop_value(d, (count - 1) / 2);
    bool geometric = last >= 8 * first && middle < 0.4 * (first + last);
    sx_axis axis = {.title = sx_column_title(d->arena, d->chart->along),
                    .unit = sx_column_unit(d->chart->along),
                    .log = first > 0 &&
                           (geometric || d->chart->variable || d->chart->y.unit == SX_UNIT_RATIO)};
    double *stops = count <= MOST_STOPS ? SX_NEW(d->arena, double, count) : NULL;
    for (; stops && axis.stop_count < count; axis.stop_count++)
        stops[axis.stop_count] = stop_value(d, axis.stop_count);
    axis.stops = stops;
    return axis;
}

static sx_axis x_axis(const drawing *d) {
    if (d->chart->x)
        return sx_measure_axis(*d->chart->x, d->slice.rows);
    bool numeric = d->chart->along.type != SX_COLUMN_TEXT && d->stops.count > 1 &&
                   !isnan(stop_value(d, d->stops.count - 1));
    return numeric && !d->chart->as_dots ? number_axis(d) : category_axis(d);
}

/* Where on the x axis the rows of one value of `along` stand. NaN past the last category. */
static double position_of(const drawing *d, const sx_row *row) {
    if (!is_sideways(d))
        return sx_row_number(row, d->chart->along);
    for (size_t i = 0; i < d->x.stop_count; i++)
        if (sx_rows_agree(row, d->stops.at[i].at[0], d->chart->along))
            return (double)i;
    return NAN;
}

static void add_point(drawing *d, series_layers layers, sx_rows rows, double x) {
    sx_measured y = sx_measure_over(d->arena, d->chart->y, rows);
    sx_point point = {x, y.estimate.value, .low = y.estimate.lo, .high = y.estimate.hi};
    if (d->chart->x)
        point.x = sx_measure_over(d->arena, *d->chart->x, rows).estimate.value;
    else if (y.timed_out)
        sx_layer_add(layers.timeouts, (sx_point){.x = x});
    d->lost_points |= d->chart->x && y.timed_out;
    if (is_sideways(d) && y.count > 0)
        point.text = sx_quantity(d->arena, point.y, d->chart->y.unit, 3);
    sx_layer_add(layers.line, point);
    if (y.count > 0) {
        d->fewest_runs = sx_min(d->fewest_runs, y.count);
        d->most_runs = sx_max(d->most_runs, y.count);
        d->has_intervals |= point.low < point.high;
    }
}

/* In a row of dots, each series that is present gets a lane of its own. */
static void add_stop(drawing *d, sx_panel *panel, const series_layers *layers, sx_rows rows) {
    double x = position_of(d, rows.at[0]);
    if (is_sideways(d) && isnan(x))
        return;
    sx_groups groups = sx_grouped(d->arena, rows, &d->slice.series_columns);
    sx_rows by_series[SX_MAX_SERIES] = {0};
    for (size_t i = 0; i < groups.count; i++)
        by_series[sx_slice_series(&d->slice, groups.at[i].at[0])] = groups.at[i];
    size_t lanes = groups.count, lane = 0;
    panel->lanes = sx_max(panel->lanes, lanes);
    for (size_t i = 0; i < d->slice.series_count; i++) {
        if (by_series[i].count == 0)
            continue;
        double shift = ((double)lane++ - (double)(lanes - 1) / 2) / ((double)lanes + 0.8);
        add_point(d, layers[i], by_series[i], is_sideways(d) ? x + shift : x);
    }
}

static void add_guide(const drawing *d, sx_panel *panel, sx_groups stops) {
    const sx_chart *chart = d->chart;
    sx_plot_layer *guide =
        sx_panel_add_layer(panel, SX_MARK_POINTS, sx_guide_style(), chart->guide.title);
    for (size_t i = 0; i < stops.count; i++) {
        double x = position_of(d, stops.at[i].at[0]);
        double y = chart->guide.title
                       ? sx_measure_over(d->arena, chart->guide, stops.at[i]).estimate.value
                       : 1;
        if (isnan(x) || isnan(y))
            continue;
        sx_layer_add(guide, (sx_point){.x = is_sideways(d) ? x - 0.5 : x, .y = y});
        if (is_sideways(d)) {
            sx_layer_add(guide, (sx_point){.x = x + 0.5, .y = y});
            sx_layer_add(guide, (sx_point){.x = NAN, .y = NAN});
        }
    }
}

/* The slope of the least-squares line through the points' logarithms. NaN under two points. */
static double fitted_exponent(const sx_plot_layer *layer) {
    double n = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (const sx_point *point = layer->points; point < layer->points + layer->count; point++)
        if (point->x > 0 && point->y > 0) {
            n++;
            x += log(point->x);
            y += log(point->y);
            xx += log(point->x) * log(point->x);
            xy += log(point->x) * log(point->y);
        }
    return n < 2 ? (double)NAN : (n * xy - x * y) / (n * xx - x * x);
}

static void tag_with_exponent(const drawing *d, sx_plot_layer *line) {
    double exponent = round(100 * fitted_exponent(line)) / 100;
    if (!isnan(exponent))
        line->tag = SX_PHRASE(d->arena, "%s^%s", d->chart->variable,
                              sx_quantity(d->arena, exponent, SX_UNIT_NUMBER, 3));
}

/* The spread over seeds is a band under its line, which leaves whiskers to mean an interval. */
static void move_spread_to_band(sx_plot_layer *line, sx_plot_layer *band) {
    for (size_t i = 0; i < line->count; i++) {
        sx_layer_add(band, line->points[i]);
        line->points[i].low = line->points[i].high = NAN;
    }
}

static bool shows_bands(const drawing *d) {
    return d->most_runs > 1 && !is_sideways(d) && !d->chart->x;
}

static sx_style line_style(const drawing *d, const sx_series *series) {
    sx_style style = series->style;
    if (is_sideways(d) || sx_columns_have(&d->slice.series_columns, d->chart->along))
        style.width = 0;
    else if (d->stops.count > MOST_MARKERS)
        style.marker = SX_MARKER_NONE;
    return style;
}

static void add_panel(drawing *d, sx_rows rows) {
    const sx_slice *slice = &d->slice;
    sx_panel *panel = sx_figure_add_panel(
        d->figure, sx_values_phrase(d->arena, rows.at[0], &slice->panel_columns), d->x, d->y);
    panel->sideways = is_sideways(d);
    size_t count = slice->series_count;
    sx_plot_layer *bands[SX_MAX_SERIES];
    series_layers layers[SX_MAX_SERIES];
    for (size_t i = 0; i < count; i++) {
        sx_style wash = {.colour = slice->series[i].style.colour, .fade = 0.87};
        bands[i] = sx_panel_add_layer(panel, SX_MARK_BAND, wash, NULL);
    }
    for (size_t i = 0; i < count; i++) {
        const sx_series *series = &slice->series[i];
        layers[i] = (series_layers){
            sx_panel_add_layer(panel, SX_MARK_POINTS, line_style(d, series), series->name),
            sx_panel_add_layer(panel, SX_MARK_TIMEOUTS, series->style, "timed out")};
    }
    sx_groups stops = sx_values(d->arena, rows, d->chart->along);
    if (d->chart->guide.title || d->chart->y.unit == SX_UNIT_RATIO)
        add_guide(d, panel, stops);
    for (size_t i = 0; i < stops.count; i++)
        add_stop(d, panel, layers, stops.at[i]);
    for (size_t i = 0; i < count; i++) {
        if (d->chart->variable && !is_sideways(d))
            tag_with_exponent(d, layers[i].line);
        if (shows_bands(d) && layers[i].line->count > 1)
            move_spread_to_band(layers[i].line, bands[i]);
    }
}

static const char *how_to_read(const drawing *d) {
    if (d->most_runs == 1)
        return d->has_intervals ? "Whiskers: 95% intervals." : "";
    const char *runs = sx_counted(d->arena, d->most_runs, d->chart->pooled ? "cell" : "run");
    return SX_PHRASE(d->arena, "%ss of %s%s; %s span %s.",
                     sx_capitalised(d->arena, sx_average_name(d->chart->y)),
                     d->fewest_runs < d->most_runs ? "up to " : "", runs,
                     shows_bands(d) ? "bands" : "whiskers",
                     d->most_runs < 20 ? "them all" : "the middle 90%");
}

static const char *subtitle_of(const drawing *d) {
    sx_arena *arena = d->arena;
    const char *text = sx_joined(arena, d->slice.caption, " ", sx_or_empty(d->chart->remark));
    text = sx_joined(arena, text, " ", how_to_read(d));
    if (d->chart->variable && !is_sideways(d))
        text = SX_PHRASE(arena, "%s %s^k: the fitted power.", text, d->chart->variable);
    if (d->lost_points)
        text = sx_joined(arena, text, " ", "Cells that timed out are left out.");
    if (is_sideways(d) && d->stops.count > d->x.stop_count)
        text = SX_PHRASE(arena, "%s The first %zu of %zu values.", text, d->x.stop_count,
                         d->stops.count);
    return text;
}

static const char *title_of(const drawing *d) {
    if (d->chart->title)
        return d->chart->title;
    const char *x = d->chart->x ? d->chart->x->title : sx_column_title(d->arena, d->chart->along);
    return sx_capitalised(d->arena, SX_PHRASE(d->arena, "%s %s %s", d->chart->y.title,
                                              is_sideways(d) ? "by" : "against", x));
}

sx_figure *sx_chart_figure(sx_arena *arena, sx_rows rows, const sx_chart *chart) {
    bool given = chart->by.count > 0;
    sx_slicing slicing = {.axes = {{chart->along}, 1},
                          .series = given ? chart->by : (sx_columns){{SX_SETTING(ALGORITHM)}, 1},
                          .most_series = given ? 0 : 8,
                          .most_panels = 6,
                          .cost = sx_measure_is_cost(chart->y) ||
                                  (chart->x && sx_measure_is_cost(*chart->x)),
                          .one_way = chart->x != NULL,
                          .pooled = chart->pooled};
    drawing d = {arena, chart, .fewest_runs = SIZE_MAX};
    d.slice = sx_slice_of(arena, sx_measured_rows(arena, chart->y, rows), &slicing);
    d.stops = sx_values(arena, d.slice.rows, chart->along);
    d.figure = sx_figure_new(arena, NULL);
    if (d.stops.count == 0 || !d.figure)
        return NULL;
    d.x = x_axis(&d);
    d.y = sx_measure_axis(chart->y, d.slice.rows);
    d.y.log |= chart->log;
    for (size_t i = 0; i < d.slice.panels.count; i++)
        add_panel(&d, d.slice.panels.at[i]);
    d.figure->shared = true;
    d.figure->title = title_of(&d);
    d.figure->subtitle = subtitle_of(&d);
    return d.most_runs > 0 ? d.figure : NULL;
}
