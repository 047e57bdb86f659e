#include "report/plot/figures/gallery.h"

#include <math.h>
#include <string.h>

#include "report/plot/figures/custom.h"
#include "support/made_up_sweeps.h"
#include "support/support.h"

TestSuite(plot_gallery, .timeout = 120);

/* More than two features, so that no boundary asks for a fit. */
#define SCALING "rows = 1k..100k x10\ndims = 4, 16\nseparation = 1, 2, 4\n"

static sx_report_input input_of(sx_rows rows) {
    return (sx_report_input){
        .arena = test_arena(),
        .analysis = sx_analyse(test_arena(), &(sx_results_file){.path = "", .rows = rows}, 1)};
}

static sx_gallery gallery_of(sx_rows rows, bool all) {
    sx_report_input input = input_of(rows);
    return sx_gallery_of(&input, all);
}

static const char *names_in(sx_gallery gallery) {
    const char *names = "";
    for (size_t i = 0; i < gallery.count; i++)
        names = sx_joined(test_arena(), names, " ", gallery.at[i]->name);
    return names;
}

static const sx_figure *figure_named(sx_rows rows, const char *name) {
    sx_gallery gallery = gallery_of(rows, true);
    for (size_t i = 0; i < gallery.count; i++)
        if (strcmp(gallery.at[i]->name, name) == 0)
            return gallery.at[i];
    cr_assert_fail("no %s among %s", name, names_in(gallery));
    return NULL;
}

/* The first of that name that has points. */
static const sx_plot_layer *layer_named(const sx_panel *panel, const char *name) {
    for (const sx_plot_layer *layer = panel->layers; layer < panel->layers + panel->layer_count;
         layer++)
        if (layer->name && layer->count > 0 && strcmp(layer->name, name) == 0)
            return layer;
    cr_assert_fail("no layer is named %s", name);
    return NULL;
}

