/* Machine over machine, backend over backend, and many threads over one: the comparisons that
 * `bench compare` makes, broken down by algorithm. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/algorithms.h"
#include "analysis/machines.h"
#include "report/plot/figures/kinds.h"
#include "report/plot/wording.h"

enum { MOST_COMPARISONS = 64, MOST_CATEGORIES = 30 };

/* One group of a comparison's pairs. */
typedef struct {
    const sx_speedups *sum;
    const char *series, *name; /* "simd over blas", and "RBF SMO, wine.csv" */
    const char *family, *rest; /* the two parts of such a name */
    size_t index;              /* which breaks ties in the key */
    double key;                /* to sort by */
} group;

typedef struct {
    group *at;
    size_t count;
} groups;

/* A comparison with each cell's fastest other backend is drawn as those with each of them. */
static size_t list_comparisons(const sx_comparisons *comparisons, const sx_comparison **list) {
    size_t count = 0, part_count;
    for (size_t m = 0; m < comparisons->count; m++) {
        const sx_comparison *parts = sx_comparison_parts(&comparisons->at[m], &part_count);
        for (size_t i = 0; i < part_count && count < MOST_COMPARISONS; i++)
            if (parts[i].total.count > 0)
                list[count++] = &parts[i];
    }
    return count;
}

static const char *sides_of(sx_arena *arena, const sx_comparison *comparison) {
    return SX_PHRASE(arena, "%s over %s", comparison->other, comparison->base);
}

static bool same_family(const sx_row *row, const void *other) {
    return sx_rows_agree(row, other, SX_SETTING(ALGORITHM)) &&
           sx_rows_agree(row, other, SX_SETTING(KERNEL));
}

/* A size is named only if it tells the row from others of its algorithm and kernel. */
static const char *rest_of(sx_arena *arena, const sx_row *row, sx_rows all,
                           const sx_columns *columns) {
    sx_rows family = sx_keep(arena, all, same_family, row);
    sx_columns named = {0};
    for (const sx_column *column = columns->at; column < columns->at + columns->count; column++)
        if (!sx_same_column(*column, SX_SETTING(ROWS)) || sx_rows_vary(family, *column))
            sx_columns_add(&named, *column);
    return sx_values_phrase(arena, row, &named);
}

/* By algorithm and kernel, and by those of the `wanted` settings that tell the pairs apart. */
static groups groups_of(const sx_report_input *input, sx_by by, sx_setting_set wanted) {
    sx_arena *arena = input->arena;
    const sx_comparison *comparisons[MOST_COMPARISONS];
    size_t count = list_comparisons(&input->analysis.comparisons[by], comparisons), pairs = 0;
    sx_setting_set keys = 0;
    for (size_t m = 0; m < count; m++) {
        keys |= comparisons[m]->keys;
        pairs += comparisons[m]->total.count;
    }
    sx_columns all = sx_columns_of(SX_FAMILY_SETTINGS | (wanted & keys));
    sx_columns rest = sx_columns_of(wanted & keys);
    if (by != SX_BY_MACHINE && sx_rows_vary(input->analysis.cells, SX_COLUMN(machine)))
        sx_columns_add(&rest, SX_COLUMN(machine));
    groups made = {SX_NEW(arena, group, pairs), 0};
    for (size_t m = 0; made.at && m < count; m++) {
        sx_breakdown parts = sx_breakdown_by(arena, comparisons[m], &all);
        for (const sx_speedups *sum = parts.at; sum < parts.at + parts.count; sum++) {
            const sx_row *row = sum->worst->other;
            group *one = &made.at[made.count];
            *one =
                (group){sum, sides_of(arena, comparisons[m]), .family = sx_family_title(arena, row),
                        .rest = rest_of(arena, row, comparisons[m]->other_rows, &rest),
                        .index = made.count++};
            one->name = sx_joined(arena, one->family, ", ", one->rest);
        }
    }
    return made;
}

static const char *const MODE_TITLES[SX_MODE_COUNT] = {"one core", "one fit on all cores",
                                                       "fits a second", "sustained load"};

/* The ratios that the findings lead with. None unless the sweep is like machines.cfg. */
static groups groups_by_mode(sx_arena *arena, const sx_comparisons *all) {
    groups made = {SX_NEW(arena, group, all->count * SX_MODE_COUNT), 0};
    for (const sx_comparison *one = all->at; made.at && one < all->at + all->count; one++)
        for (sx_mode mode = 0; one->modes && mode < SX_MODE_COUNT; mode++)
            if (one->modes[mode].count > 0)
                made.at[made.count++] =
                    (group){&one->modes[mode], sides_of(arena, one), .name = MODE_TITLES[mode]};
    return made;
}

