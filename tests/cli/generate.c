#include "data/reading.h"

TestSuite(cli_generate, .timeout = 120);

Test(cli_generate, files_read_back_as_the_data_of_a_sweep) {
    sx_data_settings settings = sx_data_settings_default();
    settings.rows = 30000;
    settings.dims = 3;
    for (int libsvm = 0; libsvm < 2; libsvm++) {
        command_result ran =
            run("bench generate --rows 30k --dims 3 --out a --test-out b --force --format %s",
                libsvm ? "libsvm" : "csv");
        cr_assert_eq(ran.status, 0, "%s", ran.err);
        sx_data_settings files = whole_file(scratch_path("a"), PLAIN);
        files.test = scratch_path("b");
        cr_assert_eq(hash_of(files, 3), hash_of(settings, 1));
    }
}

Test(cli_generate, the_default_is_320_rows_under_a_header) {
    command_result ran =
        run("bench generate --out - > a.csv && head -n 1 a.csv && grep -c ',-*1$' a.csv");
    cr_assert_str_eq(ran.out, "x1,x2,label\n320\n");
    assert_contains(ran.err, "--test-out FILE writes the 80");
}

Test(cli_generate, nothing_is_replaced_or_left_half_done) {
    scratch_file("old.csv", "mine");
    cr_assert_eq(run("bench generate --out new.csv --test-out old.csv").status, 2);
    cr_assert_eq(run("bench generate --out new.csv --test-out ./new.csv --force").status, 2);
    cr_assert_eq(run("bench generate --out new.csv --data old.csv").status, 2);
    cr_assert_eq(run("bench generate --rows 10k --out new.csv --test-out /dev/full").status, 1);
    cr_assert_str_eq(run("ls -A | grep csv; cat old.csv").out, "old.csv\nmine");
}

Test(cli_generate, plain_text_is_not_named_as_gzip) {
    command_result ran = run("bench generate --out rows.csv --test-out test.csv.gz; echo $?; ls");
    cr_assert_str_eq(ran.out, "2\n");
    assert_contains(ran.err, "test.csv.gz would not be compressed");
}
