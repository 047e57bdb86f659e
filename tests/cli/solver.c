/* `bench solver`, and through it both versions of the outside-solver protocol. */
#include "cli/sweeping.h"

TestSuite(cli_solver, .timeout = 120);

/* Runs each cell on the simd backend and then through the protocol. */
static sx_rows rows_of_both(int protocol, const char *sweep) {
    scratch_file("t.csv", "a,b,label\n1,1,x\n2,1,x\n3,2,x\n2,4,x\n6,5,y\n7,7,y\n2,3,y\n"
                          "9,1,z\n8,0,z\n7,6,z\n1,9,w\n0,8,w\n");
    scratch_file("a.cfg", text_of("backend = simd, mine\nrepeats = 1\n%s\n"
                                  "[solver mine]\ncommand = bench solver\nprotocol = %d\n",
                                  sweep, protocol));
    run_to(0, "bench sweep a.cfg --out a.csv --force");
    return rows_in("a.csv");
}

static void assert_same_models(int protocol, const char *sweep) {
    sx_rows rows = rows_of_both(protocol, sweep);
    size_t pairs = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const sx_row *theirs = rows.at[i];
        if (!sx_row_is(theirs, SX_SETTING_BACKEND, "mine"))
            continue;
        const sx_row *ours = rows.at[i - 1];
        cr_assert(sx_row_finished(theirs), "%s: %s", sweep, theirs->note);
        cr_assert(ours->status == theirs->status, "%s", sweep);
        cr_assert_eq(ours->train_accuracy, theirs->train_accuracy, "%s", sweep);
        if (sx_row_is(ours, SX_SETTING_ALGORITHM, "smo"))
            cr_assert_float_eq(ours->objective, theirs->objective, 1e-3, "%s", sweep);
        else
            cr_assert(sx_rows_agree(ours, theirs, SX_COLUMN(model_hash)) &&
                          ours->updates == theirs->updates,
                      "%s", sweep);
        cr_assert_eq(theirs->predict_s > 0, ours->test_rows > 0);
        pairs++;
    }
    cr_assert_eq(2 * pairs, rows.count);
}

Test(cli_solver, gives_our_models_on_dense_and_sparse_rows_in_either_version) {
    for (int protocol = 1; protocol <= 2; protocol++) {
        const char *data[] = {"rows = 60", "data = sparse\nrows = 200\ndims = 2k\ndensity = 0.005"};
        for (size_t i = 0; i < SX_COUNT(data); i++) {
            assert_same_models(protocol, data[i]);
            assert_same_models(protocol, text_of("%s\nalgorithm = smo\nkernel = rbf", data[i]));
        }
    }
}

Test(cli_solver, version_2_carries_many_classes_and_class_weights) {
    const char *table = "data = t.csv\ntest_fraction = 0\n";
    assert_same_models(2, text_of("%sorder = cyclic", table));
    assert_same_models(2,
                       text_of("%salgorithm = smo\nkernel = rbf\nclass_weight = balanced", table));
}

Test(cli_solver, version_1_skips_what_it_cannot_carry) {
    const sx_row *row = rows_of_both(1, "data = t.csv\ntest_fraction = 0\nalgorithm = pla").at[1];
    cr_assert_eq(row->status, SX_ROW_SKIPPED);
    assert_contains(row->note, "more than two classes need a solver with protocol = 2");
}

/* The bytes are written from the manual's tables: x = (0, 2) in class 1, and (-1, 0) in class 0. */
Test(cli_solver, a_sparse_request_is_laid_out_as_the_manual_says) {
    scratch_file(
        "ask.py",
        "import json, struct, sys\n"
        "ask = dict(protocol=2, algorithm='pla', order='cyclic', rows=2, test_rows=0,\n"
        "           dims=2, threads=1, classes=2, sparse=True, values=2, test_values=0)\n"
        "rows = struct.pack('=3q2i2d', 0, 1, 2, 1, 0, 2, -1) + struct.pack('=q2i', 0, 1, 0)\n"
        "sys.stdout.buffer.write(json.dumps(ask).encode() + b'\\n' + rows)\n");
    const char *answer = run_to(0, "python3 ask.py | bench solver").out;
    assert_contains(answer, "\"bias\":[0.0],\"weights\":[1.0,2.0]");
    assert_contains(run_to(2, "python3 ask.py | head -c -1 | bench solver").err, "cut short");
}

Test(cli_solver, what_is_no_request_is_refused) {
    assert_contains(run_to(2, "echo hello | bench solver").err, "a line of JSON");
    assert_contains(run_to(2, "echo {} | bench solver").err, "protocol");
    assert_contains(run_to(2, "bench solver --isa avx3 </dev/null").err, "isa");
}
