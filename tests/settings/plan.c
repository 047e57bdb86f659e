#include "settings/plan.h"

#include <stdlib.h>
#include <string.h>

#include "allocation/failing.h"
#include "support/support.h"

static sx_plan *plan;
static sx_error error;

static void free_plan(void) {
    sx_plan_free(plan);
    plan = NULL;
}

TestSuite(settings_plan, .timeout = 120, .fini = free_plan);

typedef const char *const texts[SX_SETTING_COUNT];

static sx_status read_plan(const char *text, texts options) {
    free_plan();
    return sx_plan_read(text ? scratch_file("s.cfg", text) : NULL, options, &plan, &error);
}

static size_t count_of(const char *text, texts options) {
    assert_ok(read_plan(text, options));
    return sx_plan_count(plan);
}

static sx_cell cell_at(size_t index) {
    sx_cell cell;
    sx_plan_cell(plan, index, &cell);
    return cell;
}

static uint64_t id_of(const char *text) {
    assert_ok(read_plan(text, NULL));
    sx_cell cell = cell_at(0);
    return sx_cell_id(&cell);
}

/* One setting's text in every cell, with '-' where it does not apply. */
static const char *column(sx_setting_id id) {
    const char *joined = "";
    for (size_t i = 0; i < sx_plan_count(plan); i++) {
        const char *text = cell_at(i).text[id];
        joined = text_of("%s%s%s", joined, i ? " " : "", text ? text : "-");
    }
    return joined;
}

static const char *refusal(const char *text) {
    cr_assert_eq(read_plan(text, NULL), SX_ERR_INPUT, "accepted: %s", text);
    cr_assert_null(plan);
    return error.message;
}

static const char two_experiments[] = "algorithm = pla, pocket, smo\n"
                                      "[textbook]\n"
                                      "means = (-5,0)/(0,5), (-1,0)/(0,1)\n"
                                      "C = 0.6\n"
                                      "backend = reference, blas, simd\n"
                                      "[scaling]\n"
                                      "separation = 1, 2, 4, 8\n"
                                      "rows = 1k..100k x10\n"
                                      "dims = 2, 16, 64\n"
                                      "max_updates = 10k\n";

Test(settings_plan, cells_are_the_product_of_the_lists) {
    cr_assert_eq(count_of(two_experiments, NULL), 2 * 3 * 3 + 4 * 3 * 3 * 3);
    sx_cell first = cell_at(0), last = cell_at(125);
    cr_expect_str_eq(first.experiment, "textbook");
    cr_expect_str_eq(first.text[SX_SETTING_DIMS], "2");
    cr_expect_float_eq(first.data.separation, 7.0710678118654755, 1e-14);
    cr_expect_null(first.text[SX_SETTING_C]);
    cr_expect(first.params.backend == SX_BACKEND_REFERENCE && first.threads == 1);
    cr_expect_str_eq(last.experiment, "scaling");
    cr_expect(last.data.rows == 100000 && last.data.dims == 64 && last.data.separation == 8);
    cr_expect(last.params.algorithm == SX_SMO && last.params.C == 1);
    cr_expect(last.repeats == SX_REPEATS_AUTO && last.budget == 0 && last.time_limit == 60);
    cr_expect_null(sx_plan_note(plan, 0));
}

Test(settings_plan, what_does_not_apply_does_not_multiply) {
    count_of("algorithm = smo, smo-simplified\nbackend = reference, blas, simd\nthreads = 1, 2\n"
             "isa = generic, auto\nrate = 1, 2\ngamma = 1, 2",
             NULL);
    cr_expect_str_eq(column(SX_SETTING_BACKEND),
                     "reference blas blas simd simd simd simd reference");
    cr_expect_str_eq(column(SX_SETTING_THREADS), "- 1 2 1 2 1 2 -");
    cr_expect_str_eq(column(SX_SETTING_ISA), "- - - generic generic auto auto -");
    assert_contains(sx_plan_note(plan, 0), "s.cfg:5: rate has no effect: it applies only to pla");
    assert_contains(sx_plan_note(plan, 1), "s.cfg:6: gamma has no effect");
    cr_expect_null(sx_plan_note(plan, 2));

    count_of("algorithm = pla\ncopies = none, all\nthreads = 1, 2", NULL);
    cr_expect_str_eq(column(SX_SETTING_THREADS), "1 2 -");
    cr_expect(cell_at(2).copies == SX_THREADS_ALL && cell_at(2).threads == 1);
}

