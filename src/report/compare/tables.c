/* The tables of a comparison. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/compare/parts.h"

enum { MOST_LINES = 16 };

static const char *count_cell(sx_arena *arena, size_t count) {
    return count ? SX_PHRASE(arena, "%zu", count) : NULL;
}

static void print_scores(const sx_view *view, const sx_column *keys, size_t key_count,
                         sx_scoreboard board) {
    static const char *const headings[] = {"cells", "mean", "worst", "best"};
    const sx_verdict verdicts[] = {SX_FASTER, SX_SLOWER, SX_SAME, SX_UNSURE};
    sx_terminal *terminal = view->terminal;
    sx_arena *arena = view->arena;
    sx_terminal_table table = {.terminal = terminal,
                               .column_count = key_count + SX_COUNT(headings) + SX_COUNT(verdicts),
                               .key_count = key_count};
    for (size_t k = 0; k < key_count; k++)
        sx_terminal_cell(&table, keys[k].name);
    for (size_t h = 0; h < SX_COUNT(headings); h++)
        sx_terminal_cell(&table, headings[h]);
    for (size_t v = 0; v < SX_COUNT(verdicts); v++)
        sx_terminal_cell(&table, sx_verdict_name(verdicts[v]));
    for (const sx_score *score = board.at; score < board.at + board.count; score++) {
        for (size_t k = 0; k < key_count; k++)
            sx_terminal_cell(&table, sx_held_text(score->worst->other, keys[k]));
        sx_terminal_cell(&table, count_cell(arena, score->logs.count));
        sx_terminal_cell(&table, sx_phrase_score(arena, score));
        sx_terminal_cell(&table, sx_phrase_speedup(arena, score->worst));
        sx_terminal_cell(&table, sx_phrase_speedup(arena, score->best));
        for (size_t v = 0; v < SX_COUNT(verdicts); v++)
            sx_terminal_cell(&table, count_cell(arena, score->verdicts[verdicts[v]]));
    }
    sx_terminal_table_print(&table);
}

void sx_print_by_algorithm(const sx_view *view) {
    sx_column keys[2];
    size_t count = sx_setting_columns(SX_ONLY(ALGORITHM) | SX_ONLY(KERNEL), keys);
    sx_terminal_heading(view->terminal, "Speedup of %s over %s (above 1 is faster), by algorithm:",
                        view->matchup->other, view->matchup->base);
    print_scores(view, keys, count, sx_view_families(view));
}

void sx_print_by_way(const sx_view *view) {
    const sx_setting_set ways =
        SX_ONLY(BACKEND) | SX_ONLY(ISA) | SX_ONLY(COPIES) | SX_ONLY(THREADS);
    sx_column keys[5] = {SX_COLUMN(experiment)};
    size_t count = sx_rows_vary(view->other_rows, keys[0]);
    count += sx_setting_columns(view->telling & ways, keys + count);
    if (count == 0)
        return;
    sx_scoreboard board = sx_view_scores(view, keys, count);
    if (board.count > 2 * (size_t)MOST_LINES)
        return;
    const char *names[SX_COUNT(keys)];
    for (size_t k = 0; k < count; k++)
        names[k] = keys[k].name;
    sx_terminal_heading(view->terminal, "By %s:", sx_listed(view->arena, names, count));
    print_scores(view, keys, count, board);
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
static size_t size_lines(sx_arena *arena, sx_scoreboard board, const char **names,
                         size_t *line_of) {
    shape *shapes = SX_NEW(arena, shape, board.count);
    if (!shapes)
        return 0;
    for (uint32_t g = 0; g < board.count; g++) {
        const sx_row *row = board.at[g].worst->other;
        shapes[g] = (shape){known(row->train_rows),
                            known(sx_row_number(row, sx_setting_column(SX_SETTING_DIMS))), g};
    }
    qsort(shapes, board.count, sizeof *shapes, by_size);
    size_t count = 0;
    for (const shape *at = shapes; at < shapes + board.count; at++) {
        const char *name =
            board.count <= MOST_LINES
                ? SX_PHRASE(arena, "%.0f x %.0f", at->rows, at->dims)
                : SX_PHRASE(arena, "up to %.0f", pow(10, ceil(log10(at->rows * at->dims))));
        if (count == 0 || strcmp(name, names[count - 1]) != 0)
            names[count++] = name;
        line_of[at->group] = count - 1;
    }
    return count;
}

void sx_print_by_size(const sx_view *view) {
    sx_terminal *terminal = view->terminal;
    sx_arena *arena = view->arena;
    const sx_column size[] = {SX_COLUMN(train_rows), sx_setting_column(SX_SETTING_DIMS)};
    sx_scoreboard shapes = sx_view_scores(view, size, SX_COUNT(size));
    sx_scoreboard families = sx_view_families(view);
    const char **names = SX_NEW(arena, const char *, shapes.count);
    size_t *line_of = SX_NEW(arena, size_t, shapes.count);
    size_t lines = arena->failed ? 0 : size_lines(arena, shapes, names, line_of);
    sx_score *grid = SX_ZEROS(arena, sx_score, lines * families.count);
    if (lines < 2 || !grid)
        return;
    for (size_t i = 0; i < view->other_rows.count; i++)
        sx_score_add(&grid[line_of[shapes.numbers[i]] * families.count + families.numbers[i]],
                     &view->matchup->pairing.pairs[i], view->threshold);

    sx_terminal_heading(terminal, "By size:");
    sx_terminal_table table = {
        .terminal = terminal, .column_count = 1 + families.count, .key_count = 1};
    sx_terminal_cell(&table, "training rows x features");
    for (size_t f = 0; f < families.count; f++)
        sx_terminal_cell(&table, sx_phrase_family(arena, families.at[f].worst->other));
    for (size_t line = 0; line < lines; line++) {
        sx_terminal_cell(&table, names[line]);
        for (size_t f = 0; f < families.count; f++)
            sx_terminal_cell(&table, sx_phrase_score(arena, &grid[line * families.count + f]));
    }
    sx_terminal_table_print(&table);
}

static const char *time_cell(sx_arena *arena, const sx_row *row, sx_column time) {
    return sx_row_finished(row) ? sx_phrase_measure(arena, time, row->fit_s) : "timeout";
}

static void add_cell(sx_terminal_table *table, const sx_view *view, const sx_pair *pair,
                     bool with_rival, sx_column time) {
    sx_arena *arena = view->arena;
    sx_terminal_cell(table, with_rival ? pair->base->settings[SX_SETTING_BACKEND] : NULL);
    sx_terminal_cell(table, time_cell(arena, pair->base, time));
    sx_terminal_cell(table, time_cell(arena, pair->other, time));
    sx_terminal_cell(table, sx_phrase_speedup(arena, pair));
    sx_terminal_cell(table, with_rival ? sx_phrase_points(arena, sx_accuracy_gain(pair))
                                       : sx_verdict_name(sx_pair_verdict(pair, view->threshold)));
}

void sx_print_cells(const sx_view *view, bool with_rival) {
    const char *const headings[] = {"rival", with_rival ? "its time" : "base",
                                    with_rival ? view->matchup->other : "other", "speedup",
                                    with_rival ? "accuracy" : "verdict"};
    sx_column keys[SX_SETTING_COUNT], time = SX_COLUMN(fit_s);
    size_t key_count = sx_setting_columns(view->telling, keys);
    sx_terminal_heading(view->terminal, "Cell by cell:");
    sx_terminal_table table = {.terminal = view->terminal,
                               .column_count = key_count + SX_COUNT(headings),
                               .key_count = key_count};
    for (size_t k = 0; k < key_count; k++)
        sx_terminal_cell(&table, keys[k].name);
    for (size_t h = 0; h < SX_COUNT(headings); h++)
        sx_terminal_cell(&table, headings[h]);
    for (size_t i = 0; i < view->other_rows.count; i++) {
        for (size_t k = 0; k < key_count; k++)
            sx_terminal_cell(&table, sx_held_text(view->other_rows.at[i], keys[k]));
        add_cell(&table, view, &view->matchup->pairing.pairs[i], with_rival, time);
    }
    sx_terminal_table_print(&table);
}
