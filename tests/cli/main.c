#include "support/support.h"

TestSuite(cli_main, .timeout = 600);

Test(cli_main, selftest_passes) {
    command_result ran = run("bench selftest");
    cr_assert_eq(ran.status, 0, "%s", ran.out);
    assert_contains(ran.out, " passed, 0 failed");
}

Test(cli_main, every_listed_command_has_help_with_an_example) {
    command_result ran =
        run("for name in $(bench --help | sed -n '/^Commands/,/^$/s/^  \\([a-z]*\\).*/\\1/p'); do\n"
            "  bench help $name | sed -n '/^Example/,$p' | grep -q 'bench ' && echo $name\n"
            "done | wc -l");
    cr_assert_str_eq(ran.out, "11\n");
}

Test(cli_main, a_mistyped_command_gets_the_nearest) {
    command_result ran = run("bench trian data.csv");
    cr_assert_eq(ran.status, 2);
    assert_contains(ran.err, "did you mean 'train'?");
    assert_contains(run("bench gen").err, "did you mean 'generate'?");
    assert_contains(run("bench fit").err, "`bench --help` lists them");
}

Test(cli_main, a_file_in_place_of_a_command_gets_the_commands_that_take_one) {
    command_result ran = run("bench means.cfg");
    cr_assert_eq(ran.status, 2);
    assert_contains(ran.err, "`bench sweep means.cfg`");
}

Test(cli_main, a_file_in_place_of_an_output_folder_is_refused_before_any_work) {
    command_result ran = run("touch taken && bench train gaussian --model taken/m");
    cr_assert_eq(ran.status, 1);
    cr_assert_str_empty(ran.out);
    assert_contains(ran.err, "cannot write taken/m");
}

Test(cli_main, output_that_cannot_be_written_is_a_failure) {
    command_result ran = run("bench --version > /dev/full");
    cr_assert_eq(ran.status, 1);
    assert_contains(ran.err, "cannot write standard output");
}
