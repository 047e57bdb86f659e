/* The tables of a comparison. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/machines.h"
#include "report/compare/parts.h"

enum { MOST_LINES = 16 };

static const char *count_cell(sx_arena *arena, size_t count) {
    return count ? SX_PHRASE(arena, "%zu", count) : NULL;
}

static void add_headings(sx_tabular *table, const char *const *headings, size_t count) {
    for (size_t h = 0; h < count; h++)
        sx_tabular_heading(table, headings[h]);
}

static const char *marked_mean(sx_arena *arena, const sx_speedups *sum) {
    const char *mean = sx_phrase_mean_speedup(arena, sum);
    return mean && sum->verdict == SX_UNSURE ? sx_joined(arena, mean, "", "?") : mean;
}

static const sx_verdict verdict_order[] = {SX_FASTER, SX_SLOWER, SX_SAME, SX_UNSURE};

static void add_sum_headings(sx_tabular *table) {
    add_headings(table, (const char *[]){"cells", "mean", "worst", "best"}, 4);
    for (size_t v = 0; v < SX_COUNT(verdict_order); v++)
        sx_tabular_heading(table, sx_verdict_name(verdict_order[v]));
}

static void add_sum(sx_tabular *table, const sx_speedups *sum) {
    sx_arena *arena = table->document->arena;
    sx_tabular_cell(table, count_cell(arena, sum->count));
    sx_tabular_cell(table, sx_phrase_mean_speedup(arena, sum));
    sx_tabular_cell(table, sum->count ? sx_phrase_speedup(arena, sum->worst) : NULL);
    sx_tabular_cell(table, sum->count ? sx_phrase_speedup(arena, sum->best) : NULL);
    for (size_t v = 0; v < SX_COUNT(verdict_order); v++)
        sx_tabular_cell(table, count_cell(arena, sum->verdicts[verdict_order[v]]));
}

static const char *const mode_headings[SX_MODE_COUNT + 1] = {"one core", "all cores", "fits/s",
                                                             "sustained", "other"};

void sx_print_comparison_table(sx_document *document, const sx_comparisons *comparisons) {
    const sx_comparison *end = comparisons->at + comparisons->count;
    bool by_mode = true;
    for (const sx_comparison *one = comparisons->at; one < end; one++)
        by_mode &= one->modes != NULL;
    sx_say_heading(document,
                   "Speedup of each side over its base (above 1 is faster, ? is unsure):");
    sx_tabular table = {document, .key_count = by_mode ? 2 : 3};
    add_headings(&table, (const char *[]){"other", "base", "verdict"}, table.key_count);
    if (by_mode)
        add_headings(&table, mode_headings, SX_MODE_COUNT);
    else
        add_sum_headings(&table);
    for (const sx_comparison *one = comparisons->at; one < end; one++) {
        sx_tabular_cell(&table, one->other);
        sx_tabular_cell(&table, one->base);
        for (sx_mode mode = 0; by_mode && mode < SX_MODE_COUNT; mode++)
            sx_tabular_cell(&table, marked_mean(document->arena, &one->modes[mode]));
        if (!by_mode) {
            sx_tabular_cell(&table, sx_verdict_name(one->total.verdict));
            add_sum(&table, &one->total);
        }
    }
    sx_tabular_print(&table);
}

static void print_sums(sx_document *document, const sx_columns *keys, sx_breakdown sums) {
    sx_tabular table = sx_tabular_keyed(document, keys);
    add_sum_headings(&table);
    for (const sx_speedups *sum = sums.at; sum < sums.at + sums.count; sum++) {
        sx_tabular_keys(&table, sum->worst->other, keys);
        add_sum(&table, sum);
    }
    sx_tabular_print(&table);
}

static const char *points_cell(sx_arena *arena, double gain) {
    return isnan(gain) ? NULL : gain == 0 ? "=" : SX_PHRASE(arena, "%+.2f", 100 * gain);
}

static const char *objective_cell(sx_arena *arena, double excess) {
    return isnan(excess) ? NULL : fabs(excess) < 1e-9 ? "=" : SX_PHRASE(arena, "%+.0e", excess);
}

/* A line for each algorithm, with the worst of its pairs in accuracy and in objective. */
static void add_qualities(sx_tabular *table, const sx_comparison *comparison, const char *backend) {
    sx_arena *arena = table->document->arena;
    sx_breakdown families = sx_breakdown_by_family(arena, comparison);
    for (const sx_speedups *sum = families.at; sum < families.at + families.count; sum++) {
        sx_tabular_cell(table, backend);
        sx_tabular_cell(table, sx_phrase_family(arena, sum->worst->other));
        sx_tabular_cell(table, count_cell(arena, sum->count));
        sx_tabular_cell(table, sx_phrase_speedup(arena, sum->worst));
        sx_tabular_cell(table, sx_phrase_mean_speedup(arena, sum));
        sx_tabular_cell(table, sx_phrase_speedup(arena, sum->best));
        sx_tabular_cell(table, points_cell(arena, sum->least_accuracy_gain));
        sx_tabular_cell(table, objective_cell(arena, sum->most_objective_excess));
    }
}

