#include "analysis/findings.h"

#include "analysis/algorithms.h"
#include "analysis/cells.h"
#include "analysis/machines.h"
#include "analysis/wording.h"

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
    const sx_columns run =
        SX_COLUMNS(SX_COLUMN(machine), SX_COLUMN(started), SX_COLUMN(fit_samples_s));
    for (const sx_comparison *one = comparisons->at; one < comparisons->at + comparisons->count;
         one++)
        for (size_t i = 0; i < one->base_rows.count; i++)
            if (!sx_rows_agree_in(one->base_rows.at[i], one->other_rows.at[i], &run))
                return false;
    return true;
}

static void add_families(sx_arena *arena, const sx_comparison *comparison, sx_texts *findings) {
    sx_breakdown families = sx_breakdown_by(arena, comparison, SX_FAMILY_SETTINGS);
    sx_texts each = {0};
    for (const sx_speedups *sum = families.at; sum < families.at + families.count; sum++)
        sx_sentence(&each, arena, "%s for %s%s", sx_phrase_mean_speedup(arena, sum),
                    sx_family_title(arena, sum->worst->other),
                    sum->verdict == SX_UNSURE ? " (unsure)" : "");
    if (each.count > 1)
        sx_sentence(findings, arena, "The speedup of %s over %s is %s.", comparison->other,
                    comparison->base, sx_listed(arena, each.at, each.count));
}

/* The first comparison is given in full, and of a few others the headline, notes and any loss. */
static void add_comparisons(sx_arena *arena, const sx_comparisons *comparisons,
                            sx_analysis *found) {
    enum { MOST_COMPARISONS = 6 };
    sx_texts *findings = &found->findings;
    for (size_t m = 0, given = 0; m < comparisons->count && given < MOST_COMPARISONS; m++) {
        const sx_comparison *comparison = &comparisons->at[m];
        bool in_full = findings->count == 0;
        if (comparison->total.count == 0 || arena->failed)
            continue;
        sx_add_new_sentences(findings, arena, (sx_texts){comparison->answer.at, 1});
        if (in_full || comparison->modes)
            sx_add_new_sentences(findings, arena, in_full ? comparison->answer : comparison->notes);
        else if (comparison->total.works[SX_WORK_DIFFERENT] > 0)
            sx_sentence(findings, arena, "%s and %s did NOT do the same work in %s.",
                        comparison->other, comparison->base,
                        sx_counted(arena, comparison->total.works[SX_WORK_DIFFERENT], "cell"));
        if (!in_full && comparison->rivals)
            sx_sentence(findings, arena, "%s", sx_phrase_losses(arena, comparison));
        if (in_full || comparison->modes)
            found->leading = findings->count;
        if (in_full)
            add_families(arena, comparison, findings);
        given++;
    }
}

sx_analysis sx_analyse(sx_arena *arena, const sx_results_file *files, size_t file_count) {
    const sx_column factors[SX_BY_COUNT] = {SX_COLUMN(machine), SX_SETTING(BACKEND),
                                            SX_SETTING(ISA), SX_SETTING(THREADS)};
    sx_rows rows = sx_with_short_paths(arena, sx_rows_of_files(arena, files, file_count));
    sx_analysis found = {.runs = sx_with_unique_names(arena, rows)};
    found.cells = sx_cells_once(arena, found.runs, (sx_columns){0});
    sx_results_file *named = SX_NEW(arena, sx_results_file, file_count);
    for (size_t f = 0, start = 0; !arena->failed && f < file_count; start += files[f++].rows.count)
        named[f] = (sx_results_file){files[f].path, .rows = {rows.at + start, files[f].rows.count}};
    if (file_count > 1 && !arena->failed)
        found.comparisons[SX_BY_MACHINE] = compared(arena, named, file_count, NULL);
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
    if (found.cells.count > 0)
        sx_sentence(&found.findings, arena, "Of %s, %s.",
                    sx_counted(arena, found.cells.count, "cell"),
                    sx_phrase_outcomes(arena, found.cells));
    return found;
}
