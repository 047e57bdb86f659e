/* The lists of a comparison: what differed, and what was left out. */
#include <math.h>
#include <string.h>

#include "report/compare/parts.h"

/* Measurements never quite agree, so they count only beyond the threshold. "" if the sides agree.
 */
static const char *difference_in(sx_arena *arena, const sx_comparison *comparison,
                                 sx_column column) {
    if (sx_column_holds_number(column) && column.type != SX_COLUMN_COUNT) {
        double base = sx_rows_mean(comparison->base_rows, column);
        double other = sx_rows_mean(comparison->other_rows, column);
        if (!(fabs(log(base / other)) > log1p(comparison->threshold)))
            return "";
        return SX_PHRASE(arena, "%s -> %s", sx_phrase_measure(arena, column, base),
                         sx_phrase_measure(arena, column, other));
    }
    const char *base = sx_phrase_values(arena, comparison->base_rows, column);
    const char *other = sx_phrase_values(arena, comparison->other_rows, column);
    if (strcmp(base, other) == 0)
        return "";
    return SX_PHRASE(arena, "%s -> %s", *base ? base : "(none)", *other ? other : "(none)");
}

static void print_warnings(sx_document *document, const char *name, sx_rows rows) {
    const char *warnings = sx_phrase_warnings(document->arena, rows);
    if (*warnings)
        sx_say(document, SX_ITEM, "Warnings for %s: %s.", name, warnings);
}

void sx_print_differences(sx_document *document, const sx_comparison *comparison) {
    const sx_column columns[] = {SX_COLUMN(power),        SX_COLUMN(cpu),
                                 SX_COLUMN(cores),        SX_COLUMN(efficiency_cores),
                                 SX_COLUMN(peak_gflops),  SX_COLUMN(bandwidth_gbs),
                                 SX_SETTING(BACKEND),     SX_SETTING(ISA),
                                 SX_COLUMN(isa_used),     SX_SETTING(STEPS),
                                 SX_SETTING(CACHE),       SX_SETTING(THREADS),
                                 SX_COLUMN(threads_used), SX_COLUMN(jobs),
                                 SX_COLUMN(sampling),     SX_COLUMN(disturbed),
                                 SX_COLUMN(probe_s),      SX_COLUMN(barrier_s),
                                 SX_COLUMN(slowdown),     SX_COLUMN(governor),
                                 SX_COLUMN(blas),         SX_COLUMN(compiler),
                                 SX_COLUMN(os),           SX_COLUMN(version)};
    sx_say(document, SX_HEADING, "What differed (%s -> %s):", comparison->base, comparison->other);
    size_t found = 0;
    for (const sx_column *column = columns; column < columns + SX_COUNT(columns); column++) {
        const char *difference = difference_in(document->arena, comparison, *column);
        if (*difference)
            sx_say(document, SX_ITEM, "%s: %s", column->name, difference);
        found += *difference != '\0';
    }
    if (found == 0)
        sx_say(document, SX_ITEM, "Nothing in the machine, build or threads on record.");
    print_warnings(document, comparison->base, comparison->base_rows);
    print_warnings(document, comparison->other, comparison->other_rows);
}

void sx_print_other_work(sx_document *document, const sx_comparison *comparison, size_t most) {
    size_t pairs = comparison->pairing.pair_count, shown = 0;
    size_t count = comparison->total.works[SX_WORK_DIFFERENT] + pairs - comparison->total.count;
    if (count > 0)
        sx_say(document, SX_HEADING, "Different work%s:", count > most ? ", among others" : "");
    for (size_t i = 0; i < pairs && shown < most; i++) {
        const sx_pair *pair = &comparison->pairing.pairs[i];
        if (pair->same_work != SX_WORK_DIFFERENT)
            continue;
        const char *cause = "the models differ";
        if (!sx_rows_agree(pair->base, pair->other, SX_COLUMN(data_hash)))
            cause = "the data differs";
        else if (!isnan(pair->base->objective) && pair->base->status != pair->other->status)
            cause = "only one converged";
        else if (!isnan(pair->base->objective) && pair->base->status == SX_ROW_LIMIT)
            cause = "neither converged";
        const char *cell =
            i < comparison->total.count
                ? sx_phrase_pair(document->arena, comparison, pair)
                : sx_phrase_settings(document->arena, pair->other,
                                     comparison->keys | SX_ONLY(DATA) | SX_ONLY(ALGORITHM));
        sx_say(document, SX_ITEM, "%s: %s", cell, cause);
        shown++;
    }
}

static const char *reason_of(sx_arena *arena, const sx_comparison *comparison,
                             const sx_unpaired *cell) {
    if (!cell->base || !cell->other)
        return sx_joined(arena, "missing from", " ",
                         cell->base ? comparison->other : comparison->base);
    if (cell->base->status == SX_ROW_TIMEOUT && cell->other->status == SX_ROW_TIMEOUT)
        return SX_PHRASE(arena, "timed out on both %s and %s", comparison->base, comparison->other);
    bool other_worse = cell->other->status >= cell->base->status;
    const sx_row *row = other_worse ? cell->other : cell->base;
    return SX_PHRASE(arena, "%s on %s%s%s", sx_row_status_name(row->status),
                     other_worse ? comparison->other : comparison->base, row->note ? ": " : "",
                     sx_or_empty(row->note));
}

/* Among several rivals, none is expected to have every cell. */
void sx_print_left_out(sx_document *document, const sx_comparison *comparison, size_t most) {
    sx_arena *arena = document->arena;
    const sx_comparison *parts = comparison->rivals ? comparison->rivals : comparison;
    sx_texts reasons = {0};
    const sx_row **examples = SX_NEW(arena, const sx_row *, most + 1);
    size_t *counts = SX_ZEROS(arena, size_t, most + 1),
           part_count = sx_max(comparison->rival_count, 1);
    for (const sx_comparison *part = parts; part < parts + part_count; part++)
        for (size_t i = 0; i < part->pairing.left_out_count && !arena->failed; i++) {
            const sx_unpaired *cell = &part->pairing.left_out[i];
            if (part_count > 1 && (!cell->base || !cell->other))
                continue;
            size_t r = sx_min(sx_place_of(&reasons, arena, reason_of(arena, part, cell)), most);
            if (counts[r]++ == 0)
                examples[r] = cell->base ? cell->base : cell->other;
        }
    if (reasons.count > 0)
        sx_say(document, SX_HEADING, "Left out:");
    for (size_t r = 0; r < sx_min(reasons.count, most + 1); r++)
        sx_say(document, SX_ITEM, "%zu %s (%s%s, %s)", counts[r],
               r < most ? reasons.at[r] : "for other reasons", counts[r] > 1 ? "such as " : "",
               examples[r]->cell,
               sx_phrase_settings(arena, examples[r],
                                  SX_ONLY(ROWS) | SX_ONLY(DIMS) | SX_ONLY(ALGORITHM)));
}