/* A group for each pair of such a comparison. */
static groups groups_by_workload(sx_arena *arena, const sx_comparison *comparison) {
    size_t count = comparison->total.count;
    sx_named_groups workloads = sx_workloads_of(arena, comparison->other_rows);
    sx_speedups *sums = SX_ZEROS(arena, sx_speedups, count);
    groups made = {SX_NEW(arena, group, count), 0};
    for (sx_mode mode = 0; mode < SX_MODE_COUNT; mode++)
        for (size_t i = 0; !arena->failed && i < count; i++)
            if (sx_mode_of(comparison->other_rows.at[i]) == mode) {
                sx_speedups_add(&sums[i], &comparison->pairing.pairs[i], comparison->threshold);
                made.at[made.count++] =
                    (group){&sums[i], MODE_TITLES[mode], .name = workloads.names[workloads.of[i]]};
            }
    return made;
}

static int by_key(const void *first, const void *second) {
    const group *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->index > b->index) - (a->index < b->index);
}

/* Adds the name to the list if it is new and there is room. Returns `most` if there is none. */
static size_t place_of(const char **names, size_t *count, size_t most, const char *name) {
    size_t place = 0;
    while (place < *count && strcmp(names[place], name) != 0)
        place++;
    if (place == *count && place < most)
        names[(*count)++] = name;
    return place;
}

/* A time-out makes the speedup a bound, which is open towards the loss of the side that had it. */
static void add_speedup(sx_plot_layer *layer, const sx_speedups *sum, double x, const char *text) {
    sx_estimate speedup = sum->speedup;
    sx_point point = {x, speedup.value, speedup.lo, speedup.hi, .text = text};
    point.timed_out = sum->bounds[SX_AT_MOST]    ? SX_END_LOW
                      : sum->bounds[SX_AT_LEAST] ? SX_END_HIGH
                                                 : SX_END_NEITHER;
    sx_layer_add(layer, point);
}

static void add_guide(sx_panel *panel, const char *name, sx_point from, sx_point to) {
    sx_plot_layer *guide = sx_panel_add_layer(panel, SX_MARK_POINTS, sx_guide_style(), name);
    sx_layer_add(guide, from);
    sx_layer_add(guide, to);
}

static const sx_axis SPEEDUP_AXIS = {"speedup", .unit = SX_UNIT_RATIO, .log = true};

static sx_figure *new_figure(sx_arena *arena, groups all, const char *title, const char *sentence) {
    sx_figure *figure = all.count > 0 ? sx_figure_new(arena, title) : NULL;
    if (!figure)
        return NULL;
    figure->shared = true;
    figure->sentence = sentence;
    figure->caption =
        "Geometric means over the cells that ran both ways; whiskers are 95% intervals.";
    for (size_t i = 0; i < all.count; i++)
        if (all.at[i].sum->bounds[SX_MEASURED] < all.at[i].sum->count)
            figure->caption =
                "Geometric means over the cells that ran both ways. After a time-out a "
                "point is only a bound, and the truth lies towards its cross.";
    return figure;
}

/* A layer for each series. Within a category, each that is present has a lane. */
static void add_dots(sx_panel *panel, groups all, const char **categories) {
    const char *series[SX_MAX_SERIES];
    size_t series_count = 0;
    for (size_t i = 0; i < all.count; i++)
        place_of(series, &series_count, SX_MAX_SERIES, all.at[i].series);
    for (size_t i = 0; i < series_count; i++)
        sx_panel_add_layer(panel, SX_MARK_POINTS, sx_series_style(i), series[i])->style.width = 0;
    for (size_t c = 0; c < panel->x.value_count; c++) {
        size_t lanes = 0, lane = 0;
        for (size_t i = 0; i < all.count; i++)
            lanes += strcmp(all.at[i].name, categories[c]) == 0;
        for (const group *one = all.at; one < all.at + all.count; one++) {
            size_t layer = place_of(series, &series_count, SX_MAX_SERIES, one->series);
            if (layer < SX_MAX_SERIES && strcmp(one->name, categories[c]) == 0)
                add_speedup(&panel->layers[layer], one->sum, sx_panel_lane(panel, c, lane++, lanes),
                            sx_phrase_mean_speedup(panel->arena, one->sum));
        }
    }
}

static sx_figure *dots(sx_arena *arena, groups all, const char *title) {
    sx_figure *figure = new_figure(arena, all, title,
                                   "The speedup of A over B is B's fit time divided by A's. "
                                   "Left of the dashed line, A loses.");
    const char **categories = SX_NEW(arena, const char *, MOST_CATEGORIES);
    group *worst_first = SX_NEW(arena, group, all.count);
    if (!figure || !categories || !worst_first)
        return NULL;
    for (size_t i = 0; i < all.count; i++) {
        worst_first[i] = all.at[i];
        worst_first[i].key = all.at[i].sum->speedup.value;
    }
    qsort(worst_first, all.count, sizeof *worst_first, by_key);
    sx_axis x = {.column = "cells", .names = categories};
    bool cut = false;
    for (size_t i = 0; i < all.count; i++)
        cut |= place_of(categories, &x.value_count, MOST_CATEGORIES, worst_first[i].name) ==
               MOST_CATEGORIES;
    figure->caption = sx_joined(arena, figure->caption, " ",
                                cut ? "Only the lowest are shown." : "The lowest comes first.");
    sx_panel *panel = sx_figure_add_panel(figure, NULL, x, SPEEDUP_AXIS);
    panel->sideways = true;
    add_dots(panel, all, categories);
    add_guide(panel, NULL, (sx_point){.x = -0.49, .y = 1},
              (sx_point){.x = (double)x.value_count - 0.51, .y = 1});
    return figure;
}

