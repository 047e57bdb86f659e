/* Each fast path alone against the reference, and each filter's lower bounds against exact counts.
 */
#include <string.h>

#include "kernels/perceptron/margins.h"
#include "problems.h"
#include "solvers/perceptron/perceptron.h"
#include "solvers/pocket/methods.h"
#include "solvers/pocket/search.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(perceptron_paths, .timeout = 600);

static sx_fast_path *const paths[] = {
    &sx_path_pla_columns,   &sx_path_pla_blocks,       &sx_path_pocket_ranking,
    &sx_path_pocket_whole,  &sx_path_pocket_boxes,     &sx_path_pocket_margins,
    &sx_path_pocket_panels, &sx_path_pocket_centroids, &sx_path_pocket_table,
    &sx_path_pla_compact,   &sx_path_pla_bits,         &sx_path_pla_cycles};

typedef struct {
    sx_fast_path *path, *needs; /* the second may be NULL */
    sx_algorithm algorithm;
    double density; /* 0 for dense storage */
    size_t widths[4];
} trial;

static void enable_only(const sx_fast_path *one, const sx_fast_path *other) {
    for (size_t k = 0; k < SX_COUNT(paths); k++)
        paths[k]->mode = paths[k] == one || paths[k] == other ? SX_PATH_FORCED : SX_PATH_DISABLED;
}

/* On every kind of problem that is in range, the path must have run. */
static void run_alone(trial t) {
    enable_only(t.path, t.needs);
    for (uint64_t seed = 0; seed < SX_COUNT(t.widths) * KINDS; seed++) {
        kind how = t.path == &sx_path_pocket_whole ? FEW_VALUES : (kind)(seed % KINDS);
        size_t dims = t.widths[seed / KINDS];
        sx_matrix matrix = thinned_problem(3 * dims + 60 + seed * 7 % 90, dims,
                                           t.density > 0 ? t.density : 1, how, seed);
        sx_data data = data_of(&matrix);
        sx_params params = draw_params(t.algorithm, seed, 1);
        params.order = seed / 3 % 2 ? SX_ORDER_SHUFFLED : SX_ORDER_CYCLIC;
        params.rate = seed % 5 || how == FEW_VALUES ? 1 : 0.1;
        params.max_epochs = SX_NO_LIMIT;
        params.max_updates = 100 + seed * 11 % 200;
        size_t runs = t.path->runs;
        compare_with_reference(&data, t.density > 0, &params, 1 + (int)(seed / 2 % 3));
        bool ordinary = how == PLAIN || how == TENTHS || how == FEW_VALUES || how == FAR;
        cr_assert(t.path->runs > runs || !ordinary, "%s did not run with seed %d", t.path->name,
                  (int)seed);
    }
    for (size_t k = 0; k < SX_COUNT(paths); k++)
        cr_assert(paths[k]->mode == SX_PATH_FORCED || paths[k]->runs == 0);
}

Test(perceptron_paths, columns) {
    run_alone((trial){&sx_path_pla_columns, NULL, SX_PLA, 0, {1, 2, 5, 8}});
}

Test(perceptron_paths, blocks) {
    run_alone((trial){&sx_path_pla_blocks, NULL, SX_PLA, 0, {9, 32, 41, 130}});
}

Test(perceptron_paths, compact) {
    run_alone((trial){&sx_path_pla_compact, NULL, SX_PLA, 0.2, {3, 32, 65, 130}});
}

/* Large column numbers take half of each word, and must not tip the many scores that tie. */
Test(perceptron_paths, compact_with_many_columns) {
    enum { ROWS = 36, USED = 3, APART = 70000, DIMS = USED * APART };
    static double wide[ROWS * DIMS];
    enable_only(&sx_path_pla_compact, NULL);
    for (uint64_t seed = 0; seed < 4; seed++) {
        sx_matrix matrix = awkward_problem(ROWS, USED, 0.5, seed % 2 ? TENTHS : FEW_VALUES, seed);
        for (size_t k = 0; k < ROWS * USED; k++)
            wide[k * APART] = matrix.x[k];
        matrix.x = wide;
        matrix.dims = DIMS;
        sx_data data = data_of(&matrix);
        sx_params params = sx_params_default(SX_PLA);
        params.max_epochs = SX_NO_LIMIT;
        params.max_updates = 30;
        size_t runs = sx_path_pla_compact.runs;
        compare_with_reference(&data, true, &params, 1);
        cr_assert_gt(sx_path_pla_compact.runs, runs);
    }
}

/* Rows of 0 and 1 but for some features, spread among them, of an awkward kind. Compact rows take
 * over only where those are too many. */
