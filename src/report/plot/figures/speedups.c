/* Machine over machine, backend over backend, and many threads over one: the comparisons that
 * `bench compare` makes, broken down by algorithm. */
#include <math.h>
#include <stdlib.h>

#include "analysis/machines.h"
#include "report/plot/figures/kinds.h"

enum { MOST_CATEGORIES = 30 };

/* Some of a comparison's pairs. */
typedef struct {
    sx_speedups sum;
    const char *series;      /* "simd over blas" */
    const char *name, *rest; /* "RBF SMO", and "wine.csv" or nothing */
    double key;              /* to sort by */
    size_t index;            /* which breaks ties */
} group;

typedef struct {
    group *at;
    size_t count;
} groups;

static void add_group(sx_arena *arena, groups *all, sx_speedups sum, const char *series,
                      const char *name, const char *rest) {
    if (sum.count > 0)
        SX_APPEND(arena, all->at, all->count,
                  (group){sum, series, name, rest, sum.speedup.value, all->count});
}

static int by_key(const void *first, const void *second) {
    const group *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->index > b->index) - (a->index < b->index);
}

static const char *sides_of(sx_arena *arena, const sx_comparison *comparison) {
    return SX_PHRASE(arena, "%s over %s", comparison->other, comparison->base);
}

/* By algorithm and kernel, and by those of the `wanted` settings that tell the pairs apart. A
 * comparison with each cell's fastest other backend is drawn as those with each of them. */
static groups groups_of(const sx_report_input *input, sx_by by, sx_setting_set wanted) {
    sx_arena *arena = input->arena;
    sx_comparisons parts = sx_parts_of(arena, input->analysis.comparisons[by]);
    sx_setting_set keys = 0;
    for (size_t m = 0; m < parts.count; m++)
        keys |= parts.at[m].keys & wanted;
    bool machines = by != SX_BY_MACHINE && sx_rows_vary(input->analysis.cells, SX_COLUMN(machine));
    groups made = {0};
    for (const sx_comparison *part = parts.at; part < parts.at + parts.count; part++) {
        sx_breakdown sums = sx_breakdown_by(arena, part, SX_FAMILY_SETTINGS | keys);
        for (const sx_speedups *sum = sums.at; sum < sums.at + sums.count; sum++) {
            const sx_row *row = sum->worst->other;
            sx_rows family =
                sx_keep_like(arena, part->other_rows, row, sx_columns_of(SX_FAMILY_SETTINGS));
            sx_columns rest = sx_columns_of(
                sx_rows_vary(family, SX_SETTING(ROWS)) ? keys : keys & ~SX_ONLY(ROWS));
            if (machines)
                sx_columns_add(&rest, SX_COLUMN(machine));
            add_group(arena, &made, *sum, sides_of(arena, part), sx_family_title(arena, row),
                      sx_values_phrase(arena, row, &rest));
        }
    }
    return made;
}

static sx_figure *new_figure(sx_arena *arena, groups all, const char *title, const char *sentence) {
    sx_figure *figure = all.count > 0 ? sx_figure_new(arena, title) : NULL;
    if (!figure)
        return NULL;
    bool bounded = false;
    for (size_t i = 0; i < all.count; i++)
        bounded |= all.at[i].sum.bounds[SX_MEASURED] < all.at[i].sum.count;
    figure->shared = true;
    figure->sentence = sentence;
    figure->caption = sx_joined(
        arena, "Geometric means over the cells that ran both ways", "",
        bounded
            ? ". After a time-out a point is only a bound, and the truth lies towards its cross."
            : "; whiskers are 95% intervals.");
    return figure;
}

/* A series has the same layer in every panel. NULL for one too many. */
static sx_plot_layer *layer_of(sx_panel *panel, sx_texts *series, const char *name) {
    size_t place = sx_place_of(series, panel->arena, name);
    for (size_t i = panel->layer_count; i < sx_min(series->count, SX_MAX_SERIES); i++) {
        sx_style style = sx_series_style(i);
        style.width = panel->sideways ? 0 : style.width;
        sx_panel_add_layer(panel, SX_MARK_POINTS, style, series->at[i]);
    }
    return place < panel->layer_count ? &panel->layers[place] : NULL;
}

