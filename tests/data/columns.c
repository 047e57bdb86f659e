/* Which column of a table is the label, and what becomes of the others. */
#include <stdio.h>

#include "data/schema.h"
#include "reading.h"

TestSuite(table_columns, .timeout = 120);

static size_t label_column(const char *text, sx_read_options options) {
    sx_problem problem = prepared(file_of(text, options), 0);
    size_t column = problem.schema.label_column;
    sx_problem_free(&problem);
    return column;
}

static const char *feature_names(sx_data_settings settings, int threads) {
    sx_problem problem = prepared(settings, threads);
    const char *text = "";
    for (size_t k = 0; k < problem.schema.dims; k++)
        text = text_of("%s%s%s", text, k ? " " : "",
                       sx_feature_name(&problem.schema, k, test_arena()));
    sx_problem_free(&problem);
    return text;
}

Test(table_columns, the_label_is_the_first_that_the_rules_find) {
    const struct {
        const char *text;
        size_t column;
        sx_read_options options;
    } cases[] = {
        {"y,Target,b\n0,1,0\n1,2,1\n0,3,0\n", 2},
        {"outcome,a,b\n1,5,0\n2,6,1\n3,7,0\n1,5,0\n2,6,1\n3,7,0\n", 1},
        {"y,a,b\n0.5,5,0\n1.5,6,1\n2.5,7,0\n", 3},
        {"x,y,kind\n1,1,a\n2,2,a\n3,3,a\n4,1,b\n5,2,b\n6,3,b\n", 3},
        {"s,a,b\nf,5,0\nm,6,1\nf,7,0\n", 3},
        {"a,s,b\n5,f,0\n6,m,1\n7,f,2\n", 2},
        {"1,5.5,0\n0,6.5,1\n1,7.5,2\n", 1},
        {"p,1,1\nq,2,2\nr,3,3\np,4,4\nq,5,5\nr,6,6\n", 1},
        {"f,1\nm,2\nf,3\nm,1\nf,2\nm,3\n", 2, {.positive = "3"}},
        {"f,1\nm,2\nf,3\nm,1\nf,2\nm,3\n", 1, {.positive = "m"}},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        cr_expect_eq(label_column(cases[i].text, cases[i].options), cases[i].column, "%s",
                     cases[i].text);
    assert_contains(notes_of(file_of(cases[4].text, PLAIN)),
                    "two values are also all there is in column s");
}

Test(table_columns, words_become_features_in_sorted_order_and_unseen_ones_zeros) {
    const char *training = "town,ok,label\nRome,TRUE,0\noslo,false,1\n?,true,1\nOslo,False,0\nOslo,"
                           "true,0\nRome,true,1\n";
    cr_assert_str_eq(feature_names(file_of(training, PLAIN), 0), "town=? town=Oslo town=Rome ok");
    const char *const others[][2] = {
        {"ok,town\n1,ROME\nfalse,Bern\nTrue,NA\n", "0 0 1 1:? 0 0 0 0:? 1 0 0 1:?"},
        {"Oslo,true,1.\n", "0 1 0 1:+"},
        {"Oslo,false\n", "0 1 0 0:?"},
        {"town,ok\nOslo,maybe\n", "line 2, column 2 (ok)"},
    };
    for (size_t i = 0; i < SX_COUNT(others); i++)
        assert_contains(read_like(training, PLAIN, others[i][0], PLAIN), others[i][1]);
    sx_data_settings settings = file_of(training, PLAIN);
    settings.test = scratch_file("test.csv", "Bern,true,1\n");
    assert_contains(notes_of(settings),
                    "values that training did not see in column 1 are all zeros");
    assert_contains(notes_of(settings),
                    "matched the columns by place, since this file has no header");
}

Test(table_columns, a_table_of_words_alone_keeps_its_first_row_unless_that_names_the_columns) {
    const char *rows = "x,?,e\nb,s,p\nx,?,e\nb,?,p\nx,?,e\nx,s,e\n";
    const char *expected = "0 1 1 0:- 1 0 0 1:+ 0 1 1 0:- 1 0 1 0:+ 0 1 1 0:- 0 1 0 1:-";
    static const char *const tops[] = {"", "cap,root,kind\n", "x,root,kind\n",
                                       "Mushrooms\ncap,root,kind\n"};
    for (size_t i = 0; i < SX_COUNT(tops); i++)
        cr_expect_str_eq(training_rows(file_of(text_of("%s%s", tops[i], rows), PLAIN)), expected,
                         "%s", tops[i]);
}

Test(table_columns, rows_of_mostly_unique_words_are_no_titles) {
    const char *rows =
        "n0,m0,red,a\nn1,m1,blue,b\nn2,m2,red,b\nn3,m3,blue,a\nn4,m4,red,a\nn5,m5,red,b\n";
    static const char *const tops[] = {"", "name,mail,colour,kind\n"};
    for (size_t i = 0; i < SX_COUNT(tops); i++)
        cr_expect_str_eq(training_rows(file_of(text_of("%s%s", tops[i], rows), PLAIN)),
                         "0 1:- 1 0:+ 0 1:+ 1 0:- 0 1:- 0 1:+");
    const char *labels = scratch_file("y", "file,breed\np.png,a\nq.png,b\nr.png,b\ns.png,a\n");
    cr_assert_str_eq(training_rows(file_of("5\n7\n6\n9\n", WITH(.labels = labels))),
                     "5:- 7:+ 6:+ 9:-");
}

Test(table_columns, a_first_row_is_data_if_its_word_above_numbers_recurs) {
    const char *cars = "5more,p\n2,q\n2,p\n2,q\n2,p\n5more,q\n";
    cr_assert_str_eq(training_rows(file_of(cars, WITH(.keep = "1"))),
                     "0 1:- 1 0:+ 1 0:- 1 0:+ 1 0:- 0 1:+");
}

Test(table_columns, keep_makes_categories_of_numbers_beside_a_rare_word) {
    const char *text = "cyl,label\n4,0\n6,1\n4,1\n6,0\nrotary,1\n4,0\n";
    assert_contains(refusal(file_of(text, PLAIN), 0), "If it holds categories, name it in keep");
    cr_assert_str_eq(feature_names(file_of(text, WITH(.keep = "cyl")), 0),
                     "cyl=4 cyl=6 cyl=rotary");
}

Test(table_columns, fractions_within_other_marks_are_refused_and_codes_left_out) {
    const char *const cases[][2] = {{"USD %d.50", "USD 1.50"}, {"[0.%d]", "[0.1]"},
                                    {"'%d.5'", "'1.5'"},       {"%d.0D+00", "1.0D+00"},
                                    {"E1%d.9", NULL},          {"1.2.%d", NULL}};
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        sx_data_settings settings = file_of(
            run("echo a,w,label; for i in 1 2 3; do printf \"7,%s,$((i %% 2))\\n\" $i; done",
                cases[i][0])
                .out,
            PLAIN);
        if (cases[i][1])
            assert_contains(refusal(settings, 0),
                            text_of("line 2, column 2 (w): \"%s\"", cases[i][1]));
        else
            cr_expect_str_eq(feature_names(settings, 0), "a");
    }
}

