#include "analysis/findings.h"

#include <math.h>

#include "analysis/algorithms.h"
#include "analysis/cells.h"
#include "analysis/machines.h"

/* Empty if there is nothing to compare. */
static sx_comparisons compared(sx_arena *arena, const sx_results_file *files, size_t count,
                               const char *by) {
    sx_comparisons comparisons;
    const sx_compare_options options = {.by = by, .threshold = SX_DEFAULT_THRESHOLD};
    sx_status status = sx_compare_files(arena, files, count, &options, &comparisons, NULL);
    arena->failed |= status == SX_ERR_MEMORY;
    return status == SX_OK ? comparisons : (sx_comparisons){0};
}

/* As when a file is given twice, or beside one that it was merged into. */
static bool holds_only_copies(const sx_comparisons *comparisons) {
    const sx_column run[] = {SX_COLUMN(machine), SX_COLUMN(started), SX_COLUMN(fit_samples_s)};
    for (const sx_comparison *one = comparisons->at; one < comparisons->at + comparisons->count;
         one++)
        for (size_t i = 0; i < one->base_rows.count; i++)
            if (!sx_rows_agree_in(one->base_rows.at[i], one->other_rows.at[i], run, SX_COUNT(run)))
                return false;
    return true;
}

static void add_slowest(sx_arena *arena, const sx_comparison *comparison, sx_sentences *findings) {
    const sx_pair *slowest[3];
    size_t count = sx_slowest_pairs(comparison, slowest, SX_COUNT(slowest));
    const char *list = "";
    for (size_t i = 0; i < count; i++) {
        const sx_pair *pair = slowest[i];
        const char *rival = comparison->rivals ? pair->base->settings[SX_SETTING_BACKEND] : NULL;
        list = sx_joined(
            arena, list, "; ",
            SX_PHRASE(arena, "%s%s slower%s%s at %s", pair->bound == SX_AT_MOST ? "at least " : "",
                      sx_phrase_ratio(arena, 1 / pair->speedup.value), rival ? " than " : "",
                      sx_or_empty(rival), sx_phrase_pair(arena, comparison, pair)));
    }
    size_t slower = comparison->total.verdicts[SX_SLOWER];
    if (count > 0 && comparison->total.count > 1)
        sx_sentence(findings, arena, "%s loses in %s%s: %s.", comparison->other,
                    sx_counted(arena, slower, "cell"), slower > count ? ", at worst" : "", list);
}

static void add_families(sx_arena *arena, const sx_comparison *comparison, sx_sentences *findings) {
    sx_breakdown families = sx_breakdown_by_family(arena, comparison);
    const char **each = SX_NEW(arena, const char *, families.count);
    for (size_t f = 0; each && f < families.count; f++)
        each[f] = SX_PHRASE(arena, "%s for %s%s", sx_phrase_mean_speedup(arena, &families.at[f]),
                            sx_family_title(arena, families.at[f].worst->other),
                            families.at[f].verdict == SX_UNSURE ? " (unsure)" : "");
    if (each && families.count > 1)
        sx_sentence(findings, arena, "The speedup of %s is %s.", comparison->other,
                    sx_listed(arena, each, families.count));
}

/* The first comparison is given in full, and of a few others the headline, notes and any loss. */
static void add_comparisons(sx_arena *arena, const sx_comparisons *comparisons,
                            sx_analysis *found) {
    enum { MOST_COMPARISONS = 6 };
    sx_sentences *findings = &found->findings;
    for (size_t m = 0, given = 0; m < comparisons->count && given < MOST_COMPARISONS; m++) {
        const sx_comparison *comparison = &comparisons->at[m];
        bool in_full = findings->count == 0;
        if (comparison->total.count == 0 || arena->failed)
            continue;
        sx_add_new_sentences(findings, arena, (sx_sentences){comparison->answer.at, 1});
        if (in_full || comparison->modes)
            sx_add_new_sentences(findings, arena, in_full ? comparison->answer : comparison->notes);
        else if (comparison->total.works[SX_WORK_DIFFERENT] > 0)
            sx_sentence(findings, arena, "%s and %s did NOT do the same work in %s.",
                        comparison->other, comparison->base,
                        sx_counted(arena, comparison->total.works[SX_WORK_DIFFERENT], "cell"));
        if (in_full || comparison->rivals)
            add_slowest(arena, comparison, findings);
        if (in_full || comparison->modes)
            found->leading = findings->count;
        if (in_full)
            add_families(arena, comparison, findings);
        given++;
    }
}

static void add_update_bound(sx_arena *arena, sx_rows cells, sx_sentences *findings) {
    size_t count = 0;
    double most = 0;
    for (size_t i = 0; i < cells.count; i++) {
        const sx_row *row = cells.at[i];
        double share = row->updates / row->update_bound;
        if (row->status == SX_ROW_CONVERGED && isfinite(share) &&
            sx_row_is(row, SX_SETTING_ALGORITHM, "pla")) {
            count++;
            most = fmax(most, share);
        }
    }
    if (count > 0)
        sx_sentence(findings, arena,
                    "In %s that converged, PLA's updates came to at most %.3g%% of their bound.",
                    sx_counted(arena, count, "cell"), 100 * most);
}

sx_analysis sx_analyse(sx_arena *arena, const sx_results_file *files, size_t file_count) {
    const sx_column factors[SX_BY_COUNT] = {SX_COLUMN(machine), SX_SETTING(BACKEND),
                                            SX_SETTING(ISA), SX_SETTING(THREADS)};
    sx_analysis found = {
        .runs = sx_with_unique_names(arena, sx_rows_of_files(arena, files, file_count))};
    found.cells = sx_cells_once(arena, found.runs, (sx_columns){0});
    if (file_count > 1)
        found.comparisons[SX_BY_MACHINE] = compared(arena, files, file_count, NULL);
    if (holds_only_copies(&found.comparisons[SX_BY_MACHINE]))
        found.comparisons[SX_BY_MACHINE] = (sx_comparisons){0};
    const sx_results_file whole = {.path = "", .rows = found.runs};
    for (sx_by by = 0; by < SX_BY_COUNT; by++)
        if (found.comparisons[by].count == 0 && sx_rows_vary(found.runs, factors[by]))
            found.comparisons[by] = compared(arena, &whole, 1, factors[by].name);
    if (found.comparisons[SX_BY_MACHINE].count == 0)
        sx_add_for_each_machine(arena, found.cells, sx_phrase_bottlenecks, &found.findings);
    for (sx_by by = 0; by < SX_BY_COUNT; by++)
        add_comparisons(arena, &found.comparisons[by], &found);
    if (found.leading == 0) { /* a comparison in full would have named a disturbed run */
        sx_add_for_each_machine(arena, found.cells, sx_phrase_conditions, &found.findings);
        found.leading = SIZE_MAX;
    }
    sx_add_algorithm_findings(arena, found.cells, &found.findings);
    found.leading = sx_min(found.leading, found.findings.count);
    add_update_bound(arena, found.cells, &found.findings);
    if (found.cells.count > 0)
        sx_sentence(&found.findings, arena, "Of %s, %s.",
                    sx_counted(arena, found.cells.count, "cell"),
                    sx_phrase_outcomes(arena, found.cells));
    return found;
}
