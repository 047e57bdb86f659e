#include "report/plot/page/ranking.h"

#include <stdlib.h>

#include "report/plot/draw/ruler.h"
#include "report/plot/figures/measure.h"
#include "report/plot/figures/slice.h"
#include "report/plot/wording.h"

enum { MOST_ALGORITHMS = 8 };

typedef struct {
    const sx_row *row; /* one of its rows */
    const char *name;
    sx_tally log_time, accuracy; /* one value a data set */
    size_t wins;
    size_t limits; /* data sets on which it stopped short of converging */
} standing;

typedef struct {
    sx_arena *arena;
    sx_measure accuracy;
    standing standings[MOST_ALGORITHMS];
    size_t count;
    size_t data_sets;
    sx_tally bayes;
    sx_extent times;
    bool passed_over;  /* some data set does not count */
    bool has_variants; /* an algorithm met one data set with several settings */
} ranking;

static sx_columns data_set_columns(void) {
    sx_columns columns = {0};
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (sx_setting_shapes_data(id))
            sx_columns_add(&columns, sx_setting_column(id));
    return columns;
}

/* Holds the machine, the backend and the like, and names those that had other values too. */
static sx_rows on_equal_terms(sx_arena *arena, sx_rows rows, const char **terms) {
    sx_columns keys = data_set_columns(), factors = sx_factors();
    sx_columns_add(&keys, SX_SETTING(ALGORITHM));
    *terms = "";
    for (size_t i = 0; i < factors.count; i++) {
        sx_column column = factors.at[i];
        if (!sx_factor_only_costs(column) || !sx_rows_differ(rows, column))
            continue;
        bool named = sx_rows_vary(rows, column);
        rows = sx_hold(arena, rows, column, &keys, false);
        const sx_row *held = sx_rows_first_with(rows, column);
        if (named && held)
            *terms = sx_joined(arena, *terms, ", ", sx_value_phrase(arena, held, column));
    }
    return rows;
}

static void add_data_set(ranking *r, sx_rows rows) {
    sx_tally log_times[MOST_ALGORITHMS] = {0}, accuracies[MOST_ALGORITHMS] = {0};
    bool limited[MOST_ALGORITHMS] = {0};
    for (size_t i = 0; i < rows.count; i++) {
        const sx_row *row = rows.at[i];
        if (!sx_row_finished(row))
            return;
        for (size_t a = 0; a < r->count; a++)
            if (sx_rows_agree(row, r->standings[a].row, SX_SETTING(ALGORITHM))) {
                limited[a] |= row->status == SX_ROW_LIMIT;
                sx_tally_add(&log_times[a], log(row->fit_s));
                sx_tally_add(&accuracies[a], sx_row_number(row, r->accuracy.column));
            }
    }
    size_t fastest = 0;
    for (size_t a = 0; a < r->count; a++) {
        if (log_times[a].count == 0)
            return;
        if (log_times[a].mean < log_times[fastest].mean)
            fastest = a;
    }
    r->data_sets++;
    r->standings[fastest].wins++;
    r->has_variants |= rows.count > r->count;
    sx_tally_add(&r->bayes, rows.at[0]->bayes_accuracy);
    for (size_t i = 0; i < rows.count; i++)
        sx_extent_add(&r->times, rows.at[i]->fit_s);
    for (size_t a = 0; a < r->count; a++) {
        r->standings[a].limits += limited[a];
        sx_tally_add(&r->standings[a].log_time, log_times[a].mean);
        sx_tally_add(&r->standings[a].accuracy, sx_tally_mean(&accuracies[a]));
    }
}

static int by_time(const void *first, const void *second) {
    double a = ((const standing *)first)->log_time.mean,
           b = ((const standing *)second)->log_time.mean;
    return (a > b) - (a < b);
}

static int by_accuracy(const void *first, const void *second) {
    double a = ((const standing *)first)->accuracy.mean,
           b = ((const standing *)second)->accuracy.mean;
    return (a < b) - (a > b);
}

static const char *seconds_text(const ranking *r, double seconds) {
    return sx_quantity(r->arena, seconds, SX_UNIT_SECONDS, 3);
}

static const char *lone_time(const ranking *r) {
    const char *least = seconds_text(r, r->times.low), *name = r->standings->name;
    if (r->times.low == r->times.high)
        return SX_PHRASE(r->arena, "%s fits in %s.", name, least);
    return SX_PHRASE(r->arena, "%s takes from %s to %s a fit.", name, least,
                     seconds_text(r, r->times.high));
}