Test(table_columns, numbered_names_beside_a_word_are_a_header) {
    cr_assert_str_eq(
        feature_names(file_of("Letter,1,2,3,4,5\nA,7,1,3,4,4\nB,2,8,6,5,1\nA,3,3,1,9,2\n", PLAIN),
                      0),
        "1 2 3 4 5");
}

/* `row` gives the fields before the label. */
static sx_data_settings table_of(const char *header, int rows, const char *(*row)(int),
                                 sx_read_options options) {
    FILE *file = fopen(scratch_path("table.csv"), "w");
    fprintf(file, "%s,label\n", header);
    for (int i = 0; i < rows; i++)
        fprintf(file, "%s,%d\n", row(i), i % 2);
    fclose(file);
    return whole_file(scratch_path("table.csv"), options);
}

static const char *customer(int i) {
    static const char *const doors[] = {"2", "3", "4", "5more"};
    return text_of("%d,%d,%d,%d,%d,\"Kim, %d\",2024-01-0%d,%s,%s,%s", i + 7, i * 7 % 3000, i * 10,
                   i % 5, i * 11, i, i % 3 + 1, doors[i % 4], i % 2 ? "10-19" : "20-29",
                   i < 2900 ? "" : "late");
}

Test(table_columns, identifiers_names_and_dates_are_left_out_on_any_threads) {
    const char *header = "n,Serial No.,PassengerId,shop_id,paid,name,day,doors,age,note";
    sx_data_settings settings = table_of(header, 3000, customer, PLAIN);
    for (int threads = 1; threads <= 5; threads += 2) {
        cr_assert_str_eq(feature_names(settings, threads),
                         "shop_id paid doors=2 doors=3 doors=4 doors=5more age=10-19 age=20-29 "
                         "note=? note=late");
        cr_assert_eq(hash_of(settings, threads), hash_of(settings, 1));
    }
    assert_contains(notes_of(settings), "left out columns name, day (");
    assert_contains(notes_of(settings), "left out columns n, Serial No., PassengerId (");
    settings.read = WITH(.keep = "n, day", .drop = "2-5, doors..note");
    cr_assert_str_eq(feature_names(settings, 0), "n day=2024-01-01 day=2024-01-02 day=2024-01-03");
    settings.read = WITH(.drop = "2-10");
    cr_assert_str_eq(feature_names(settings, 0), "n");
    cr_assert_str_eq(training_rows(file_of("a,index,b,y\n1,7,2,0\n3,9,4,1\n", PLAIN)),
                     "1 2:- 3 4:+");
    cr_assert_str_eq(training_rows(file_of("SK_ID_CURR,width,y\n7,2,0\n9,4,1\n", PLAIN)),
                     "2:- 4:+");
    cr_assert_str_eq(training_rows(file_of("id,y\n7,0\n9,1\n", PLAIN)), "7:- 9:+");
    cr_assert_str_eq(training_rows(file_of("id,a,y\n7,1,0\n9,2,1\n", WITH(.keep = "id"))),
                     "7 1:- 9 2:+");
}

