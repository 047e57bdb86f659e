/* Reading a file the way a training file was read. */
#include "reading.h"

TestSuite(matching, .timeout = 60);

/* The rows of `other`, or the message that refuses it. */
static const char *read_like(const char *training, sx_read_options options, const char *other,
                             sx_read_options other_options) {
    sx_problem problem = prepared(file_of(training, options), 0);
    sx_dataset *dataset = NULL;
    sx_error error;
    sx_status status = sx_read_like(scratch_file("other.txt", other), &problem.schema,
                                    &other_options, NULL, &dataset, &error);
    const char *text =
        status == SX_OK ? spelled(sx_dataset_matrix(dataset)) : text_of("%s", error.message);
    sx_dataset_free(dataset);
    sx_problem_free(&problem);
    return text;
}

Test(matching, columns_go_by_name_or_else_by_place) {
    const char *named = "a,b,kind\n1,2,no\n3,4,yes\n", *with_id = "id,a,b,y\n7,1,2,0\n8,3,4,1\n";
    const char *const cases[][3] = {
        {named, "Kind;note;B;a\nYES;hello;6;5,5\n;x;8;7\nmaybe;x;1;2\n", "5.5 6:+ 7 8:? 2 1:?"},
        {named, "b,a\n6,5\n", "5 6:?"},
        {named, "5,6\n", "5 6:?"},
        {named, "5,6,no\n", "5 6:-"},
        {named, "5,6,\n7,8,\n", "5 6:? 7 8:?"},
        {named, "a,c\n5,6\n", "no column \"b\""},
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
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        assert_contains(read_like(cases[i][0], PLAIN, cases[i][1], PLAIN), cases[i][2]);
}

Test(matching, an_extra_column_does_not_pass_for_a_feature) {
    const char *training = "a,b,y\n1,2,0\n3,4,1\n", *ids_first = "101,5,6\n102,7,8\n";
    assert_contains(read_like(training, PLAIN, ids_first, PLAIN), "label column 3: no row has one");
    cr_assert_str_eq(read_like(training, PLAIN, ids_first, WITH(.drop = "1")), "5 6:? 7 8:?");
    cr_assert_str_eq(read_like(training, PLAIN, ids_first, WITH(.label = "3")), "101 5:? 102 7:?");
    cr_assert_str_eq(read_like(training, PLAIN, "5,6,2\n7,8,1\n", PLAIN), "5 6:? 7 8:+");
    cr_assert_str_eq(read_like(training, PLAIN, "5,6,NaN\n7,8,other\n", PLAIN), "5 6:? 7 8:?");
    cr_assert_str_eq(read_like(training, PLAIN, "a,b,y\n5,6,2\n", PLAIN), "5 6:?");
}

Test(matching, a_row_of_empty_fields_keeps_its_place_where_values_may_be_missing) {
    const char *two = "a,b,y\n1,2,0\n3,4,1\n", *gaps = "a,b\n,\n5,6\n\n\"\",\"\"\n7,8\n,";
    sx_read_options drop = {.missing = SX_MISSING_DROP};
    cr_assert_str_eq(read_like(two, PLAIN, gaps, drop), "0 0:? 5 6:? 0 0:? 7 8:? 0 0:?");
    cr_assert_str_eq(read_like(two, PLAIN, gaps, PLAIN), "5 6:? 7 8:?");
    cr_assert_str_eq(read_like(two, PLAIN, ",\n5,6\n", drop), "0 0:? 5 6:?");
    cr_assert_str_eq(read_like("a,y\n1,0\n3,1\n", PLAIN, "a\n5\n\"\"\n7\n", drop), "5:? 0:? 7:?");
}

Test(matching, libsvm_files_may_differ_in_width_and_count_from_zero) {
    const char *from_one = "1 1:1 3:1\n-1 2:1\n", *from_zero = "1 0:1 2:1\n-1 1:1\n";
    cr_assert_str_eq(read_like(from_one, PLAIN, "+1 2:5\n3:6 9:7\n", PLAIN), "0 5 0:+ 0 0 6:?");
    cr_assert_str_eq(read_like(from_one, PLAIN, "1 0:5 2:6\n", PLAIN), "5 0 6:+");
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
    cr_assert_str_eq(spelled(&problem.test), "5:+ 7:-");
    sx_problem_free(&problem);
    assert_contains(notes_of(settings), "test file: not tested on: 1 row without a label");
    settings.test = scratch_file("test.csv", "a,y\n5,1\n7,-1\n");
    assert_contains(refusal(settings, 0), "\"-1\" is neither of the training classes");
    settings.test = scratch_file("test.csv", "a\n5\n7\n");
    assert_contains(refusal(settings, 0), "nothing to test on");
}
