/* The tables of a comparison. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/compare/parts.h"

enum { MOST_LINES = 16 };

static const char *count_cell(sx_arena *arena, size_t count) {
    return count ? SX_PHRASE(arena, "%zu", count) : NULL;
}

static void add_headings(sx_tabular *table, const char *const *headings, size_t count) {
    for (size_t h = 0; h < count; h++)
        sx_tabular_heading(table, headings[h]);
}

static const sx_verdict verdict_order[] = {SX_FASTER, SX_SLOWER, SX_SAME, SX_UNSURE};

static void add_score_headings(sx_tabular *table) {
    add_headings(table, (const char *[]){"cells", "mean", "worst", "best"}, 4);
    for (size_t v = 0; v < SX_COUNT(verdict_order); v++)
        sx_tabular_heading(table, sx_verdict_name(verdict_order[v]));
}

static void add_score(sx_tabular *table, const sx_speedups *score) {
    sx_arena *arena = table->document->arena;
    sx_tabular_cell(table, count_cell(arena, score->count));
    sx_tabular_cell(table, sx_phrase_mean_speedup(arena, score));
    sx_tabular_cell(table, score->count ? sx_phrase_speedup(arena, score->worst) : NULL);
    sx_tabular_cell(table, score->count ? sx_phrase_speedup(arena, score->best) : NULL);
    for (size_t v = 0; v < SX_COUNT(verdict_order); v++)
        sx_tabular_cell(table, count_cell(arena, score->verdicts[verdict_order[v]]));
}

void sx_print_comparison_table(sx_document *document, const sx_comparisons *comparisons) {
    sx_say_heading(document, "Speedup of each side over its base (above 1 is faster):");
    sx_tabular table = {document, .key_count = 3};
    add_headings(&table, (const char *[]){"base", "other", "verdict"}, 3);
    add_score_headings(&table);
    for (size_t m = 0; m < comparisons->count; m++) {
        const sx_comparison *comparison = &comparisons->at[m];
        sx_tabular_cell(&table, comparison->base);
        sx_tabular_cell(&table, comparison->other);
        sx_tabular_cell(&table, sx_verdict_name(comparison->total.verdict));
        add_score(&table, &comparison->total);
    }
    sx_tabular_print(&table);
}

static void print_scores(sx_document *document, const sx_columns *keys, sx_breakdown scores) {
    sx_tabular table = sx_tabular_keyed(document, keys);
    add_score_headings(&table);
    for (const sx_speedups *score = scores.at; score < scores.at + scores.count; score++) {
        sx_tabular_keys(&table, score->worst->other, keys);
        add_score(&table, score);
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
    for (size_t f = 0; f < families.count; f++) {
        const sx_speedups *score = &families.at[f];
        double accuracy = NAN, objective = NAN;
        for (size_t i = 0; i < comparison->total.count; i++) {
            if (families.numbers[i] != f)
                continue;
            accuracy = fmin(accuracy, sx_accuracy_gain(&comparison->pairing.pairs[i]));
            objective = fmax(objective, sx_objective_excess(&comparison->pairing.pairs[i]));
        }
        sx_tabular_cell(table, backend);
        sx_tabular_cell(table, sx_phrase_family(arena, score->worst->other));
        sx_tabular_cell(table, count_cell(arena, score->count));
        sx_tabular_cell(table, sx_phrase_speedup(arena, score->worst));
        sx_tabular_cell(table, sx_phrase_mean_speedup(arena, score));
        sx_tabular_cell(table, sx_phrase_speedup(arena, score->best));
        sx_tabular_cell(table, points_cell(arena, accuracy));
        sx_tabular_cell(table, objective_cell(arena, objective));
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
        print_scores(document, &keys, sx_breakdown_by_family(document->arena, comparison));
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
    sx_breakdown scores = sx_breakdown_by(document->arena, comparison, &keys);
    if (keys.count == 0 || scores.count > 2 * (size_t)MOST_LINES)
        return;
    const char *names[SX_COUNT(keys.at)];
    for (size_t k = 0; k < keys.count; k++)
        names[k] = keys.at[k].name;
    sx_say_heading(document, "By %s:", sx_listed(document->arena, names, keys.count));
    print_scores(document, &keys, scores);
}

typedef struct {
    double rows, dims;
    uint32_t group;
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

/* Names the lines of the table by size, smallest first, and gives each shape its line. Many shapes
 * share lines, one for each power of ten. */
static size_t size_lines(sx_arena *arena, sx_breakdown sizes, const char **names, size_t *line_of) {
    shape *shapes = SX_NEW(arena, shape, sizes.count);
    if (!shapes)
        return 0;
    for (uint32_t g = 0; g < sizes.count; g++) {
        const sx_row *row = sizes.at[g].worst->other;
        shapes[g] = (shape){known(row->train_rows),
                            known(sx_row_number(row, sx_setting_column(SX_SETTING_DIMS))), g};
    }
    qsort(shapes, sizes.count, sizeof *shapes, by_size);
    size_t count = 0;
    for (const shape *at = shapes; at < shapes + sizes.count; at++) {
        const char *name =
            sizes.count <= MOST_LINES
                ? SX_PHRASE(arena, "%.0f x %.0f", at->rows, at->dims)
                : SX_PHRASE(arena, "up to %.0f", pow(10, ceil(log10(at->rows * at->dims))));
        if (count == 0 || strcmp(name, names[count - 1]) != 0)
            names[count++] = name;
        line_of[at->group] = count - 1;
    }
    return count;
}

void sx_print_by_size(sx_document *document, const sx_comparison *comparison) {
    sx_arena *arena = document->arena;
    const sx_columns size = {{SX_COLUMN(train_rows), SX_SETTING(DIMS)}, 2};
    sx_breakdown shapes = sx_breakdown_by(arena, comparison, &size);
    sx_breakdown families = sx_breakdown_by_family(arena, comparison);
    const char **names = SX_NEW(arena, const char *, shapes.count);
    size_t *line_of = SX_NEW(arena, size_t, shapes.count);
    size_t lines = arena->failed ? 0 : size_lines(arena, shapes, names, line_of);
    sx_speedups *grid = SX_ZEROS(arena, sx_speedups, lines * families.count);
    if (lines < 2 || !grid)
        return;
    for (size_t i = 0; i < comparison->total.count; i++)
        sx_speedups_add(&grid[line_of[shapes.numbers[i]] * families.count + families.numbers[i]],
                        &comparison->pairing.pairs[i], comparison->threshold);

    sx_say_heading(document, "By size:");
    sx_tabular table = {document, .key_count = 1};
    sx_tabular_heading(&table, "training rows x features");
    for (size_t f = 0; f < families.count; f++)
        sx_tabular_heading(&table, sx_phrase_family(arena, families.at[f].worst->other));
    for (size_t line = 0; line < lines; line++) {
        sx_tabular_cell(&table, names[line]);
        for (size_t f = 0; f < families.count; f++)
            sx_tabular_cell(&table,
                            sx_phrase_mean_speedup(arena, &grid[line * families.count + f]));
    }
    sx_tabular_print(&table);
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
        sx_tabular_cell(&table, sx_verdict_name(sx_pair_verdict(pair, comparison->threshold)));
        sx_tabular_cell(&table,
                        comparison->rivals ? points_cell(arena, sx_accuracy_gain(pair)) : NULL);
    }
    sx_tabular_print(&table);
}
