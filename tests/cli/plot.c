#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/made_up_sweeps.h"
#include "support/support.h"

static void need_gnuplot(void) {
    if (run("command -v gnuplot").status != 0)
        cr_skip_test("gnuplot is not installed");
}

TestSuite(cli_plot, .timeout = 300);

static command_result succeed(const char *command) {
    command_result result = run("%s", command);
    cr_assert_eq(result.status, 0, "%s: %s", command, result.err);
    return result;
}

static void save_one_row(void) {
    need_gnuplot();
    results_file("one.csv", made_up_rows("m", "dims = 4\nalgorithm = smo\n", NULL));
}

Test(cli_plot, writes_its_files_and_replaces_them_only_by_force) {
    save_one_row();
    cr_assert_str_eq(succeed("bench plot one.csv --out a/b/").out,
                     "a/b/time.svg\na/b/accuracy.svg\na/b/index.html\n");
    command_result again = run("rm a/b/index.html a/b/time.svg; bench plot one.csv --out a/b");
    cr_assert_eq(again.status, 2);
    assert_contains(again.err, "--force");
    cr_assert_str_eq(run("ls a/b").out, "accuracy.svg\n");
    succeed("bench plot one.csv --out a/b --force");
}

Test(cli_plot, force_removes_the_earlier_figures_and_nothing_else) {
    save_one_row();
    succeed("bench plot one.csv && cd report && cp time.svg mine.svg && echo >> accuracy.svg");
    for (int again = 0; again < 2; again++) {
        succeed("bench plot one.csv --x rows --force");
        cr_assert_str_eq(run("ls report").out,
                         "accuracy.svg\nfit-s-rows.svg\nindex.html\nmine.svg\n");
    }
    succeed(
        "cp report/fit-s-rows.svg . && sed -i 's|>fit-s-rows|>../fit-s-rows|' report/index.html "
        "&& bench plot one.csv --force && test -e fit-s-rows.svg");
}

Test(cli_plot, a_cell_that_is_given_twice_counts_once) {
    save_one_row();
    succeed("bench plot one.csv --out once && bench plot one.csv one.csv --out twice && "
            "cmp once/time.svg twice/time.svg && grep '<p>1 cell on 1 machine' twice/index.html");
}

Test(cli_plot, the_ending_decides_and_one_figure_fits_a_paper) {
    need_gnuplot();
    results_file("run.csv", made_up_rows("m", "rows = 1k, 3k\ndims = 7\n", NULL));
    command_result result = succeed("bench plot run.csv --x rows --out fig.svg --size 4x2.5in "
                                    "--title '' --y-label seconds --y-scale linear --points");
    cr_assert_str_eq(result.out, "fig.svg\nfig.csv\n");
    assert_contains(result.err, "7 features");
    const char *figure = file_text(scratch_path("fig.svg"));
    assert_contains(figure, "width=\"384\" height=\"240\"");
    assert_contains(figure, ">seconds<");
    assert_contains(figure, ">40 us<");
    cr_assert(!strstr(figure, "Fit time") && !strstr(figure, "7 features"));
    assert_contains(file_text(scratch_path("fig.csv")),
                    "panel,series,rows,fit_s,low,high,status\n,PLA,1000,7");
    assert_contains(succeed("bench plot run.csv --figure time-rows --out a.PDF --size '8cm x 5cm' "
                            "&& head -c 4 a.PDF")
                        .out,
                    "%PDF");
    cr_assert_str_eq(succeed("bench plot run.csv --out page.html").out, "page.html\n");
}

Test(cli_plot, the_experiments_that_vary_the_axis_share_a_column_of_a_paper) {
    need_gnuplot();
    results_file("run.csv", made_up_rows("m",
                                         "dims = 7\n[few]\nrows = 1k, 2k\n[lone]\nrows = 5k\n"
                                         "[many]\nrows = 10k, 20k\n",
                                         NULL));
    const char *figure =
        succeed("bench plot run.csv --x rows --size 8x5cm --out f.svg && cat f.svg").out;
    assert_contains(figure, "width=\"302\" height=\"189\"");
    cr_assert(strstr(figure, ">few<") && strstr(figure, ">many<") && !strstr(figure, ">lone"));
}