static const char *compared_times(ranking *r) {
    qsort(r->standings, r->count, sizeof *r->standings, by_time);
    const standing *best = r->standings;
    const char *others[MOST_ALGORITHMS];
    for (size_t a = 1; a < r->count; a++) {
        double ratio = exp(r->standings[a].log_time.mean - best->log_time.mean);
        others[a - 1] =
            SX_PHRASE(r->arena, a == 1 ? "%s takes %s as long" : "%s %s", r->standings[a].name,
                      sx_quantity(r->arena, ratio, SX_UNIT_RATIO, 3));
    }
    const char *rest = sx_listed(r->arena, others, r->count - 1);
    const char *finished = r->passed_over ? " that all algorithms finished" : "";
    if (r->data_sets == 1)
        return SX_PHRASE(r->arena, "%s is the fastest%s%s, at %s%s; %s.", best->name,
                         r->passed_over ? " on the one data set" : "", finished,
                         seconds_text(r, exp(best->log_time.mean)),
                         best->limits > 0 ? " (stopped at a limit)" : "", rest);
    const char *limits = SX_PHRASE(r->arena, ", and stops at a limit on %zu", best->limits);
    return SX_PHRASE(r->arena,
                     "%s is the fastest by the geometric mean; %s. %s comes first on %zu of the "
                     "%zu data sets%s%s.",
                     best->name, rest, sx_capitalised(r->arena, best->name), best->wins,
                     r->data_sets, finished, best->limits > 0 ? limits : "");
}

static void add_accuracies(sx_notes *findings, ranking *r) {
    sx_arena *arena = r->arena;
    qsort(r->standings, r->count, sizeof *r->standings, by_accuracy);
    const char *each[MOST_ALGORITHMS];
    for (size_t a = 0; a < r->count; a++) {
        if (r->standings[a].accuracy.count == 0)
            return;
        each[a] = SX_PHRASE(arena, "%s for %s",
                            sx_quantity(arena, r->standings[a].accuracy.mean, SX_UNIT_SHARE, 3),
                            r->standings[a].name);
    }
    bool limited = r->bayes.count == r->data_sets && r->standings->accuracy.count == r->data_sets;
    sx_note(findings, arena, "%s %s is %s%s%s.",
            r->data_sets > 1 || r->has_variants ? "Mean" : "The", r->accuracy.title,
            sx_listed(arena, each, r->count), limited ? "; the Bayes limit is " : "",
            limited ? sx_quantity(arena, r->bayes.mean, SX_UNIT_SHARE, 3) : "");
}

static bool was_run(const sx_row *row, const void *unused) {
    (void)unused;
    return row->status != SX_ROW_SKIPPED;
}

void sx_rank_algorithms(sx_notes *findings, sx_arena *arena, sx_rows rows) {
    const char *terms;
    rows = on_equal_terms(arena, sx_keep(arena, rows, was_run, NULL), &terms);
    ranking r = {arena, sx_accuracy_measure(arena, rows), .times = SX_NO_EXTENT};
    sx_groups algorithms = sx_values(arena, rows, SX_SETTING(ALGORITHM));
    for (; r.count < sx_min(algorithms.count, MOST_ALGORITHMS); r.count++) {
        const sx_row *row = algorithms.at[r.count].at[0];
        r.standings[r.count] =
            (standing){row, .name = sx_value_phrase(arena, row, SX_SETTING(ALGORITHM))};
    }
    sx_columns columns = data_set_columns();
    sx_groups data_sets = sx_grouped(arena, rows, &columns);
    for (size_t i = 0; i < data_sets.count; i++)
        add_data_set(&r, data_sets.at[i]);
    if (r.count == 0 || r.data_sets == 0)
        return;
    r.passed_over = r.data_sets < data_sets.count;
    const char *times = r.count == 1 ? lone_time(&r) : compared_times(&r);
    sx_note(findings, arena, "%s%s%s%s", *terms ? "With " : "",
            *terms ? SX_PHRASE(arena, "%s: ", terms) : "",
            *terms ? times : sx_capitalised(arena, times),
            r.has_variants && r.count > 1 ? " Each algorithm's other settings are averaged." : "");
    add_accuracies(findings, &r);
}
