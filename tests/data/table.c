/* Tables as people save them, and as they break them. */
#include <stdio.h>
#include <stdlib.h>

#include "data/source.h"
#include "reading.h"

TestSuite(table, .timeout = 120);

Test(table, every_ordinary_way_of_saving_gives_the_same_rows_and_hash) {
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): a hex escape must end its literal
    static const char *const ways[] = {
        "a,b,label\n1.5,0,1\n-2,0.25,0\n3,40,1\n",
        "1.5,0,1\n-2,0.25,0\n3,40,1",
        "a,b,label\r1.5,0,1\r-2,0.25,0\r3,40,1\r",
        "a,b,label\r\r\n1.5,0,1\r\r\n-2,0.25,0\r\r\n3,40,1\r\r\n",
        "a, b, label\n1.5, 0, 1\n-2, 0.25, 0\n3, 40, 1\n",
        "a|b|y\n1.5|0|1\n-2|0.25|0\n3|40|1\n",
        "label,a,b\n1,1.5,0\n0,-2,0.25\n1,3,40\n",
        "a,Class,b\n1.5,yes,0\n-2,no,0.25\n3,YES ,40\n",
        "a,b,label\n+1.5,-0,+1\n-2.,.25,-1.0\n3e0,4E+1,1.0\n",
        /* Spreadsheets */
        "\xef\xbb\xbf"
        "a,b,label\r\n1.5,0,1\r\n,,\r\n-2,0.25,0\r\n3,40,1\r\n,,\r\n",
        "a,b,label,,\n1.5,0,1,,\n-2,0.25,0,,\n3,40,1,,\n",
        "a,b,label,\n1.5,0,1\n-2,0.25,0\n3,40,1\n",
        "a,b,label\n1.5,0,1,\n-2,0.25,0,\n3,40,1,\n",
        "sep=;\na;b;label\n1,5;0;1\n-2;0,25;0\n3;40;1\n",
        "a;b;k\n1,5;0;1\n\xe2\x88\x92"
        "2;0,25;\xe2\x88\x92"
        "1\n3;40;1\n",
        "1,5;0;WAHR\n-2;0,25;FALSCH\n3;40;WAHR\n",
        "a,b,label\n\"1,5\",0,1\n-2,\"0,25\",0\n3,40,1\n",
        "width in cm\theight in cm\tkind\n1,5\t0\tclass 2\n-2\t0,25\tclass 1\n3\t40\tclass 2\n",
        "\"a\n(cm)\",\"b, "
        "\"\"c\"\"\",label\n\"1.5\",\"0\",\"1\"\n\"-2\",\"0.25\",\"0\"\n\"3\",\"40\",\"1\"\n",
        "Run 7,,\nExported,2024,\n\na,b,y\n1.5,0,1\n-2,0.25,0\n3,40,1\n",
        "Sizes, by Kim, 2024\n\na;b;y\n1,5;0;1\n-2;0,25;0\n3;40;1\n",
        "Sizes\n1.5,0,1\n-2,0.25,0\n3,40,1\n",
        "a;b;y\n1,5\xc2\xa0;0;1\n-2;0,25;0\xc2\xa0\n3;40;1\n",
        /* R: write.csv, write.csv2, write.table */
        "\"\",\"a\",\"b\",\"y\"\n\"1\",1.5,0,\"Up\"\n\"2\",-2,0.25,\"Down\"\n\"3\",3,40,\"Up\"\n",
        "\"\";\"a\";\"b\";\"y\"\n\"1\";1,5;0;TRUE\n\"2\";-2;0,25;FALSE\n\"3\";3;40;TRUE\n",
        "\"a\" \"b\" \"y\"\n\"1\" 1.5 0 \"so good\"\n\"2\" -2 0.25 \"bad\"\n\"3\" 3 40 \"so "
        "good\"\n",
        "a\tb\ty\n1\t1.5\t0\t1\n2\t-2\t0.25\t0\n3\t3\t40\t1\n",
        /* pandas */
        ",a,b,y\n0,1.5,-0.0,True\n1,-2.0,0.25,False\n2,3.0,40.0,True\n",
        ",Unnamed: 0,a,b,y\n0,0,1.5,0.0,1\n1,1,-2.0,0.25,0\n2,2,3.0,40.0,1\n",
        ",0,1,2\n0,1.5,0.0,1.0\n1,-2.0,0.25,0.0\n2,3.0,40.0,1.0\n",
        "0,1,y\n1.5,0.0,1\n-2.0,0.25,0\n3.0,40.0,1\n",
        ",,a,b,y\nk,7,1.5,0.0,1\nk,4,-2.0,0.25,0\nl,7,3.0,40.0,1\n",
        " a b y\n7 1.5 0.0 1\n2 -2.0 0.25 0\n4 3.0 40.0 1\n",
        "0,1,target\n1.5,0.0,1\n-2.0,0.25,0\n3.0,40.0,1\n",
        "ID,a,b,y\nk-1,1.5,0,1\n#2,-2,0.25,0\nk-3,3,40,1\n",
        /* NumPy */
        "1.500000000000000000e+00 0.000000000000000000e+00 1.000000000000000000e+00\n"
        "-2.000000000000000000e+00 2.500000000000000000e-01 0.000000000000000000e+00\n"
        "3.000000000000000000e+00 4.000000000000000000e+01 1.000000000000000000e+00\n",
        "# label,a,b\n1.0,1.5,0.0\n0.0,-2.0,0.25\n1.0,3.0,40.0\n",
        "# It's \"run 7\n# label a b\n1.0 1.5 0.0\n0.0 -2.0 0.25\n1.0 3.0 40.0\n",
        /* By hand */
        "a,b,tel,y\n1.5,0,12 34 k,1\n-2,0.25,56 78 k,0\n3,40,90 12 k,1\n",
        "Sizes, by Kim\n1.5,0,1\n-2,0.25,0\n3,40,1\n",
        "a,b,y\n# as \"measured\n1.5,0,1\n# 9,9,0\n-2,0.25,0\n3,40,1\n# end",
        "% made by hand; 3 rows, 2 features\n  1.5   0    1  \n\n -2     0.25\t0\n  3    40    1\n",
        "Results of run 7\na b y\n1.5 0\t1\n-2 0.25\t0\n3 40\t1\n",
        "Run 7\n1,5 0 b\n-2 0,25 a\n3 40 b\n",
        "1 1:1.5\n0 1:-2 2:0.25\n1 1:3 2:40\n",
    };
    // NOLINTEND(bugprone-suspicious-missing-comma)
    uint64_t hash = hash_of(file_of(ways[0], PLAIN), 0);
    for (size_t i = 0; i < SX_COUNT(ways); i++) {
        sx_data_settings settings = file_of(ways[i], PLAIN);
        cr_expect_str_eq(training_rows(settings), "1.5 0:+ -2 0.25:- 3 40:+", "%s", ways[i]);
        cr_expect_eq(hash_of(settings, 0), hash, "%s", ways[i]);
    }
}

