#include "analysis/findings.h"

#include <string.h>

#include "support/made_up_rows.h"

TestSuite(findings, .timeout = 120);

static sx_analysis analysis_of(sx_rows rows) {
    return sx_analyse(test_arena(), &(sx_results_file){.path = "", .rows = rows}, 1);
}

static const char *findings_of(sx_rows rows) {
    sx_texts findings = analysis_of(rows).findings;
    const char *text = "";
    for (size_t i = 0; i < findings.count; i++)
        text = text_of("%s%s\n", text, findings.at[i]);
    return text;
}

Test(findings, the_first_is_the_headline_of_compare_time_outs_included) {
    sx_rows laptop = ROWS(made_up_row("", 1), made_up_row("algorithm=smo", 0.3));
    sx_rows server =
        ROWS(on_machine(made_up_row("", 0.5), "server"),
             on_machine(unfinished_row("algorithm=smo", SX_ROW_TIMEOUT, NULL), "server"));
    const sx_results_file files[] = {{results_file("a.csv", laptop), laptop, ""},
                                     {results_file("b.csv", server), server, ""}};
    const char *headline = sx_analyse(test_arena(), files, 2).findings.at[0];
    cr_assert_str_eq(headline, "server is at least 10.0x slower than laptop.");
    cr_assert_eq(strncmp(run("bench compare a.csv b.csv").out, headline, strlen(headline)), 0);
    assert_contains(findings_of(ROWS(laptop.at[0], laptop.at[1], server.at[0], server.at[1])),
                    "server loses in 1 cell: at least 200x slower at algorithm = smo.");
}

Test(findings, kernels_are_ranked_apart_and_noise_names_no_winner) {
    sx_row *rows[] = {made_up_row("", 1), made_up_row("algorithm=smo", 2),
                      made_up_row("algorithm=smo kernel=rbf", 50)};
    for (size_t i = 0; i < SX_COUNT(rows); i++) {
        rows[i]->test_rows = 80;
        rows[i]->bayes_accuracy = 0.84;
    }
    rows[0]->status = SX_ROW_LIMIT;
    rows[0]->test_accuracy = 0.85;
    const char *text = findings_of(ROWS(rows[0], rows[1], rows[2]));
    assert_contains(text,
                    "1.00 s for PLA (stopped at a limit), 2.00 s for linear SMO and 50.0 s for "
                    "RBF SMO.");
    assert_contains(text, "No algorithm is the most accurate beyond noise");
    assert_contains(text, "the Bayes limit is 84.0%, and anything above it is luck");
}

static sx_row *of_file(int seed, const char *contents, const char *started) {
    sx_row *row = made_up_row(text_of("data=d.csv seed=%d", seed), 1);
    row->cell = text_of("%s%s", row->cell, started);
    row->file_hash = contents;
    row->started = started;
    return row;
}

static const char *data_of(sx_rows rows, size_t index) {
    return analysis_of(rows).cells.at[index]->settings[SX_SETTING_DATA];
}

Test(findings, versions_of_a_file_are_named_oldest_first_whatever_their_seeds) {
    sx_rows edited = ROWS(of_file(2, "h2", "2026-02"), of_file(1, "h1", "2026-01"));
    cr_assert_str_eq(data_of(edited, 0), "d.csv (version 2)");
    cr_assert_str_eq(data_of(edited, 1), "d.csv (version 1)");
    cr_assert_str_eq(data_of(ROWS(of_file(2, "h1", "2026-02"), edited.at[1]), 0), "d.csv");
    sx_rows released = ROWS(of_file(1, NULL, "2026-02"), of_file(1, NULL, "2026-01"));
    cr_assert_str_eq(data_of(released, 0), "d.csv (version 2)");
}

/* A workload's three cells on a machine of eight cores, with what all cores gain over one. */
static void add_workload(const sx_row **rows, const char *machine, const char *name, int size,
                         double seconds, double team_gain, double copies_gain) {
    const char *const ways[] = {"threads=1", "threads=all", "copies=all"};
    const double gains[] = {1, team_gain, copies_gain};
    for (size_t i = 0; i < 3; i++) {
        sx_row *row = made_up_row(text_of("rows=%d %s", size, ways[i]), seconds / gains[i]);
        row->experiment = name;
        row->bandwidth_gbs = 50;
        rows[i] = on_machine(row, machine);
    }
}

Test(findings, machines_get_three_ratios_and_what_limits_each_workload) {
    const sx_row *rows[18];
    add_workload(rows, "laptop", "sums", 100, 1, 2, 2);
    add_workload(rows + 3, "laptop", "steps", 200, 1, 2, 2);
    add_workload(rows + 6, "laptop", "stream", 10000000, 0.01, 2, 2);
    add_workload(rows + 9, "server", "sums", 100, 2, 8, 8);
    add_workload(rows + 12, "server", "steps", 200, 2, 2, 8);
    add_workload(rows + 15, "server", "stream", 10000000, 0.02, 4, 1);
    const char *text = findings_of((sx_rows){rows, SX_COUNT(rows)});
    const char *ratios =
        "The speedup of server over laptop is 0.50x on one core, 1.00x for one fit "
        "on all cores and 1.00x in fits a second.\n";
    cr_assert_eq(strncmp(text, ratios, strlen(ratios)), 0, "%s", text);
    assert_contains(
        text, "On laptop, arithmetic limits sums, steps; memory limits stream (26 of 50 GB/s).");
    assert_contains(text,
                    "On server, arithmetic limits sums; memory limits stream (copies gain only "
                    "1.00x); a serial part limits steps (one fit gains 2.00x, copies 8.00x).");
}

Test(findings, one_machine_leads_with_what_limits_it) {
    const sx_row *rows[3];
    add_workload(rows, "server", "steps", 200, 2, 2, 8);
    cr_assert_str_eq(analysis_of((sx_rows){rows, 3}).findings.at[0],
                     "On server, a serial part limits steps (one fit gains 2.00x, copies 8.00x).");
    assert_contains(
        squeezed(run("bench summary %s", results_file("a.csv", (sx_rows){rows, 3})).out),
        "a serial part limits steps");
}

static sx_row *scored(const char *settings, double accuracy) {
    sx_row *row = made_up_row(text_of("algorithm=smo %s", settings), 1);
    row->test_accuracy = accuracy;
    row->test_rows = 10000;
    return row;
}

Test(findings, a_few_generators_are_ranked_apart) {
    sx_rows rows = ROWS(scored("", 0.9), scored("kernel=rbf", 0.8), scored("data=xor", 0.5),
                        scored("data=xor kernel=rbf", 0.9));
    sx_analysis found = analysis_of(rows);
    cr_assert_eq(found.leading, 2);
    assert_contains(found.findings.at[0], "On 1 data set of gaussian, ");
    assert_contains(found.findings.at[0], "Linear SMO is the most accurate");
    assert_contains(found.findings.at[1], "RBF SMO is the most accurate");
}

Test(findings, a_tie_for_the_lead_still_says_who_lost) {
    assert_contains(
        findings_of(ROWS(scored("", 0.9), scored("kernel=rbf", 0.899), scored("kernel=poly", 0.6))),
        "Linear SMO and RBF SMO are the most accurate on the one seed tried, within "
        "noise of each other: ");
}
