/* One backend against each cell's fastest other. */
#include <math.h>

#include "report/compare/parts.h"

sx_status sx_contest_decide(struct sx_contest *contest, const sx_comparison *comparison,
                            sx_arena *arena, sx_error *error) {
    const sx_matchup *rivals = comparison->matchups + contest->first_rival;
    size_t count = 0, cell_count;
    for (size_t r = 0; r < contest->rival_count; r++)
        count += rivals[r].pairing.pair_count;
    sx_pair **pairs = SX_NEW(arena, sx_pair *, count);
    const sx_row **ours = SX_NEW(arena, const sx_row *, count);
    uint32_t *cells = SX_NEW(arena, uint32_t, count);
    if (arena->failed)
        return SX_OUT_OF_MEMORY(error);
    for (size_t r = 0, at = 0; r < contest->rival_count; r++) {
        for (size_t i = 0; i < rivals[r].pairing.pair_count; i++, at++) {
            pairs[at] = &rivals[r].pairing.pairs[i];
            ours[at] = pairs[at]->other;
        }
    }
    const sx_column identity[] = {SX_COLUMN(experiment), SX_COLUMN(cell)};
    SX_TRY(sx_number_groups((sx_rows){ours, count}, identity, SX_COUNT(identity), cells,
                            &cell_count, error));
    sx_pair *fastest = SX_ZEROS(arena, sx_pair, cell_count);
    if (!fastest)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        if (!fastest[cells[i]].base || pairs[i]->speedup.value < fastest[cells[i]].speedup.value)
            fastest[cells[i]] = *pairs[i];
    contest->fastest =
        (sx_matchup){contest->rival_count > 1 ? "the fastest other backend" : rivals->base,
                     rivals->other,
                     {.pairs = fastest, .pair_count = cell_count}};
    return SX_OK;
}

double sx_accuracy_gain(const sx_pair *pair) {
    double gain = pair->other->test_accuracy - pair->base->test_accuracy;
    return isnan(gain) ? pair->other->train_accuracy - pair->base->train_accuracy : gain;
}

const char *sx_phrase_points(sx_arena *arena, double gain) {
    if (isnan(gain))
        return NULL;
    return gain == 0 ? "=" : SX_PHRASE(arena, "%+.2f", 100 * gain);
}

/* The worst of a group's pairs in each respect; NaN where none says. */
typedef struct {
    double accuracy, objective;
} quality;

static quality worst_quality(const sx_view *view, sx_scoreboard board, size_t group) {
    quality worst = {NAN, NAN};
    for (size_t i = 0; i < view->other_rows.count; i++) {
        const sx_pair *pair = &view->matchup->pairing.pairs[i];
        if (board.numbers[i] != group)
            continue;
        /* Without alphas there is no violation, and the objective is the primal's: no yardstick. */
        bool both_dual = !isnan(pair->base->kkt_violation) && !isnan(pair->other->kkt_violation);
        double theirs = both_dual ? pair->base->objective : NAN;
        worst.accuracy = fmin(worst.accuracy, sx_accuracy_gain(pair));
        worst.objective =
            fmax(worst.objective, (pair->other->objective - theirs) / fmax(1, fabs(theirs)));
    }
    return worst;
}

static const char *objective_cell(sx_arena *arena, double excess) {
    if (isnan(excess))
        return NULL;
    return fabs(excess) < 1e-9 ? "=" : SX_PHRASE(arena, "%+.0e", excess);
}

static sx_terminal_table family_table(sx_terminal *terminal) {
    static const char *const headings[] = {"backend", "algorithm", "cells",    "worst",
                                           "mean",    "best",      "accuracy", "objective"};
    sx_terminal_table table = {
        .terminal = terminal, .column_count = SX_COUNT(headings), .key_count = 2};
    for (size_t h = 0; h < SX_COUNT(headings); h++)
        sx_terminal_cell(&table, headings[h]);
    return table;
}

static void add_families(sx_terminal_table *table, const sx_view *view, const char *backend) {
    sx_arena *arena = view->arena;
    sx_scoreboard families = sx_view_families(view);
    for (size_t f = 0; f < families.count; f++) {
        const sx_score *score = &families.at[f];
        quality worst = worst_quality(view, families, f);
        sx_terminal_cell(table, backend);
        sx_terminal_cell(table, sx_phrase_family(arena, score->worst->other));
        sx_terminal_cell(table, SX_PHRASE(arena, "%zu", score->logs.count));
        sx_terminal_cell(table, sx_phrase_speedup(arena, score->worst));
        sx_terminal_cell(table, sx_phrase_score(arena, score));
        sx_terminal_cell(table, sx_phrase_speedup(arena, score->best));
        sx_terminal_cell(table, sx_phrase_points(arena, worst.accuracy));
        sx_terminal_cell(table, objective_cell(arena, worst.objective));
    }
}

static void print_families(const sx_view *view, const sx_matchup *rivals, size_t rival_count) {
    sx_terminal *terminal = view->terminal;
    const char *ours = view->matchup->other;
    sx_terminal_heading(terminal, "Speedup of %s over %s:", ours, view->matchup->base);
    sx_terminal_table table = family_table(terminal);
    add_families(&table, view, NULL);
    sx_terminal_table_print(&table);
    sx_terminal_say(terminal,
                    "  Quality is %s's less the rival's, in its worst cell: accuracy in points "
                    "(+ is better), objective as a share (- is better).",
                    ours);
    if (rival_count == 1)
        return;
    sx_terminal_heading(terminal, "Over each backend, in the cells that it ran:");
    table = family_table(terminal);
    for (size_t r = 0; r < rival_count; r++) {
        sx_view rival = sx_view_of(terminal, &rivals[r], view->threshold);
        add_families(&table, &rival, rivals[r].base);
    }
    sx_terminal_table_print(&table);
}

void sx_print_contest(sx_terminal *terminal, const sx_comparison *comparison,
                      const struct sx_contest *contest) {
    enum { FEW_CELLS = 24 };
    const sx_matchup *rivals = comparison->matchups + contest->first_rival;
    sx_view view = sx_view_of(terminal, &contest->fastest, comparison->options.threshold);
    size_t count = view.other_rows.count;
    sx_print_answer(&view, comparison->options.time);
    if (count > 0) {
        print_families(&view, rivals, contest->rival_count);
        if (comparison->options.every_cell || count <= FEW_CELLS)
            sx_print_cells(&view, true);
        else
            sx_print_by_size(&view);
        sx_print_lead_changes(&view);
        sx_print_suspects(&view);
    }
    for (size_t r = 0; r < contest->rival_count; r++)
        sx_print_left_out(terminal, &rivals[r], contest->rival_count == 1);
    if (count > 0) {
        sx_terminal_heading(terminal, "All on %s.",
                            sx_phrase_values(terminal->arena, view.other_rows, SX_COLUMN(machine)));
        sx_print_warnings(terminal, view.matchup->other, view.other_rows);
        sx_print_warnings(terminal, view.matchup->base, view.base_rows);
    }
}