static void print_qualities(sx_document *document, const sx_comparison *comparisons, size_t count) {
    static const char *const headings[] = {"backend", "algorithm", "cells",    "worst",
                                           "mean",    "best",      "accuracy", "objective"};
    sx_tabular table = {document, .key_count = 2};
    add_headings(&table, headings, SX_COUNT(headings));
    for (size_t m = 0; m < count; m++)
        add_qualities(&table, &comparisons[m], count > 1 ? comparisons[m].base : NULL);
    sx_tabular_print(&table);
}

void sx_print_by_algorithm(sx_document *document, const sx_comparison *comparison) {
    sx_columns keys = sx_columns_of(SX_FAMILY_SETTINGS);
    sx_say_heading(document, "Speedup of %s over %s (above 1 is faster):", comparison->other,
                   comparison->base);
    if (!comparison->rivals) {
        print_sums(document, &keys, sx_breakdown_by_family(document->arena, comparison));
        return;
    }
    print_qualities(document, comparison, 1);
    sx_say_item(document,
                "Quality is %s's less the rival's, in its worst cell: accuracy in points (+ is "
                "better), objective as a share (- is better).",
                comparison->other);
}

void sx_print_by_rival(sx_document *document, const sx_comparison *comparison) {
    if (comparison->rival_count < 2)
        return;
    sx_say_heading(document, "Over each backend, in the cells that it ran:");
    print_qualities(document, comparison->rivals, comparison->rival_count);
}

void sx_print_by_experiment(sx_document *document, const sx_comparison *comparison) {
    sx_columns keys = {{SX_COLUMN(experiment)}, 0};
    keys.count = sx_rows_vary(comparison->other_rows, keys.at[0]);
    keys.count +=
        sx_setting_columns(comparison->keys & SX_EXECUTION_SETTINGS, keys.at + keys.count);
    sx_breakdown sums = sx_breakdown_by(document->arena, comparison, &keys);
    if (keys.count == 0 || sums.count > 2 * (size_t)MOST_LINES)
        return;
    const char *names[SX_COUNT(keys.at)];
    for (size_t k = 0; k < keys.count; k++)
        names[k] = keys.at[k].name;
    sx_say_heading(document, "By %s:", sx_listed(document->arena, names, keys.count));
    print_sums(document, &keys, sums);
}

/* The mean speedup of the pairs that each line and each column have in common. */
static void print_grid(sx_document *document, const sx_comparison *comparison, const char *corner,
                       sx_named_groups lines, sx_named_groups columns) {
    sx_speedups *grid = SX_ZEROS(document->arena, sx_speedups, lines.count * columns.count);
    if (document->arena->failed)
        return;
    for (size_t i = 0; i < comparison->total.count; i++)
        sx_speedups_add(&grid[lines.of[i] * columns.count + columns.of[i]],
                        &comparison->pairing.pairs[i], comparison->threshold);
    sx_tabular table = {document, .key_count = 1};
    sx_tabular_heading(&table, corner);
    add_headings(&table, columns.names, columns.count);
    for (size_t line = 0; line < lines.count; line++) {
        sx_tabular_cell(&table, lines.names[line]);
        for (size_t c = 0; c < columns.count; c++)
            sx_tabular_cell(&table, marked_mean(document->arena, &grid[line * columns.count + c]));
    }
    sx_tabular_print(&table);
}

void sx_print_by_workload(sx_document *document, const sx_comparison *comparison) {
    sx_rows rows = comparison->other_rows;
    uint32_t *modes = SX_NEW(document->arena, uint32_t, rows.count);
    for (size_t i = 0; modes && i < rows.count; i++)
        modes[i] = sx_mode_of(rows.at[i]);
    sx_say_heading(document, "Speedup of %s (above 1 is faster, ? is unsure):", comparison->other);
    print_grid(document, comparison, "workload", sx_workloads_of(document->arena, rows),
               (sx_named_groups){modes, SX_COUNT(mode_headings), mode_headings});
}

