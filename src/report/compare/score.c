/* Summing up pairs. */
#include <math.h>

#include "report/compare/parts.h"

void sx_score_add(sx_score *score, const sx_pair *pair, double threshold) {
    sx_tally_add(&score->logs, log(pair->speedup.value));
    if (!score->worst || pair->speedup.value < score->worst->speedup.value)
        score->worst = pair;
    if (!score->best || pair->speedup.value > score->best->speedup.value)
        score->best = pair;
    score->verdicts[sx_pair_verdict(pair, threshold)]++;
    score->works[pair->same_work]++;
    score->bounds[pair->bound]++;
    if (!isnan(pair->speedup.lo))
        score->judged++;
}

sx_verdict sx_score_leader(const sx_score *score, double threshold) {
    if (fabs(score->logs.mean) <= log1p(threshold))
        return SX_SAME;
    sx_verdict leaning = score->logs.mean > 0 ? SX_FASTER : SX_SLOWER;
    return score->verdicts[leaning] > 0 ? leaning : SX_UNSURE;
}

sx_view sx_view_of(sx_terminal *terminal, const sx_matchup *matchup, double threshold) {
    sx_view view = {
        .terminal = terminal, .arena = terminal->arena, .matchup = matchup, .threshold = threshold};
    size_t count = matchup->pairing.pair_count;
    const sx_row **rows = SX_NEW(terminal->arena, const sx_row *, 2 * count);
    if (!rows)
        return view;
    for (size_t i = 0; i < count; i++) {
        const sx_pair *pair = &matchup->pairing.pairs[i];
        rows[i] = pair->base;
        rows[count + i] = pair->other;
        sx_score_add(&view.total, pair, threshold);
    }
    view.base_rows = (sx_rows){rows, count};
    view.other_rows = (sx_rows){rows + count, count};
    view.telling = sx_telling_settings(terminal->arena, view.other_rows, sx_cell_settings());
    return view;
}

sx_scoreboard sx_view_scores(const sx_view *view, const sx_column *columns, size_t column_count) {
    sx_arena *arena = view->arena;
    uint32_t *numbers = SX_NEW(arena, uint32_t, view->other_rows.count);
    sx_scoreboard board = {.numbers = numbers};
    if (numbers && sx_number_groups(view->other_rows, columns, column_count, numbers, &board.count,
                                    NULL) == SX_OK)
        board.at = SX_ZEROS(arena, sx_score, board.count);
    if (!board.at) {
        arena->failed = true;
        return (sx_scoreboard){0};
    }
    for (size_t i = 0; i < view->other_rows.count; i++)
        sx_score_add(&board.at[numbers[i]], &view->matchup->pairing.pairs[i], view->threshold);
    return board;
}

sx_scoreboard sx_view_families(const sx_view *view) {
    sx_column columns[2];
    return sx_view_scores(view, columns,
                          sx_setting_columns(SX_ONLY(ALGORITHM) | SX_ONLY(KERNEL), columns));
}

const char *sx_phrase_family(sx_arena *arena, const sx_row *row) {
    const char *kernel = row->settings[SX_SETTING_KERNEL];
    return sx_joined(arena, row->settings[SX_SETTING_ALGORITHM], " ", sx_or_empty(kernel));
}

const char *sx_phrase_ratio(sx_arena *arena, double ratio) {
    if (ratio < 0.1)
        return SX_PHRASE(arena, "%.2gx", ratio);
    return SX_PHRASE(arena, "%.*fx", ratio < 9.995 ? 2 : ratio < 99.95, ratio);
}

static const char *bounded(sx_arena *arena, double ratio, bool at_least, bool at_most) {
    const char *mark = at_least && at_most ? "~" : at_least ? ">" : at_most ? "<" : "";
    return sx_joined(arena, mark, "", sx_phrase_ratio(arena, ratio));
}

const char *sx_phrase_speedup(sx_arena *arena, const sx_pair *pair) {
    return bounded(arena, pair->speedup.value, pair->bound == SX_AT_LEAST,
                   pair->bound == SX_AT_MOST);
}

const char *sx_phrase_score(sx_arena *arena, const sx_score *score) {
    if (score->logs.count == 0)
        return NULL;
    return bounded(arena, exp(score->logs.mean), score->bounds[SX_AT_LEAST] > 0,
                   score->bounds[SX_AT_MOST] > 0);
}

/* A cell that the base could not run either is no loss. */
static bool is_lost(const sx_unpaired *cell) {
    if (!cell->base || cell->base->status > SX_ROW_TIMEOUT)
        return false;
    return !cell->other || cell->other->status != cell->base->status;
}

sx_regressions sx_comparison_regressions(const sx_comparison *comparison) {
    sx_regressions found = {0};
    for (size_t m = 0; m < comparison->count; m++) {
        const sx_pairing *pairing = &comparison->matchups[m].pairing;
        for (size_t i = 0; i < pairing->pair_count; i++) {
            const sx_pair *pair = &pairing->pairs[i];
            if (pair->bound == SX_AT_MOST)
                found.lost++;
            else
                found.slower += sx_pair_verdict(pair, comparison->options.threshold) == SX_SLOWER;
            found.different_work += pair->same_work == SX_WORK_DIFFERENT;
            if (!isnan(pair->speedup.lo))
                found.judged++;
        }
        for (size_t i = 0; i < pairing->left_out_count; i++)
            found.lost += is_lost(&pairing->left_out[i]);
    }
    return found;
}
