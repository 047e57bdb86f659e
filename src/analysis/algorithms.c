#include "analysis/algorithms.h"

#include <ctype.h>
#include <string.h>

#include "analysis/winner.h"

/* The short names are initials. */
static const char *upper_if_initials(sx_arena *arena, const char *name) {
    char *raised = strlen(name) <= 3 ? sx_arena_text(arena, name, strlen(name)) : NULL;
    for (char *c = raised; c && *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return raised ? raised : name;
}

const char *sx_family_title(sx_arena *arena, const sx_row *row) {
    const char *algorithm =
        upper_if_initials(arena, sx_or_empty(row->settings[SX_SETTING_ALGORITHM]));
    return sx_joined(arena, upper_if_initials(arena, sx_or_empty(row->settings[SX_SETTING_KERNEL])),
                     " ", sx_capitalised(arena, algorithm));
}

sx_column sx_accuracy_column(sx_rows rows) {
    if (!sx_rows_first_with(rows, SX_COLUMN(test_accuracy)))
        return SX_COLUMN(train_accuracy);
    bool weighted = sx_rows_first_with(rows, SX_SETTING(CLASS_WEIGHT));
    return weighted ? SX_COLUMN(test_balanced_accuracy) : SX_COLUMN(test_accuracy);
}

static size_t count_families(sx_arena *arena, sx_rows rows) {
    sx_columns family = sx_columns_of(SX_FAMILY_SETTINGS);
    return sx_numbered(arena, rows, &family).count;
}

/* Of the ways in which the cells were run, the one with the most algorithms, and `simd` if it is
 * one of those. `terms` names what had to be chosen. */
static sx_rows on_equal_terms(sx_arena *arena, sx_rows rows, const char **terms) {
    sx_columns columns = sx_columns_of(SX_EXECUTION_SETTINGS);
    sx_columns_add(&columns, SX_COLUMN(machine));
    sx_groups options = sx_grouped(arena, rows, &columns);
    sx_rows chosen = {0};
    for (size_t w = 0, best = 0; w < options.count; w++) {
        size_t merit = 2 * count_families(arena, options.at[w]) +
                       sx_row_is(options.at[w].at[0], SX_SETTING_BACKEND, "simd");
        chosen = merit > best ? options.at[w] : chosen;
        best = sx_max(best, merit);
    }
    *terms = "";
    for (size_t c = 0; chosen.count > 0 && c < columns.count; c++)
        if (sx_rows_vary(rows, columns.at[c]) && sx_row_has(chosen.at[0], columns.at[c]))
            *terms = sx_joined(arena, *terms, ", ",
                               sx_joined(arena, columns.at[c].name, " ",
                                         sx_held_text(chosen.at[0], columns.at[c])));
    return chosen;
}

/* The data sets that every algorithm ran. */
static sx_groups shared_data_sets(sx_arena *arena, sx_rows rows) {
    sx_columns data = sx_columns_of(sx_data_shaping_settings());
    sx_groups sets = sx_grouped(arena, rows, &data), shared = {sets.at, 0};
    size_t families = count_families(arena, rows);
    for (size_t i = 0; i < sets.count; i++)
        if (count_families(arena, sets.at[i]) == families)
            shared.at[shared.count++] = sets.at[i];
    return shared;
}

/* "PLA 1.20 ms (stopped at a limit), Pocket 3.41 ms and linear SMO over 60.0 s". */
static const char *ranking_phrase(sx_arena *arena, sx_groups families, sx_ranking ranking,
                                  sx_column column) {
    const char **each = SX_NEW(arena, const char *, ranking.count);
    for (size_t i = 0; each && i < ranking.count; i++) {
        const sx_candidate *one = &ranking.at[i];
        each[i] = SX_PHRASE(
            arena, "%s%s for %s%s", one->timed_out ? "over " : "",
            sx_or_empty(sx_phrase_measure(arena, column, one->value)),
            sx_family_title(arena, families.at[one->index].at[0]),
            one->at_limit && column.type == SX_COLUMN_SECONDS ? " (stopped at a limit)" : "");
    }
    return each ? sx_listed(arena, each, ranking.count) : "";
}

static const char *winner_phrase(sx_arena *arena, sx_groups families, sx_ranking ranking,
                                 const char *superlative) {
    if (ranking.count < 2)
        return "";
    const char **leaders = SX_NEW(arena, const char *, ranking.count);
    size_t count = 0;
    for (size_t i = 0; leaders && i < ranking.count; i++)
        if (ranking.at[i].close)
            leaders[count++] = sx_family_title(arena, families.at[ranking.at[i].index].at[0]);
    if (!leaders || count == ranking.count)
        return SX_PHRASE(arena, "no algorithm is the %s beyond noise: ", superlative);
    return SX_PHRASE(arena, "%s %s the %s%s%s: ", sx_listed(arena, leaders, count),
                     count > 1 ? "are" : "is", superlative,
                     ranking.one_seed ? " on the one seed tried" : "",
                     count > 1 ? ", within noise of each other" : "");
}

static const char *times_sentence(sx_arena *arena, sx_groups families) {
    sx_ranking ranking = sx_ranking_of(arena, families, SX_COLUMN(fit_s));
    if (ranking.count == 0)
        return "";
    return SX_PHRASE(arena, "%sthe %sfit time is %s.",
                     winner_phrase(arena, families, ranking, "fastest"),
                     families.at[0].count > 1 ? "geometric mean " : "",
                     ranking_phrase(arena, families, ranking, SX_COLUMN(fit_s)));
}

static const char *accuracies_sentence(sx_arena *arena, sx_groups families, sx_column column) {
    bool plain = sx_same_column(column, SX_COLUMN(test_accuracy));
    const char *kind = plain                                               ? "test"
                       : sx_same_column(column, SX_COLUMN(train_accuracy)) ? "training"
                                                                           : "balanced test";
    sx_ranking ranking = sx_ranking_of(arena, families, column);
    if (ranking.count == 0)
        return "";
    sx_rows first = families.at[ranking.at->index];
    sx_tally bayes = sx_rows_tally(first, SX_COLUMN(bayes_accuracy));
    const char *limit = "";
    if (plain && bayes.count == first.count)
        limit = SX_PHRASE(arena, "; the Bayes limit is %s%s",
                          sx_or_empty(sx_phrase_measure(arena, column, bayes.mean)),
                          ranking.at->value > bayes.mean ? ", and anything above it is luck" : "");
    return sx_capitalised(arena,
                          SX_PHRASE(arena, "%sthe %s%s accuracy is %s%s.",
                                    winner_phrase(arena, families, ranking, "most accurate"),
                                    first.count > 1 ? "mean " : "", kind,
                                    ranking_phrase(arena, families, ranking, column), limit));
}

/* `name` says which rows these are, and may be "". */
static void add_finding(sx_arena *arena, sx_rows rows, const char *name, sx_sentences *findings) {
    const char *terms;
    sx_groups sets = shared_data_sets(arena, on_equal_terms(arena, rows, &terms));
    rows = sx_concatenated(arena, sets);
    sx_columns family = sx_columns_of(SX_FAMILY_SETTINGS);
    sx_groups families = sx_grouped(arena, rows, &family);
    if (families.count == 0)
        return;
    if (rows.count > sets.count * families.count)
        terms = sx_joined(arena, terms, ", ", "other settings averaged");
    const char *where = sx_joined(arena, sx_counted(arena, sets.count, "data set"), " of ", name);
    sx_sentence(findings, arena, "On %s%s%s%s, %s", where, *terms ? " (" : "", terms,
                *terms ? ")" : "",
                sx_joined(arena, times_sentence(arena, families), " ",
                          accuracies_sentence(arena, families, sx_accuracy_column(rows))));
}

void sx_add_algorithm_findings(sx_arena *arena, sx_rows cells, sx_sentences *findings) {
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
