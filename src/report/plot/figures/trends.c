/* Time, accuracy and work against the settings. */
#include <math.h>

#include "analysis/algorithms.h"
#include "report/plot/figures/chart.h"
#include "report/plot/figures/kinds.h"

static bool has_number(const sx_row *row, const void *column) {
    return !isnan(sx_row_number(row, *(const sx_column *)column));
}

static sx_rows with_numbers(sx_arena *arena, sx_rows rows, sx_column column) {
    return sx_keep(arena, rows, has_number, &column);
}

/* Two sizes give an exponent; of any other setting, two values are a comparison, not a trend. */
static bool has_trend(sx_arena *arena, sx_rows rows, sx_column column) {
    return sx_rows_vary(rows, column) &&
           sx_values(arena, with_numbers(arena, rows, column), column).count >= 3;
}

/* Files or experiments that differ in size are different problems, not one problem growing. */
static bool grows_in(sx_arena *arena, sx_rows rows, sx_column size) {
    return sx_varies_within(arena, with_numbers(arena, rows, size),
                            SX_COLUMNS(SX_COLUMN(experiment), SX_SETTING(DATA)), size);
}

static bool find_trend(sx_arena *arena, sx_rows rows, sx_setting_set candidates, sx_column *along) {
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        sx_column column = sx_setting_column(id);
        if (candidates & SX_SETTING_BIT(id) && sx_setting_is_numeric(id) &&
            has_trend(arena, rows, column) &&
            (!(SX_SETTING_BIT(id) & (SX_ONLY(DIMS) | SX_ONLY(ROWS))) ||
             grows_in(arena, rows, column))) {
            *along = column;
            return true;
        }
    }
    return false;
}

/* Settings such as C and max_updates, which no other figure is drawn against. */
static sx_setting_set tuning_settings(void) {
    return sx_cell_settings() &
           ~(SX_ONLY(SEED) | SX_ONLY(FOLD) | SX_ONLY(THREADS) | SX_ONLY(COPIES) | SX_ONLY(ROWS) |
             SX_ONLY(DIMS) | SX_ONLY(SEPARATION));
}

/* The data set if it varies; for a cost, a machine or backend; otherwise a setting of the data. */
static sx_column first_varying(sx_arena *arena, sx_rows rows, sx_column measure) {
    sx_columns factors = sx_factors(), candidates = SX_COLUMNS(SX_SETTING(DATA));
    for (size_t i = 0; i < factors.count; i++)
        if (sx_measure_is_cost(measure) && sx_factor_only_costs(factors.at[i]))
            sx_columns_add(&candidates, factors.at[i]);
    for (size_t i = 0; i < factors.count; i++)
        if (sx_data_shaping_settings() & SX_SETTING_BIT(sx_column_setting(factors.at[i])))
            sx_columns_add(&candidates, factors.at[i]);
    for (size_t i = 0; i < candidates.count; i++)
        if (sx_varies_within(arena, rows, SX_COLUMNS(SX_COLUMN(experiment)), candidates.at[i]))
            return candidates.at[i];
    return SX_SETTING(ALGORITHM);
}

static bool find_any_trend(sx_arena *arena, sx_rows rows, sx_column *along) {
    return find_trend(arena, rows, tuning_settings(), along) ||
           find_trend(arena, rows, SX_ONLY(ROWS) | SX_ONLY(DIMS), along) ||
           find_trend(arena, rows, SX_ONLY(SEPARATION), along);
}

sx_column sx_natural_axis(sx_arena *arena, sx_rows rows, sx_column measure) {
    sx_column along;
    return find_any_trend(arena, rows, &along) ? along : first_varying(arena, rows, measure);
}

static sx_figure *trend(sx_arena *arena, sx_rows rows, sx_chart chart) {
    if (!chart.title)
        chart.title =
            SX_PHRASE(arena, "How does the %s depend on %s?", sx_column_title(arena, chart.y),
                      sx_column_title(arena, chart.along));
    return sx_chart_figure(arena, with_numbers(arena, rows, chart.along), &chart);
}

static sx_figure *dots(sx_arena *arena, sx_rows rows, sx_chart chart, const char *title) {
    chart.along = first_varying(arena, rows, chart.y);
    chart.as_dots = true;
    chart.title = title;
    return sx_chart_figure(arena, rows, &chart);
}

static sx_chart time_chart(sx_column along) {
    return (sx_chart){.y = SX_COLUMN(fit_s),
                      .along = along,
                      .sentence = "Each point is the time of one fit; less is better."};
}

static sx_figure *time_against_size(sx_arena *arena, sx_rows rows, sx_column size,
                                    const char *variable) {
    sx_chart chart = time_chart(size);
    const char *noun = sx_column_title(arena, size);
    chart.variable = variable;
    chart.title = SX_PHRASE(arena, "How fast does the fit time grow with the %s?", noun);
    chart.sentence =
        SX_PHRASE(arena,
                  "A line marked %s^1 takes twice the time for twice the %s, and one marked %s^2 "
                  "four times. Fixed costs can hold a power below 1.",
                  variable, noun, variable);
    return grows_in(arena, rows, size) ? trend(arena, rows, chart) : NULL;
}

