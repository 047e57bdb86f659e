/* The tables of a comparison. */
#include <math.h>

#include "analysis/machines.h"
#include "report/compare/parts.h"

enum { MOST_LINES = 32 };

static const char *const mode_headings[SX_MODE_COUNT + 1] = {"one core", "all cores", "fits/s",
                                                             "sustained", "other"};

static const char *count_cell(sx_arena *arena, size_t count) {
    return count ? SX_PHRASE(arena, "%zu", count) : NULL;
}

static const char *points_cell(sx_arena *arena, double gain) {
    return isnan(gain) ? NULL : gain == 0 ? "=" : SX_PHRASE(arena, "%+.2f", 100 * gain);
}

static const char *objective_cell(sx_arena *arena, double excess) {
    return isnan(excess) ? NULL : fabs(excess) < 1e-9 ? "=" : SX_PHRASE(arena, "%+.0e", excess);
}

static const char *marked_mean(sx_arena *arena, const sx_speedups *sum) {
    const char *mean = sx_phrase_mean_speedup(arena, sum);
    return mean && sum->verdict == SX_UNSURE ? sx_joined(arena, mean, "", "?") : mean;
}

/* There is room for either the counts of verdicts or the worst differences in quality. */
static void add_sum(sx_tabular *table, const sx_speedups *sum, bool quality) {
    static const sx_verdict verdicts[] = {SX_FASTER, SX_SLOWER, SX_SAME, SX_UNSURE};
    sx_arena *arena = table->document->arena;
    sx_tabular_cell(table, "cells", count_cell(arena, sum->count));
    sx_tabular_cell(table, "worst", sx_phrase_speedup(arena, sum->worst));
    sx_tabular_cell(table, "mean", marked_mean(arena, sum));
    sx_tabular_cell(table, "best", sx_phrase_speedup(arena, sum->best));
    for (size_t v = 0; v < SX_COUNT(verdicts) && !quality; v++)
        sx_tabular_cell(table, sx_verdict_name(verdicts[v]),
                        count_cell(arena, sum->verdicts[verdicts[v]]));
    if (quality) {
        sx_tabular_cell(table, "accuracy", points_cell(arena, sum->least_accuracy_gain));
        sx_tabular_cell(table, "objective", objective_cell(arena, sum->most_objective_excess));
    }
}

void sx_print_comparison_table(sx_document *document, const sx_comparisons *comparisons) {
    const sx_comparison *end = comparisons->at + comparisons->count;
    bool by_mode = true;
    for (const sx_comparison *one = comparisons->at; one < end; one++)
        by_mode &= one->modes != NULL;
    sx_say(document, SX_HEADING, "Speedup over each base (? is unsure):");
    sx_tabular table = {.document = document};
    for (const sx_comparison *one = comparisons->at; one < end; one++) {
        sx_tabular_line(&table, NULL, NULL);
        sx_tabular_key(&table, "other", one->other);
        sx_tabular_key(&table, "base", one->base);
        for (sx_mode mode = 0; by_mode && mode < SX_MODE_COUNT; mode++)
            sx_tabular_cell(&table, mode_headings[mode],
                            marked_mean(document->arena, &one->modes[mode]));
        if (!by_mode)
            add_sum(&table, &one->total, false);
    }
    sx_tabular_print(&table);
}

void sx_print_by_algorithm(sx_document *document, const sx_comparison *comparison, bool by_rival) {
    sx_arena *arena = document->arena;
    size_t count = by_rival ? comparison->rival_count : 1;
    const sx_comparison *parts = by_rival ? comparison->rivals : comparison;
    sx_say(document, SX_HEADING, "Speedup of %s by %s (? is unsure):", comparison->other,
           by_rival ? "rival" : "algorithm");
    sx_tabular table = {.document = document};
    for (const sx_comparison *part = parts; part < parts + count; part++) {
        sx_breakdown families = sx_breakdown_by(arena, part, SX_FAMILY_SETTINGS);
        for (const sx_speedups *sum = families.at; sum < families.at + families.count; sum++) {
            sx_tabular_line(&table, NULL, NULL);
            sx_tabular_key(&table, "backend", by_rival ? part->base : NULL);
            sx_tabular_key(&table, "algorithm", sx_phrase_family(arena, sum->worst->other));
            add_sum(&table, sum, comparison->rivals);
        }
    }
    sx_tabular_print(&table);
    if (comparison->rivals && !by_rival)
        sx_say(document, SX_ITEM,
               "Quality is %s's less the rival's, in its worst cell: accuracy in points (+ is "
               "better), objective as a share (- is better).",
               comparison->other);
}

