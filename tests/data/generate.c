#include <math.h>

#include "kernels/isa.h"
#include "reading.h"

TestSuite(generate, .timeout = 120);

static sx_data_settings generated(const char *data, uint64_t rows, uint64_t dims) {
    sx_data_settings settings = sx_data_settings_default();
    settings.data = data;
    settings.rows = rows;
    settings.dims = dims;
    settings.test_fraction = 0;
    return settings;
}

/* The score of the plane through the origin across the all-ones direction, times the label. */
static double side(const sx_data *data, size_t row) {
    double sum = 0;
    for (size_t j = 0; j < data->x.dims; j++)
        sum += data->x.values[row * data->x.dims + j];
    return sign_of(data, row) * sum / sqrt((double)data->x.dims);
}

Test(generate, the_bits_depend_on_the_settings_alone) {
    static const uint64_t shapes[][2] = {{20011, 1}, {9001, 3}, {1003, 37}, {35, 2049}};
    for (size_t i = 0; i < 2 * SX_COUNT(shapes); i++) {
        sx_data_settings settings =
            generated(i % 2 ? "margin" : "gaussian", shapes[i / 2][0], shapes[i / 2][1]);
        uint64_t hash = hash_of(settings, 1);
        for (sx_isa isa = 0; (int)isa < SX_ISA_COUNT; isa++) {
            sx_problem problem;
            sx_error error;
            sx_context context = {.isa = isa, .threads = 2 + (int)isa};
            assert_ok(sx_problem_prepare(&settings, NULL, &context, &problem, &error));
            cr_assert_eq(problem.data_hash, hash);
            sx_problem_free(&problem);
        }
        settings.seed = 1 + (1ULL << 32);
        cr_assert_neq(hash_of(settings, 1), hash);
    }
}

Test(generate, the_best_plane_reaches_the_bayes_accuracy) {
    for (uint64_t dims = 2; dims < 20; dims += 7) {
        sx_data_settings settings = generated("gaussian", 40000, dims);
        settings.noise = 0.1;
        sx_problem problem = prepared(settings, 0);
        cr_assert_float_eq(problem.bayes_accuracy, 0.841344746 * 0.9 + 0.158655254 * 0.1, 1e-8);
        double right = 0;
        for (size_t i = 0; i < problem.training.x.rows; i++)
            right += side(&problem.training, i) > 0;
        cr_assert_float_eq(right / 40000, problem.bayes_accuracy, 0.008);
        sx_problem_free(&problem);
    }
}

Test(generate, classes_are_halves_in_random_order_around_their_means) {
    sx_data_settings settings = generated("gaussian", 20000, 7);
    settings.means = " ( -5, 0 ) / (0,+5.5)";
    sx_problem problem = prepared(settings, 0);
    double sums[2][2] = {{0}}, positives = 0, changes = 0;
    for (size_t i = 0; i < 20000; i++) {
        for (size_t j = 0; j < 2; j++)
            sums[sign_of(&problem.training, i) < 0][j] +=
                problem.training.x.values[2 * i + j] / 10000;
        positives += sign_of(&problem.training, i) > 0;
        changes += i > 0 && sign_of(&problem.training, i) != sign_of(&problem.training, i - 1);
    }
    cr_assert_eq(positives, 10000);
    cr_assert_float_eq(changes, 10000, 300);
    cr_assert(hypot(sums[0][0] + 5, sums[0][1]) < 0.05 &&
              hypot(sums[1][0], sums[1][1] - 5.5) < 0.05);
    sx_problem_free(&problem);
}