Test(perceptron_paths, bits) {
    static const size_t shapes[][2] = {{3, 0},  {31, 0},  {70, 0},  {32, 1},
                                       {45, 8}, {64, 15}, {991, 9}, {64, 16}};
    enable_only(&sx_path_pla_bits, &sx_path_pla_compact);
    for (uint64_t seed = 0; seed < SX_COUNT(shapes) * KINDS; seed++) {
        size_t dims = shapes[seed / KINDS][0], reals = shapes[seed / KINDS][1];
        kind how = reals > PLA_BITS_REALS ? PLAIN : (kind)(seed % KINDS);
        sx_matrix matrix =
            thinned_problem(150 + seed * 7 % 90, dims, dims > 100 ? 0.02 : 0.5, how, seed);
        sx_matrix signs = thinned_problem(matrix.rows, dims, dims > 100 ? 0.02 : 0.5, PLAIN, seed);
        for (size_t i = 0; i < matrix.rows * dims; i++)
            if (i % dims % 4 != 3 || i % dims / 4 >= reals)
                ((double *)matrix.x)[i] = signs.x[i] > 0;
        sx_data data = data_of(&matrix);
        sx_params params = draw_params(seed % 3 ? SX_PLA : SX_POCKET, seed, 1);
        params.order = seed / 3 % 2 ? SX_ORDER_SHUFFLED : SX_ORDER_CYCLIC;
        params.rate = seed % 5 == 0 ? 0.1 : seed % 5 == 1 ? 3 : 1;
        params.extra_step &= reals <= PLA_BITS_REALS;
        params.max_epochs = SX_NO_LIMIT;
        params.max_updates = 300 + seed * 11 % 200;
        sx_path_pla_bits.runs = sx_path_pla_compact.runs = 0;
        compare_with_reference(&data, true, &params, 1 + (int)(seed / 2 % 3));
        cr_assert_gt(sx_path_pla_bits.runs, 0);
        cr_assert_eq(sx_path_pla_compact.runs > 0, reals > PLA_BITS_REALS);
    }
}

/* Few rows of few values soon repeat their weights. The limits fall at every point of a cycle. */
Test(perceptron_paths, cycles) {
    enable_only(&sx_path_pla_cycles, NULL);
    size_t skipping = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        sx_matrix matrix = awkward_problem(20 + seed / 40, 2 + seed % 3, 0.5,
                                           seed % 7 ? FEW_VALUES : TENTHS, seed / 10);
        sx_data data = data_of(&matrix);
        sx_params params = draw_params(seed % 2 ? SX_PLA : SX_POCKET, seed, 1);
        params.order = seed / 2 % 2 ? SX_ORDER_SHUFFLED : SX_ORDER_CYCLIC;
        params.rate = seed % 5 ? 1 : 0.1;
        params.max_epochs = seed / 4 % 3 == 0 ? SX_NO_LIMIT : 60 + seed;
        params.max_updates = seed / 4 % 3 == 1 ? SX_NO_LIMIT : 700 + 3 * seed;
        size_t runs = sx_path_pla_cycles.runs;
        compare_with_reference(&data, seed % 11 < 3, &params, 1);
        skipping += sx_path_pla_cycles.runs > runs;
    }
    cr_assert_gt(skipping, 100);
}

Test(perceptron_paths, boxes) {
    run_alone((trial){&sx_path_pocket_boxes, NULL, SX_POCKET, 0, {1, 1, 2, 2}});
}

Test(perceptron_paths, margins) {
    run_alone((trial){&sx_path_pocket_margins, NULL, SX_POCKET, 0, {2, 3, 17, 50}});
    run_alone((trial){&sx_path_pocket_margins, NULL, SX_POCKET, 0.2, {4, 9, 17, 50}});
}

Test(perceptron_paths, panels) {
    run_alone((trial){&sx_path_pocket_panels, NULL, SX_POCKET, 0, {1, 6, 33, 70}});
    run_alone((trial){&sx_path_pocket_panels, NULL, SX_POCKET, 0.2, {4, 9, 33, 70}});
}

Test(perceptron_paths, centroids) {
    run_alone(
        (trial){&sx_path_pocket_centroids, &sx_path_pocket_panels, SX_POCKET, 0, {2, 16, 33, 70}});
}

Test(perceptron_paths, table) {
    run_alone((trial){&sx_path_pocket_table, NULL, SX_POCKET, 0.1, {4, 30, 60, 90}});
}

Test(perceptron_paths, ranking) {
    run_alone(
        (trial){&sx_path_pocket_ranking, &sx_path_pocket_panels, SX_POCKET, 0, {1, 6, 20, 33}});
}

Test(perceptron_paths, whole_scores) {
    run_alone((trial){&sx_path_pocket_whole, &sx_path_pocket_panels, SX_POCKET, 0, {2, 6, 20, 33}});
}

Test(perceptron_paths, whole_scores_in_a_table) {
    run_alone(
        (trial){&sx_path_pocket_whole, &sx_path_pocket_table, SX_POCKET, 0.2, {4, 9, 20, 33}});
}

/* An update of these rows takes so many of a table's lines that it holds only a few lanes. */
Test(perceptron_paths, a_table_that_runs_out_of_lines) {
    enable_only(&sx_path_pocket_table, NULL);
    sx_matrix matrix = thinned_problem(24, 40000, 0.05, PLAIN, 1);
    memcpy((double *)matrix.x + matrix.dims, matrix.x, matrix.dims * sizeof(double));
    ((int8_t *)matrix.y)[1] = (int8_t)-matrix.y[0];
    sx_data data = data_of(&matrix);
    sx_params params = sx_params_default(SX_POCKET);
    params.max_epochs = 30;
    compare_with_reference(&data, true, &params, 2);
    cr_assert_gt(sx_path_pocket_table.runs, 0);
}