sx_figure *sx_figure_time_rows(sx_report_input *input, sx_rows rows) {
    return time_against_size(input->arena, rows, SX_SETTING(ROWS), "n");
}

sx_figure *sx_figure_time_dims(sx_report_input *input, sx_rows rows) {
    return time_against_size(input->arena, rows, SX_SETTING(DIMS), "d");
}

sx_figure *sx_figure_time_separation(sx_report_input *input, sx_rows rows) {
    sx_chart chart = time_chart(SX_SETTING(SEPARATION));
    chart.title = "Is a fit quicker when the classes lie further apart?";
    if (sx_rows_first_with(rows, SX_SETTING(ORDER)))
        chart.sentence = "A perceptron ends only when no training row is wrong, so on classes that "
                         "overlap it runs until a limit stops it.";
    return has_trend(input->arena, rows, SX_SETTING(SEPARATION)) ? trend(input->arena, rows, chart)
                                                                 : NULL;
}

sx_figure *sx_figure_time(sx_report_input *input, sx_rows rows) {
    sx_arena *arena = input->arena;
    sx_chart chart = time_chart(SX_SETTING(ALGORITHM));
    if (find_trend(arena, rows, tuning_settings(), &chart.along))
        return trend(arena, rows, chart);
    bool shown = grows_in(arena, rows, SX_SETTING(ROWS)) ||
                 grows_in(arena, rows, SX_SETTING(DIMS)) ||
                 has_trend(arena, rows, SX_SETTING(SEPARATION));
    return shown ? NULL : dots(arena, rows, chart, "How long does a fit take?");
}

static sx_chart accuracy_chart(sx_arena *arena, sx_rows rows) {
    sx_column accuracy = sx_accuracy_column(rows);
    sx_chart chart = {.y = accuracy,
                      .along = SX_SETTING(SEPARATION),
                      .sentence = "Accuracy is measured on rows that the fit never saw."};
    if (sx_same_column(accuracy, SX_COLUMN(train_accuracy))) {
        chart.sentence = "Accuracy is measured on the training rows, as none were held out.";
    } else if (sx_same_column(accuracy, SX_COLUMN(test_accuracy)) &&
               sx_rows_first_with(rows, SX_COLUMN(bayes_accuracy))) {
        chart.guide = SX_COLUMN(bayes_accuracy);
        chart.guide_name = "Bayes limit";
        chart.sentence =
            sx_joined(arena, chart.sentence, " ",
                      "The Bayes limit is the most that any classifier can expect on new "
                      "rows; a point passes it only by luck.");
    }
    return chart;
}

sx_figure *sx_figure_accuracy_separation(sx_report_input *input, sx_rows rows) {
    sx_chart chart = accuracy_chart(input->arena, rows);
    chart.title = "How accurate are the models as the classes move apart?";
    return has_trend(input->arena, rows, SX_SETTING(SEPARATION)) ? trend(input->arena, rows, chart)
                                                                 : NULL;
}

sx_figure *sx_figure_accuracy(sx_report_input *input, sx_rows rows) {
    sx_arena *arena = input->arena;
    sx_chart chart = accuracy_chart(arena, rows);
    if (find_trend(arena, rows, tuning_settings(), &chart.along))
        return trend(arena, rows, chart);
    bool only_timed = sx_rows_first_with(input->analysis.cells, SX_SETTING(COPIES)) &&
                      !sx_rows_first_with(rows, SX_COLUMN(test_accuracy));
    if (only_timed || has_trend(arena, rows, SX_SETTING(SEPARATION)))
        return NULL;
    return find_any_trend(arena, rows, &chart.along)
               ? trend(arena, rows, chart)
               : dots(arena, rows, chart, "How accurate is each model?");
}

static bool has_bound(const sx_row *row, const void *unused) {
    (void)unused;
    return row->update_bound > 0 && sx_row_reads(row, SX_SETTING(ALGORITHM), "pla");
}

sx_figure *sx_figure_update_bound(sx_report_input *input, sx_rows rows) {
    sx_arena *arena = input->arena;
    rows = sx_keep(arena, rows, has_bound, NULL);
    sx_chart chart = {.title = "How near does PLA come to its bound on updates?",
                      .sentence =
                          "The convergence theorem allows (R / margin)² updates, where R is "
                          "the length of the longest row and the margin is half the gap.",
                      .y = SX_COLUMN(updates),
                      .guide = SX_COLUMN(update_bound),
                      .guide_name = "bound, (R / margin)²",
                      .log = true};
    chart.along = sx_rows_vary(rows, SX_SETTING(SEPARATION))
                      ? SX_SETTING(SEPARATION)
                      : sx_natural_axis(arena, rows, chart.y);
    return sx_chart_figure(arena, rows, &chart);
}
