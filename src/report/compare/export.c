/* A comparison as CSV or JSON. */
#include "report/export.h"

#include <math.h>

#include "report/compare/parts.h"

static void write_speedup(sx_export *out, const sx_comparison *comparison, sx_estimate speedup) {
    sx_export_text(out, "base", comparison->base);
    sx_export_text(out, "other", comparison->other);
    sx_export_number(out, "speedup", speedup.value);
    sx_export_number(out, "speedup_lo", speedup.lo);
    sx_export_number(out, "speedup_hi", speedup.hi);
}

static const char *bound_name(bool at_least, bool at_most) {
    return at_least && at_most ? "roughly" : at_least ? "at least" : at_most ? "at most" : NULL;
}

static void write_pair(sx_export *out, const sx_comparison *comparison, const sx_pair *pair) {
    sx_export_text(out, "cell", pair->base->cell);
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        sx_export_column(out, pair->base, sx_setting_column(id));
    write_speedup(out, comparison, pair->speedup);
    sx_export_text(out, "same_work", sx_same_work_name(pair->same_work));
    sx_export_text(out, "verdict",
                   sx_verdict_name(sx_verdict_of(pair->speedup, comparison->threshold)));
    sx_export_text(out, "bound", bound_name(pair->bound == SX_AT_LEAST, pair->bound == SX_AT_MOST));
    sx_export_number(out, "base_s", pair->base->fit_s);
    sx_export_number(out, "other_s", pair->other->fit_s);
    sx_export_number(out, "accuracy_gain", sx_accuracy_gain(pair));
    sx_export_text(out, "experiment", pair->base->experiment);
    sx_export_text(out, "other_cell", pair->other->cell);
    sx_export_number(out, "speedup_all", pair->speedup_all.value);
    sx_export_text(out, "fastest_rival", pair->fastest_rival ? "yes" : NULL);
    sx_export_end_record(out);
}

static void write_sum(sx_export *out, const sx_comparison *comparison, const sx_speedups *sum) {
    write_speedup(out, comparison, sum->count ? sum->speedup : (sx_estimate){NAN, NAN, NAN});
    sx_export_text(out, "verdict",
                   sum->verdict == SX_UNSURE ? "inconclusive" : sx_verdict_name(sum->verdict));
    sx_export_text(out, "bound", bound_name(sum->bounds[SX_AT_LEAST], sum->bounds[SX_AT_MOST]));
    sx_export_number(out, "cells", (double)sum->count);
    for (sx_verdict verdict = 0; verdict < SX_VERDICT_COUNT; verdict++)
        sx_export_number(out, sx_verdict_name(verdict), (double)sum->verdicts[verdict]);
    sx_export_number(out, "different_work", (double)sum->works[SX_WORK_DIFFERENT]);
}

static void write_family(sx_export *out, const sx_comparison *comparison, const sx_speedups *sum) {
    sx_export_column(out, sum->worst->other, SX_SETTING(ALGORITHM));
    sx_export_column(out, sum->worst->other, SX_SETTING(KERNEL));
    write_sum(out, comparison, sum);
    sx_export_number(out, "worst", sum->worst->speedup.value);
    sx_export_text(out, "worst_cell", sx_phrase_pair(out->document->arena, comparison, sum->worst));
    sx_export_text(out, "worst_backend", sum->worst->base->settings[SX_SETTING_BACKEND]);
    sx_export_number(out, "best", sum->best->speedup.value);
    sx_export_number(out, "least_accuracy_gain", sum->least_accuracy_gain);
    sx_export_number(out, "most_objective_excess", sum->most_objective_excess);
    sx_export_end_record(out);
}

static void write_comparison(sx_export *out, const sx_comparison *comparison) {
    static const char *const modes[SX_MODE_COUNT] = {"one_core", "all_cores", "fits_a_second",
                                                     "sustained"};
    sx_speedups total = comparison->total;
    total.works[SX_WORK_DIFFERENT] += comparison->pairing.pair_count - total.count;
    write_sum(out, comparison, &total);
    sx_export_number(out, "left_out", (double)comparison->pairing.left_out_count);
    for (sx_mode mode = 0; comparison->modes && mode < SX_MODE_COUNT; mode++)
        if (comparison->modes[mode].count > 0)
            sx_export_number(out, modes[mode], comparison->modes[mode].speedup.value);
    sx_export_text(out, "headline", comparison->answer.at[0]);
    sx_export_texts(out, "answer", comparison->answer);
    sx_export_end_record(out);
}

static void write_sums(sx_export *out, const sx_comparisons *all) {
    sx_export_list(out, "comparisons");
    for (size_t m = 0; m < all->count; m++)
        write_comparison(out, &all->at[m]);
    sx_export_list(out, "algorithms");
    for (const sx_comparison *one = all->at; one < all->at + all->count; one++) {
        sx_breakdown families = sx_breakdown_by(out->document->arena, one, SX_FAMILY_SETTINGS);
        for (size_t f = 0; f < families.count; f++)
            write_family(out, one, &families.at[f]);
    }
}

void sx_export_comparisons(sx_document *document, const sx_comparisons *comparisons) {
    sx_export out = sx_export_start(document, "pairs");
    const sx_row empty = sx_row_empty();
    if (!out.json)
        write_pair(&out, &(sx_comparison){0}, &(sx_pair){.base = &empty, .other = &empty});
    sx_comparisons parts = sx_parts_of(document->arena, *comparisons);
    for (const sx_comparison *part = parts.at; part < parts.at + parts.count; part++)
        for (size_t i = 0; i < part->pairing.pair_count; i++)
            write_pair(&out, part, &part->pairing.pairs[i]);
    if (out.json)
        write_sums(&out, comparisons);
    sx_export_finish(&out);
}
