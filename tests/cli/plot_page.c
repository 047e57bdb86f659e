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

static const char *browse(int width) {
    scratch_file("probe.js", file_text(source_path("tests/cli/plot_page.js")));
    command_result result =
        run("{ cat report/index.html; echo '<script>'; cat probe.js; echo '</script>'; } > "
            "probed.html && "
            "HOME=$PWD chromium --headless --disable-gpu --disable-quic --no-first-run "
            "--disable-background-networking --disable-component-update --disable-sync %s "
            "--user-data-dir=profile --enable-logging=stderr --window-size=%d,900 "
            "--dump-dom \"file://$PWD/probed.html\"",
            geteuid() == 0 ? "--no-sandbox" : "", width);
    cr_assert_eq(result.status, 0, "%s", result.err);
    cr_assert_null(strstr(result.err, ":CONSOLE"), "%s", result.err);
    assert_contains(result.out, "not shown: 0\n");
    assert_contains(result.out, "scrolls sideways: false\n");
    assert_contains(result.out, "flaws: []\n");
    return result.out;
}

static void halve_and_time_out(sx_row *row) {
    row->fit_s /= 2;
    row->warnings = "<i>hot</i> </script><b>";
    if (row->fit_s > 0.4)
        time_out(row);
}

Test(cli_plot_page, two_machines_with_odd_names) {
    const char *sweep =
        "rows = 1k..100k x10\ndims = 4, 16\nseparation = 1, 2, 4\nbackend = reference, simd\n";
    make_report(
        both(made_up_rows("<b>`date` it's</b> & \"q\"", sweep, NULL),
             made_up_rows("WWW-a-name-far-too-long-for-any-legend-]]>-&#x-{{cells}}-MMMMMMMMMMMM",
                          sweep, halve_and_time_out)));
    const char *facts = browse(1200);
    const char *const expected[] = {"figures: 12\n",
                                    "narrow: false\n",
                                    "rows: 216, 50 in the document\n",
                                    "ascending: true from 2 us\n",
                                    "descending: true from 1 s\n",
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
    const char *facts = browse(500);
    assert_contains(facts, "narrow: true\n");
    assert_contains(facts, "rows: 12000, 50 in the document\n");
    assert_contains(facts, "descending: true from 100 ms\n");
    assert_contains(facts, "over 50 ms: 2000\n");
}