Test(generate, margin_data_leaves_its_slab_empty_and_noise_flips_an_exact_share) {
    sx_data_settings settings = generated("margin", 5000, 5);
    settings.separation = 0.5;
    sx_problem problem = prepared(settings, 0);
    double nearest = INFINITY;
    for (size_t i = 0; i < 5000; i++)
        nearest = fmin(nearest, side(&problem.training, i));
    cr_assert(problem.margin == 0.25 && nearest >= 0.25 && nearest < 0.255);
    cr_assert(problem.update_bound > 16 * 20 && problem.update_bound < 16 * 45);
    sx_problem_free(&problem);

    settings.noise = 0.03;
    problem = prepared(settings, 0);
    size_t flipped = 0;
    for (size_t i = 0; i < 5000; i++)
        flipped += side(&problem.training, i) < 0;
    cr_assert(flipped == 150 && isnan(problem.update_bound));
    sx_problem_free(&problem);
}

Test(generate, bad_settings_and_impossible_sizes_are_refused) {
    static const char *const means[] = {"(1,2)", "(1)/(1,2)", "(1,)/(2,)", "(1)/(2)x", "(nan)/(1)"};
    sx_data_settings settings = sx_data_settings_default();
    for (size_t i = 0; i < SX_COUNT(means); i++) {
        settings.means = means[i];
        assert_contains(refusal(settings, 0), "means");
    }
    assert_contains(refusal(generated("gaussian", 1ULL << 31, 1), 0), "rows must be");
    settings = generated("gaussian", SX_MAX_ROWS, SX_MAX_DIMS);
    sx_problem problem;
    cr_assert_eq(sx_problem_prepare(&settings, NULL, NULL, &problem, NULL), SX_ERR_MEMORY);
}

Test(generate, shapes_and_sparse_rows_have_the_same_bits_on_any_threads) {
    static const char *const kinds[] = {"moons", "circles", "xor", "sparse"};
    for (size_t i = 0; i < SX_COUNT(kinds); i++) {
        sx_data_settings settings = generated(kinds[i], 9001, i < 3 ? 3 : 2001);
        cr_assert_eq(hash_of(settings, 1), hash_of(settings, 5), "%s", kinds[i]);
    }
}

/* Far apart, the classes lie on their curves: the radii 1 and 3, the quadrants, and the arcs. */
Test(generate, shapes_lie_where_they_are_said_to) {
    static const char *const kinds[] = {"circles", "xor", "moons"};
    for (size_t kind = 0; kind < SX_COUNT(kinds); kind++) {
        sx_data_settings settings = generated(kinds[kind], 500, 2);
        settings.separation = 1000;
        sx_problem problem = prepared(settings, 0);
        for (size_t i = 0; i < 500; i++) {
            double u = problem.training.x.values[2 * i] / 1000,
                   v = problem.training.x.values[2 * i + 1] / 1000;
            double y = sign_of(&problem.training, i);
            double misses[] = {hypot(u, v) - (2 - y), u * v - y, hypot(u - y, v - y / 2) - 2};
            cr_assert_float_eq(misses[kind], 0, 0.01, "%s, row %zu", kinds[kind], i);
        }
        sx_problem_free(&problem);
    }
}

Test(generate, sparse_rows_have_their_density_and_a_few_common_features) {
    for (double density = 0.0005; density < 1; density *= 12) {
        sx_data_settings settings = generated("sparse", 200, 4000);
        settings.density = density;
        sx_problem problem = prepared(settings, 0);
        cr_assert_float_eq((double)problem.nonzeros, density * 200 * 4000, 1);
        const sx_features *x = &problem.training.x;
        size_t in_first_tenth = 0;
        for (size_t i = 0; x->starts && i < x->rows; i++)
            for (size_t k = x->starts[i]; k < x->starts[i + 1]; k++) {
                if (x->columns[k] >= 4000 ||
                    (k > x->starts[i] && x->columns[k] <= x->columns[k - 1]))
                    cr_assert_fail("row %zu", i);
                in_first_tenth += x->columns[k] < 400;
            }
        cr_assert(density > 0.15 || in_first_tenth > problem.nonzeros / 3);
        sx_problem_free(&problem);
    }
}