Test(table, a_broken_or_ambiguous_file_names_the_cause_and_the_place) {
    static const char *const cases[][2] = {
        {"", "holds no data"},
        {"a,b,label\n", "no rows"},
        {"1\n2\n3\n", "only one column"},
        {"a,b,y\n1,2,0\n3,1\n5,6,1\n", "line 3: 2 fields"},
        {"a,b,y\r\n1,2,0\r\n\r\n3,4,5,1\r\n5,6,1\r\n", "line 4: 4 fields"},
        {"a,b,y\r1,2,0\r3,4,1\r5,,6,1\r", "line 4: 4 fields"},
        {"1.5,a\n1,2,a\n3,4,b\n5,6,b\n", "line 1: 2 fields"},
        {"a,1.5\na,1,2\nb,3,4\nb,5,6\n", "line 1: 2 fields"},
        {"a,b,y\n1,5,2,0\n2,5,3,1\n7,5,4,1\n", "line 2: 4 fields"},
        {"a,b,y\n1,2,0\n3,x,1\n", "line 3, column 2 (b): \"x\" is not a number"},
        {"a,b,y\n1,2,0\n3,4.5.6,1\n", "line 3, column 2 (b)"},
        {"a,b,y\n1,2,0\n3,0x10,1\n", "line 3, column 2 (b)"},
        {"a,b,y\n1,2,0\n3,1e,1\n", "line 3, column 2 (b)"},
        {"a,b,y\n1,2,0\n3,-,1\n", "line 3, column 2 (b)"},
        {"a,b,y\n1,2,0\n3,,1\n", "line 3, column 2 (b): \"\" is a missing value"},
        {"a,b,y\n1,2,0\n-1e101,4,1\n", "line 3, column 1 (a): \"-1e101\" is too large"},
        {"a,b,y\n1,2,0\n1e999,4,1\n", "is too large"},
        {"a,b,y\n1,2,0\ninf,4,1\n", "is too large"},
        {"town,y\nRome,0\nOslo,1\n", "without column town (names, dates"},
        {"a,b,y\ncm,cm,\n1,2,0\n3,4,1\n", "line 2, column 1 (a)"},
        {"1,?,0\nbad,row,here\n1,2,0\n3,4,1\n5,5,1\n", "column 1 has \"bad\" at line 2"},
        {"0,1,2\n1,2,0\n3,4,1\n", "header = yes or no"},
        {"0,1,2,0\n1.5,2,7,0\n3.5,4,8,1\n", "header = yes or no"},
        {"a,label\n1,0\n2,1\na,label\n3,1\n", "line 4: this is the header again"},
        {"[{\"a\":1,\"y\":0},{\"a\":2,\"y\":1}]", "is JSON"},
        {"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5\n", "Matrix Market"},
        {"a,b,y\n1,<NA>,0\n2,\\N,1\n3,4,1\n", "\"<NA>\" is a missing value"},
        {"a,b,y\n₹5,1,0\n₹7,2,1\n", "is not a plain number"},
        {"1.5,oops,0\n1,2,0\n3,4,1\n", "header = yes or no"},
        {"#DIV/0!,1,0\n1,2,0\n3,4,1\n", "line 1, column 1: \"#DIV/0!\""},
        {"(1.5),(2),0\n1,2,0\n3,4,1\n", "line 1, column 1: \"(1.5)\""},
        {"a\ty\n1,234\t0\n12,500\t1\n", "line 2, column 1: the comma in \"1,234\""},
        {"a;b;y\n2,5;1;0\n3,5;1.200;1\n", "line 3, column 2 (b): \"1.200\" does not have"},
        {"id,a,y\nk,0,1\n\"k,1,0\n\"l\",2,1\nm,3,0\n", "line 3: a quote opens"},
        {"a,y\n1,0\n2,1\n3,\"1\n", "line 4: a quote opens"},
        {"a,y\n1,yes\n2,YES\n", "only one class"},
        {"a,y\n1,\n2,?\n", "no row has a label"},
        {"a,k\n1,10\n2,9\n3,x\n", "not clear which column is the label"},
        {"None,None,1\n1,2,0\n3,4,1\n", "header = yes or no"},
        {"NULL,NULL,1\n1,2,0\n3,4,1\n", "line 1, column 1: \"NULL\" is a missing value"},
        {"1,2,3,4,5\n7,2,9,1,0\n3,4,8,8,1\n", "header = yes or no"},
        {"a,b,y\n12%,1,0\n12%,2,0\n15%,3,1\n15%,4,1\n", "\"12%\" is not a plain number"},
        {"a,b,y\n€5,1,0\n€7,2,1\n", "is not a plain number"},
        {"a;y\n1.250;0\n3.500;1\n", "the point in \"1.250\" is ambiguous"},
        {"a,y\n1,0\n2,1\nTotal\n", "line 4: this last row is a total"},
        {"a;b;y\n1;2;0\n3;4;1\n;TOTAL;\n;;\n", "line 4: this last row is a total"},
        {"id,a,y\n1,5,0\n2,6,1\nSum,11,1\n", "line 4: this last row is a total"},
        {"a,b,y\n1,2,0\n3,4,1\nSumme,6,1\n", "delete the row if it holds totals"},
        {"a,b,y\n1,2,0\n3,4,1\nSource: Kim, 2024\n", "delete the line if it is a total or a note"},
        {"s,t,b\n0,1,2\n1,1,4\n0,5,6\n", "It could be column s, t"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        assert_contains(refusal(file_of(cases[i][0], PLAIN), 0), cases[i][1]);
}

Test(table, options_settle_what_the_file_does_not) {
    const char *counted = "0,1,2\n5,6,2\n7,8,3\n",
               *named = "y,\"a,b\",Town,c\n0,1,Rome,2\n1,3,Oslo,4\n";
    cr_assert_str_eq(training_rows(file_of(counted, WITH(.header = SX_HEADER_YES))), "5 6:- 7 8:+");
    cr_assert_str_eq(training_rows(file_of(counted, WITH(.header = SX_HEADER_NO))),
                     "0 1:- 5 6:- 7 8:+");
    cr_assert_str_eq(training_rows(file_of("# a,y\n5,0\n6,1\n", WITH(.header = SX_HEADER_NO))),
                     "5:- 6:+");
    cr_assert_str_eq(training_rows(file_of("5~0\n6~1\n", WITH(.delimiter = "~"))), "5:- 6:+");
    cr_assert_str_eq(training_rows(file_of(named, WITH(.label = "1", .drop = "town, \"a,b\""))),
                     "2:- 4:+");
    assert_contains(refusal(file_of(named, WITH(.label = "z")), 0), "one of y, a,b, Town, c");
    assert_contains(refusal(file_of(named, WITH(.drop = "5")), 0), "from 1 to 4");
    assert_contains(refusal(file_of(named, WITH(.label = "y", .drop = "1")), 0), "also among");
}

Test(table, classes_do_not_depend_on_order_or_spelling) {
    const char *three = "1,b\n2,a\n3,c\n";
    cr_assert_str_eq(training_rows(file_of("1,10\n2,9\n3,1e1\n", PLAIN)), "1:+ 2:- 3:+");
    cr_assert_str_eq(training_rows(file_of("1,9007199254740993\n2,9007199254740992\n", PLAIN)),
                     "1:+ 2:-");
    cr_assert_str_eq(training_rows(file_of("1,ÜBEL\n2,Gut\n3,übel\n", PLAIN)), "1:+ 2:- 3:+");
    cr_assert_str_eq(training_rows(file_of("1,target\n2,clutter\n3,target\n", PLAIN)),
                     "1:+ 2:- 3:+");
    cr_assert_str_eq(training_rows(file_of("1,b\n2,a\n", WITH(.negative = "B"))), "1:- 2:+");
    cr_assert_str_eq(training_rows(file_of(three, WITH(.positive = "A"))), "1:- 2:+ 3:-");
    sx_data_settings two = file_of(three, WITH(.positive = "a", .negative = "c"));
    cr_assert_str_eq(training_rows(two), "2:+ 3:-");
    assert_contains(notes_of(two), "left out 1 row of classes other than a and c");
    assert_contains(refusal(file_of(three, WITH(.positive = "d")), 0), "the classes are a, b, c");
    assert_contains(refusal(file_of(three, WITH(.positive = "a", .negative = "A")), 0), "the same");
}

Test(table, missing_values_are_dropped_or_filled_and_predictions_keep_their_places) {
    const char *text = "a,b,y\n1,NA,0\n2,4,0\n,9,\n3,8,1\n5,5,NA\n";
    sx_problem problem = prepared(file_of(text, WITH(.missing = SX_MISSING_DROP)), 0);
    cr_assert_str_eq(spelled(&problem.training), "2 4:- 3 8:+");
    cr_assert(problem.train_rows[0] == 1 && problem.train_rows[1] == 3);
    cr_assert_str_eq(spelled(&problem.unlabelled), "0 0:? 5 5:?");
    cr_assert(problem.unusable[0] && !problem.unusable[1]);
    sx_problem_free(&problem);

    problem = prepared(file_of(text, WITH(.missing = SX_MISSING_MEAN)), 0);
    cr_assert_str_eq(spelled(&problem.training), "1 6:- 2 4:- 3 8:+");
    cr_assert_str_eq(spelled(&problem.unlabelled), "2 9:? 5 5:?");
    sx_problem_free(&problem);
    cr_assert_str_eq(training_rows(file_of("a,b,y\n1,?,0\n2,,1\n", PLAIN)), "1:- 2:+");
    assert_contains(
        refusal(file_of("a,b,y\n1,?,0\n2,?,1\n3,4,\n", WITH(.missing = SX_MISSING_MEAN)), 0),
        "column 2 has no value");
    assert_contains(refusal(file_of("a,y\n?,0\n2,1\n", WITH(.missing = SX_MISSING_DROP)), 0),
                    "every row of class \"0\" lacks a value");
}

Test(table, a_total_is_no_fault_as_a_class_or_without_a_label) {
    cr_assert_str_eq(training_rows(file_of("class,a\ntotal,1\npart,2\ntotal,3\n", PLAIN)),
                     "1:+ 2:- 3:+");
    cr_assert_str_eq(training_rows(file_of("id,a,y\n1,5,0\n2,6,1\nTotal,11,\n", PLAIN)), "5:- 6:+");
}

Test(table, text_is_converted_on_request_or_by_its_byte_order_mark) {
    static const char utf16[] = "\xff\xfe"
                                "5\0,\0\xe4\0\n\0"
                                "6\0,\0b\0\n\0";
    const char *path = scratch_bytes("wide.csv", utf16, sizeof utf16 - 1);
    cr_assert_str_eq(training_rows(whole_file(path, PLAIN)), "5:+ 6:-");
    const char *unmarked = scratch_bytes("unmarked.csv", utf16 + 2, sizeof utf16 - 3);
    assert_contains(refusal(whole_file(unmarked, PLAIN), 0), "encoding = UTF-16LE");
    assert_contains(refusal(whole_file(path, WITH(.encoding = "klingon")), 0), "unknown encoding");
    sx_problem problem = prepared(whole_file(path, WITH(.encoding = "UTF-16")), 0);
    cr_assert_str_eq(problem.schema.positive, "ä");
    sx_problem_free(&problem);
    problem = prepared(file_of("5,\xe4\n6,b\n", PLAIN), 0);
    cr_assert_str_eq(problem.schema.positive, "\xe4");
    sx_problem_free(&problem);
}

enum { MANY = 6000 };

/* `format` takes a row's number, a whole part, a fraction and a label. `odd` replaces one row. */
static sx_data_settings many_rows(const char *head, const char *format, int odd_row,
                                  const char *odd) {
    const char *path = scratch_path("many.csv");
    FILE *file = fopen(path, "w");
    cr_assert(file);
    fputs(head, file);
    for (int i = 0; i < MANY; i++)
        if (i == odd_row)
            fputs(odd, file);
        else
            fprintf(file, format, i, i * 7 - 999, i % 1000, i % 3 ? "a rather long label" : "b");
    fclose(file);
    return whole_file(path, PLAIN);
}

/* Quotes within quotes send a line to libcsv, and line ends in quotes make cuts fall inside them.
 */
Test(table, the_quick_parser_and_libcsv_agree_on_any_number_of_threads) {
    static const char *const layouts[][2] = {
        {"id,x,y\n", "%d,%d.%03d,%s\n"},
        {"id,x,y\n", "\"%d\"\"\",%d.%03d,%s\n"},
        {"id,x,y\n", "\"%d\n1,2,b\n1,2,b\n1,2,b\n\",%d.%03d,%s\n"},
        {"id;x;y\r\n", "%d; %d,%03d ;\"%s\"\r\n\r\n;;\r\n"},
        {"id x y\r", "  %d  %d.%03d0000000000000000000 \t \"%s\" \r"},
    };
    sx_problem plain = prepared(many_rows(layouts[0][0], layouts[0][1], -1, ""), 1);
    cr_assert_eq(plain.training.x.rows, MANY);
    for (int i = 0; i < MANY; i++) {
        char text[32];
        snprintf(text, sizeof text, "%d.%03d", i * 7 - 999, i % 1000);
        if (plain.training.x.values[i] != strtod(text, NULL) ||
            sign_of(&plain.training, i) != (i % 3 ? -1 : 1))
            cr_assert_fail("row %d", i);
    }
    for (size_t i = 0; i < SX_COUNT(layouts); i++) {
        sx_data_settings settings = many_rows(layouts[i][0], layouts[i][1], -1, "");
        for (int threads = 1; threads <= 7; threads += 3)
            cr_assert_eq(hash_of(settings, threads), plain.data_hash, "%zu on %d", i, threads);
    }
    sx_problem_free(&plain);
}

/* Of each three empty rows, only the one below a row to predict is a row. Cuts fall at all three.
 */
Test(table, an_empty_row_does_not_shift_the_rows_to_predict) {
    sx_data_settings settings = many_rows("x,y\n", "%d,a\n,\n%d,\n,\n%d,b\n,\n", -1, "");
    for (int threads = 1; threads <= 7; threads++) {
        sx_problem problem = prepared(settings, threads);
        cr_assert(problem.training.x.rows == 2 * MANY && problem.unlabelled.x.rows == 2 * MANY);
        for (int i = 0; i < MANY; i++)
            if (problem.unlabelled.x.values[2 * i] != i * 7 - 999 || !problem.unusable[2 * i + 1])
                cr_assert_fail("row %d on %d threads", i, threads);
        sx_problem_free(&problem);
    }
}

Test(table, a_copy_on_disk_gives_the_same_rows) {
    sx_data_settings settings = many_rows("id,x,y\n", "%d,%d.%d,%s\n", -1, "");
    uint64_t hash = hash_of(settings, 3);
    sx_path_data_on_disk.mode = SX_PATH_FORCED;
    setenv("TMPDIR", scratch_path(""), true);
    cr_assert(hash_of(settings, 3) == hash && sx_path_data_on_disk.runs == 1);
}

Test(table, a_header_of_numbers_and_a_word_is_not_taken_for_a_row) {
    const char *const layouts[][2] = {{"400,410,kind\n", "%d,%d.%d,%s\n"},
                                      {"sample,7157,672,kind\n", "s%d,%d,%d,%s\n"}};
    for (size_t i = 0; i < SX_COUNT(layouts); i++) {
        sx_data_settings settings = many_rows(layouts[i][0], layouts[i][1], -1, "");
        assert_contains(refusal(settings, 3), "line 1: this first row has a label that no other");
        settings.read.header = SX_HEADER_NO;
        cr_assert(hash_of(settings, 3));
    }
}

Test(table, surprises_far_down_the_file_are_handled_like_those_on_top) {
    assert_contains(refusal(many_rows("id,x,y\n", "%d,%d.%d,%s\n", 4998, "1,?,b\n"), 3),
                    "line 5000, column 2 (x)");
    sx_problem late_comma =
        prepared(many_rows("id;x;z;y\n", "%d;%d;%d;%s\n", 5000, "1;2,5;3;b\n"), 3);
    cr_assert_eq(late_comma.training.x.values[10000], 2.5);
    sx_problem_free(&late_comma);
    assert_contains(refusal(many_rows("id;x;z;y\n", "%d;%d;%d;%s\n", 5000, "1;2.500;3;b\n"), 3),
                    "line 5002, column 2: the point");
    assert_contains(
        refusal(many_rows("id\tx\tz\ty\n", "%d\t%d\t%d\t%s\n", 5000, "1\t2,500\t3\tb\n"), 3),
        "line 5002, column 2");

    sx_data_settings damaged = many_rows("id,x,y\n", "%d,%d.%d,%s\n", -1, "");
    cr_assert_eq(run("head -c 100 /dev/zero >> many.csv").status, 0);
    assert_contains(refusal(damaged, 2), "line 6002: a zero byte");
}