Test(cli_plot, a_request_that_cannot_be_met_writes_nothing) {
    save_one_row();
    const char *const refused[][2] = {{"--out f.jpg", ".svg, .png, .pdf or .html"},
                                      {"--out f.pdf --format png", "differs from the ending"},
                                      {"--size 8x5cm", "for one figure"},
                                      {"--out f.pdf --size 8x5", "as in 8x5cm"},
                                      {"--out f.pdf --size 2x1cm", "no room"},
                                      {"--out f.pdf --figure tim", "only: time, accuracy"},
                                      {"--out f.pdf --x-scale log", "no scale to choose"},
                                      {"--out one.pdf --points --force", "also an input"}};
    for (size_t i = 0; i < SX_COUNT(refused); i++) {
        command_result result = run("bench plot one.csv %s", refused[i][0]);
        cr_assert_eq(result.status, 2, "%s", refused[i][0]);
        assert_contains(result.err, refused[i][1]);
    }
    cr_assert_str_eq(run("ls").out, "made-up.cfg\none.csv\n");
}

static void time_out_the_slowest(sx_row *row) {
    row->fit_s /= 2;
    if (row->fit_s > 1e-4)
        time_out(row);
}

Test(cli_plot, the_page_leads_with_the_headline_of_compare_and_names_its_sources) {
    need_gnuplot();
    const char *sweep = "rows = 1k, 10k\ndims = 4\nkernel = linear, rbf\n";
    results_file("a.csv", made_up_rows("a", sweep, NULL));
    results_file("b.csv", made_up_rows("b", sweep, time_out_the_slowest));
    const char *said = squeezed(succeed("bench compare a.csv b.csv --where dims=4").out);
    const char *page =
        succeed("bench plot a.csv b.csv --where dims=4 --x rows --out p.html && cat p.html").out;
    assert_contains(page, "from a.csv and b.csv, where dims=4");
    const char *first = strstr(page, "<li>") + strlen("<li>");
    const char *headline = text_of("%.*s", (int)strcspn(first, "<"), first);
    assert_contains(headline, "slower");
    cr_assert_eq(strstr(said, headline), said, "%s\n%s", headline, said);
}

Test(cli_plot, two_versions_of_a_data_file_are_never_averaged) {
    need_gnuplot();
    const char *sweep = "bench sweep --data d.csv --algorithm smo --test-fraction 0 --repeats 1";
    succeed(text_of("printf '1,a\\n2,a\\n3,b\\n4,b\\n' > d.csv && %s --C 100 --out 1.csv && "
                    "printf '1,a\\n2,a\\n3,a\\n3,b\\n4,b\\n' > d.csv && %s --C 100 --out 2.csv",
                    sweep, sweep));
    const char *points =
        succeed("bench plot 1.csv 2.csv --figure accuracy --out f.svg --points && cat f.csv").out;
    assert_contains(points, "d.csv (version 1),1,");
    assert_contains(points, "d.csv (version 2),0.8,");
}

/* Updates stand in for the time here, which a busy machine would blur. */
Test(cli_plot, the_teaching_sweep_gives_every_size_the_same_passes) {
    need_gnuplot();
    succeed("bench sweep means.cfg --algorithm pla --backend simd --repeats 1 --out m.csv");
    const char *drawn = succeed("bench plot m.csv --figure time-rows --out f.svg --title ''").err;
    assert_contains(drawn, "equal epochs");
    cr_assert_null(strstr(drawn, "no power"));
    const char *points = succeed("bench plot m.csv --where experiment=separability --x separation "
                                 "--y updates --out u.svg --points && tail -n +2 u.csv")
                             .out;
    double earlier = INFINITY;
    for (const char *line = points; (line = strstr(line, ",PLA,")); line++) {
        double updates = strtod(strchr(line + 5, ',') + 1, NULL);
        cr_assert_lt(updates, earlier);
        earlier = updates;
    }
    cr_assert_lt(earlier, 10);
}

