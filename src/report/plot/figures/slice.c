#include "report/plot/figures/slice.h"

#include <math.h>

sx_columns sx_factors(void) {
    sx_columns factors =
        SX_COLUMNS(SX_COLUMN(experiment), SX_SETTING(ALGORITHM), SX_COLUMN(machine),
                   SX_SETTING(KERNEL), SX_SETTING(DATA), SX_SETTING(MEANS), SX_SETTING(DIMS),
                   SX_SETTING(ROWS), SX_SETTING(SEPARATION), SX_SETTING(BACKEND));
    return sx_columns_and(factors, sx_cell_settings() & ~SX_REPLICATE_SETTINGS);
}

bool sx_factor_only_costs(sx_column column) {
    const sx_setting_set costs =
        SX_ONLY(BACKEND) | SX_ONLY(ISA) | SX_ONLY(THREADS) | SX_ONLY(COPIES);
    return sx_same_column(column, SX_COLUMN(machine)) ||
           costs & SX_SETTING_BIT(sx_column_setting(column));
}

/* Ways of fitting one problem belong side by side in a panel; different problems do not. */
static bool is_way_of_fitting(sx_column column) {
    sx_setting_id id = sx_column_setting(column);
    return sx_factor_only_costs(column) || (id != SX_SETTING_COUNT && !sx_setting_shapes_data(id));
}

typedef struct {
    const sx_row *row;
    sx_column column;
} held_value;

static bool matches(const sx_row *row, const void *argument) {
    const held_value *held = argument;
    return !sx_column_applies(row, held->column) || sx_rows_agree(row, held->row, held->column);
}

/* Higher is more usual. */
static double preference(const sx_row *row, sx_column column, bool prefer_small) {
    if (sx_same_column(column, SX_SETTING(ROWS))) {
        double rows = isnan(row->train_rows) ? 0 : row->train_rows;
        return prefer_small ? -rows : rows;
    }
    return !sx_row_has(row, column) || sx_row_reads(row, column, "simd") ||
           sx_row_reads(row, column, "auto") ||
           (sx_same_column(column, SX_SETTING(SEPARATION)) && sx_row_reads(row, column, "2"));
}

sx_rows sx_hold_fixed(sx_arena *arena, sx_rows rows, sx_column column, const sx_columns *keys,
                      bool prefer_small) {
    sx_groups values = sx_values(arena, rows, column);
    held_value best = {NULL, column};
    size_t best_cover = 0;
    double best_preference = 0;
    for (size_t i = 0; i < values.count; i++) {
        const sx_row *row = values.at[i].at[0];
        if (!sx_column_applies(row, column))
            continue;
        size_t cover = sx_numbered(arena, values.at[i], *keys).count;
        double preferred = preference(row, column, prefer_small);
        if (cover > best_cover || (cover == best_cover && preferred > best_preference)) {
            best.row = row;
            best_cover = cover;
            best_preference = preferred;
        }
    }
    return best.row ? sx_keep(arena, rows, matches, &best) : rows;
}

/* The most values that a column takes within one group by `keys`. */
static size_t most_values(sx_arena *arena, sx_rows rows, const sx_columns *keys, sx_column column) {
    sx_groups groups = sx_grouped(arena, rows, *keys);
    size_t most = 1;
    for (size_t i = 0; i < groups.count; i++)
        if (sx_rows_differ(groups.at[i], column))
            most = sx_max(most, sx_numbered(arena, groups.at[i], SX_COLUMNS(column)).count);
    return most;
}

static size_t lines_with(sx_arena *arena, const sx_slice *slice, sx_column column) {
    return sx_numbered(arena, slice->rows, sx_columns_with(slice->series_columns, column)).count;
}

/* A panel without some of the lines would mislead, so the column must apply to every row. */
static bool makes_panels(sx_arena *arena, const sx_slice *slice, const sx_slicing *slicing,
                         sx_column column) {
    for (size_t i = 0; i < slice->rows.count; i++)
        if (!sx_column_applies(slice->rows.at[i], column))
            return false;
    return slice->panel_columns.count == 0 && sx_values(arena, slice->rows, column).count <=
                                                  (slicing->most_panels ? slicing->most_panels : 6);
}

/* Where each backend has all of several lines, a panel each is easier to read than more lines. */
static bool repeats_every_line(sx_arena *arena, const sx_slice *slice, sx_column column) {
    size_t lines = sx_numbered(arena, slice->rows, slice->series_columns).count;
    return lines > 1 && sx_same_column(column, SX_SETTING(BACKEND)) &&
           lines_with(arena, slice, column) == lines * sx_values(arena, slice->rows, column).count;
}

/* The keys within which a column must have one value. A shard or an unfinished sweep has gaps, so
 * one value a point is not enough: a line must keep its settings from end to end, and the lines of
 * a panel must share their data and machine. Only what may follow from an axis is let off. */
