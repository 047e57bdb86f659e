/* How a measure is spread over seeds: a panel for each algorithm and problem. */
#include <math.h>

#include "analysis/algorithms.h"
#include "report/plot/figures/kinds.h"
#include "report/plot/figures/slice.h"

enum { FEWEST_SEEDS = 20, MOST_BINS = 30 };

typedef struct {
    double start, width;
    size_t count;
} bins;

/* Accuracies and counts come in steps. A bin is a whole number of them, or some bins would hold
 * more steps than their neighbours and stand out for no reason. */
static bins bins_for(sx_samples sorted, sx_unit unit) {
    double low = sorted.values[0], span = sorted.values[sorted.count - 1] - low, step = span;
    for (size_t i = 1; i < sorted.count; i++)
        if (sorted.values[i] - sorted.values[i - 1] > 1e-9 * span)
            step = fmin(step, sorted.values[i] - sorted.values[i - 1]);
    double wanted = fmin(MOST_BINS, 2 * sqrt((double)sorted.count));
    double width = step * ceil((span + step) / wanted / step);
    size_t count = (size_t)((span + step / 2) / width) + 1;
    /* Counts start at their least; shares end at their greatest, so that no bar passes 100%. */
    double start =
        unit == SX_UNIT_SHARE ? low + span + step / 2 - (double)count * width : low - step / 2;
    return (bins){start, width, count};
}

static void add_histogram(sx_figure *figure, const char *title, sx_style style, sx_column measure,
                          sx_rows rows, bins shape) {
    sx_arena *arena = figure->arena;
    sx_samples values = sx_measure_values(arena, measure, rows);
    if (values.count == 0)
        return;
    sx_panel *panel = sx_figure_add_panel(
        figure, title,
        (sx_axis){sx_column_title(arena, measure), measure.name, .unit = sx_column_unit(measure)},
        (sx_axis){.title = "runs", .unit = SX_UNIT_COUNT, .from_zero = true});
    sx_plot_layer *bars = sx_panel_add_layer(panel, SX_MARK_BARS, style, NULL);
    for (size_t bin = 0, next = 0; bin < shape.count; bin++) {
        double low = shape.start + (double)bin * shape.width, high = low + shape.width;
        size_t first = next;
        while (next < values.count && values.values[next] < high)
            next++;
        sx_layer_add(
            bars, (sx_point){(low + high) / 2, (double)(next - first), .low = low, .high = high});
    }
    const char *note = SX_PHRASE(arena, "Mean %s over %s",
                                 sx_phrase_measure(arena, measure, sx_rows_mean(rows, measure)),
                                 sx_counted(arena, values.count, "run"));
    note = sx_phrase_count(arena, note, sx_count_status(rows, SX_ROW_LIMIT), "stopped at a limit");
    panel->note = SX_PHRASE(
        arena, "%s.", sx_phrase_count(arena, note, rows.count - values.count, "more timed out"));
}

static bool is_spread(sx_samples sorted) {
    return sorted.count >= FEWEST_SEEDS && sorted.values[0] < sorted.values[sorted.count - 1];
}

/* The algorithms of one problem share their bins, so that their panels compare. */
static void add_problem(sx_figure *figure, const sx_slice *slice, sx_column measure, sx_rows rows) {
    sx_arena *arena = figure->arena;
    sx_groups series = sx_grouped(arena, rows, slice->series_columns);
    bool worthwhile = false;
    for (size_t i = 0; i < series.count; i++)
        worthwhile |= is_spread(sx_measure_values(arena, measure, series.at[i]));
    sx_samples all = sx_measure_values(arena, measure, rows);
    if (!worthwhile || !is_spread(all) || figure->panel_count + series.count > SX_MAX_PANELS)
        return;
    const char *problem = sx_values_phrase(arena, rows.at[0], &slice->panel_columns);
    for (size_t i = 0; i < series.count; i++) {
        const sx_series *own = &slice->series[sx_slice_series(slice, series.at[i].at[0])];
        /* One algorithm's updates say nothing of another's. */
        sx_samples scale =
            measure.type == SX_COLUMN_SHARE ? all : sx_measure_values(arena, measure, series.at[i]);
        if (is_spread(scale))
            add_histogram(figure, sx_joined(arena, own->name, ", ", problem), own->style, measure,
                          series.at[i], bins_for(scale, sx_column_unit(measure)));
    }
}

static sx_figure *histograms(sx_arena *arena, sx_rows rows, sx_column measure) {
    if (rows.count < FEWEST_SEEDS || !sx_rows_vary(rows, SX_SETTING(SEED)))
        return NULL;
    sx_slicing slicing = {.most_series = 3, .most_panels = 3};
    sx_slice slice = sx_slice_of(arena, sx_measured_rows(arena, measure, rows), &slicing);
    sx_figure *figure =
        sx_figure_new(arena, SX_PHRASE(arena, "How much does the seed change the %s?",
                                       sx_column_title(arena, measure)));
    if (!figure)
        return NULL;
    figure->sentence =
        "The seed decides the order of the rows, any split and any generated data. Each bar counts "
        "the seeds that gave a result in its range.";
    figure->caption = slice.caption;
    for (size_t i = 0; i < slice.panels.count; i++)
        add_problem(figure, &slice, measure, slice.panels.at[i]);
    return figure->panel_count > 0 ? figure : NULL;
}

sx_figure *sx_figure_accuracy_histograms(sx_report_input *input, sx_rows rows) {
    return histograms(input->arena, rows, sx_accuracy_column(rows));
}

sx_figure *sx_figure_update_histograms(sx_report_input *input, sx_rows rows) {
    return histograms(input->arena, rows, SX_COLUMN(updates));
}