/* The mean speedup of the pairs that each line and each column have in common. */
static void print_grid(sx_document *document, const sx_comparison *comparison, const char *corner,
                       sx_numbering lines, sx_numbering columns) {
    sx_speedups *grid = SX_ZEROS(document->arena, sx_speedups, lines.count * columns.count);
    if (document->arena->failed || !columns.names)
        return;
    for (size_t i = 0; i < comparison->total.count; i++)
        sx_speedups_add(&grid[lines.of[i] * columns.count + columns.of[i]],
                        &comparison->pairing.pairs[i], comparison->threshold);
    sx_say(document, SX_HEADING, "Speedup of %s by %s (? is unsure):", comparison->other, corner);
    sx_tabular table = {.document = document};
    for (size_t line = 0; line < lines.count; line++) {
        sx_tabular_line(&table, NULL, NULL);
        sx_tabular_key(&table, corner, lines.names[line]);
        for (size_t c = 0; c < columns.count; c++)
            sx_tabular_cell(&table, columns.names[c],
                            marked_mean(document->arena, &grid[line * columns.count + c]));
    }
    sx_tabular_print(&table);
}

void sx_print_by_workload(sx_document *document, const sx_comparison *comparison) {
    sx_rows rows = comparison->other_rows;
    uint32_t *modes = SX_NEW(document->arena, uint32_t, rows.count);
    for (size_t i = 0; modes && i < rows.count; i++)
        modes[i] = sx_mode_of(rows.at[i]);
    print_grid(document, comparison, "workload", sx_workloads_of(document->arena, rows),
               (sx_numbering){modes, SX_COUNT(mode_headings), mode_headings});
}

/* The rows' values in a column, in the order of sx_values. */
static sx_numbering values_of(sx_arena *arena, sx_rows rows, sx_column column) {
    sx_groups values = sx_values(arena, rows, column);
    const char **names = SX_NEW(arena, const char *, values.count);
    uint32_t *numbers = SX_ZEROS(arena, uint32_t, rows.count);
    if (arena->failed || values.count > MOST_LINES)
        return (sx_numbering){0};
    for (uint32_t v = 0; v < values.count; v++) {
        const char *name = sx_phrase_key(values.at[v].at[0], column);
        names[v] = name ? name : "(none)";
        for (size_t i = 0; i < rows.count; i++)
            numbers[i] = sx_rows_agree(rows.at[i], values.at[v].at[0], column) ? v : numbers[i];
    }
    return (sx_numbering){numbers, values.count, names};
}

void sx_print_by_settings(sx_document *document, const sx_comparison *comparison) {
    sx_arena *arena = document->arena;
    sx_breakdown families = sx_breakdown_by(arena, comparison, SX_FAMILY_SETTINGS);
    const char **names = SX_NEW(arena, const char *, families.count);
    for (size_t f = 0; names && f < families.count; f++)
        names[f] = sx_phrase_family(arena, families.at[f].worst->other);
    sx_columns keys =
        sx_columns_and(SX_COLUMNS(SX_COLUMN(experiment)),
                       comparison->keys & ~(SX_FAMILY_SETTINGS | SX_REPLICATE_SETTINGS));
    for (const sx_column *key = keys.at; key < keys.at + keys.count; key++) {
        sx_numbering lines = values_of(arena, comparison->other_rows, *key);
        if (lines.count > 1)
            print_grid(document, comparison, key->name, lines,
                       (sx_numbering){families.numbers, families.count, names});
    }
}

static const char *time_cell(sx_arena *arena, const sx_row *row) {
    if (!sx_row_finished(row))
        return "timeout";
    return sx_joined(arena, sx_or_empty(sx_phrase_measure(arena, SX_COLUMN(fit_s), row->fit_s)), "",
                     row->status == SX_ROW_LIMIT ? "*" : "");
}

static void print_cells_of(sx_document *document, const sx_comparison *comparison, sx_rows rows) {
    sx_arena *arena = document->arena;
    sx_columns keys = sx_columns_of(sx_distinguishing_settings(arena, rows, sx_cell_settings()));
    sx_say(document, SX_HEADING, "%s (* stopped at a limit):",
           sx_joined(arena, "Cell by cell", " in ", sx_or_empty(rows.at[0]->experiment)));
    sx_tabular table = {.document = document};
    for (size_t i = 0; i < comparison->total.count; i++) {
        const sx_pair *pair = &comparison->pairing.pairs[i];
        bool rivals = comparison->rivals;
        if (!sx_rows_agree(pair->other, rows.at[0], SX_COLUMN(experiment)))
            continue;
        sx_tabular_line(&table, pair->other, &keys);
        sx_tabular_key(&table, "rival", rivals ? pair->base->settings[SX_SETTING_BACKEND] : NULL);
        sx_tabular_cell(&table, "base", time_cell(arena, pair->base));
        sx_tabular_cell(&table, "other", time_cell(arena, pair->other));
        sx_tabular_cell(&table, "speedup", sx_phrase_speedup(arena, pair));
        sx_tabular_cell(&table, "verdict",
                        sx_verdict_name(sx_verdict_of(pair->speedup, comparison->threshold)));
        sx_tabular_cell(&table, "accuracy",
                        rivals ? points_cell(arena, sx_accuracy_gain(pair)) : NULL);
    }
    sx_tabular_print(&table);
}

void sx_print_cells(sx_document *document, const sx_comparison *comparison) {
    sx_groups experiments =
        sx_values(document->arena, comparison->other_rows, SX_COLUMN(experiment));
    for (size_t e = 0; e < experiments.count; e++)
        print_cells_of(document, comparison, experiments.at[e]);
}
