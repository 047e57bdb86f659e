/* The page in headless Chromium, driven by plot_page.js. */
#include <string.h>
#include <unistd.h>

#include "support/made_up_sweeps.h"
#include "support/support.h"

TestSuite(cli_plot_page, .timeout = 600);

static void make_report(sx_rows rows) {
    if (run("command -v gnuplot && command -v chromium").status != 0)
        cr_skip_test("gnuplot or chromium is not installed");
    results_file("rows.csv", rows);
    command_result result = run("bench plot rows.csv");
    cr_assert_eq(result.status, 0, "%s", result.err);
}

static command_result run_chromium(const char *options) {
    command_result result =
        run("HOME=$PWD chromium --headless --disable-gpu --disable-quic --no-first-run "
            "--disable-background-networking --disable-component-update --disable-sync %s "
            "--user-data-dir=profile --enable-logging=stderr %s",
            geteuid() == 0 ? "--no-sandbox" : "", options);
    cr_assert_eq(result.status, 0, "%s", result.err);
    cr_assert_null(strstr(result.err, ":CONSOLE"), "%s", result.err);
    return result;
}

/* The report is in a frame, which can be as narrow as a phone and can go Back. */
static const char *browse(int width) {
    scratch_file("probe.js", file_text(source_path("tests/cli/plot_page.js")));
    scratch_file("away.html", "<p>Elsewhere</p>");
    scratch_file("probe.html",
                 text_of("<!doctype html><meta charset=utf-8><iframe width=%d height=900></iframe>"
                         "<script src=probe.js></script>",
                         width));
    const char *facts =
        run_chromium("--allow-file-access-from-files --virtual-time-budget=50000 "
                     "--window-size=1400,1000 --dump-dom \"file://$PWD/probe.html\"")
            .out;
    assert_contains(facts, "not shown: 0\n");
    assert_contains(facts, "scrolls sideways: false\n");
    assert_contains(facts, "flaws: []\n");
    assert_contains(facts, "clipped choices: 0\n");
    assert_contains(facts, "headings in view: true\n");
    return facts;
}

static void halve_and_time_out(sx_row *row) {
    row->fit_s /= 2;
    row->warnings = "<i>hot</i> </script><b>";
    if (row->fit_s < 2.1e-6)
        row->fit_s = 1.86506e-6;
    if (row->fit_s > 0.4)
        time_out(row);
}

Test(cli_plot_page, two_machines_with_odd_names) {
    const char *sweep =
        "rows = 1k..100k x10\ndims = 4, 16\nseparation = 1, 2, 4\nbackend = reference, simd\n";
    make_report(
        both(made_up_rows("<b>`date` it's</b> & \"q\"", sweep, NULL),
             made_up_rows("a-name-that-is-far-too-long-for-any-legend-]]>-&#x-{{cells}}-100%-of-it",
                          sweep, halve_and_time_out)));
    const char *facts = browse(1280);
    const char *const expected[] = {
        "figures: 6\n",
        "narrow: false\n",
        "rows: 216, 50 in the document\n",
        "ascending: true from 1.87 us\n",
        "status on screen: true\n",
        "= 1.87 µs: 3\n",
        "100k: 72\n",
        "Rows over= 10k: 144\n",
        "size = 3: 216 “size = 3” is not understood",
        "fast: 216 “fast” is not understood for fit_s, and is not applied.\n",
        "after Back: the same 24 rows, first 1.87 us\n",
        "cells.csv: 25 lines, then pla,1.86506e-06,",
        "speedup-machines.svg: &lt;?xml",
        "speedup-machines.csv: panel,series,cells,speedup,",
        "speedup-machines.png: PNG",
        "descending: true from 1.00 s\n",
        "smo: 72 rows of smo\n",
        "over 50 ms: 12\n",
        "POCKET: 72\n",
        "next: 51 to 100 of 216\n",
        "markup from data: 0\n",
        "machine: &lt;b&gt;`date` it's&lt;/b&gt; &amp; \"q\"\n",
        "-]]&gt;-&amp;#x-{{cells}}-"};
    for (size_t i = 0; i < SX_COUNT(expected); i++)
        assert_contains(facts, expected[i]);
}

Test(cli_plot_page, many_rows_on_a_phone) {
    make_report(made_up_rows("m", "rows = 1k, 100k\ndims = 4\nseed = 1..2000\n", NULL));
    const char *facts = browse(390);
    assert_contains(facts, "narrow: true\n");
    assert_contains(facts, "rows: 12000, 50 in the document\n");
    assert_contains(facts, "descending: true from 100 ms\n");
    assert_contains(facts, "over 50 ms: 2000\n");
}

Test(cli_plot_page, printing_keeps_every_row_and_column) {
    if (run("command -v pdftotext").status != 0)
        cr_skip_test("pdftotext is not installed");
    make_report(made_up_rows("a-machine",
                             "rows = 1k, 2k\ndims = 4, 16\nseparation = 1, 2\nseed = 1001..1005\n",
                             halve_and_time_out));
    run_chromium("--print-to-pdf=page.pdf \"file://$PWD/report/index.html\"");
    cr_assert_str_eq(
        run("pdftotext -layout page.pdf - | grep -c ' converged .* 100[1-5] .*</script><b>$'").out,
        "120\n");
}