static const char *faulty(int i) {
    return text_of("%s,%d.5,%s,%s", i % 4 ? text_of("%d.5", i) : "unknown", i, i == 700 ? "" : "1",
                   i == 900 ? "l2" : "12");
}

Test(table_columns, one_message_names_every_column_at_fault) {
    const char *message = refusal(table_of("a,b,c,d", 1000, faulty, PLAIN), 3);
    assert_contains(message, "line 2, column 1 (a): \"unknown\" is not a number");
    assert_contains(message, "column 3 (c) lacks a value at line 702, column 4 (d) has \"l2\" at "
                             "line 902; for missing values, set");
    assert_contains(refusal(file_of("s,t,age,k\n0,1,,1\n1,1,4,2\n0,0,6,3\n1,0,7,4\n", PLAIN), 0),
                    "column s, t. Also, column 3 (age) lacks a value");
}

Test(table_columns, many_classes_ascend_and_measurements_are_no_classes) {
    const char *text = "a,class\n1,10\n2,9\n3,x\n4,'9'\n";
    sx_problem problem = prepared(file_of(text, PLAIN), 0);
    cr_assert_arr_eq(problem.training.classes, ((int32_t[]){1, 0, 2, 0}), 4 * sizeof(int32_t));
    sx_problem_free(&problem);
    cr_assert_str_eq(read_like(text, PLAIN, "a,class\n1,X.\n2,\"'10'\"\n3,y\n", PLAIN),
                     "1:x 2:10 3:?");
    assert_contains(refusal(file_of(text, WITH(.negative = "x")), 0), "needs positive too");
    assert_contains(refusal(table_of("a,b,c,d", 30, faulty, WITH(.label = "b", .drop = "a")), 0),
                    "30 values in 30 rows, so they are no classes");
}

