/* Naming the winner of a summary. */
#include <math.h>

#include "report/summary/parts.h"

/* Groups compete only on the same problem. How it is prepared (`scale`, `missing`, `drop`) is a
 * choice like any other. */
static const sx_setting_set problem_settings =
    SX_ONLY(DATA) | SX_ONLY(MEANS) | SX_ONLY(SEPARATION) | SX_ONLY(ROWS) | SX_ONLY(DIMS) |
    SX_ONLY(NOISE) | SX_ONLY(FOLDS) | SX_ONLY(TEST) | SX_ONLY(TEST_FRACTION) | SX_ONLY(LABEL) |
    SX_ONLY(POSITIVE) | SX_ONLY(NEGATIVE);

typedef struct {
    const sx_row *row;
    sx_tally tally;
} entrant;

/* A group that lacks some folds' values was measured on other rows than the rest. */
static size_t gather_entrants(sx_groups groups, sx_column column, entrant *entrants,
                              size_t *incomplete) {
    size_t most = 0, count = 0;
    for (size_t g = 0; g < groups.count; g++) {
        entrants[g] = (entrant){groups.at[g].at[0], sx_rows_tally(groups.at[g], column)};
        most = sx_max(most, entrants[g].tally.count);
    }
    *incomplete = 0;
    for (size_t g = 0; g < groups.count; g++) {
        size_t values = entrants[g].tally.count;
        if (values > 0 && values == most)
            entrants[count++] = entrants[g];
        else
            *incomplete += values > 0;
    }
    return count;
}

static const char *close_rivals(sx_arena *arena, const entrant *entrants, size_t count,
                                const entrant *winner) {
    size_t tied = 0, near = 0;
    for (const entrant *rival = entrants; rival < entrants + count; rival++) {
        double distance = fabs(rival->tally.mean - winner->tally.mean);
        tied += rival != winner && distance <= 1e-12 * fabs(winner->tally.mean);
        near += rival != winner && distance <= sx_tally_error(&winner->tally);
    }
    if (near > tied)
        return SX_PHRASE(arena, "; %s within one standard error", sx_counted(arena, near, "other"));
    return tied ? SX_PHRASE(arena, "; tied with %s", sx_counted(arena, tied, "other")) : "";
}

static void print_winner(sx_terminal *terminal, const sx_section *section, sx_rows problem,
                         sx_column column) {
    sx_arena *arena = terminal->arena;
    sx_column_list keys;
    keys.count = sx_setting_columns(section->keys, keys.at);
    sx_groups groups = sx_groups_of(arena, problem, keys.at, keys.count);
    entrant *entrants = SX_NEW(arena, entrant, groups.count);
    size_t incomplete = 0;
    size_t count = entrants ? gather_entrants(groups, column, entrants, &incomplete) : 0;
    if (count == 0)
        return;

    double sign = column.best == SX_BEST_HIGH ? 1 : -1;
    const entrant *winner = entrants;
    for (const entrant *rival = entrants; rival < entrants + count; rival++)
        if (sign * (rival->tally.mean - winner->tally.mean) > 1e-12 * fabs(winner->tally.mean))
            winner = rival;

    sx_setting_set choices = section->keys & ~problem_settings;
    const char *where =
        choices ? sx_phrase_settings(arena, winner->row, section->keys & problem_settings) : "";
    const char *who = sx_phrase_settings(arena, winner->row, choices ? choices : section->keys);
    sx_terminal_say(terminal, "  Best %s%s%s: %s, with %s%s%s.", column.name, *where ? " at " : "",
                    where, *who ? who : "the only choice",
                    sx_phrase_mean(arena, column, &winner->tally),
                    close_rivals(arena, entrants, count, winner),
                    incomplete ? SX_PHRASE(arena, "; %zu incomplete left out", incomplete) : "");
}

void sx_print_best(sx_terminal *terminal, const sx_section *section, sx_column column,
                   size_t most) {
    /* Where nothing but the problem varies, the problems themselves compete. */
    bool has_choices = section->keys & ~problem_settings;
    sx_column_list keys;
    keys.count = sx_setting_columns(has_choices ? section->keys & problem_settings : 0, keys.at);
    sx_groups problems = sx_groups_of(terminal->arena, section->rows, keys.at, keys.count);
    for (size_t p = 0; p < sx_min(problems.count, most); p++)
        print_winner(terminal, section, problems.at[p], column);
    if (problems.count > most)
        sx_terminal_say(terminal, "  `bench summary --best %s` names the other %zu winners.",
                        column.name, problems.count - most);
}