static sx_columns keys_to_agree_in(const sx_columns *keys, const sx_columns *axes,
                                   sx_column column) {
    const sx_setting_set followers =
        SX_ONLY(MEANS) | SX_ONLY(DATA) | SX_ONLY(TEST) | SX_ONLY(COPIES);
    if (followers & SX_SETTING_BIT(sx_column_setting(column)) || sx_columns_have(keys, column))
        return *keys;
    bool shared = !is_way_of_fitting(column) || sx_same_column(column, SX_COLUMN(machine));
    sx_columns fewer = {0};
    for (size_t i = 0; i < keys->count; i++) {
        sx_column key = keys->at[i];
        bool along_line = sx_columns_have(axes, key) && key.type == SX_COLUMN_SETTING &&
                          sx_setting_is_numeric(sx_column_setting(key));
        if (!along_line && !(shared && is_way_of_fitting(key)))
            sx_columns_add(&fewer, key);
    }
    return fewer;
}

static void assign_role(sx_arena *arena, sx_slice *slice, const sx_slicing *slicing,
                        sx_column column, bool may_show, sx_columns *keys) {
    if (!sx_rows_differ(slice->rows, column))
        return;
    sx_columns within = keys_to_agree_in(keys, &slicing->axes, column);
    if (most_values(arena, slice->rows, &within, column) == 1)
        return;
    may_show &= slicing->cost || !sx_factor_only_costs(column);
    bool panels = may_show && makes_panels(arena, slice, slicing, column);
    if (may_show && is_way_of_fitting(column) &&
        lines_with(arena, slice, column) <= slicing->most_series &&
        !(panels && repeats_every_line(arena, slice, column)))
        sx_columns_add(&slice->series_columns, column);
    else if (panels)
        sx_columns_add(&slice->panel_columns, column);
    else
        slice->rows = sx_hold_fixed(arena, slice->rows, column, keys, slicing->one_fit);
    sx_columns_add(keys, column);
}

/* An algorithm's lines stand together, whichever file they came from. They have its colour unless
 * that would leave them hard to tell apart. */
static void list_series(sx_arena *arena, sx_slice *slice) {
    sx_column algorithm = SX_SETTING(ALGORITHM);
    bool by_algorithm = sx_columns_have(&slice->series_columns, algorithm);
    sx_groups families = sx_grouped(arena, slice->rows, (sx_columns){{algorithm}, by_algorithm});
    bool own_colours = by_algorithm;
    for (size_t f = 0; f < families.count; f++) {
        sx_groups lines = sx_grouped(arena, families.at[f], slice->series_columns);
        own_colours &= lines.count <= (families.count > 1 ? 2 : 1);
        for (size_t i = 0; i < lines.count; i++) {
            const sx_row *row = lines.at[i].at[0];
            const char *name = sx_values_phrase(arena, row, &slice->series_columns);
            slice->series[slice->series_count++] =
                (sx_series){row, *name ? name : "the rest",
                            sx_algorithm_style(sx_or_empty(sx_held_text(row, algorithm)), i > 0)};
        }
    }
    for (size_t i = 0; !own_colours && i < slice->series_count; i++)
        slice->series[i].style = sx_series_style(i);
}

/* An experiment's name says little, so its panel's title adds what sets it apart. */
static void describe_experiments(sx_slice *slice, const sx_slicing *slicing) {
    const sx_column traits[] = {SX_SETTING(DATA), SX_SETTING(DIMS), SX_SETTING(ROWS),
                                SX_SETTING(SEPARATION), SX_SETTING(BACKEND)};
    for (size_t t = 0; t < SX_COUNT(traits); t++) {
        bool sets_apart =
            sx_rows_vary(slice->rows, traits[t]) && !sx_columns_have(&slicing->axes, traits[t]);
        for (size_t i = 0; i < slice->panels.count; i++)
            sets_apart &= !sx_rows_differ(slice->panels.at[i], traits[t]);
        if (sets_apart)
            sx_columns_add(&slice->panel_columns, traits[t]);
    }
}

