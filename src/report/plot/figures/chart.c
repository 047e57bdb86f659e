#include "report/plot/figures/chart.h"

#include <math.h>

#include "analysis/power.h"
#include "report/plot/wording.h"

enum { MOST_CATEGORIES = 24, MOST_MARKERS = 40 };

typedef struct {
    sx_arena *arena;
    const sx_chart *chart;
    sx_figure *figure;
    sx_slice slice;
    sx_groups values; /* by the values of `along`: the slice, or the rows of dots being added */
    sx_axis x, y;
    size_t fewest_runs, most_runs; /* behind one point */
    bool has_intervals, names_data, has_too_many_values;
    const char *power_refusal, *power_terms;
} drawing;

static bool is_sideways(const drawing *d) {
    return d->x.names != NULL;
}

static double number_at(const drawing *d, size_t index) {
    return sx_row_number(d->values.at[index].at[0], d->chart->along);
}

/* As where `dims` is the axis and each file has its own. A line would join unlike problems. */
static bool data_follows_axis(const drawing *d) {
    sx_columns apart = d->slice.series_columns;
    for (size_t i = 0; i < d->slice.panel_columns.count; i++)
        sx_columns_add(&apart, d->slice.panel_columns.at[i]);
    sx_groups lines = sx_grouped(d->arena, d->slice.rows, &apart);
    for (size_t i = 0; i < lines.count; i++)
        if (sx_rows_vary(lines.at[i], SX_SETTING(DATA)))
            return true;
    return false;
}

static sx_axis category_axis(const drawing *d) {
    sx_column along = d->chart->along;
    size_t count = sx_min(d->values.count, MOST_CATEGORIES);
    const char **names = SX_NEW(d->arena, const char *, count);
    for (size_t i = 0; names && i < count; i++) {
        const sx_row *row = d->values.at[i].at[0];
        names[i] = sx_value_phrase(d->arena, row, along);
        if (!*names[i] && sx_same_column(along, SX_SETTING(THREADS)))
            names[i] = sx_value_phrase(d->arena, row, SX_SETTING(COPIES));
        if (!*names[i])
            names[i] = SX_PHRASE(d->arena, "no %s", along.name);
        if (d->names_data && !sx_same_column(along, SX_SETTING(DATA)))
            names[i] = sx_joined(d->arena, sx_value_phrase(d->arena, row, SX_SETTING(DATA)), ", ",
                                 names[i]);
    }
    return (sx_axis){.column = along.name, .names = names, .value_count = names ? count : 0};
}

/* Logarithmic if the values lie more evenly that way. */
static sx_axis number_axis(const drawing *d) {
    sx_column along = d->chart->along;
    size_t count = d->values.count;
    double first = number_at(d, 0), last = number_at(d, count - 1);
    double middle = number_at(d, (count - 1) / 2);
    bool geometric = last >= 8 * first && middle < 0.3 * (first + last);
    sx_axis axis = {sx_column_title(d->arena, along), along.name, sx_column_unit(along),
                    .log = first > 0 && (geometric || d->chart->variable)};
    double *values = SX_NEW(d->arena, double, count);
    for (; values && axis.value_count < count; axis.value_count++)
        values[axis.value_count] = number_at(d, axis.value_count);
    axis.values = values;
    return axis;
}

static sx_axis x_axis(const drawing *d) {
    bool numeric = d->chart->along.type != SX_COLUMN_TEXT && d->values.count > 1 &&
                   !isnan(number_at(d, d->values.count - 1));
    return numeric && !d->names_data && !d->chart->as_dots ? number_axis(d) : category_axis(d);
}

/* Where on the x axis the rows of one value of `along` stand. NaN past the last category. */
static double position_of(const drawing *d, const sx_row *row) {
    if (!is_sideways(d))
        return sx_row_number(row, d->chart->along);
    for (size_t i = 0; i < d->x.value_count; i++)
        if (sx_rows_agree(row, d->values.at[i].at[0], d->chart->along))
            return (double)i;
    return NAN;
}

static void add_point(drawing *d, sx_plot_layer *line, sx_rows rows, double x) {
    sx_point point = sx_measure_over(d->arena, d->chart->y, rows);
    point.x = x;
    if (!isnan(point.y)) {
        point.text = is_sideways(d) ? sx_quantity(d->arena, point.y, d->chart->y.unit, 3) : NULL;
        d->fewest_runs = sx_min(d->fewest_runs, rows.count);
        d->most_runs = sx_max(d->most_runs, rows.count);
        d->has_intervals |= point.low < point.high;
    }
    sx_layer_add(line, point);
}