Test(table_columns, letter_case_tells_codes_apart_but_not_words) {
    const char *const cases[][3] = {
        {"AA Aa aa", "g=AA g=Aa g=aa", "different values (AA, Aa, aa)"},
        {"a A b c", "g=A g=a g=b g=c", "different values (A, a)"},
        {"AABB AaBb aabb", "g=AABB g=AaBb g=aabb", "different values"},
        {"1.1 1.10 new old x", "g=1.1 g=1.10 g=new g=old g=x", "different values (1.1, 1.10)"},
        {"Yes yes NO no maybe", "g=maybe g=no g=yes", "one value (NO, no; Yes, yes)"},
        {"y Y n N", "g=n g=y", "one value (N, n; Y, y)"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        const char *text =
            run("echo g,label; for v in %s; do echo $v,0; echo $v,1; done", cases[i][0]).out;
        cr_expect_str_eq(feature_names(file_of(text, PLAIN), 0), cases[i][1]);
        assert_contains(notes_of(file_of(text, PLAIN)), cases[i][2]);
    }
}

Test(table_columns, a_saved_model_tells_apart_the_spellings_that_training_did) {
    scratch_file("g.csv", "g,label\nAA,1.1\nAa,1.10\naa,1.2\nAA,1.1\nAa,1.10\naa,1.2\n");
    scratch_file("new.csv", "g\naa\nAa\nAA\n");
    cr_assert_str_eq(run("bench train g.csv --C 100 --model g >log && bench predict g new.csv").out,
                     "1.2\n1.10\n1.1\n");
    const char *letters = "x,label\n1,a\n9,A\n8,b\n7,c\n";
    cr_assert_str_eq(training_rows(file_of(letters, PLAIN)), "1:a 9:A 8:b 7:c");
    cr_assert_str_eq(training_rows(file_of(letters, WITH(.positive = "a"))), "1:+ 9:- 8:- 7:-");
    scratch_file("l.csv", letters);
    command_result result =
        run("bench train l.csv --positive a --C 100 --model l >log && bench predict l l.csv");
    assert_contains(result.err, "100");
}

Test(table_columns, numbers_with_a_unit_are_refused_unless_they_are_categories) {
    const char *const texts[] = {"a,w,label\n1,2567 kg,0\n2,4904 kg,1\n3,13.5 kg,0\n",
                                 "a,w,label\n1,54m2,0\n2,71m2,1\n3,NA,0\n4,102m2,1\n"};
    for (size_t i = 0; i < SX_COUNT(texts); i++)
        assert_contains(refusal(file_of(texts[i], PLAIN), 0), "is not a plain number");
    const char *terms = "t,label\n36 months,0\n60 months,1\n36 months,1\n";
    cr_assert_str_eq(feature_names(file_of(terms, PLAIN), 0), "t=36 months t=60 months");
}

Test(table_columns, a_table_that_pandas_printed_has_its_header) {
    const char *printed =
        "     a    b  kind\n7  1.5  2.0     0\n2  2.5  4.0     1\n4  3.5  1.0     0\n";
    cr_assert_str_eq(training_rows(file_of(printed, WITH(.label = "kind"))),
                     "1.5 2:- 2.5 4:+ 3.5 1:-");
}

Test(table_columns, the_header_0_above_labels_is_taken_only_where_that_is_safe) {
    const char *rows = "a,b\n5,1\n6,2\n7,3\n", *right = "5 1:- 6 2:+ 7 3:+";
    const char *words = scratch_file("words.csv", "0\nno\nyes\nyes\n");
    const char *numbers = scratch_file("numbers.csv", "0\n0\n1\n1\n");
    cr_assert_str_eq(training_rows(file_of(rows, WITH(.labels = words))), right);
    assert_contains(refusal(file_of(rows, WITH(.labels = numbers)), 0), "set header = yes");
    cr_assert_str_eq(training_rows(file_of(rows, WITH(.labels = numbers, .header = SX_HEADER_YES))),
                     right);
}