typedef struct {
    double rows, dims;
    size_t pair;
} shape;

static int by_size(const void *a, const void *b) {
    const shape *x = a, *y = b;
    double difference = x->rows * x->dims - y->rows * y->dims;
    if (difference == 0)
        difference = x->rows - y->rows;
    return (difference > 0) - (difference < 0);
}

static double known(double count) {
    return count >= 1 && count < 1e12 ? count : 1;
}

/* Groups rows by their training data's shape, smallest first. Many shapes share groups, one for
 * each power of ten. */
static sx_named_groups sizes_of(sx_arena *arena, sx_rows rows) {
    const sx_columns size = {{SX_COLUMN(train_rows), SX_SETTING(DIMS)}, 2};
    bool few = sx_numbered(arena, rows, &size).count <= MOST_LINES;
    shape *shapes = SX_NEW(arena, shape, rows.count);
    const char **names = SX_NEW(arena, const char *, rows.count);
    uint32_t *numbers = SX_NEW(arena, uint32_t, rows.count), count = 0;
    if (arena->failed)
        return (sx_named_groups){0};
    for (size_t i = 0; i < rows.count; i++)
        shapes[i] = (shape){known(rows.at[i]->train_rows),
                            known(sx_row_number(rows.at[i], SX_SETTING(DIMS))), i};
    qsort(shapes, rows.count, sizeof *shapes, by_size);
    for (const shape *at = shapes; at < shapes + rows.count; at++) {
        const char *name =
            few ? SX_PHRASE(arena, "%.0f x %.0f", at->rows, at->dims)
                : SX_PHRASE(arena, "up to %.0f", pow(10, ceil(log10(at->rows * at->dims))));
        if (count == 0 || strcmp(name, names[count - 1]) != 0)
            names[count++] = name;
        numbers[at->pair] = count - 1;
    }
    return (sx_named_groups){numbers, count, names};
}

void sx_print_by_size(sx_document *document, const sx_comparison *comparison) {
    sx_arena *arena = document->arena;
    sx_named_groups sizes = sizes_of(arena, comparison->other_rows);
    sx_breakdown families = sx_breakdown_by_family(arena, comparison);
    const char **names = SX_NEW(arena, const char *, families.count);
    if (sizes.count < 2 || !names)
        return;
    for (size_t f = 0; f < families.count; f++)
        names[f] = sx_phrase_family(arena, families.at[f].worst->other);
    sx_say_heading(document, "By size (? is unsure):");
    print_grid(document, comparison, "training rows x features", sizes,
               (sx_named_groups){families.numbers, families.count, names});
}

static const char *time_cell(sx_arena *arena, const sx_row *row) {
    if (!sx_row_finished(row))
        return "timeout";
    return sx_joined(arena, sx_or_empty(sx_phrase_measure(arena, SX_COLUMN(fit_s), row->fit_s)), "",
                     row->status == SX_ROW_LIMIT ? "*" : "");
}

void sx_print_cells(sx_document *document, const sx_comparison *comparison) {
    static const char *const headings[] = {"rival",   "base",    "other",
                                           "speedup", "verdict", "accuracy"};
    sx_arena *arena = document->arena;
    sx_columns keys = sx_columns_of(comparison->keys);
    sx_say_heading(document, "Cell by cell (* stopped at a limit):");
    sx_tabular table = sx_tabular_keyed(document, &keys);
    table.key_count++;
    add_headings(&table, headings, SX_COUNT(headings));
    for (size_t i = 0; i < comparison->total.count; i++) {
        const sx_pair *pair = &comparison->pairing.pairs[i];
        sx_tabular_keys(&table, pair->other, &keys);
        sx_tabular_cell(&table,
                        comparison->rivals ? pair->base->settings[SX_SETTING_BACKEND] : NULL);
        sx_tabular_cell(&table, time_cell(arena, pair->base));
        sx_tabular_cell(&table, time_cell(arena, pair->other));
        sx_tabular_cell(&table, sx_phrase_speedup(arena, pair));
        sx_tabular_cell(&table,
                        sx_verdict_name(sx_verdict_of(pair->speedup, comparison->threshold)));
        sx_tabular_cell(&table,
                        comparison->rivals ? points_cell(arena, sx_accuracy_gain(pair)) : NULL);
    }
    sx_tabular_print(&table);
}
