/* Reading a file the way a training file was read. */
#include "reading.h"

TestSuite(matching, .timeout = 60);

Test(matching, columns_go_by_name_or_else_by_place) {
    const char *named = "a,b,kind\n1,2,no\n3,4,yes\n", *with_id = "id,a,b,y\n7,1,2,0\n8,3,4,1\n";
    const char *with_name = "who,c,label\nA,red,no\nB,blue,yes\nC,red,no\nD,blue,yes\n";
    const char *const cases[][3] = {
        {named, "Kind;note;B;a\nYES;hello;6;5,5\n;x;8;7\nmaybe;x;1;2\n", "5.5 6:+ 7 8:? 2 1:?"},
        {named, "b,a\n6,5\n", "5 6:?"},
        {named, "5,6\n", "5 6:?"},
        {named, "5,6,no\n", "5 6:-"},
        {named, "5,6,\n7,8,\n", "5 6:? 7 8:?"},
        {named, "a,c\n5,6\n", "no column \"b\""},
        {named, "c,d\n5,6\n", "no column \"a\", \"b\""},
        {named, "a,b,a\n5,6,7\n", "columns 1 and 3 are both named \"a\""},
        {named, "5,6,7,8\n", "4 columns, but the training data has 2 features"},
        {named, "no 2:6\n", "0 6:-"},
        {"x,X,x,y\n1,2,3,0\n3,4,5,1\n", "X,x,x\n7,8,9\n", "8 7 9:?"},
        {"x,y\n1,0\n2,1\n", "x\n5\n6\n", "5:? 6:?"},
        {"x,y\n1,0\n2,1\n", "5\n6\n", "5:? 6:?"},
        {"0,1,label\n1,2,0\n3,4,1\n", "0,1\n5,6\n", "5 6:?"},
        {"label,a,b\n0,1,2\n1,3,4\n", "1,5,6\n", "5 6:+"},
        {"1,2,0\n3,4,1\n", "id,p,q\n9,5,6\n", "5 6:?"},
        {with_id, "9,5,6,1\n", "5 6:+"},
        {with_id, "5,6,1\n", "5 6:+"},
        {with_id, "9,5,6\n", "5 6:?"},
        {"x,y\n1,0\n2,1\n", "x\n0,01\n", "0.01:?"},
        {"label,a,c\n0,1,u\n1,3,\n0,2,u\n", "1,5,\n", "5 1 0:+"},
        {with_name, "12 High St,red\n", "0 1:?"},
        {with_name, "Al,red\nBo,blue\n", "0 1:? 1 0:?"},
        {with_name, "12 High St;red\n", "0 1:?"},
        {with_name, "red,no\nred,maybe\n", "0 1:- 0 1:?"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        assert_contains(read_like(cases[i][0], PLAIN, cases[i][1], PLAIN), cases[i][2]);
}

#define SIZES \
    "2020-01-01,,no\n2020-01-02,big,yes\n2020-01-03,,no\n2020-01-04,big,yes\n2020-01-05,,no\n"
#define COLOURS "no,red,\nyes,blue,big\nno,red,\nyes,blue,big\nno,blue,\n"

Test(matching, empty_categories_lose_no_row_and_shift_no_column) {
    const char *const cases[][4] = {
        {SIZES, "3", "2021-02-02,\n", "1 0:?"},
        {SIZES, "3", "2021-02-02,\"\"\n2021-02-03,\"\"\n", "1 0:? 1 0:?"},
        {SIZES, "3", "big,\n", "0 1:?"},
        {COLOURS, "1", "red,\nblue,big\nblue,big\n", "0 1 1 0:? 1 0 0 1:? 1 0 0 1:?"},
        {COLOURS, "1", "red,big,\n", "0 1 0 1:?"},
        {COLOURS, "1", "Colours\nblue,big\nblue,big\n", "1 0 0 1:? 1 0 0 1:?"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        cr_expect_str_eq(read_like(cases[i][0], WITH(.label = cases[i][1]), cases[i][2], PLAIN),
                         cases[i][3]);
}

Test(matching, a_first_line_that_may_be_a_row_is_not_passed_over) {
    const char *padded = "2021-02-02,\n2021-02-03,big\n2021-02-04,big\n";
    const char *unknown = "green,small\nblue,big\nblue,big\n";
    sx_read_options first = {.label = "1"}, last = {.label = "3"},
                    no_header = {.header = SX_HEADER_NO};
    assert_contains(read_like(SIZES, last, padded, PLAIN), "could be a title or a row");
    cr_assert_str_eq(read_like(SIZES, last, padded, no_header), "1 0:? 0 1:? 0 1:?");
    assert_contains(read_like(COLOURS, first, unknown, PLAIN), "could be a header or data");
    cr_assert_str_eq(read_like(COLOURS, first, unknown, no_header),
                     "0 0 0 0:? 1 0 0 1:? 1 0 0 1:?");
    cr_assert_str_eq(read_like("1,2,0\n3,4,1\n", PLAIN, "Title,\n5,6\n7,8\n", PLAIN),
                     "5 6:? 7 8:?");
}

Test(matching, an_extra_column_does_not_pass_for_a_feature) {
    const char *training = "a,b,y\n1,2,0\n3,4,1\n", *ids_first = "101,5,6\n102,7,8\n";
    assert_contains(read_like(training, PLAIN, ids_first, PLAIN),
                    "column 3 is in the label's place");
    cr_assert_str_eq(read_like(training, PLAIN, ids_first, WITH(.drop = "1")), "5 6:? 7 8:?");
    cr_assert_str_eq(read_like(training, PLAIN, ids_first, WITH(.label = "3")), "101 5:? 102 7:?");
    cr_assert_str_eq(read_like(training, PLAIN, "5,6,2\n7,8,1\n", PLAIN), "5 6:? 7 8:+");
    cr_assert_str_eq(read_like(training, PLAIN, "5,6,NaN\n7,8,other\n", PLAIN), "5 6:? 7 8:?");
    cr_assert_str_eq(read_like(training, PLAIN, "a,b,y\n5,6,2\n", PLAIN), "5 6:?");
}

#define PEOPLE "150,20,0,0\n160,70,1,0\n180,30,1,1\n190,50,0,1\n"

/* The last feature is 0 or 1, so in each of these files it passes for the label. */
Test(matching, shifted_columns_are_refused_under_every_scaling) {
    const char *label_first = "0,155,25,1\n1,185,45,0\n",
               *id_first = "1,155,25,1\n2,185,45,0\n3,170,30,0\n4,165,60,1\n5,175,40,0\n";
    for (sx_scale scale = SX_SCALE_NONE; scale <= SX_SCALE_STANDARD; scale++) {
        sx_read_options options = {.scale = scale};
        assert_contains(read_like(PEOPLE, options, label_first, PLAIN), "columns match by place");
        assert_contains(read_like(PEOPLE, options, id_first, PLAIN), "columns match by place");
        cr_assert_null(strstr(read_like(PEOPLE, options, PEOPLE, PLAIN), "column"));
    }
    cr_assert_str_eq(read_like(PEOPLE, PLAIN, label_first, WITH(.label = "1")),
                     "155 25 1:- 185 45 0:+");
    sx_data_settings settings = file_of(PEOPLE, PLAIN);
    settings.test = scratch_file("test.csv", label_first);
    assert_contains(refusal(settings, 0), "test.csv: column 1 is far outside");
    settings.read.label = "4";
    cr_assert(hash_of(settings, 0));
}

Test(matching, the_values_tell_a_moved_column_from_a_drifting_one) {
    const char *pixels = "0,9,0,0\n0,200,0,1\n", *digits = "5,9,3\n1,7,4\n2,8,5\n";
    const struct {
        const char *training, *positive, *other, *outcome;
    } cases[] = {
        {PEOPLE, NULL, "25,155,1\n",
         "column 1 is far outside the training values of its feature, "
         "which column 2 would suit"},
        {PEOPLE, NULL, "y,height,age,smoker\n1,155,25,1\n", "column 1 is far outside"},
        {"0,0,0\n90,1,1\n", NULL, "7,50,1\n", "which column 3 would suit"},
        {PEOPLE, NULL, "170,45,1,0.5\n170,45,1,1\n", "column 4 is in the label's place"},
        {pixels, NULL, "0,0,9,0\n1,0,200,0\n", "column 1 could be the label"},
        {digits, "3", "3,5,9\n4,1,7\n", "column 1 could be the label"},
        {digits, "3", "5,9,7\n", "1 1:-"},
        {PEOPLE, NULL, "310,45,1,1\n", "4 0.5 1:+"},
        {PEOPLE, NULL, "310,220,1\n", "4 4 1:?"},
        {"0,1,0\n1,0,1\n", NULL, "0,1,0\n1,0,1\n", "0 1:- 1 0:+"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        sx_read_options options = {.positive = cases[i].positive, .scale = SX_SCALE_MINMAX};
        assert_contains(read_like(cases[i].training, options, cases[i].other, PLAIN),
                        cases[i].outcome);
    }
    cr_assert_str_eq(read_like(PEOPLE, WITH(.scale = SX_SCALE_MINMAX), "30,170,1\n",
                               WITH(.header = SX_HEADER_NO)),
                     "-3 3 1:?");
}

Test(matching, an_empty_row_keeps_its_place_unless_it_ends_the_file) {
    const char *two = "a,b,y\n1,2,0\n3,4,1\n", *one = "a,y\n1,0\n3,1\n";
    const char *const cases[][3] = {
        {two, "a,b\n,\n5,6\n\n \n\"\",\"\"\n# note\n,\n7,8\n,\n,", "0 0:? 5 6:? 0 0:? 0 0:? 7 8:?"},
        {two, ",\n5,6\n", "0 0:? 5 6:?"},
        {one, "a\n5\n\"\"\n7\n", "5:? 0:? 7:?"},
        {one, "a\r\n\r\n5\r\n\r\n\r\n7\r\n\r\n", "0:? 5:? 0:? 0:? 7:?"},
        {one, "\r5\r\r7", "0:? 5:? 0:? 7:?"},
        {one, "% note\n\n\n5\n", "5:?"},
        {one, "5\r\r\n7\r\r\n", "5:? 7:?"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        for (sx_missing missing = SX_MISSING_ERROR; missing <= SX_MISSING_DROP; missing++)
            cr_expect_str_eq(read_like(cases[i][0], PLAIN, cases[i][1], WITH(.missing = missing)),
                             cases[i][2], "%s", cases[i][1]);
    cr_assert_str_eq(read_like(two, WITH(.missing = SX_MISSING_MEAN), ",\n5,6\n,\n", PLAIN),
                     "2 3:? 5 6:?");
}

Test(matching, libsvm_files_may_differ_in_width_and_count_from_zero) {
    const char *from_one = "1 1:1 3:1\n-1 2:1\n", *from_zero = "1 0:1 2:1\n-1 1:1\n";
    cr_assert_str_eq(read_like(from_one, PLAIN, "+1 2:5\n3:6 9:7\n", PLAIN), "0 5 0:+ 0 0 6:?");
    assert_contains(read_like(from_one, PLAIN, "1 0:5 2:6\n", PLAIN), "may count differently");
    assert_contains(read_like(from_zero, PLAIN, "1 1:5 3:6\n", PLAIN), "may count differently");
    cr_assert_str_eq(read_like(from_one, PLAIN, "1 0:5 3:6\n", PLAIN), "0 0 6:+");
    cr_assert_str_eq(read_like(from_zero, PLAIN, "1 1:5\n", PLAIN), "0 5 0:+");
    cr_assert_str_eq(read_like(from_zero, PLAIN, "5,6,7\n", PLAIN), "5 6 7:?");
}

Test(matching, training_decides_the_scaling_and_the_fill) {
    const char *training = "a,b,y\n0,10,0\n4,30,1\n", *gaps = "a,b,y\n8,?,1\n1,15,0\n";
    sx_read_options filled = {.missing = SX_MISSING_MEAN, .scale = SX_SCALE_MINMAX};
    cr_assert_str_eq(read_like(training, filled, gaps, PLAIN), "2 0.5:+ 0.25 0.25:-");
    cr_assert_str_eq(read_like(training, filled, gaps, WITH(.missing = SX_MISSING_DROP)),
                     "0 0:? 0.25 0.25:-");
    assert_contains(read_like(training, PLAIN, gaps, PLAIN), "line 2, column 2");
    assert_contains(read_like(training, PLAIN, gaps, filled), "trained with it");
}

Test(matching, a_test_file_must_have_the_training_classes) {
    sx_data_settings settings = file_of("y,a\n0,1\n1,2\n", WITH(.label = "1"));
    settings.test = scratch_file("test.csv", "a,y\n5,1\n6,\n7,0\n");
    sx_problem problem = prepared(settings, 0);
    cr_assert_str_eq(spelled(&problem.testing), "5:+ 7:-");
    sx_problem_free(&problem);
    assert_contains(notes_of(settings), "test file: not tested on: 1 row without a label");
    settings.test = scratch_file("test.csv", "a,y\n5,1\n7,-1\n");
    assert_contains(refusal(settings, 0), "\"-1\" is none of the training classes");
    settings.test = scratch_file("test.csv", "a\n5\n7\n");
    assert_contains(refusal(settings, 0), "nothing to test on");
}
