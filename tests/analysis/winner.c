#include "analysis/winner.h"

#include "support/made_up_rows.h"

TestSuite(winner, .timeout = 120);

static sx_row *tested(const char *settings, double accuracy, double test_rows) {
    sx_row *row = made_up_row(settings, 1);
    row->test_accuracy = accuracy;
    row->test_rows = test_rows;
    return row;
}

static sx_ranking ranked(sx_rows rows, sx_column column) {
    return sx_ranking_of(test_arena(), sx_values(test_arena(), rows, SX_SETTING(ALGORITHM)),
                         column);
}

static bool clear(sx_rows rows) {
    return ranked(rows, SX_COLUMN(test_accuracy)).clear;
}

/* At 85% and 80%, 1.96 standard errors of the difference are five points for 442 rows. */
Test(winner, a_lead_must_exceed_the_noise_of_the_test_set) {
    cr_assert_not(clear(ROWS(tested("", 0.8, 430), tested("algorithm=smo", 0.85, 430))));
    sx_ranking ranking = ranked(ROWS(tested("", 0.8, 450), tested("algorithm=smo", 0.85, 450)),
                                SX_COLUMN(test_accuracy));
    cr_assert(ranking.clear && ranking.one_seed && ranking.at[0].index == 1);
    cr_assert_float_eq(ranking.lead, 0.05, 1e-12);
}

Test(winner, accuracy_above_the_bayes_limit_is_no_lead) {
    sx_row *lucky = tested("", 0.88, 5000), *sound = tested("algorithm=pocket", 0.84, 5000);
    cr_assert(clear(ROWS(lucky, sound)));
    lucky->bayes_accuracy = sound->bayes_accuracy = 0.8413;
    cr_assert_not(clear(ROWS(lucky, sound)));
}

static sx_rows over_seeds(const char *data, const double *first, const double *second, double n) {
    const sx_row **rows = SX_NEW(test_arena(), const sx_row *, 6);
    for (size_t i = 0; i < 6; i++)
        rows[i] = tested(text_of("%s algorithm=%s seed=%zu", data, i < 3 ? "pla" : "smo", i % 3),
                         (i < 3 ? first : second)[i % 3], n);
    return (sx_rows){rows, 6};
}

Test(winner, seeds_are_compared_pair_by_pair) {
    const double base[] = {0.6, 0.7, 0.8};
    cr_assert(clear(over_seeds("", base, (double[]){0.62, 0.721, 0.819}, 1e6)));
    cr_assert_not(clear(over_seeds("", base, (double[]){0.75, 0.69, 0.82}, 1e6)));
}

Test(winner, more_seeds_do_not_enlarge_a_test_file) {
    const double low[] = {0.8, 0.8, 0.8}, high[] = {0.85, 0.85, 0.85};
    cr_assert(clear(over_seeds("", low, high, 200)));
    cr_assert_not(clear(over_seeds("data=a.csv test=b.csv", low, high, 200)));
}

Test(winner, a_time_must_lead_by_the_threshold_and_a_time_out_never_wins) {
    const sx_column time = SX_COLUMN(fit_s);
    cr_assert_not(ranked(ROWS(made_up_row("", 1), made_up_row("algorithm=smo", 1.08)), time).clear);
    cr_assert(ranked(ROWS(made_up_row("", 1), made_up_row("algorithm=smo", 1.2)), time).clear);
    const sx_row *late = unfinished_row("algorithm=smo time_limit=10", SX_ROW_TIMEOUT, NULL);
    sx_ranking ranking = ranked(ROWS(late, made_up_row("", 2)), time);
    cr_assert(ranking.clear && ranking.at[1].timed_out);
    cr_assert_float_eq(ranking.lead, 5, 1e-9);
    cr_assert_not(ranked(ROWS(late, made_up_row("", 50)), time).clear);
}

/* Fisher's exact test gives p = 0.1 for 3 of 3 against 0 of 3, and 0.008 for five rows. */
Test(winner, a_perfect_score_on_a_few_rows_is_no_lead) {
    for (int rows = 1; rows <= 3; rows++)
        cr_assert_not(clear(ROWS(tested("", 0, rows), tested("algorithm=smo", 1, rows))));
    cr_assert(clear(ROWS(tested("", 0, 5), tested("algorithm=smo", 1, 5))));
}