/* A time-out makes the speedup a bound, which is open towards the loss of the side that had it. */
static sx_point point_of(const sx_speedups *sum, double x, const char *text) {
    sx_axis_end end = sum->bounds[SX_AT_MOST]    ? SX_END_LOW
                      : sum->bounds[SX_AT_LEAST] ? SX_END_HIGH
                                                 : SX_END_NEITHER;
    return (sx_point){x,    sum->speedup.value, sum->speedup.lo, sum->speedup.hi,
                      text, .timed_out = end};
}

static const sx_axis SPEEDUP_AXIS = {"speedup", .unit = SX_UNIT_RATIO, .log = true};

static sx_figure *dots(sx_arena *arena, groups all, const char *title) {
    sx_figure *figure = new_figure(arena, all, title,
                                   "The speedup of A over B is B's fit time divided by A's. "
                                   "Left of the dashed line, A loses.");
    if (!figure)
        return NULL;
    sx_panel *panel = sx_figure_add_panel(figure, NULL, (sx_axis){.column = "cells"}, SPEEDUP_AXIS);
    panel->sideways = true;
    sx_texts series = {0}, *names = &panel->x.names;
    for (size_t i = 0; i < all.count; i++)
        layer_of(panel, &series, all.at[i].series);
    qsort(all.at, all.count, sizeof *all.at, by_key);
    for (const group *one = all.at; one < all.at + all.count; one++) {
        size_t x = sx_place_of(names, arena, sx_joined(arena, one->name, ", ", one->rest));
        sx_plot_layer *layer = layer_of(panel, &series, one->series);
        if (layer && x < MOST_CATEGORIES)
            sx_layer_add(layer,
                         point_of(&one->sum, (double)x, sx_phrase_mean_speedup(arena, &one->sum)));
    }
    figure->caption = sx_joined(arena, figure->caption, " ",
                                names->count > MOST_CATEGORIES ? "Only the lowest are shown."
                                                               : "The lowest comes first.");
    names->count = sx_min(names->count, MOST_CATEGORIES);
    sx_plot_layer *guide = sx_panel_add_layer(panel, SX_MARK_POINTS, sx_guide_style(), NULL);
    for (size_t x = 0; x < names->count; x++)
        sx_layer_add(guide, (sx_point){.x = (double)x, .y = 1});
    return figure;
}

/* Rivals need not have run the same cells, and then their dots do not compare. */
static sx_figure *with_cell_counts(const sx_report_input *input, sx_by by, sx_figure *figure) {
    sx_arena *arena = input->arena;
    sx_comparisons parts = sx_parts_of(arena, input->analysis.comparisons[by]);
    const char *counts = "";
    bool unequal = false;
    for (const sx_comparison *part = parts.at; part < parts.at + parts.count; part++) {
        counts = sx_phrase_count(arena, counts, part->total.count,
                                 SX_PHRASE(arena, "for %s", sides_of(arena, part)));
        unequal |= part->total.count > 0 && part->total.count != parts.at->total.count;
    }
    if (figure && unequal)
        figure->caption =
            SX_PHRASE(arena, "%s The cells are not the same ones: %s.", figure->caption, counts);
    return figure;
}

static const char *const TITLES[] = {[SX_BY_MACHINE] = "Which run is faster, and on what?",
                                     [SX_BY_BACKEND] = "Which backend is faster, and on what?",
                                     [SX_BY_ISA] = "What does the instruction set gain?"};

static const char *const MODE_TITLES[SX_MODE_COUNT] = {"one core", "one fit on all cores",
                                                       "fits a second", "sustained load"};

/* Of a sweep like machines.cfg, the ratios that the findings lead with. */
sx_figure *sx_figure_speedup(const sx_report_input *input, sx_by by) {
    sx_arena *arena = input->arena;
    const sx_comparisons *all = &input->analysis.comparisons[by];
    groups modes = {0};
    for (const sx_comparison *one = all->at; one < all->at + all->count; one++)
        for (sx_mode mode = 0; one->modes && mode < SX_MODE_COUNT; mode++)
            add_group(arena, &modes, one->modes[mode], sides_of(arena, one), MODE_TITLES[mode], "");
    return with_cell_counts(
        input, by,
        dots(arena, modes.count > 0 ? modes : groups_of(input, by, SX_ONLY(DATA)), TITLES[by]));
}