/* The y of the point whose line in a figure's CSV has `start` before it. */
static double point_after(const char *points, const char *start) {
    assert_contains(points, start);
    return strtod(strstr(points, start) + strlen(start), NULL);
}

Test(cli_plot, the_kernel_sweep_shows_where_a_line_fails) {
    need_gnuplot();
    succeed("bench sweep kernels.cfg --out k.csv");
    const char *points =
        succeed("bench plot k.csv --figure accuracy --out f.svg --points && cat f.csv").out;
    cr_assert_gt(point_after(points, "linear SMO,gaussian,"), 0.92);
    cr_assert_lt(point_after(points, "poly SMO,moons,"), 0.9);
    cr_assert_gt(point_after(points, "RBF SMO,moons,"), 0.97);
    const char *const curved[] = {"circles", "xor"};
    for (size_t i = 0; i < SX_COUNT(curved); i++) {
        cr_assert_lt(point_after(points, text_of("linear SMO,%s,", curved[i])), 0.7);
        cr_assert_gt(point_after(points, text_of("poly SMO,%s,", curved[i])), 0.98);
    }
    const char *picture =
        succeed("bench plot k.csv --figure boundaries --out b.svg && cat b.svg").out;
    cr_assert(strstr(picture, ">moons<") && strstr(picture, ">xor<") &&
              strstr(picture, ">RBF SMO<"));
}

Test(cli_plot, many_classes_get_a_shaded_panel_for_each_model) {
    need_gnuplot();
    scratch_file("t.csv", "x,y,label\n0,0,a\n1,0,a\n9,0,b\n9,1,b\n0,9,c\n1,9,c\n");
    succeed(
        "bench sweep --data t.csv --algorithm pla,smo --test-fraction 0 --repeats 1 --out r.csv");
    const char *picture = succeed("bench plot r.csv && cat report/boundaries.svg").out;
    const char *const texts[] = {">PLA<", ">SMO<", ">label c<", "The shading is", "3 classes"};
    for (size_t i = 0; i < SX_COUNT(texts); i++)
        assert_contains(picture, texts[i]);
}

Test(cli_plot, says_how_to_get_gnuplot) {
    results_file("one.csv", made_up_rows("m", "dims = 4\n", NULL));
    command_result result = run("b=$(command -v bench); PATH=/nowhere \"$b\" plot one.csv");
    cr_assert_eq(result.status, 1);
    assert_contains(result.err, "apt install gnuplot-nox");
    cr_assert_neq(run("ls report").status, 0);
}

Test(cli_plot, passes_over_the_start_up_file) {
    save_one_row();
    scratch_file(".gnuplot", "this is no command\n");
    succeed("HOME=$PWD bench plot one.csv");
}

static void sweep_odd_names(const char *machine) {
    need_gnuplot();
    scratch_file("odd.csv", file_text(source_path("tests/fixtures/awkward/odd-names.csv")));
    scratch_file("machine", machine);
    succeed("bench sweep --data odd.csv --test-fraction 0 --algorithm pla,smo --repeats 1 --quiet "
            "--machine \"$(cat machine)\" --out run.csv");
}

static const char ODD_MACHINE[] = "`>ran`'$(>ran)\"@x%s\\n&#x41;]]><b>_{a}\\";

Test(cli_plot, odd_names_show_literally_in_svg_and_run_nothing) {
    sweep_odd_names(ODD_MACHINE);
    succeed("bench plot run.csv && bench plot run.csv --format png --out png --x machine && test ! "
            "-e ran");
    const char *picture = file_text(scratch_path("report/boundaries.svg"));
    assert_contains(picture, ">`date` it's<");
    assert_contains(picture, ">&lt;b>a_b^2&lt;/b> &amp; \"q\"<");
    assert_contains(picture, ">label =1+1<");
    assert_contains(picture, ">label &lt;i><");
    assert_contains(file_text(scratch_path("report/time.svg")),
                    "`>ran`'$(>ran)\"@x%s\\n&#x26;#x41;&#x5d;]>&lt;b>_{a}\\");
    cr_assert_str_eq(succeed("head -c 4 png/fit-s-machine.png").out, "\x89PNG");
}

