/* A comparison as CSV or JSON. */
#include "report/export.h"

#include <math.h>

#include "report/compare/parts.h"

typedef struct {
    const sx_comparison *comparison;
    const sx_pair *pair;
} pair_record;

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

static void write_pair(sx_export *out, const void *record) {
    const sx_comparison *comparison = ((const pair_record *)record)->comparison;
    const sx_pair *pair = ((const pair_record *)record)->pair;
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

typedef struct {
    sx_arena *arena;
    const sx_comparison *comparison;
    const sx_speedups *sum;
} family_record;

static void write_family(sx_export *out, const void *record) {
    const family_record *family = record;
    const sx_speedups *sum = family->sum;
    sx_export_column(out, sum->worst->other, SX_SETTING(ALGORITHM));
    sx_export_column(out, sum->worst->other, SX_SETTING(KERNEL));
    write_sum(out, family->comparison, sum);
    sx_export_number(out, "worst", sum->worst->speedup.value);
    sx_export_text(out, "worst_cell",
                   sx_phrase_pair(family->arena, family->comparison, sum->worst));
    sx_export_text(out, "worst_backend", sum->worst->base->settings[SX_SETTING_BACKEND]);
    sx_export_number(out, "best", sum->best->speedup.value);
    sx_export_number(out, "least_accuracy_gain", sum->least_accuracy_gain);
    sx_export_number(out, "most_objective_excess", sum->most_objective_excess);
}

static void write_comparison(sx_export *out, const void *record) {
    static const char *const modes[SX_MODE_COUNT] = {"one_core", "all_cores", "fits_a_second",
                                                     "sustained"};
    const sx_comparison *comparison = record;
    sx_speedups total = comparison->total;
    total.works[SX_WORK_DIFFERENT] += comparison->pairing.pair_count - total.count;
    write_sum(out, comparison, &total);
    sx_export_number(out, "left_out", (double)comparison->pairing.left_out_count);
    for (sx_mode mode = 0; comparison->modes && mode < SX_MODE_COUNT; mode++)
        if (comparison->modes[mode].count > 0)
            sx_export_number(out, modes[mode], comparison->modes[mode].speedup.value);
    sx_export_text(out, "headline", comparison->answer.at[0]);
    sx_export_sentences(out, "answer", comparison->answer);
}

static void export_families(sx_document *document, const sx_comparisons *comparisons,
                            size_t pair_count) {
    family_record *records = SX_NEW(document->arena, family_record, pair_count);
    size_t count = 0;
    for (size_t m = 0; records && m < comparisons->count; m++) {
        sx_breakdown families = sx_breakdown_by_family(document->arena, &comparisons->at[m]);
        for (size_t f = 0; f < families.count; f++)
            records[count++] =
                (family_record){document->arena, &comparisons->at[m], &families.at[f]};
    }
    sx_export_records(document, write_family, records, count, sizeof *records, NULL);
}

/* Lists the pairs in `records`, unless that is NULL, and counts them. */
static size_t list_pairs(const sx_comparisons *comparisons, pair_record *records) {
    size_t total = 0;
    for (size_t m = 0, count; m < comparisons->count; m++) {
        const sx_comparison *parts = sx_comparison_parts(&comparisons->at[m], &count);
        for (const sx_comparison *part = parts; part < parts + count; part++)
            for (size_t i = 0; i < part->pairing.pair_count; i++, total++)
                if (records)
                    records[total] = (pair_record){part, &part->pairing.pairs[i]};
    }
    return total;
}

void sx_export_comparisons(sx_document *document, const sx_comparisons *comparisons) {
    size_t count = list_pairs(comparisons, NULL);
    pair_record *records = SX_NEW(document->arena, pair_record, count);
    if (!records)
        return;
    const sx_row empty = sx_row_empty();
    const pair_record blank = {&(sx_comparison){0}, &(sx_pair){.base = &empty, .other = &empty}};
    bool json = document->format == SX_AS_JSON;
    if (json) {
        fputs("{\"comparisons\": ", document->stream);
        sx_export_records(document, write_comparison, comparisons->at, comparisons->count,
                          sizeof(sx_comparison), NULL);
        fputs(",\n\"algorithms\": ", document->stream);
        export_families(document, comparisons, count);
        fputs(",\n\"pairs\": ", document->stream);
    }
    sx_export_records(document, write_pair, records, list_pairs(comparisons, records),
                      sizeof *records, &blank);
    if (json)
        fputs("}\n", document->stream);
}
