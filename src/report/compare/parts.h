/* What the parts of a comparison share. */
#ifndef SX_REPORT_COMPARE_PARTS_H
#define SX_REPORT_COMPARE_PARTS_H

#include "report/compare.h"
#include "report/phrases.h"
#include "report/terminal.h"

/* Fills `fastest` from the rivals' matchups. */
sx_status sx_contest_decide(struct sx_contest *contest, const sx_comparison *comparison,
                            sx_arena *arena, sx_error *error);

/* Some pairs, summed up. All zeros is none. */
typedef struct {
    sx_tally logs;
    const sx_pair *worst, *best;
    size_t verdicts[SX_VERDICT_COUNT], works[SX_WORK_DIFFERENT + 1], bounds[SX_AT_MOST + 1];
    size_t judged;
} sx_score;

void sx_score_add(sx_score *score, const sx_pair *pair, double threshold);

/* SX_FASTER or SX_SLOWER if the mean lies beyond the threshold and some cell bears it out. */
sx_verdict sx_score_leader(const sx_score *score, double threshold);

/* A matchup on its way to the terminal. */
typedef struct {
    sx_terminal *terminal;
    sx_arena *arena; /* the terminal's */
    const sx_matchup *matchup;
    double threshold;
    sx_rows base_rows, other_rows; /* of the pairs, in their order */
    sx_setting_set telling;        /* the settings that tell the pairs apart */
    sx_score total;
} sx_view;

sx_view sx_view_of(sx_terminal *terminal, const sx_matchup *matchup, double threshold);

/* The pairs' scores, grouped by their other side's values in some columns. */
typedef struct {
    sx_score *at;
    size_t count;
    const uint32_t *numbers; /* each pair's group */
} sx_scoreboard;

sx_scoreboard sx_view_scores(const sx_view *view, const sx_column *columns, size_t column_count);

/* The same by algorithm and kernel, and a name for one of those: "pla", "smo rbf". */
sx_scoreboard sx_view_families(const sx_view *view);
const char *sx_phrase_family(sx_arena *arena, const sx_row *row);

/* "2.31x"; after a time-out, ">2.31x" or "<0.12x". NULL for a score without pairs. */
const char *sx_phrase_ratio(sx_arena *arena, double ratio);
const char *sx_phrase_speedup(sx_arena *arena, const sx_pair *pair);
const char *sx_phrase_score(sx_arena *arena, const sx_score *score);

/* The other's accuracy less the base's, on the test rows if there are any; and as "+0.25" points.
 */
double sx_accuracy_gain(const sx_pair *pair);
const char *sx_phrase_points(sx_arena *arena, double gain);

/* The first lines: how much faster, how surely, whether on the same work, and what spoils it. */
void sx_print_answer(const sx_view *view, const char *time);

void sx_print_by_algorithm(const sx_view *view);
void sx_print_by_way(const sx_view *view); /* experiment, backend, threads */
void sx_print_by_size(const sx_view *view);
void sx_print_lead_changes(const sx_view *view);
void sx_print_cells(const sx_view *view, bool with_rival);

void sx_print_differences(const sx_view *view);
void sx_print_warnings(sx_terminal *terminal, const char *name, sx_rows rows);
void sx_print_suspects(const sx_view *view); /* cells that are slower or did other work */
/* `expect_all` also counts the cells that only one side has. */
void sx_print_left_out(sx_terminal *terminal, const sx_matchup *matchup, bool expect_all);

void sx_print_contest(sx_terminal *terminal, const sx_comparison *comparison,
                      const struct sx_contest *contest);

#endif
