#include "analysis/power.h"

#include <math.h>

#include "base/prose.h"

/* In random-mistake order, where there are no epochs, each update takes a pass over the rows. */
static const char *pass_limit(const sx_row *row) {
    return row->settings[SX_SETTING_MAX_EPOCHS] ? "max_epochs" : "max_updates";
}

static double passes_of(const sx_row *row) {
    return row->settings[SX_SETTING_MAX_EPOCHS] ? row->epochs : row->updates;
}

/* Fills in what the limits that fits stopped at mean for a power through them. */
static void judge_limits(sx_arena *arena, sx_rows rows, sx_power *power) {
    const sx_row *stopped = NULL;
    for (size_t i = 0; i < rows.count && !power->refusal; i++) {
        if (rows.at[i]->status != SX_ROW_LIMIT)
            continue;
        stopped = rows.at[i];
        if (!sx_row_reads(stopped, SX_COLUMN(note), pass_limit(stopped)))
            power->refusal = SX_PHRASE(arena, "some fits stopped early (%s)",
                                       stopped->note ? stopped->note : "at a limit");
    }
    for (size_t i = 0; stopped && i < rows.count && !power->refusal; i++)
        if (sx_row_finished(rows.at[i]) && passes_of(rows.at[i]) != passes_of(stopped))
            power->refusal = SX_PHRASE(arena, "some fits stopped early (%s)", pass_limit(stopped));
    if (stopped && !power->refusal)
        power->terms = isnan(stopped->epochs) ? "at equal updates" : "at equal epochs";
}

/* The mean logarithm of y at one value of x. NaN after a time-out: the rest would flatter it. */
static double mean_log(sx_rows rows, sx_column y) {
    sx_tally logs = {0};
    for (size_t i = 0; i < rows.count; i++) {
        if (rows.at[i]->status == SX_ROW_TIMEOUT)
            return NAN;
        double value = sx_row_value_or_limit(rows.at[i], y);
        if (value > 0)
            sx_tally_add(&logs, log(value));
    }
    return sx_tally_mean(&logs);
}

/* A dip is noise if it is under 10%, or small beside the rest of the line. */
static bool changes_direction(double rise, double fall) {
    return fmin(rise, fall) > fmax(log(1.1), fmax(rise, fall) / 5);
}

sx_power sx_power_of(sx_arena *arena, sx_rows rows, sx_column x, sx_column y) {
    sx_power power = {.exponent = NAN};
    judge_limits(arena, rows, &power);
    if (power.refusal)
        return power;
    sx_groups points = sx_values(arena, rows, x);
    sx_tally xs = {0}, ys = {0};
    double products = 0; /* of the deviations from the two means */
    double lowest = INFINITY, highest = -INFINITY, rise = 0, fall = 0; /* of log y, as x grows */
    for (size_t i = 0; i < points.count; i++) {
        double log_x = log(sx_row_number(points.at[i].at[0], x)), log_y = mean_log(points.at[i], y);
        if (!isfinite(log_x) || !isfinite(log_y))
            continue;
        lowest = fmin(lowest, log_y);
        highest = fmax(highest, log_y);
        rise = fmax(rise, log_y - lowest);
        fall = fmax(fall, highest - log_y);
        sx_tally_add(&ys, log_y);
        products += (log_x - xs.mean) * (log_y - ys.mean);
        sx_tally_add(&xs, log_x);
    }
    if (changes_direction(rise, fall))
        power.refusal = "it both falls and rises";
    else if (xs.count > 1)
        power.exponent = products / xs.squares;
    return power;
}
