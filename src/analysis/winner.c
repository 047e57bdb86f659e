#include "analysis/winner.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/pair.h"

/* What one candidate scored on one data set. Higher is better, and times are logarithms. */
typedef struct {
    sx_tally score, variance, ceiling;
} result;

/* A problem is the data sets that differ only in seed or fold. */
typedef struct {
    sx_arena *arena;
    sx_column column;
    bool is_time;
    double sign;
    size_t set_count, problem_count;
    uint32_t *problem_of; /* each data set's */
    size_t *set_counts;   /* each problem's */
    result *results;      /* set_count for each candidate */
} score_table;

/* Of the logarithm of a time, by its samples: the row's interval also allows for other runs. One
 * that was taken too seldom for an interval is trusted to within about a factor of 1.6, so that two
 * of them must differ twofold. */
static double timing_variance(sx_arena *arena, const sx_row *row, sx_column column) {
    sx_samples samples = sx_samples_in(row, column);
    double *sorted = SX_NEW(arena, double, samples.count);
    if (!sorted || row->status == SX_ROW_TIMEOUT)
        return 0;
    sx_sort_into(sorted, samples.values, samples.count);
    sx_estimate median = sx_median(sorted, samples.count);
    double deviation = median.lo > 0 ? log(median.hi / median.lo) / (2 * SX_NORMAL_975) : 0.25;
    return deviation * deviation;
}

/* Of a share of the test rows. The `sets` seeds and folds of a file test its rows again and again,
 * which makes them no more; and a measure that weighs the classes equally rests on the smaller.
 * A share near 0 or 1 says little about its own variance, so two rows count as going the other way.
 */
static double sampling_variance(const sx_row *row, sx_column column, double share, size_t sets) {
    bool training = column.offset == offsetof(sx_row, train_accuracy);
    double count = training ? row->train_rows : row->test_rows, major = row->majority_accuracy;
    if (sx_row_reads_file(row)) {
        bool fixed = row->settings[SX_SETTING_TEST];
        count = fmin(count, (fixed ? count : row->train_rows + row->test_rows) / (double)sets);
    }
    if (!training && column.offset != offsetof(sx_row, test_accuracy) && major > 0.5)
        count *= 4 * major * (1 - major);
    return count > 0 ? fmax(share * (1 - share), 2 / (count * (double)sets)) / count : 0;
}

static void add_row(score_table *table, const sx_row *row, size_t set, result *own,
                    sx_candidate *candidate) {
    double value = sx_row_value_or_limit(row, table->column), variance = 0;
    if (!isfinite(table->is_time ? log(value) : value))
        return;
    if (table->is_time)
        variance = timing_variance(table->arena, row, table->column);
    else if (table->column.type == SX_COLUMN_SHARE)
        variance =
            sampling_variance(row, table->column, value, table->set_counts[table->problem_of[set]]);
    sx_tally_add(&own->score, table->sign * (table->is_time ? log(value) : value));
    sx_tally_add(&own->variance, variance);
    if (table->column.offset == offsetof(sx_row, test_accuracy))
        sx_tally_add(&own->ceiling, row->bayes_accuracy);
    candidate->timed_out |= row->status == SX_ROW_TIMEOUT;
    candidate->at_limit |= row->status == SX_ROW_LIMIT;
}

/* Data sets are told apart by what varies within a candidate; the rest belongs to the choice. */
static void fill_table(score_table *table, sx_groups candidates, sx_candidate *ranked) {
    sx_arena *arena = table->arena;
    sx_setting_set varying = 0;
    for (size_t e = 0; e < candidates.count; e++)
        varying |= sx_varying_settings(candidates.at[e]) & sx_data_shaping_settings();
    sx_rows all = sx_concatenated(arena, candidates);
    sx_numbering sets = sx_numbered(arena, all, sx_columns_of(varying));
    sx_numbering problems =
        sx_numbered(arena, all, sx_columns_of(varying & ~SX_REPLICATE_SETTINGS));
    table->set_count = sets.count;
    table->problem_count = problems.count;
    table->problem_of = SX_NEW(arena, uint32_t, sets.count);
    table->set_counts = SX_ZEROS(arena, size_t, problems.count);
    table->results = SX_ZEROS(arena, result, candidates.count * sets.count);
    if (arena->failed)
        return;
    for (size_t i = 0; i < all.count; i++)
        table->problem_of[sets.of[i]] = problems.of[i];
    for (size_t set = 0; set < sets.count; set++)
        table->set_counts[table->problem_of[set]]++;
    for (size_t e = 0, i = 0; e < candidates.count; e++) {
        ranked[e].index = e;
        for (size_t end = i + candidates.at[e].count; i < end; i++)
            add_row(table, all.at[i], sets.of[i], &table->results[e * sets.count + sets.of[i]],
                    &ranked[e]);
    }
}

