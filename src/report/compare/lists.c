/* The lists of a comparison: what differed, and what was left out. */
#include <math.h>
#include <string.h>

#include "report/compare/parts.h"

enum { MOST_ITEMS = 5 };

static const char *fact_difference(sx_arena *arena, const sx_comparison *comparison,
                                   sx_column column) {
    const char *base = sx_phrase_values(arena, comparison->base_rows, column);
    const char *other = sx_phrase_values(arena, comparison->other_rows, column);
    if (strcmp(base, other) == 0)
        return "";
    return SX_PHRASE(arena, "%s -> %s", *base ? base : "(none)", *other ? other : "(none)");
}

/* Measurements never quite agree, so they count only beyond the threshold. */
static const char *measure_difference(sx_arena *arena, const sx_comparison *comparison,
                                      sx_column column) {
    sx_tally base = sx_rows_tally(comparison->base_rows, column);
    sx_tally other = sx_rows_tally(comparison->other_rows, column);
    if (!(fabs(log(sx_tally_mean(&base) / sx_tally_mean(&other))) > log1p(comparison->threshold)))
        return "";
    return SX_PHRASE(arena, "%s -> %s", sx_phrase_measure(arena, column, base.mean),
                     sx_phrase_measure(arena, column, other.mean));
}

static void print_warnings(sx_document *document, const char *name, sx_rows rows) {
    const char *warnings = sx_phrase_warnings(document->arena, rows);
    if (*warnings)
        sx_say_item(document, "Warnings for %s: %s.", name, warnings);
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
    sx_say_heading(document, "What differed (%s -> %s):", comparison->base, comparison->other);
    size_t found = 0;
    for (const sx_column *column = columns; column < columns + SX_COUNT(columns); column++) {
        bool measured = sx_column_holds_number(*column) && column->type != SX_COLUMN_COUNT;
        const char *difference =
            (measured ? measure_difference : fact_difference)(document->arena, comparison, *column);
        if (*difference)
            sx_say_item(document, "%s: %s", column->name, difference);
        found += *difference != '\0';
    }
    if (found == 0)
        sx_say_item(document, "Nothing in the machine, build or threads on record.");
    print_warnings(document, comparison->base, comparison->base_rows);
    print_warnings(document, comparison->other, comparison->other_rows);
}

void sx_print_other_work(sx_document *document, const sx_comparison *comparison, size_t most) {
    size_t pairs = comparison->pairing.pair_count, shown = 0;
    size_t count = comparison->total.works[SX_WORK_DIFFERENT] + pairs - comparison->total.count;
    if (count > 0)
        sx_say_heading(document, "Different work%s:", count > most ? ", among others" : "");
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
        sx_say_item(document, "%s: %s", cell, cause);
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

typedef struct {
    const char *text;
    const sx_row *example;
    size_t count;
} reason;

/* Adds to `reasons`, of which those past `most` share the last. */
static void count_reasons(sx_arena *arena, const sx_comparison *comparison, bool expect_all,
                          reason *reasons, size_t most) {
    for (size_t i = 0; i < comparison->pairing.left_out_count; i++) {
        const sx_unpaired *cell = &comparison->pairing.left_out[i];
        if (!expect_all && (!cell->base || !cell->other))
            continue;
        const char *text = reason_of(arena, comparison, cell);
        size_t r = 0;
        while (r < most && reasons[r].text && strcmp(reasons[r].text, text) != 0)
            r++;
        if (reasons[r].count++ == 0)
            reasons[r].example = cell->base ? cell->base : cell->other;
        reasons[r].text = r < most ? text : "for other reasons";
    }
}

/* Among several rivals, none is expected to have every cell. */
void sx_print_left_out(sx_document *document, const sx_comparison *comparison, size_t most) {
    reason reasons[MOST_ITEMS + 1] = {0};
    size_t count;
    const sx_comparison *parts = sx_comparison_parts(comparison, &count);
    for (size_t p = 0; p < count; p++)
        count_reasons(document->arena, &parts[p], count == 1, reasons, sx_min(most, MOST_ITEMS));
    if (reasons[0].count > 0)
        sx_say_heading(document, "Left out:");
    for (const reason *one = reasons; one < reasons + SX_COUNT(reasons) && one->count > 0; one++)
        sx_say_item(document, "%zu %s (%s%s, %s)", one->count, one->text,
                    one->count > 1 ? "such as " : "", one->example->cell,
                    sx_phrase_settings(document->arena, one->example,
                                       SX_ONLY(ROWS) | SX_ONLY(DIMS) | SX_ONLY(ALGORITHM)));
}