static const char *const TITLES[] = {[SX_BY_MACHINE] = "Which run is faster, and on what?",
                                     [SX_BY_BACKEND] = "Which backend is faster, and on what?",
                                     [SX_BY_ISA] = "What does the instruction set gain?"};

sx_figure *sx_figure_speedup(const sx_report_input *input, sx_by by) {
    groups modes = groups_by_mode(input->arena, &input->analysis.comparisons[by]);
    return dots(input->arena, modes.count > 0 ? modes : groups_of(input, by, SX_ONLY(DATA)),
                TITLES[by]);
}

sx_figure *sx_figure_speedup_workloads(const sx_report_input *input, sx_by by) {
    const sx_comparisons *all = &input->analysis.comparisons[by];
    if (all->count == 0 || !all->at->modes)
        return NULL;
    return dots(input->arena, groups_by_workload(input->arena, all->at),
                SX_PHRASE(input->arena, "What is the speedup of %s on each workload?",
                          sides_of(input->arena, all->at)));
}

sx_figure *sx_figure_speedup_detail(const sx_report_input *input, sx_by by) {
    const sx_setting_set detail =
        SX_ONLY(DATA) | SX_ONLY(ROWS) | SX_ONLY(DIMS) | SX_ONLY(THREADS) | SX_ONLY(COPIES);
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
static void add_thread_lines(sx_figure *figure, groups all, sx_axis x) {
    const char *panels[SX_MAX_PANELS], *series[SX_MAX_SERIES];
    size_t panel_count = 0, series_count = 0;
    for (const group *one = all.at; one < all.at + all.count; one++) {
        const char *title = *one->rest ? one->family : "",
                   *name = *one->rest ? one->rest : one->family;
        size_t p = place_of(panels, &panel_count, SX_MAX_PANELS, title);
        size_t s = place_of(series, &series_count, SX_MAX_SERIES, name);
        if (p == SX_MAX_PANELS || s == SX_MAX_SERIES)
            continue;
        sx_panel *panel = p < figure->panel_count
                              ? &figure->panels[p]
                              : sx_figure_add_panel(figure, title, x, SPEEDUP_AXIS);
        for (size_t i = panel->layer_count; i <= s; i++)
            sx_panel_add_layer(panel, SX_MARK_POINTS, sx_series_style(i), series[i]);
        sx_plot_layer *line = &panel->layers[s];
        if (line->count == 0)
            sx_layer_add(line, (sx_point){.x = x.values[0], .y = 1});
        if (line->count > 0 && line->points[line->count - 1].x < one->key)
            add_speedup(line, one->sum, one->key, NULL);
    }
}

sx_figure *sx_figure_speedup_threads(const sx_report_input *input, sx_by by) {
    groups all = groups_of(input, by, SX_ONLY(DATA) | SX_ONLY(ROWS) | SX_ONLY(DIMS));
    double *values = SX_NEW(input->arena, double, all.count + 1);
    if (!values || all.count == 0)
        return NULL;
    values[0] = threads_offered(all.at->sum->worst->base);
    size_t kept = 0;
    for (group *one = all.at; one < all.at + all.count; one++) {
        one->key = threads_offered(one->sum->worst->other);
        if (one->key > values[0])
            all.at[kept++] = *one;
    }
    all.count = kept;
    qsort(all.at, all.count, sizeof *all.at, by_key);
    sx_axis x = {"threads", .unit = SX_UNIT_COUNT, .log = true, .values = values, .value_count = 1};
    for (size_t i = 0; i < all.count; i++)
        if (all.at[i].key > values[x.value_count - 1])
            values[x.value_count++] = all.at[i].key;
    sx_figure *figure = new_figure(input->arena, all, "How much do more threads speed up a fit?",
                                   "On the ideal line, twice the threads take half the time.");
    if (!figure)
        return NULL;
    add_thread_lines(figure, all, x);
    double most = values[x.value_count - 1];
    for (size_t i = 0; i < figure->panel_count; i++)
        add_guide(&figure->panels[i], "ideal", (sx_point){.x = values[0], .y = 1},
                  (sx_point){.x = most, .y = most / values[0]});
    return figure;
}