Test(settings_plan, defaults_follow_the_data_and_the_order) {
    scratch_file("a.csv", "1,0\n2,1\n");
    count_of("data = gaussian, a.csv\nalgorithm = pla", NULL);
    cr_expect_str_eq(column(SX_SETTING_SCALE), "none minmax");
    cr_expect_str_eq(column(SX_SETTING_ORDER), "cyclic shuffled");
    cr_expect_str_eq(column(SX_SETTING_ROWS), "400 all");
    cr_expect_str_eq(column(SX_SETTING_DIMS), "2 -");
    count_of("algorithm = pocket\norder = cyclic, random-mistake", NULL);
    cr_expect_str_eq(column(SX_SETTING_MAX_EPOCHS), "100 -");
    cr_expect_str_eq(column(SX_SETTING_MAX_UPDATES), "none 1000");
    cr_expect_eq(cell_at(0).params.max_updates, SX_NO_LIMIT);
}

Test(settings_plan, folds_give_a_cell_each_and_tests_pair_with_data) {
    count_of("algorithm = smo\nfolds = none, 2, 3\nseed = 7", NULL);
    cr_expect_str_eq(column(SX_SETTING_FOLD), "- 1 2 1 2 3");
    cr_expect_str_eq(column(SX_SETTING_TEST_FRACTION), "0.2 - - - - -");
    cr_expect(cell_at(5).data.fold == 3 && cell_at(5).data.seed == 7 &&
              cell_at(5).params.seed == 7);

    scratch_file("a.csv", "1,0\n2,1\n");
    scratch_file("b.csv", "3,0\n4,1\n");
    const char *test = scratch_file("t.csv", "5,0\n");
    cr_assert_eq(count_of("algorithm = smo\ndata = a.csv, b.csv\ntest = none, t.csv", NULL), 2);
    cr_expect_str_eq(column(SX_SETTING_TEST), text_of("- %s", test));
    assert_contains(refusal("data = a.csv, b.csv\ntest = t.csv"), "pairs with data by position");
}

Test(settings_plan, options_beat_sections_which_beat_the_top) {
    const char *text = "algorithm = pla\nrows = 10\n[a]\n[b]\nrows = 20\ndata = absent.csv\n";
    count_of(text, (texts){[SX_SETTING_DATA] = "margin"});
    cr_expect_str_eq(column(SX_SETTING_ROWS), "10 20");
    count_of(text, (texts){[SX_SETTING_DATA] = "margin", [SX_SETTING_ROWS] = "30..31"});
    cr_expect_str_eq(column(SX_SETTING_ROWS), "30 31 30 31");
    cr_expect_eq(count_of(NULL, NULL), 3);
    cr_assert_eq(read_plan(NULL, (texts){[SX_SETTING_MAX_EPOCHS] = "x"}), SX_ERR_INPUT);
    assert_contains(error.message, "--max-epochs: ");
}

Test(settings_plan, equal_cells_run_once) {
    count_of("algorithm = pla, smo, PLA\nrows = 10..30 +10, 30, 0.04k", NULL);
    cr_expect_str_eq(column(SX_SETTING_ROWS), "10 10 20 20 30 30 40 40");
}

Test(settings_plan, an_id_is_of_the_work_alone) {
    uint64_t plain = id_of("algorithm = pla");
    cr_expect_eq(plain, id_of("[x]\nALGORITHM = PLA\nrows = 0.4k\nC = 5\nrepeats = 1\nbudget = 1\n"
                              "time_limit = none\nthreads = auto\nmax_updates = none"));
    cr_expect_neq(plain, id_of("algorithm = pla\nthreads = 1"));
    cr_expect_neq(plain, id_of("algorithm = pla\nseed = 2"));
    scratch_file("a.csv", "1,0\n2,1\n");
    scratch_file("same.csv", "1,0\n2,1\n");
    scratch_file("other.csv", "1,0\n3,1\n");
    cr_expect_eq(id_of("data = a.csv"), id_of("data = same.csv"));
    cr_expect_neq(id_of("data = a.csv"), id_of("data = other.csv"));
    cr_expect_neq(id_of("data = a.csv\ntest = a.csv"), id_of("data = a.csv\ntest = other.csv"));
}