sx_figure *sx_figure_speedup_workloads(const sx_report_input *input, sx_by by) {
    sx_arena *arena = input->arena;
    const sx_comparison *first = input->analysis.comparisons[by].at;
    if (!first || !first->modes)
        return NULL;
    sx_numbering workloads = sx_workloads_of(arena, first->other_rows);
    groups made = {0};
    for (sx_mode mode = 0; mode < SX_MODE_COUNT; mode++)
        for (size_t i = 0; !arena->failed && i < first->total.count; i++) {
            sx_speedups sum = {0};
            if (sx_mode_of(first->other_rows.at[i]) == mode)
                sx_speedups_add(&sum, &first->pairing.pairs[i], first->threshold);
            add_group(arena, &made, sum, MODE_TITLES[mode], workloads.names[workloads.of[i]], "");
        }
    return dots(
        arena, made,
        SX_PHRASE(arena, "What is the speedup of %s on each workload?", sides_of(arena, first)));
}

sx_figure *sx_figure_speedup_detail(const sx_report_input *input, sx_by by) {
    const sx_setting_set detail = SX_ONLY(DATA) | SX_ONLY(ROWS) | SX_ONLY(DIMS) | SX_ONLY(THREADS) |
                                  SX_ONLY(COPIES) | SX_ONLY(SUSTAIN);
    groups all = groups_of(input, by, detail);
    return all.count > groups_of(input, by, SX_ONLY(DATA)).count
               ? dots(input->arena, all, TITLES[by])
               : NULL;
}

/* `all` takes its place among the numbers. `auto` has none: it differs from cell to cell. */
static double threads_offered(const sx_row *row) {
    if (sx_row_is(row, SX_SETTING_THREADS, "all"))
        return row->cores;
    if (sx_row_is(row, SX_SETTING_THREADS, "performance"))
        return row->cores - row->efficiency_cores;
    return sx_row_number(row, SX_SETTING(THREADS));
}

/* With one line for each algorithm they share a panel; with more, each has its own. */
static void add_thread_lines(sx_figure *figure, groups all, sx_point start) {
    const sx_axis x = {"threads", .unit = SX_UNIT_COUNT, .log = true, .at_points = true};
    sx_texts panels = {0}, series = {0};
    for (const group *one = all.at; one < all.at + all.count; one++) {
        const char *title = *one->rest ? one->name : "";
        size_t p = sx_min(sx_place_of(&panels, figure->arena, title), SX_MAX_PANELS);
        sx_panel *panel = p < figure->panel_count
                              ? &figure->panels[p]
                              : sx_figure_add_panel(figure, title, x, SPEEDUP_AXIS);
        sx_plot_layer *line = layer_of(panel, &series, *one->rest ? one->rest : one->name);
        if (line && line->count == 0)
            sx_layer_add(line, start);
        if (line && line->count > 0 && line->points[line->count - 1].x < one->key)
            sx_layer_add(line, point_of(&one->sum, one->key, NULL));
    }
}

sx_figure *sx_figure_speedup_threads(const sx_report_input *input, sx_by by) {
    groups all = groups_of(input, by, SX_ONLY(DATA) | SX_ONLY(ROWS) | SX_ONLY(DIMS)),
           more = {all.at, 0};
    sx_point start = {.x = all.count > 0 ? threads_offered(all.at->sum.worst->base) : 1, .y = 1};
    for (group *one = all.at; one < all.at + all.count; one++) {
        one->key = threads_offered(one->sum.worst->other);
        if (one->key > start.x)
            more.at[more.count++] = *one;
    }
    sx_figure *figure = new_figure(input->arena, more, "How much do more threads speed up a fit?",
                                   "On the ideal line, twice the threads take half the time.");
    if (!figure)
        return NULL;
    qsort(more.at, more.count, sizeof *more.at, by_key);
    add_thread_lines(figure, more, start);
    double most = more.at[more.count - 1].key;
    for (size_t i = 0; i < figure->panel_count; i++) {
        sx_plot_layer *ideal =
            sx_panel_add_layer(&figure->panels[i], SX_MARK_POINTS, sx_guide_style(), "ideal");
        sx_layer_add(ideal, start);
        sx_layer_add(ideal, (sx_point){.x = most, .y = most / start.x});
    }
    return figure;
}
