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

static void write_pair(sx_export *out, const void *record) {
    static const char *const bounds[] = {NULL, "at least", "at most"};
    const sx_comparison *comparison = ((const pair_record *)record)->comparison;
    const sx_pair *pair = ((const pair_record *)record)->pair;
    sx_export_text(out, "cell", pair->base->cell);
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        sx_export_column(out, pair->base, sx_setting_column(id));
    write_speedup(out, comparison, pair->speedup);
    sx_export_text(out, "same_work", sx_same_work_name(pair->same_work));
    sx_export_text(out, "verdict", sx_verdict_name(sx_pair_verdict(pair, comparison->threshold)));
    sx_export_text(out, "bound", bounds[pair->bound]);
    sx_export_number(out, "base_s", pair->base->fit_s);
    sx_export_number(out, "other_s", pair->other->fit_s);
    sx_export_number(out, "accuracy_gain", sx_accuracy_gain(pair));
    sx_export_text(out, "experiment", pair->base->experiment);
    sx_export_text(out, "other_cell", pair->other->cell);
    sx_export_number(out, "speedup_all", pair->speedup_all);
}

static void write_comparison(sx_export *out, const void *record) {
    const sx_comparison *comparison = record;
    const sx_speedups *total = &comparison->total;
    write_speedup(out, comparison, total->count ? total->speedup : (sx_estimate){NAN, NAN, NAN});
    sx_export_text(out, "verdict",
                   total->verdict == SX_UNSURE ? "inconclusive" : sx_verdict_name(total->verdict));
    sx_export_number(out, "cells", (double)total->count);
    for (sx_verdict verdict = 0; verdict < SX_VERDICT_COUNT; verdict++)
        sx_export_number(out, sx_verdict_name(verdict), (double)total->verdicts[verdict]);
    sx_export_number(out, "different_work", (double)total->works[SX_WORK_DIFFERENT]);
    sx_export_number(out, "left_out", (double)comparison->pairing.left_out_count);
    sx_export_text(out, "headline", comparison->answer.at[0]);
    sx_export_sentences(out, "answer", comparison->answer);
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
    pair_record *records = SX_NEW(document->arena, pair_record, list_pairs(comparisons, NULL));
    if (!records)
        return;
    const sx_row empty = sx_row_empty();
    const pair_record blank = {&(sx_comparison){0}, &(sx_pair){.base = &empty, .other = &empty}};
    bool json = document->format == SX_AS_JSON;
    if (json) {
        fputs("{\"comparisons\": ", document->stream);
        sx_export_records(document, write_comparison, comparisons->at, comparisons->count,
                          sizeof(sx_comparison), NULL);
        fputs(",\n\"pairs\": ", document->stream);
    }
    sx_export_records(document, write_pair, records, list_pairs(comparisons, records),
                      sizeof *records, &blank);
    if (json)
        fputs("}\n", document->stream);
}