Test(settings_plan, a_setting_at_the_value_of_the_first_release_leaves_the_id_as_it_was) {
    const uint64_t released = 0x6315311874afb275; /* as that release wrote it */
    cr_assert_eq(id_of("algorithm = smo"), released);
    cr_assert_eq(id_of("algorithm = smo\nsteps = auto\ncache = 1k\nprecision = 1%"), released);
    cr_assert_neq(id_of("algorithm = smo\nsteps = pairs"), released);
    cr_assert_neq(id_of("algorithm = smo\ncache = 10"), released);
}

Test(settings_plan, gamma_is_scale_where_features_are_scaled) {
    scratch_file("x.csv", "1,0\n2,1\n");
    count_of("algorithm = smo\nkernel = rbf\ndata = gaussian, x.csv", NULL);
    cr_assert_str_eq(column(SX_SETTING_GAMMA), "auto scale");
    count_of("algorithm = smo\nkernel = rbf\ndata = x.csv\nscale = none, standard", NULL);
    cr_assert_str_eq(column(SX_SETTING_GAMMA), "auto scale");
    cr_assert_eq(cell_at(1).params.gamma, SX_GAMMA_SCALE);
}

Test(settings_plan, labels_pair_with_data_and_count_by_content) {
    scratch_file("x.csv", "1\n2\n");
    scratch_file("a.txt", "0\n1\n");
    scratch_file("copy.txt", "0\n1\n");
    scratch_file("b.txt", "1\n0\n");
    cr_assert_eq(count_of("algorithm = pla\ndata = x.csv, x.csv\nlabels = a.txt, b.txt", NULL), 2);
    uint64_t id = id_of("data = x.csv\nlabels = a.txt");
    cr_assert_eq(id_of("data = x.csv\nlabels = copy.txt"), id);
    cr_assert_neq(id_of("data = x.csv\nlabels = b.txt"), id);
    cr_assert_eq(read_plan("data = x.csv\nlabels = a.txt, b.txt", NULL), SX_ERR_INPUT);
    assert_contains(error.message, "labels pairs with data by position");
}

Test(settings_plan, a_path_may_start_with_an_environment_variable) {
    scratch_file("x.csv", "1,0\n2,1\n");
    uint64_t id = id_of("data = x.csv");
    cr_assert_eq(read_plan("data = ${MY_FOLDER}/x.csv", NULL), SX_ERR_INPUT);
    assert_contains(error.message, "set the variable MY_FOLDER to the folder that holds x.csv");
    setenv("MY_FOLDER", scratch_path("."), 1);
    cr_assert_eq(id_of("data = ${MY_FOLDER}/x.csv"), id);
}

Test(settings_plan, cells_on_the_same_data_share_a_key) {
    count_of("algorithm = pla, smo\nseed = 1, 2", NULL);
    sx_cell pla = cell_at(0), reseeded = cell_at(1), smo = cell_at(2);
    cr_expect_eq(sx_cell_data_key(&pla), sx_cell_data_key(&smo));
    cr_expect_neq(sx_cell_data_key(&pla), sx_cell_data_key(&reseeded));
}

/* This also fails if a setting that a scope looks at is not marked as steering. */
Test(settings_plan, every_cell_is_rebuilt_from_its_own_text) {
    scratch_file("a.csv", "1,0\n2,1\n");
    size_t count = count_of(
        "data = gaussian, margin, a.csv, a.csv\ntest = none, none, none, a.csv\n"
        "means = none, (0,1)/(1,0)\nfolds = none, 2\ndrop = 1, \"b,c\"\ndelimiter = ;\n"
        "algorithm = pla, pocket, smo, smo-simplified\nbackend = reference, simd, mine\n"
        "copies = none, 2\nthreads = all\norder = cyclic, random-mistake\nextra_step = no, yes\n"
        "kernel = linear, rbf, poly\nbudget = none\n[solver mine]\ncommand = true",
        NULL);
    cr_assert_gt(count, 400);
    for (size_t i = 0; i < count; i++) {
        sx_arena arena = {0};
        sx_cell cell = cell_at(i), again;
        assert_ok(sx_cell_from_texts(&arena, cell.text, SX_FOR_SWEEP, &again, &error));
        assert_ok(sx_cell_hash_files(&again, &error));
        cr_assert(sx_cell_id(&cell) == sx_cell_id(&again), "cell %zu", i);
        cr_assert(cell.threads == again.threads && cell.budget == again.budget);
        sx_arena_free(&arena);
    }
}