static void split_by_series(const drawing *d, sx_rows rows, sx_rows by_series[SX_MAX_SERIES],
                            size_t *present) {
    sx_groups groups = sx_grouped(d->arena, rows, &d->slice.series_columns);
    for (size_t i = 0; i < groups.count; i++)
        by_series[sx_slice_series(&d->slice, groups.at[i].at[0])] = groups.at[i];
    *present = groups.count;
}

/* The panel's first layers are the series. In a row of dots, each that is present has a lane. */
static void add_points_at(drawing *d, sx_panel *panel, sx_rows rows) {
    double x = position_of(d, rows.at[0]);
    sx_rows by_series[SX_MAX_SERIES] = {0};
    size_t lanes, lane = 0;
    split_by_series(d, rows, by_series, &lanes);
    for (size_t i = 0; i < d->slice.series_count && !isnan(x); i++)
        if (by_series[i].count > 0)
            add_point(d, &panel->layers[i], by_series[i],
                      is_sideways(d) ? sx_panel_lane(panel, (size_t)x, lane++, lanes) : x);
}

static void add_guide(const drawing *d, sx_panel *panel, sx_groups values) {
    sx_measure measure = d->chart->guide;
    sx_plot_layer *guide =
        sx_panel_add_layer(panel, SX_MARK_POINTS, sx_guide_style(), measure.title);
    for (size_t i = 0; i < values.count; i++) {
        double x = position_of(d, values.at[i].at[0]);
        double y = sx_tally_mean((sx_tally[]){sx_rows_tally(values.at[i], measure.column)});
        if (isnan(x) || isnan(y))
            continue;
        sx_layer_add(guide, (sx_point){.x = is_sideways(d) ? x - 0.49 : x, .y = y});
        if (is_sideways(d)) {
            sx_layer_add(guide, (sx_point){.x = x + 0.49, .y = y});
            sx_layer_add(guide, (sx_point){.x = x, .y = NAN});
        }
    }
}

static void tag_with_powers(drawing *d, sx_panel *panel, sx_rows rows) {
    sx_rows by_series[SX_MAX_SERIES] = {0};
    size_t present;
    split_by_series(d, rows, by_series, &present);
    for (size_t i = 0; i < d->slice.series_count; i++) {
        sx_power power = sx_power_of(d->arena, by_series[i], d->chart->along, d->chart->y.column);
        d->power_refusal = power.refusal ? power.refusal : d->power_refusal;
        if (isnan(power.exponent))
            continue;
        d->power_terms = power.terms ? power.terms : d->power_terms;
        panel->layers[i].tag = SX_PHRASE(d->arena, "%s^%.1f", d->chart->variable, power.exponent);
    }
}

/* The spread over seeds is a band under its line, which leaves whiskers to mean an interval. */
static bool shows_bands(const drawing *d) {
    return d->most_runs > 1 && !is_sideways(d);
}

static sx_style line_style(const drawing *d, sx_rows rows, const sx_series *series) {
    sx_style style = series->style;
    bool limits = false;
    for (size_t i = 0; i < rows.count; i++)
        limits |= rows.at[i]->status == SX_ROW_LIMIT;
    if (is_sideways(d) || sx_columns_have(&d->slice.series_columns, d->chart->along))
        style.width = 0;
    else if (d->values.count > MOST_MARKERS && !limits)
        style.marker = SX_MARKER_NONE;
    return style;
}

static void add_panel(drawing *d, sx_rows rows) {
    const sx_slice *slice = &d->slice;
    sx_groups values = sx_values(d->arena, rows, d->chart->along);
    if (is_sideways(d)) { /* it lists only its own values */
        d->values = values;
        d->x = category_axis(d);
        d->has_too_many_values |= values.count > MOST_CATEGORIES;
    }
    sx_panel *panel = sx_figure_add_panel(
        d->figure, sx_values_phrase(d->arena, rows.at[0], &slice->panel_columns), d->x, d->y);
    panel->sideways = is_sideways(d);
    for (const sx_series *series = slice->series; series < slice->series + slice->series_count;
         series++)
        sx_panel_add_layer(panel, SX_MARK_POINTS, line_style(d, rows, series), series->name);
    for (size_t i = 0; i < values.count; i++)
        add_points_at(d, panel, values.at[i]);
    for (size_t i = 0; i < slice->series_count; i++)
        panel->layers[i].band = shows_bands(d) && panel->layers[i].count > 1;
    if (d->chart->guide.title)
        add_guide(d, panel, values);
    if (d->chart->variable && !is_sideways(d))
        tag_with_powers(d, panel, rows);
}