/* PNG and PDF share gnuplot's code for text, and a PDF's can be read back. */
Test(cli_plot, odd_names_show_literally_in_pdf_and_run_nothing) {
    if (run("command -v pdftotext").status != 0)
        cr_skip_test("pdftotext is not installed");
    sweep_odd_names(ODD_MACHINE);
    succeed("bench plot run.csv --format pdf && test ! -e ran");
    const char *text =
        succeed("pdftotext report/boundaries.pdf -; pdftotext report/time.pdf -").out;
    const char *const names[] = {"`date` it's", "<b>a_b^2</b> & \"q\"", "=1+1", "<i>", ODD_MACHINE};
    for (size_t i = 0; i < SX_COUNT(names); i++)
        assert_contains(text, names[i]);
}

Test(cli_plot, a_boundary_needs_the_data_of_the_run) {
    sweep_odd_names("m");
    assert_contains(succeed("mkdir away && cd away && "
                            "bench plot ../run.csv")
                        .out,
                    "boundaries.svg");
    const char *const spoilers[] = {"echo '9,9,<i>' >> odd.csv", "rm odd.csv"};
    for (size_t i = 0; i < SX_COUNT(spoilers); i++) {
        command_result result =
            succeed(text_of("%s; bench plot run.csv --out r%zu", spoilers[i], i));
        cr_assert_null(strstr(result.out, "boundaries"));
        assert_contains(result.err, "No picture of odd.csv");
        assert_contains(file_text(scratch_path(text_of("r%zu/index.html", i))),
                        "No picture of odd.csv");
    }
}

Test(cli_plot, a_label_that_was_not_utf8_is_named_as_why_a_boundary_is_missing) {
    need_gnuplot();
    scratch_file("t.csv", "x,y\n1,a\n2,a\n3,a\n5,\xE4\n6,\xE4\n7,\xE4\n");
    succeed("bench sweep --data t.csv --positive \xE4 --repeats 1 --out a.csv");
    assert_contains(succeed("bench plot a.csv").err, "positive was not UTF-8");
}

static void run_outside(sx_row *row) {
    row->settings[SX_SETTING_BACKEND] = "touch";
}

Test(cli_plot, an_outside_solver_is_not_refitted) {
    need_gnuplot();
    results_file("outside.csv", made_up_rows("m", "algorithm = smo\n", run_outside));
    assert_contains(succeed("bench plot outside.csv").err, "not drawn for outside solvers");
}

Test(cli_plot, results_without_a_time_still_get_a_page) {
    need_gnuplot();
    results_file("slow.csv", made_up_rows("m", "rows = 1k, 2k\n", time_out));
    cr_assert_str_eq(succeed("bench plot slow.csv").out, "report/index.html\n");
    assert_contains(file_text(scratch_path("report/index.html")), "6 timed out.");
}

Test(cli_plot, train_draws_the_boundary_and_the_errors) {
    need_gnuplot();
    succeed("bench generate --rows 60 --out two.csv && bench generate --rows 60 --dims 3 --out "
            "three.csv");
    succeed("bench train two.csv --algorithm pocket --max-updates 30 --plot two.svg && "
            "bench train three.csv --plot three.SVG");
    const char *two = file_text(scratch_path("two.svg")),
               *three = file_text(scratch_path("three.SVG"));
    assert_contains(two, "The boundary");
    assert_contains(two, "current weights");
    assert_contains(three, "Error after each step");
    cr_assert_null(strstr(three, "The boundary"));
    command_result refused = run("bench train two.csv --plot two.jpg");
    cr_assert_eq(refused.status, 2);
    assert_contains(refused.err, ".svg, .png or .pdf");
}