Test(settings_plan, results_rows_replay_under_options) {
    const char *data = scratch_file("a.csv", "1,0\n2,1\n");
    texts one = {[SX_SETTING_ALGORITHM] = "pla", [SX_SETTING_THREADS] = "1"};
    texts two = {[SX_SETTING_ALGORITHM] = "pla", [SX_SETTING_THREADS] = "2.0"};
    texts file = {
        [SX_SETTING_ALGORITHM] = "smo", [SX_SETTING_DATA] = "a.csv",   [SX_SETTING_DIMS] = "1",
        [SX_SETTING_POSITIVE] = "a, b", [SX_SETTING_BACKEND] = "mine", [SX_SETTING_FOLDS] = "5",
        [SX_SETTING_FOLD] = "4"};
    const sx_plan_row rows[] = {{"e", one}, {"e", two}, {NULL, file}};
    assert_ok(sx_plan_replay(scratch_path("r.csv"), rows, 3, NULL, &plan, &error));
    cr_assert_str_eq(column(SX_SETTING_FOLD), "- - 4");
    cr_expect_str_eq(cell_at(2).data.data, data);
    cr_expect_str_eq(cell_at(2).data.read.positive, "a, b");
    cr_expect_str_eq(cell_at(2).outside, "mine");
    cr_expect_null(sx_plan_solver(plan, "mine"));
    free_plan();
    assert_ok(sx_plan_replay(scratch_path("r.csv"), rows, 3,
                             (texts){[SX_SETTING_BACKEND] = "reference"}, &plan, &error));
    cr_expect_str_eq(column(SX_SETTING_ALGORITHM), "pla smo");
}

Test(settings_plan, the_limit_on_cells_holds_however_it_is_passed) {
    assert_contains(refusal("algorithm = pla\nseed = 1..1001\nrows = 1001..2000"),
                    "at most 1M cells: shorten a list of values (rows has 1000, seed has 1001)");
    assert_contains(
        refusal("seed = 1..10k\nrows = 2..10k\ndims = 1..10k\nC = 1..10k\nrate = 1..10k"),
        "at most 1M cells");
    assert_contains(refusal("algorithm = pla\nseed = 1..1k\nrows = 2..600\n[a]\n[b]"),
                    "s.cfg:5: a sweep may have at most 1M cells");
    assert_contains(refusal("folds = 2..10k"), "at most 1M cells");
}

Test(settings_plan, a_large_plan_is_indexed_directly) {
    cr_assert_eq(count_of("algorithm = pla, smo\nseed = 1..250\nrows = 101..200", NULL), 50000);
    sx_cell cell = cell_at(37 * 500 + 250 + 11);
    cr_expect(cell.data.rows == 138 && cell.params.algorithm == SX_SMO && cell.data.seed == 12);
}

Test(settings_plan, files_as_people_save_them_read_alike) {
    uint64_t clean = id_of("[a]\nalgorithm = pocket\nmax_epochs = 5\n");
    const char *const variants[] = {
        "\xEF\xBB\xBF[a]\r\nalgorithm = pocket\r\n\r\nmax_epochs = 5",
        "[a]\nalgorithm\xC2\xA0=\xC2\xA0pocket\xC2\xA0\nmax_epochs = 5",
        "[a]\ralgorithm = pocket\rmax_epochs = 5\r",
        "; caf\xE9\n  [ a ]  # it's here\n\tAlgorithm:\"Pocket\" ; note\n    Max-Epochs=5 # = 6\n",
        text_of("#%0500d\n[a]\nalgorithm = %500s\nmax epochs = 5\n", 0, "pocket"),
    };
    for (size_t i = 0; i < SX_COUNT(variants); i++) {
        cr_expect_eq(id_of(variants[i]), clean, "variant %zu", i);
        cr_expect_str_eq(cell_at(0).experiment, "a");
    }
    scratch_file("a#1.csv", "1,0\n2,1\n");
    id_of("data = a#1.csv\ndelimiter = ; # German\npositive = \"x # y\" ; note\nlabel = a:b=c");
    cr_expect_str_eq(cell_at(0).data.read.delimiter, "semicolon");
    cr_expect_str_eq(cell_at(0).data.read.positive, "x # y");
    cr_expect_str_eq(cell_at(0).data.read.label, "a:b=c");
}