/* Names the problem, and whatever else the whole of `all` does not share. */
static const char *caption_of(sx_arena *arena, const sx_slice *slice, sx_rows all, bool cost) {
    const sx_columns always =
        SX_COLUMNS(SX_COLUMN(machine), SX_SETTING(ALGORITHM), SX_SETTING(DATA), SX_SETTING(DIMS),
                   SX_SETTING(ROWS), SX_SETTING(SEPARATION), SX_SETTING(BACKEND),
                   SX_SETTING(MAX_UPDATES), SX_SETTING(KERNEL), SX_SETTING(C));
    bool limited = sx_count_status(slice->rows, SX_ROW_LIMIT) > 0;
    sx_columns factors = sx_columns_with(sx_factors(), SX_SETTING(SEED));
    const char *problem = "", *means = "";
    for (size_t i = 0; i < factors.count; i++) {
        sx_column column = factors.at[i];
        const sx_row *row = sx_rows_first_with(slice->rows, column);
        if (!row || sx_columns_have(&slice->series_columns, column) ||
            sx_choice_varies(slice->rows, column))
            continue;
        bool expected = sx_columns_have(&always, column) && !sx_row_reads(row, column, "none") &&
                        !sx_row_reads(row, column, "all");
        expected |= limited && sx_same_column(column, SX_SETTING(MAX_EPOCHS));
        /* An outside solver may well find another model; a machine or a thread count never does. */
        if (!cost && sx_factor_only_costs(column))
            expected = sx_same_column(column, SX_SETTING(BACKEND)) &&
                       !sx_row_reads(row, column, "simd") && sx_rows_vary(all, column);
        else
            expected |= sx_choice_varies(all, column);
        if (!expected)
            continue;
        const char *phrase = sx_value_phrase(arena, row, column);
        if (sx_same_column(column, SX_SETTING(ROWS)) && row->train_rows < row->test_rows)
            phrase = SX_PHRASE(arena, "%.0f training and %.0f test rows", row->train_rows,
                               row->test_rows);
        if (sx_same_column(column, SX_SETTING(DATA)) && !sx_row_reads_file(row))
            phrase = sx_joined(arena, phrase, " ", "data");
        const char **part = sx_factor_only_costs(column) ? &means : &problem;
        *part = sx_joined(arena, *part, ", ", phrase);
    }
    sx_tally classes = sx_rows_tally(slice->rows, SX_COLUMN(classes));
    if (classes.mean > 2 && !sx_rows_vary(slice->rows, SX_COLUMN(classes)))
        problem = sx_joined(arena, problem, ", ", SX_PHRASE(arena, "%.0f classes", classes.mean));
    const char *caption = sx_joined(arena, problem, "; ", means);
    return *caption ? SX_PHRASE(arena, "Held fixed: %s.", caption) : "";
}

static sx_slice assign_roles(sx_arena *arena, sx_rows rows, const sx_slicing *slicing) {
    sx_slice slice = {.rows = rows,
                      .series_columns = slicing->series.count > 0
                                            ? slicing->series
                                            : SX_COLUMNS(SX_SETTING(ALGORITHM))};
    sx_columns keys = sx_columns_union(slicing->axes, slice.series_columns), factors = sx_factors();
    sx_column experiment = SX_COLUMN(experiment);
    if (!sx_columns_have(&keys, experiment) && sx_rows_differ(rows, experiment) &&
        makes_panels(arena, &slice, slicing, experiment)) {
        sx_columns_add(&slice.panel_columns, experiment);
        sx_columns_add(&keys, experiment);
    }
    if (slicing->one_fit) {
        assign_role(arena, &slice, slicing, SX_SETTING(SEED), false, &keys);
        assign_role(arena, &slice, slicing, SX_SETTING(FOLD), false, &keys);
    }
    for (size_t i = 0; i < factors.count && !slicing->pooled; i++)
        assign_role(arena, &slice, slicing, factors.at[i], true, &keys);
    return slice;
}

sx_slice sx_slice_of(sx_arena *arena, sx_rows rows, const sx_slicing *slicing) {
    sx_column experiment = SX_COLUMN(experiment);
    sx_slice slice = assign_roles(arena, rows, slicing);
    /* If the held values leave one experiment, its panels are better spent on something else. */
    if (slice.rows.count > 0 && sx_columns_have(&slice.panel_columns, experiment) &&
        !sx_rows_differ(slice.rows, experiment))
        slice = assign_roles(
            arena, sx_keep_like(arena, rows, slice.rows.at[0], SX_COLUMNS(experiment)), slicing);
    if (sx_numbered(arena, slice.rows, slice.series_columns).count > SX_MAX_SERIES)
        return (sx_slice){.caption = ""};
    list_series(arena, &slice);
    slice.panels = slice.panel_columns.count > 0
                       ? sx_values(arena, slice.rows, slice.panel_columns.at[0])
                       : sx_grouped(arena, slice.rows, slice.panel_columns);
    if (sx_columns_have(&slice.panel_columns, experiment))
        describe_experiments(&slice, slicing);
    slice.caption = caption_of(arena, &slice, rows, slicing->cost);
    return arena->failed ? (sx_slice){.caption = ""} : slice;
}

sx_figure *sx_slice_figure(sx_arena *arena, const sx_slice *slice, sx_axis x, sx_axis y) {
    sx_figure *figure = slice->rows.count > 0 ? sx_figure_new(arena, NULL) : NULL;
    if (!figure)
        return NULL;
    figure->shared = true;
    figure->caption = slice->caption;
    for (size_t p = 0; p < slice->panels.count; p++) {
        const char *title =
            sx_values_phrase(arena, slice->panels.at[p].at[0], &slice->panel_columns);
        if (!*title && slice->panel_columns.count > 0)
            title = sx_joined(arena, "no", " ", slice->panel_columns.at->name);
        sx_panel *panel = sx_figure_add_panel(figure, title, x, y);
        for (size_t i = 0; i < slice->series_count; i++)
            sx_panel_add_layer(panel, SX_MARK_POINTS, slice->series[i].style,
                               slice->series[i].name);
    }
    return figure;
}

size_t sx_slice_series(const sx_slice *slice, const sx_row *row) {
    size_t index = 0;
    while (index + 1 < slice->series_count &&
           !sx_rows_agree_in(row, slice->series[index].row, &slice->series_columns))
        index++;
    return index;
}
