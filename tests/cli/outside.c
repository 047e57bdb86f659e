#include "support/support.h"

TestSuite(cli_outside, .timeout = 300);

/* The manual's example, cut from the page. */
Test(cli_outside, the_documented_solver_gives_our_bits_in_either_order) {
    const char *page = source_path("docs/outside-solvers.md");
    command_result ran =
        run("block() { sed -n \"/^...$1\\$/,/^...\\$/p\" '%s' | sed '1d;$d'; }\n"
            "block python > my_pla.py; block ini > race.cfg\n"
            "bench --sweep race.cfg --rows 200 --order cyclic,shuffled --repeats 2 --out race.csv "
            ">&2 &&\n"
            "bench compare race.csv --by backend --out pairs.csv >&2 && grep -c ,yes, pairs.csv",
            page);
    cr_assert_eq(ran.status, 0, "%s", ran.err);
    cr_assert_str_eq(ran.out, "2\n");
}

Test(cli_outside, an_adapter_without_its_library_is_a_skipped_row) {
    scratch_file("peers.cfg", text_of("algorithm = pla\nbackend = sklearn\n[solver sklearn]\n"
                                      "command = python3 -B -S '%s' sklearn\n",
                                      source_path("bench/peers/adapters.py")));
    command_result ran = run("bench --sweep peers.cfg --out peers.csv");
    cr_assert_eq(ran.status, 0, "%s", ran.err);
    assert_contains(file_text(scratch_path("peers.csv")),
                    "skipped,the Python module numpy is not installed");
}

Test(cli_outside, each_backend_reaches_its_own_solver) {
    for (const char *name = "ab"; *name; name++)
        scratch_file(text_of("%c.sh", *name),
                     text_of("read -r _; echo '{\"skip\": \"I am %c\"}'; cat > /dev/null", *name));
    scratch_file("two.cfg", "algorithm = pla\nbackend = a, b\nrows = 6\n"
                            "[solver a]\ncommand = sh a.sh\n[solver b]\ncommand = sh b.sh\n");
    command_result ran = run("bench --sweep two.cfg --out two.csv >&2 && grep -o 'I am .' two.csv");
    cr_assert_str_eq(ran.out, "I am a\nI am b\n", "%s%s", ran.out, ran.err);
}