static const char *how_to_read(const drawing *d) {
    if (d->most_runs == 1)
        return d->has_intervals ? "Whiskers are 95% intervals." : "";
    return SX_PHRASE(
        d->arena, "%s of %s%s; %s span %s.",
        d->chart->y.unit == SX_UNIT_SECONDS ? "Medians" : "Means",
        d->fewest_runs < d->most_runs ? "up to " : "", sx_counted(d->arena, d->most_runs, "run"),
        shows_bands(d) ? "bands" : "whiskers", d->most_runs < 20 ? "them all" : "the middle 90%");
}

static const char *caption_of(const drawing *d) {
    sx_arena *arena = d->arena;
    const char *text = sx_joined(arena, d->slice.caption, " ", how_to_read(d));
    if (d->power_terms)
        text = SX_PHRASE(arena, "%s Powers through hollow points are %s.", text, d->power_terms);
    if (d->power_refusal)
        text = SX_PHRASE(arena, "%s A line has no power where %s.", text, d->power_refusal);
    if (d->has_too_many_values)
        text = SX_PHRASE(arena, "%s Only the first %d values are shown.", text, MOST_CATEGORIES);
    return text;
}

static bool is_textbook_code(const sx_row *row, const void *unused) {
    (void)unused;
    return sx_row_is(row, SX_SETTING_BACKEND, "reference");
}

static const char *sentence_of(const drawing *d) {
    sx_arena *arena = d->arena;
    sx_rows rows = d->slice.rows;
    const char *text = is_sideways(d) ? "" : sx_column_explanation(arena, rows, d->chart->along);
    text = sx_joined(arena, text, " ", sx_or_empty(d->chart->sentence));
    if (!sx_rows_vary(rows, SX_SETTING(BACKEND)) ||
        sx_keep(arena, rows, is_textbook_code, NULL).count == 0)
        return text;
    bool other_steps = false;
    for (size_t i = 0; i < rows.count; i++)
        other_steps |= rows.at[i]->pair_steps < rows.at[i]->updates;
    return sx_joined(
        arena, text, " ",
        SX_PHRASE(arena, "The reference backend is the textbook's code; simd is the fast one%s.",
                  other_steps ? ", whose linear SMO starts with a quicker method" : ""));
}

static const char *title_of(const drawing *d) {
    if (d->chart->title)
        return d->chart->title;
    return sx_capitalised(d->arena, SX_PHRASE(d->arena, "%s %s %s", d->chart->y.title,
                                              is_sideways(d) ? "by" : "against",
                                              sx_column_title(d->arena, d->chart->along)));
}

sx_figure *sx_chart_figure(sx_arena *arena, sx_rows rows, const sx_chart *chart) {
    bool given = chart->by.count > 0;
    sx_slicing slicing = {.axes = {{chart->along}, 1},
                          .series = given ? chart->by : (sx_columns){{SX_SETTING(ALGORITHM)}, 1},
                          .most_series = given ? 0 : 6,
                          .most_panels = 6,
                          .cost = sx_measure_is_cost(chart->y)};
    drawing d = {arena, chart, .fewest_runs = SIZE_MAX};
    d.slice = sx_slice_of(arena, sx_measured_rows(arena, chart->y, rows), &slicing);
    d.values = sx_values(arena, d.slice.rows, chart->along);
    d.figure = sx_figure_new(arena, NULL);
    if (d.values.count == 0 || !d.figure)
        return NULL;
    d.names_data = data_follows_axis(&d);
    d.x = x_axis(&d);
    d.y = sx_measure_axis(chart->y, d.slice.rows);
    d.y.log |= chart->log;
    for (size_t i = 0; i < d.slice.panels.count; i++)
        add_panel(&d, d.slice.panels.at[i]);
    d.figure->shared = true;
    d.figure->stacked = is_sideways(&d);
    d.figure->title = title_of(&d);
    d.figure->sentence = sentence_of(&d);
    d.figure->caption = caption_of(&d);
    return d.most_runs > 0 ? d.figure : NULL;
}
