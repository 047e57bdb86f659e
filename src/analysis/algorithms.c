#include "analysis/algorithms.h"

#include "analysis/winner.h"
#include "analysis/wording.h"

sx_column sx_accuracy_column(sx_rows rows) {
    if (!sx_rows_first_with(rows, SX_COLUMN(test_accuracy)))
        return SX_COLUMN(train_accuracy);
    bool weighted = sx_rows_first_with(rows, SX_SETTING(CLASS_WEIGHT));
    return weighted ? SX_COLUMN(test_balanced_accuracy) : SX_COLUMN(test_accuracy);
}

static size_t count_families(sx_arena *arena, sx_rows rows) {
    return sx_numbered(arena, rows, sx_columns_of(SX_FAMILY_SETTINGS)).count;
}

/* Of the ways in which the cells were run, the one with the most algorithms, and `simd` if it is
 * one of those. `terms` names what had to be chosen. */
static sx_rows on_equal_terms(sx_arena *arena, sx_rows rows, const char **terms) {
    sx_columns columns = sx_columns_with(sx_columns_of(SX_EXECUTION_SETTINGS), SX_COLUMN(machine));
    sx_groups options = sx_grouped(arena, rows, columns);
    sx_rows chosen = {0};
    for (size_t w = 0, best = 0; w < options.count; w++) {
        size_t merit = 2 * count_families(arena, options.at[w]) +
                       sx_row_is(options.at[w].at[0], SX_SETTING_BACKEND, "simd");
        chosen = merit > best ? options.at[w] : chosen;
        best = sx_max(best, merit);
    }
    columns = sx_varying_columns(rows, columns);
    *terms = chosen.count > 0 ? sx_phrase_columns(arena, chosen.at[0], &columns) : "";
    return chosen;
}

/* The data sets that every algorithm ran. */
static sx_groups shared_data_sets(sx_arena *arena, sx_rows rows) {
    sx_groups sets = sx_grouped(arena, rows, sx_columns_of(sx_data_shaping_settings())),
              shared = {sets.at, 0};
    size_t families = count_families(arena, rows);
    for (size_t i = 0; i < sets.count; i++)
        if (count_families(arena, sets.at[i]) == families)
            shared.at[shared.count++] = sets.at[i];
    return shared;
}

/* "PLA is the fastest: the fit time is 1.20 ms for PLA and over 60.0 s for linear SMO". */
static const char *ranking_phrase(sx_arena *arena, sx_groups families, sx_ranking ranking,
                                  sx_column column) {
    bool time = column.type == SX_COLUMN_SECONDS;
    sx_texts values = {0}, leaders = {0};
    for (const sx_candidate *one = ranking.at; one < ranking.at + ranking.count; one++) {
        const char *name = sx_family_title(arena, families.at[one->index].at[0]);
        sx_sentence(&leaders, arena, "%s", one->close ? name : "");
        sx_sentence(&values, arena, "%s%s for %s%s", one->timed_out ? "over " : "",
                    sx_phrase_measure(arena, column, one->value), name,
                    one->at_limit && time ? " (stopped at a limit)" : "");
    }
    const char *best = time ? "fastest" : "most accurate";
    const char *winner =
        ranking.count > 1 ? SX_PHRASE(arena, "no algorithm is the %s beyond noise", best) : "";
    if (leaders.count < ranking.count)
        winner = SX_PHRASE(arena, "%s %s the %s%s%s", sx_listed(arena, leaders.at, leaders.count),
                           leaders.count > 1 ? "are" : "is", best,
                           ranking.one_seed ? " on the one seed tried" : "",
                           leaders.count > 1 ? ", within noise of each other" : "");
    const char *mean = families.at->count == 1 ? "" : time ? "geometric mean " : "mean ";
    return sx_joined(arena, winner, ": ",
                     SX_PHRASE(arena, "the %s%s is %s", mean, sx_column_title(arena, column),
                               sx_listed(arena, values.at, values.count)));
}

static const char *ranking_sentence(sx_arena *arena, sx_groups families, sx_column column) {
    sx_ranking ranking = sx_ranking_of(arena, families, column);
    if (ranking.count == 0)
        return "";
    const char *text = ranking_phrase(arena, families, ranking, column);
    sx_rows first = families.at[ranking.at->index];
    sx_tally bayes = sx_rows_tally(first, SX_COLUMN(bayes_accuracy));
    if (!sx_same_column(column, SX_COLUMN(test_accuracy)) || bayes.count < first.count)
        return SX_PHRASE(arena, "%s.", text);
    return SX_PHRASE(arena, "%s; the Bayes limit is %s%s.", text,
                     sx_phrase_measure(arena, column, bayes.mean),
                     ranking.at->value > bayes.mean ? ", and anything above it is luck" : "");
}

/* `name` says which rows these are, and may be "". */
static void add_finding(sx_arena *arena, sx_rows rows, const char *name, sx_texts *findings) {
    const char *terms;
    sx_groups sets = shared_data_sets(arena, on_equal_terms(arena, rows, &terms));
    rows = sx_concatenated(arena, sets);
    sx_groups families = sx_grouped(arena, rows, sx_columns_of(SX_FAMILY_SETTINGS));
    if (families.count == 0)
        return;
    if (rows.count > sets.count * families.count)
        terms = sx_joined(arena, terms, ", ", "other settings averaged");
    const char *where = sx_joined(arena, sx_counted(arena, sets.count, "data set"), " of ", name);
    const char *times = ranking_sentence(arena, families, SX_COLUMN(fit_s));
    const char *accuracies = ranking_sentence(arena, families, sx_accuracy_column(rows));
    sx_sentence(findings, arena, "On %s%s, %s", where,
                *terms ? SX_PHRASE(arena, " (%s)", terms) : "",
                sx_joined(arena, times, " ", sx_capitalised(arena, accuracies)));
}

void sx_add_algorithm_findings(sx_arena *arena, sx_rows cells, sx_texts *findings) {
    enum { MOST_FINDINGS = 4 };
    size_t end = findings->count + MOST_FINDINGS;
    sx_groups experiments = sx_values(arena, sx_keep_run(arena, cells), SX_COLUMN(experiment));
    bool several = experiments.count > 1;
    for (sx_rows *own = experiments.at; own < experiments.at + experiments.count; own++) {
        if (several && count_families(arena, *own) < 2)
            continue;
        sx_groups sources = sx_values(arena, *own, SX_SETTING(DATA));
        if (sources.count > MOST_FINDINGS)
            sources = (sx_groups){own, 1};
        for (size_t s = 0; s < sources.count && findings->count < end; s++) {
            const sx_row *row = sources.at[s].at[0];
            const char *source = sources.count > 1 ? row->settings[SX_SETTING_DATA] : NULL;
            add_finding(arena, sources.at[s],
                        sx_joined(arena, sx_or_empty(source), " in ",
                                  several ? sx_or_empty(row->experiment) : ""),
                        findings);
        }
    }
}
