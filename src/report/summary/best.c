/* Naming the winner of a summary. */
#include "analysis/winner.h"
#include "report/summary/parts.h"

/* Groups compete only on the same problem. How it is prepared is a choice like any other. */
static sx_setting_set problem_settings(void) {
    return sx_data_shaping_settings() &
           ~(SX_ONLY(SCALE) | SX_ONLY(MISSING) | SX_ONLY(DROP) | SX_ONLY(KEEP));
}

/* "C = 10, with 85.0% +-5.0". */
static const char *candidate_phrase(sx_arena *arena, sx_groups candidates,
                                    const sx_candidate *candidate, sx_setting_set keys,
                                    sx_column column) {
    sx_rows rows = candidates.at[candidate->index];
    const char *who = sx_phrase_settings(arena, rows.at[0], keys);
    return SX_PHRASE(arena, "%s, with %s%s", *who ? who : "the only choice",
                     sx_or_empty(sx_phrase_mean(arena, rows, column)),
                     candidate->at_limit ? " (stopped at a limit)" : "");
}

static void add_winner(sx_arena *arena, const sx_section *section, sx_rows problem,
                       sx_column column, sx_texts *winners) {
    sx_groups candidates = sx_grouped(arena, problem, sx_columns_of(section->keys));
    sx_ranking ranking = sx_ranking_of(arena, candidates, column);
    if (ranking.count == 0)
        return;
    sx_setting_set choices = section->keys & ~problem_settings();
    const char *where = sx_phrase_settings(arena, problem.at[0], section->keys & ~choices);
    const char *subject = *where ? sx_joined(arena, column.name, " at ", where) : column.name;
    const char *first = candidate_phrase(arena, candidates, ranking.at, choices, column);
    const char *rest =
        ranking.incomplete ? SX_PHRASE(arena, "; %zu incomplete left out", ranking.incomplete) : "";
    const sx_candidate *rival = NULL;
    size_t close = 0;
    for (size_t i = ranking.count; i-- > 1;) {
        rival = ranking.at[i].close ? &ranking.at[i] : rival;
        close += ranking.at[i].close;
    }
    if (!rival)
        sx_sentence(winners, arena, "Best %s: %s%s%s.", subject, first,
                    ranking.one_seed && ranking.count > 1 ? ", on the one seed tried" : "", rest);
    else
        sx_sentence(winners, arena, "No clear best %s: %s, is within noise of %s%s%s.", subject,
                    first, candidate_phrase(arena, candidates, rival, choices, column),
                    close > 1 ? SX_PHRASE(arena, ", and of %zu more", close - 1) : "", rest);
}

void sx_add_winners(sx_arena *arena, const sx_section *section, sx_column column, size_t most,
                    sx_texts *winners) {
    if (section->keys && !(section->keys & ~problem_settings())) {
        sx_sentence(winners, arena,
                    "No best %s: only the data varies, and data sets are not rivals.", column.name);
        return;
    }
    sx_groups problems =
        sx_grouped(arena, section->rows, sx_columns_of(section->keys & problem_settings()));
    for (size_t p = 0; p < sx_min(problems.count, most); p++)
        add_winner(arena, section, problems.at[p], column, winners);
    if (problems.count > most)
        sx_sentence(winners, arena, "`bench summary --best %s` has the other %s.", column.name,
                    sx_counted(arena, problems.count - most, "data set"));
}