Test(plot_gallery, figures_follow_what_varies) {
    const char *const cases[][2] = {
        {"dims = 4\nalgorithm = smo\n", "time accuracy"},
        {"dims = 4\nalgorithm = smo\nC = 0.1, 1, 10\n", "time accuracy"},
        {"dims = 4\nalgorithm = pla\nseed = 1..20\n", "time accuracy seeds-accuracy seeds-updates"},
        {"dims = 4\nalgorithm = pla\nthreads = 1, 4\n", "speedup-threads time accuracy"},
        {SCALING, "time-separation accuracy-separation time-rows time-dims"},
        {"dims = 4\nalgorithm = pla\n[small]\n[large]\nrows = 1k\n", "time accuracy"},
        {"dims = 4\nalgorithm = pla\n[A/b]\nmax_epochs = 1, 2, 3\n[a.B]\nrate = 1, 2, 3\n",
         "time-a-b time-a-b-2 accuracy-a-b accuracy-a-b-4"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        cr_expect_str_eq(names_in(gallery_of(made_up_rows("m", cases[i][0], NULL), false)),
                         cases[i][1]);
    cr_expect_str_eq(
        names_in(gallery_of(made_up_rows("m", SCALING, NULL), true)),
        "time-separation accuracy-separation time-rows time-dims fastest-algorithm most-accurate");
}

Test(plot_gallery, a_point_is_one_cell_and_the_caption_names_what_is_held) {
    const sx_figure *figure = figure_named(
        made_up_rows("m", SCALING "backend = reference, blas, simd\n", NULL), "time-rows");
    assert_contains(figure->caption, "separation = 2");
    assert_contains(figure->caption, "simd");
    cr_assert_eq(figure->panel_count, 2);
    cr_assert_str_eq(figure->panels[1].title, "16 features");
    const sx_plot_layer *pocket = layer_named(&figure->panels[1], "Pocket");
    cr_assert_eq(pocket->count, 3);
    cr_assert_eq(pocket->points[1].x, 10000);
    cr_assert_float_eq(pocket->points[1].y, 480e-6, 1e-12);
    cr_assert_str_eq(pocket->tag, "n^1.0");
    cr_assert_str_eq(layer_named(&figure->panels[1], "SMO")->tag, "n^2.0");
}

static void skip_some(sx_row *row) {
    bool large = row->train_rows == 100000, wide = sx_row_is(row, SX_SETTING_DIMS, "16");
    if (large != wide)
        row->status = SX_ROW_SKIPPED;
}

Test(plot_gallery, a_line_never_bridges_a_gap_with_other_settings) {
    const sx_figure *figure = figure_named(made_up_rows("m", SCALING, skip_some), "time-rows");
    cr_assert_str_eq(figure->panels->title, "4 features");
    const sx_plot_layer *pla = layer_named(figure->panels, "PLA");
    cr_assert_eq(pla->count, 2);
    cr_assert_str_eq(pla->tag, "n^1.0");
}

static void time_out_one_large_smo(sx_row *row) {
    if (row->train_rows == 100000 && sx_row_is(row, SX_SETTING_ALGORITHM, "smo") &&
        sx_row_is(row, SX_SETTING_SEED, "2"))
        time_out(row);
}

Test(plot_gallery, a_time_out_is_marked_and_is_no_time) {
    sx_rows rows = made_up_rows("m", SCALING "seed = 1, 2\n", time_out_one_large_smo);
    const sx_panel *panel = figure_named(rows, "time-rows")->panels;
    cr_assert(isnan(layer_named(panel, "SMO")->points[2].y));
    cr_assert_str_eq(layer_named(panel, "SMO")->tag, "n^2.0");
    cr_assert_eq(layer_named(panel, "SMO")->points[2].timed_out, SX_END_HIGH);
    cr_assert_eq(layer_named(panel, "PLA")->points[2].timed_out, SX_END_NEITHER);
    const sx_point *accuracy =
        layer_named(figure_named(rows, "accuracy-separation")->panels, "SMO")->points;
    cr_assert(accuracy->timed_out == SX_END_LOW && isnan(accuracy->y));
}

Test(plot_gallery, a_time_out_is_at_the_losing_end_of_a_speedup) {
    sx_rows sound = made_up_rows("a", SCALING "seed = 2\n", NULL);
    sx_rows slow = made_up_rows("b", SCALING "seed = 2\n", time_out_one_large_smo);
    assert_contains(sx_figure_points(figure_named(both(sound, slow), "speedup-machines")),
                    ",timeout\n");
    const sx_point *first =
        figure_named(both(sound, slow), "speedup-machines")->panels->layers->points;
    cr_assert(first->timed_out == SX_END_LOW && first->y < 1 && first->text[0] == '<');
    const sx_point *last =
        figure_named(both(slow, sound), "speedup-machines")->panels->layers->points + 2;
    cr_assert(last->timed_out == SX_END_HIGH && last->y > 1 && last->text[0] == '>');
}

static void stop_large_pla(sx_row *row) {
    if (row->train_rows == 100000 && sx_row_is(row, SX_SETTING_ALGORITHM, "pla")) {
        row->status = SX_ROW_LIMIT;
        row->note = "max_updates";
    }
}

Test(plot_gallery, a_point_at_a_limit_is_marked_and_no_power_runs_through_it) {
    const sx_figure *figure = figure_named(made_up_rows("m", SCALING, stop_large_pla), "time-rows");
    const sx_plot_layer *pla = layer_named(figure->panels, "PLA");
    cr_assert(!pla->points[1].at_limit && pla->points[2].at_limit && !pla->tag);
    cr_assert_str_eq(layer_named(figure->panels, "Pocket")->tag, "n^1.0");
    assert_contains(figure->caption, "no power where some fits stopped early (max_updates)");
}

Test(plot_gallery, many_lines_of_one_algorithm_have_colours_of_their_own) {
    sx_rows rows = made_up_rows(
        "m", "algorithm = smo\ndims = 4\nkernel = rbf\nC = 1, 2, 3\ngamma = 1..6\n", NULL);
    const sx_panel *panel = figure_named(rows, "accuracy")->panels;
    cr_assert(panel->layers[5].count == 3 && panel->layers[6].count == 0);
    for (size_t i = 0; i < 6; i++)
        for (size_t j = 0; j < i; j++)
            cr_assert_neq(panel->layers[i].style.colour, panel->layers[j].style.colour);
}

static void name_file_by_width(sx_row *row) {
    row->settings[SX_SETTING_DATA] = text_of("%s.csv", row->settings[SX_SETTING_DIMS]);
}

Test(plot_gallery, data_files_are_named_and_never_joined_by_a_line) {
    sx_rows rows = made_up_rows("m", "algorithm = smo\ndims = 4, 8, 16\nbackend = blas, simd\n",
                                name_file_by_width);
    cr_assert_str_eq(names_in(gallery_of(rows, true)), "speedup-backends time accuracy");
    cr_assert_str_eq(figure_named(rows, "time")->panels->x.names.at[2], "16.csv");
    assert_contains(sx_figure_points(figure_named(rows, "speedup-backends")), "SMO, 16.csv");
    sx_report_input input = input_of(rows);
    sx_gallery gallery;
    sx_error error;
    assert_ok(sx_custom_gallery(&input, (sx_figure_request){.x = "dims"}, &gallery, &error));
    cr_assert_str_eq(gallery.at[0]->panels->x.names.at[2], "16.csv, 16 features");
}

static void run_twice_as_fast(sx_row *row) {
    row->fit_s /= 2;
    row->cores = 8;
}

Test(plot_gallery, unlike_machines_of_one_name_are_never_pooled) {
    sx_rows rows =
        both(made_up_rows("box", SCALING, NULL), made_up_rows("box", SCALING, run_twice_as_fast));
    const sx_panel *panel = figure_named(rows, "time-rows")->panels;
    cr_assert_float_eq(layer_named(panel, "PLA, box")->points->y, 4e-6, 1e-15);
    const sx_plot_layer *faster = layer_named(panel, "PLA, box (8 cores)");
    cr_assert_float_eq(faster->points->y, 2e-6, 1e-15);
    cr_assert_eq(faster->style.colour, sx_algorithm_style("pla", true).colour);
    cr_assert_float_eq(figure_named(rows, "speedup-machines")->panels->layers->points->y, 2, 1e-9);
}

static void gain_by_mode(sx_row *row) {
    row->fit_s /= row->settings[SX_SETTING_COPIES]            ? 8
                  : sx_row_is(row, SX_SETTING_THREADS, "all") ? 4
                                                              : 2;
}

Test(plot_gallery, machines_are_drawn_by_their_three_ratios_and_then_by_workload) {
    const char *sweep = "dims = 4\nthreads = 1, all\ncopies = none, all\n"
                        "[p]\nalgorithm = pla\n[s]\nalgorithm = smo\n";
    sx_rows rows = both(made_up_rows("a", sweep, NULL), made_up_rows("b", sweep, gain_by_mode));
    const sx_panel *ratios = figure_named(rows, "speedup-machines")->panels;
    const sx_panel *workloads = figure_named(rows, "speedup-workloads")->panels;
    const char *const modes[] = {"one core", "one fit on all cores", "fits a second"};
    for (size_t i = 0; i < SX_COUNT(modes); i++) {
        cr_assert_str_eq(ratios->x.names.at[i], modes[i]);
        cr_assert_float_eq(layer_named(ratios, "b over a")->points[i].y, 2 << i, 1e-9);
        cr_assert_eq(layer_named(workloads, modes[i])->count, 2);
        cr_assert_float_eq(layer_named(workloads, modes[i])->points[1].y, 2 << i, 1e-9);
    }
}

Test(plot_gallery, threads_are_drawn_against_the_ideal) {
    sx_rows rows = made_up_rows("m", "dims = 4\nthreads = 1, 4, 16, auto\n", NULL);
    const sx_panel *panel = figure_named(rows, "speedup-threads")->panels;
    const sx_plot_layer *smo = layer_named(panel, "linear SMO"),
                        *ideal = layer_named(panel, "ideal");
    cr_assert(smo->count == 3 && ideal->points[1].x == 16 && ideal->points[1].y == 16);
    for (size_t i = 0; i < 3; i++)
        cr_assert_float_eq(smo->points[i].y, 1 << i, 1e-9);
}

Test(plot_gallery, the_map_names_each_winner_and_its_lead) {
    sx_rows rows = made_up_rows("m", "rows = 100, 400, 10k\ndims = 4\nseparation = 1, 2\n", NULL);
    const sx_panel *panel = figure_named(rows, "fastest-algorithm")->panels;
    const char *const winners[][2] = {{"SMO", "4x"}, {"no clear winner", "tie"}, {"PLA", "3x"}};
    for (size_t i = 0; i < SX_COUNT(winners); i++) {
        const sx_plot_layer *tiles = layer_named(panel, winners[i][0]);
        cr_assert(tiles->count == 2 && tiles->points->y == (double)i);
        cr_assert_str_eq(tiles->points->text, winners[i][1]);
    }
}

static void test_on_few_or_many_rows(sx_row *row) {
    row->test_rows = row->train_rows / 10;
}

/* Five points of accuracy are noise on 40 test rows, and not on 100,000. */
Test(plot_gallery, the_map_names_no_winner_within_noise) {
    sx_rows rows = made_up_rows("m", "rows = 400, 1M\ndims = 4\nseparation = 1, 2\nseed = 1..3\n",
                                test_on_few_or_many_rows);
    const sx_panel *panel = figure_named(rows, "most-accurate")->panels;
    const sx_plot_layer *ties = layer_named(panel, "no clear winner"),
                        *wins = layer_named(panel, "SMO");
    cr_assert(ties->count == 2 && ties->points->y == 0 && wins->count == 2 && wins->points->y == 1);
}

Test(plot_gallery, a_histogram_counts_every_seed_in_even_bins) {
    sx_rows rows = made_up_rows("m", "dims = 4\nalgorithm = pla\nseed = 1..100\n", NULL);
    const sx_plot_layer *bars = figure_named(rows, "seeds-updates")->panels->layers;
    cr_assert_eq(bars->count, 20);
    for (size_t i = 0; i < bars->count; i++)
        cr_assert_eq(bars->points[i].y, 5);
    const sx_point *accuracy = layer_named(figure_named(rows, "accuracy")->panels, "PLA")->points;
    cr_assert_float_eq(accuracy->y, 0.805, 1e-12);
    cr_assert(accuracy->low == 0.8 && accuracy->high == 0.81);
}

Test(plot_gallery, a_request_gives_its_figure_or_its_reason) {
    sx_report_input input = input_of(made_up_rows("m", SCALING "seed = 1..13\n", NULL));
    sx_gallery gallery;
    sx_error error;
    assert_ok(
        sx_custom_gallery(&input, (sx_figure_request){"rows", NULL, "dims"}, &gallery, &error));
    const sx_figure *figure = gallery.at[0];
    cr_assert_str_eq(figure->panels[1].title, "Pocket");
    cr_assert_float_eq(layer_named(&figure->panels[1], "4 features")->points->y, 12e-6, 1e-15);
    assert_ok(sx_custom_gallery(&input, (sx_figure_request){.x = "updates"}, &gallery, &error));
    cr_assert_eq(layer_named(gallery.at[0]->panels, "SMO")->count, 18 * 13);

    const struct {
        sx_figure_request request;
        const char *reason;
    } refused[] = {{{.x = "rowz"}, "rows"},
                   {{.y = "machine"}, "holds no numbers"},
                   {{.y = "epochs"}, "empty in every row"},
                   {{.by = "seed"}, "13 lines"}};
    for (size_t i = 0; i < SX_COUNT(refused); i++) {
        cr_assert_eq(sx_custom_gallery(&input, refused[i].request, &gallery, &error), SX_ERR_INPUT);
        assert_contains(error.message, refused[i].reason);
    }
}

static void weigh_some(sx_row *row) {
    row->test_balanced_accuracy = row->settings[SX_SETTING_CLASS_WEIGHT] ? 0.9 : 0.5;
}

Test(plot_gallery, a_setting_that_was_not_given_is_never_averaged_with_one_that_was) {
    sx_rows rows = made_up_rows("m",
                                "algorithm = smo\ndims = 4\nkernel = rbf\nC = 1, 2, 3\ngamma = "
                                "1..6\nclass_weight = none, balanced\n",
                                weigh_some);
    const char *points = sx_figure_points(figure_named(rows, "accuracy"));
    cr_assert(strstr(points, ",0.5,") && strstr(points, ",0.9,") && !strstr(points, ",0.7,"), "%s",
              points);
}

static void put_in_long_folders(sx_row *row) {
    bool wide = sx_row_is(row, SX_SETTING_DIMS, "16");
    row->settings[SX_SETTING_DATA] = text_of("a-folder-with-a-long-name/%s/%s.csv",
                                             row->settings[SX_SETTING_DIMS], wide ? "own" : "data");
}

Test(plot_gallery, a_long_path_is_shortened_only_if_that_tells_it_apart) {
    sx_rows rows = made_up_rows("m", "algorithm = smo\ndims = 4, 8, 16\n", put_in_long_folders);
    sx_texts names = figure_named(rows, "time")->panels->x.names;
    cr_assert_str_eq(
        sx_listed(test_arena(), names.at, names.count),
        "a-folder-with-a-long-name/4/data.csv, a-folder-with-a-long-name/8/data.csv and own.csv");
}

Test(plot_gallery, a_speedup_says_so_if_its_rivals_ran_other_cells) {
    sx_rows rows = made_up_rows("m",
                                "dims = 4\nalgorithm = pla\n[a]\nbackend = simd, "
                                "blas\n[b]\nbackend = simd, reference\nrows = 1k, 2k\n",
                                NULL);
    assert_contains(figure_named(rows, "speedup-backends")->caption,
                    "1 for simd over blas, 2 for simd over reference.");
}

static void hold_out_nothing(sx_row *row) {
    row->test_accuracy = NAN;
}

Test(plot_gallery, a_sweep_of_machines_explains_copies_and_draws_no_training_accuracy) {
    sx_rows rows = made_up_rows(
        "m", "dims = 4\nalgorithm = smo\nkernel = rbf\ncopies = none, all\n", hold_out_nothing);
    cr_assert_str_eq(names_in(gallery_of(rows, true)), "time");
    assert_contains(figure_named(rows, "time")->sentence, "Copies run at once");
    assert_contains(figure_named(rows, "time")->caption, "rbf kernel");
}