static sx_tally overall(const score_table *table, size_t candidate) {
    sx_tally tally = {0};
    for (size_t set = 0; set < table->set_count; set++)
        sx_tally_add(&tally,
                     sx_tally_mean(&table->results[candidate * table->set_count + set].score));
    return tally;
}

/* The paired differences give the noise between seeds, and the rows' own variances a floor under
 * it, which a few seeds could miss by luck. */
static bool beats(const score_table *table, size_t first, size_t second) {
    sx_tally lead = {0}, excess = {0},
             *within = SX_ZEROS(table->arena, sx_tally, table->problem_count);
    double variance = 0, squares = 0;
    size_t freedom = 0;
    for (size_t set = 0; within && set < table->set_count; set++) {
        const result *a = &table->results[first * table->set_count + set];
        const result *b = &table->results[second * table->set_count + set];
        if (a->score.count == 0 || b->score.count == 0)
            continue;
        sx_tally_add(&lead, a->score.mean - b->score.mean);
        sx_tally_add(&within[table->problem_of[set]], a->score.mean - b->score.mean);
        sx_tally_add(&excess, a->score.mean - sx_tally_mean(&a->ceiling));
        variance += a->variance.mean + b->variance.mean;
    }
    for (size_t p = 0; within && p < table->problem_count; p++) {
        squares += within[p].squares;
        freedom += sx_max(within[p].count, 1) - 1;
    }
    double count = (double)lead.count, noise = SX_NORMAL_975 * sqrt(variance) / count;
    if (freedom > 0)
        noise = fmax(noise, sx_student_975(freedom) * sqrt(squares / (double)freedom / count));
    double least =
        table->is_time ? log1p(SX_DEFAULT_THRESHOLD) : 1e-12 * fabs(overall(table, first).mean);
    return lead.mean - fmax(excess.mean, 0) > fmax(noise, least);
}

static int highest_first(const void *first, const void *second) {
    const sx_candidate *a = first, *b = second;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Keeps the candidates with the most data sets, each with its mean score as its value for now. */
static void keep_complete(const score_table *table, size_t candidate_count, sx_ranking *ranking) {
    size_t most = 1;
    for (size_t e = 0; e < candidate_count; e++)
        most = sx_max(most, overall(table, e).count);
    for (size_t e = 0; e < candidate_count; e++) {
        sx_tally score = overall(table, e);
        ranking->at[e].value = score.mean;
        if (score.count == most)
            ranking->at[ranking->count++] = ranking->at[e];
        else
            ranking->incomplete += score.count > 0;
    }
}

sx_ranking sx_ranking_of(sx_arena *arena, sx_groups candidates, sx_column column) {
    score_table table = {arena, column, .is_time = column.type == SX_COLUMN_SECONDS,
                         .sign = column.best == SX_BEST_HIGH ? 1 : -1};
    sx_ranking ranking = {.at = SX_ZEROS(arena, sx_candidate, candidates.count)};
    fill_table(&table, candidates, ranking.at);
    if (arena->failed)
        return (sx_ranking){0};
    keep_complete(&table, candidates.count, &ranking);
    qsort(ranking.at, ranking.count, sizeof *ranking.at, highest_first);
    ranking.one_seed = table.set_count == table.problem_count;
    ranking.clear = ranking.count > 1;
    ranking.lead = ranking.count > 1 ? ranking.at[0].value - ranking.at[1].value : (double)NAN;
    ranking.lead = table.is_time ? exp(ranking.lead) : ranking.lead;
    for (sx_candidate *one = ranking.at; one < ranking.at + ranking.count; one++) {
        bool first = one == ranking.at;
        one->close =
            first || ranking.at->timed_out || !beats(&table, ranking.at->index, one->index);
        one->value = table.is_time ? exp(table.sign * one->value) : table.sign * one->value;
        ranking.clear &= first || !one->close;
    }
    return ranking;
}