/* A fit would show a lower bound that is too high only if it fell on the winner. */
static struct {
    sx_status (*filter)(sx_candidates *all);
    size_t bounded, mistakes;
} bounds;

/* The pocket has more mistakes than there are rows, so that no update is ruled out before another
 * is offered. A full search comes first, to prepare the rows. */
static sx_status check_bounds(sx_perceptron *fit) {
    sx_trainer trainer;
    sx_log_search search;
    sx_update_log log = sx_log_new(fit);
    sx_search_start(&search, fit, &log);
    SX_TRY(sx_trainer_start(&trainer, fit, 0));
    SX_TRY(sx_log_record(&log, &trainer, SIZE_MAX));
    SX_TRY(sx_search_log(&search, fit->rows.count));
    sx_candidates *all = &search.candidates;
    all->first_wins =
        bounds.filter == sx_filter_by_margins; /* so that it counts no winner itself */
    sx_candidates_reset(all, fit->rows.count + 1);
    if (bounds.filter == sx_filter_by_margins && isinf(sx_margins_work(all, 1)))
        return SX_OK;
    const uint32_t *lower = all->lower_bounds;
    SX_TRY(bounds.filter(all));
    sx_log_cursor cursor = sx_log_cursor_new(&log);
    for (size_t t = 0; t < log.count; t++) {
        size_t mistakes = fit->kernels->mistakes(&fit->rows, NULL, 0, fit->rows.count,
                                                 sx_log_seek(&log, &cursor, t), NULL);
        bool ruled_out = lower[t] >= SX_RULED_OUT;
        if (ruled_out ? mistakes < sx_cutoff(all, t) : lower[t] > mistakes)
            cr_assert_fail("seed %d, update %zu: a bound of %u for %zu mistakes",
                           (int)fit->job->params.seed, t, lower[t], mistakes);
        bounds.bounded += ruled_out ? mistakes : lower[t];
        bounds.mistakes += mistakes;
    }
    return SX_OK;
}

static sx_status do_nothing(sx_job *job) {
    (void)job;
    return SX_OK;
}

/* The share of the mistakes that the bounds found. SX_ISA_AUTO stands for BLAS. */
static double share_found(const sx_matrix *data, sx_isa isa, uint64_t seed) {
    static const double rates[] = {1, 3, 0.1, 1e-99, 1e19};
    sx_job job = {.view = sx_view_of_matrix(data),
                  .params = sx_params_default(SX_POCKET),
                  .context = {.isa = isa, .threads = 1 + (int)(seed % 3)},
                  .parallel = {.context = &job.context, .size = 1}};
    job.params.backend = isa == SX_ISA_AUTO ? SX_BACKEND_BLAS : SX_BACKEND_SIMD;
    job.params.seed = seed;
    job.params.rate = rates[seed % (seed % KINDS == FEW_VALUES ? 2 : SX_COUNT(rates))];
    job.params.max_epochs = SX_NO_LIMIT;
    job.params.max_updates = 200 + seed % 97;
    bounds.bounded = bounds.mistakes = 0;
    cr_assert_eq(sx_perceptron_solve(&job, check_bounds, do_nothing), SX_OK);
    sx_arena_free(&job.arena);
    return bounds.mistakes ? (double)bounds.bounded / (double)bounds.mistakes : 0;
}

/* The bounds must hold on all kinds. On plain rows they must be tight, and so on whole ones if the
 * filter can see their ties. Margins miss those in a short block. */
static void try_filter(const size_t *widths, size_t count, double plain_share, double whole_share) {
    enable_only(&sx_path_pocket_panels, &sx_path_pocket_whole);
    for (uint64_t seed = 0; seed < count * KINDS; seed++) {
        kind how = (kind)(seed % KINDS);
        size_t dims = widths[seed / KINDS], rows = 3 * dims + 100 + seed * 7 % 150;
        sx_matrix data = awkward_problem(
            how == FEW_VALUES ? sx_round_up(rows, SX_MARGIN_ROWS) : rows, dims, 0.5, how, seed);
        double least = how == PLAIN ? plain_share : how == FEW_VALUES ? whole_share : 0;
        for (sx_isa isa = SX_ISA_AUTO; isa <= SX_ISA_GENERIC; isa++)
            if (sx_isa_available(isa))
                cr_assert_geq(share_found(&data, isa, seed), least, "%zu features, seed %d", dims,
                              (int)seed);
    }
}

Test(perceptron_paths, margins_stay_under_the_counts_and_close) {
    static const size_t widths[] = {2, 3, 8, 17, 50, 130};
    bounds.filter = sx_filter_by_margins;
    try_filter(widths, SX_COUNT(widths), 0.95, 0.999);
}

Test(perceptron_paths, boxes_stay_under_the_counts_and_close) {
    static const size_t widths[] = {1, 1, 2, 2};
    bounds.filter = sx_filter_by_boxes;
    try_filter(widths, SX_COUNT(widths), 0.999, 0);
}