Test(settings_plan, a_solver_section_defines_a_backend) {
    count_of("algorithm = pla\nbackend = MINE\n[Solver  mine]\ncommand = ./fit -c 'a; b', c", NULL);
    cr_assert_str_eq(column(SX_SETTING_BACKEND), "mine");
    const sx_outside_solver *solver = sx_plan_solver(plan, cell_at(0).outside);
    cr_expect_str_eq(solver->command, "./fit -c 'a; b', c");
    cr_expect_str_eq(text_of("%s/s.cfg", solver->folder), scratch_path("s.cfg"));
    cr_expect_eq(solver->protocol, 1);
    count_of("backend = mine\n[solver mine]\nprotocol = 2\ncommand = ./fit", NULL);
    cr_expect_eq(sx_plan_solver(plan, "mine")->protocol, 2);
}

Test(settings_plan, a_mistake_gives_its_line_and_fix) {
    const char *const cases[][2] = {
        {"\r\n# a\r\nseperation = 2", "s.cfg:3: unknown setting 'seperation': did you mean separ"},
        {"# nothing yet\n", "s.cfg has no settings"},
        {"epochs = 2", "did you mean max_epochs?"},
        {"rows = 10\nROWS = 20", "s.cfg:2: rows is set at"},
        {"[a]\n[b]\n[a]", "s.cfg:3: [a] is at"},
        {"[a]\nrows = ten", "s.cfg:2: rows cannot be 'ten'"},
        {"rows = # later", "s.cfg:1: rows has an empty value"},
        {"rows = 10,\n  20, 30", "s.cfg:2: '20, 30' is not `setting = value`"},
        {"[a\nrows = 10", "s.cfg:1: write a section as [name]"},
        {"[a] rows = 10", "s.cfg:1: write a section as [name]"},
        {"[]", "s.cfg:1: name the experiment"},
        {text_of("[%060d]", 0), "at most 48 bytes"},
        {"backend = smid", "s.cfg:1: unknown backend 'smid': did you mean simd?"},
        {"backend = sklearn", "[solver NAME]"},
        {"[solver x]\n[a]", "s.cfg:1: [solver x] needs a line `command = ...`"},
        {"[solver x]\ncommand = y\nrows = 5", "s.cfg:3: [solver x] takes only `command`"},
        {"[solver blas]\ncommand = y", "a backend named blas already"},
        {"data = gausian", "did you mean gaussian?"},
        {"data = sets\\a.csv", "separate folders with /"},
        {"Jobs = 2", "give it on the command line, as --jobs"},
        {"data = sales, 2024.csv", "commas separate files"},
        {"data = -", "standard input will not do"},
        {"[a]\nrows = all", "s.cfg:1: rows = all is for files"},
        {"[a]\nfolds = 3\nfold = 4", "s.cfg:1: "},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        assert_contains(refusal(cases[i][0]), cases[i][1]);
    const char *wide = scratch_bytes("wide.cfg", "\xFF\xFEr\0o\0w\0s\0=\0\x35\0", 14);
    cr_assert_eq(sx_plan_read(wide, NULL, &plan, &error), SX_ERR_INPUT);
    assert_contains(error.message, "save the sweep as UTF-8");
}

static sx_status plan_and_hash(const void *path, uint64_t *digest, sx_error *failure) {
    sx_plan *made;
    SX_TRY(sx_plan_read(path, (texts){[SX_SETTING_SEED] = "1..2"}, &made, failure));
    *digest = sx_plan_note(made, 0) != NULL;
    for (size_t i = 0; i < sx_plan_count(made); i++) {
        sx_cell cell;
        sx_plan_cell(made, i, &cell);
        *digest += sx_cell_id(&cell);
    }
    sx_plan_free(made);
    return SX_OK;
}

Test(settings_plan, lack_of_memory_is_an_error) {
    scratch_file("a.csv", "1,0\n2,1\n");
    fail_each_allocation("plan", plan_and_hash,
                         scratch_file("s.cfg", "algorithm = smo\nrate = 2\n[a]\nmeans = (0)/(1)\n"
                                               "[b]\ndata = a.csv\ndrop = 1\nfolds = 2\n"
                                               "backend = x\n[solver x]\ncommand = y"));
}
