#include "model/predict/screen.h"

#include <math.h>

#include "model/predict/sift.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(screen, .timeout = 300);

static sx_error error;
enum { ROWS = SX_SCORING_ROWS, MOST_DIMS = 300 };

/* With this gamma the kernel is 2^(a.b - |a|^2/2 - |b|^2/2) for the points as they stand. */
#define PLAIN_GAMMA (M_LN2 / 2)

/* The largest errors on any instruction set, of rows that have a bound. */
typedef struct {
    double of_bound, of_score;
    size_t bounded;
} errors;

static errors screen_errors(sx_model *model, const sx_matrix *rows, sx_screen_kind kind) {
    static const double centre[MOST_DIMS];
    double exact[ROWS], sums[ROWS], bounds[ROWS];
    model->bias = 0;
    assert_ok(sx_scores(model, rows, NULL, exact, &error));
    errors worst = {0};
    for (sx_isa isa = SX_ISA_AVX512; isa <= SX_ISA_GENERIC; isa++) {
        if (!sx_isa_available(isa))
            continue;
        sx_arena arena = {0};
        sx_screen *screen = sx_screen_new(&arena, model, centre, kind, isa, 1);
        cr_assert(sx_screen_prepare(screen, (sx_member){0, 1}));
        sx_screen_evaluate(screen, (sx_row_set){rows->x, NULL, rows->rows},
                           (sx_span){0, rows->rows}, 0, sums, bounds);
        sx_arena_free(&arena);
        worst.bounded = 0;
        for (size_t i = 0; i < rows->rows; i++) {
            if (!isfinite(bounds[i]))
                continue;
            cr_assert(isfinite(sums[i]));
            worst.bounded++;
            worst.of_bound = fmax(worst.of_bound, fabs(sums[i] - exact[i]) / bounds[i]);
            worst.of_score = fmax(worst.of_score, fabs(sums[i] / exact[i] - 1));
        }
    }
    return worst;
}

static sx_model *plain_model(size_t count, size_t dims) {
    sx_model *model =
        random_kernel_model(SX_KERNEL_RBF, PLAIN_GAMMA, (sample_shape){.rows = 2, .dims = dims});
    model->support_count = count;
    model->coefficients[0] = model->coefficients[1] = 1;
    return model;
}

/* The rows are the vectors, so that even a large gamma leaves kernel values that count. Its
 * exponents pass the cap and the floor, and their roundings are most of the bound. */
Test(screen, errors_stay_within_the_bounds_at_every_width) {
    const double gammas[] = {1e-6, 0.05, 1, 25, 300};
    for (size_t dims = 1; dims <= MOST_DIMS; dims += 1 + dims / 18 * 20) {
        for (size_t k = 0; k < SX_COUNT(gammas); k++) {
            sample_shape shape = {.rows = 50 + dims % 40, .dims = dims, .seed = dims + k};
            sx_model *model = random_kernel_model(SX_KERNEL_RBF, gammas[k] / (double)dims, shape);
            sx_matrix rows = {model->support_vectors, NULL, 34 + dims % 17, dims};
            for (sx_screen_kind kind = k == 4; kind <= SX_SCREEN_FLOAT; kind++) {
                errors found = screen_errors(model, &rows, kind);
                cr_assert_leq(found.of_bound, 1, "%zu features, gamma %g", dims, gammas[k]);
                cr_assert_geq(found.bounded, k < 3 || kind ? rows.rows : 1);
            }
            sx_model_free(model);
        }
    }
}

/* Products with a vector of 1 are exact, which leaves the power's error and two roundings. */
Test(screen, powers_have_the_stated_error) {
    sx_model *model = plain_model(1, 1);
    model->support_vectors[0] = 1;
    double x[ROWS], worst = 0;
    for (int block = -300; block < 300; block++) {
        for (int i = 0; i < ROWS; i++)
            x[i] = (block * ROWS + i) / 4096.0;
        errors found = screen_errors(model, &(sx_matrix){x, NULL, ROWS, 1}, SX_SCREEN_FLOAT);
        worst = fmax(worst, found.of_score);
    }
    cr_assert(worst < SX_SCREEN_POWER_ERROR && worst > SX_SCREEN_POWER_ERROR / 3, "%g", worst);
    sx_model_free(model);
}

/* Quantising rounds every value of this point down, so its product with itself is off by almost as
 * much as can be. Alone, it tests the bound's linear part; with its opposite, which cancels that,
 * the rest. */
Test(screen, the_int16_bound_is_nearly_reached) {
    enum { DIMS = 64 };
    for (size_t count = 1; count <= 2; count++) {
        sx_model *model = plain_model(count, DIMS);
        double *point = model->support_vectors, unit = count == 1 ? 0x1p-16 : 0x1p-15;
        for (size_t j = 0; j < DIMS; j++) {
            point[j] = (j ? 5000.3 : SX_SCREEN_LARGEST) * unit;
            point[DIMS + j] = -point[j];
        }
        errors found = screen_errors(model, &(sx_matrix){point, NULL, 1, DIMS}, SX_SCREEN_INT16);
        cr_assert(found.of_bound > 0.75 && found.of_bound <= 1, "%zu: %g", count, found.of_bound);
        sx_model_free(model);
    }
}

/* A lone large value, and equal ones, take the sums of two values and the products to their limits.
 */
Test(screen, int16_products_do_not_overflow) {
    enum { DIMS = 250 };
    for (size_t large = 1; large <= DIMS; large += 1 + large / 10) {
        sx_model *model = plain_model(2, DIMS);
        for (size_t j = 0; j < DIMS; j++) {
            model->support_vectors[j] = j < large ? 1 / sqrt((double)large) : 0;
            model->support_vectors[DIMS + j] = -model->support_vectors[j];
        }
        sx_matrix rows = {model->support_vectors, NULL, 2, DIMS};
        errors found = screen_errors(model, &rows, SX_SCREEN_INT16);
        cr_assert(found.bounded == 2 && found.of_bound <= 1);
        sx_model_free(model);
    }
}

/* Labels would be right even if no look settled anything. */
Test(screen, sifting_leaves_few_rows_in_doubt) {
    enum { MANY = 1500 };
    const size_t widths[] = {1, 2, 9, 40, 200};
    for (size_t k = 0; k < SX_COUNT(widths); k++) {
        sample_shape shape = {.rows = 300, .dims = widths[k], .seed = k, .offset = 1e6};
        sx_model *model = random_kernel_model(SX_KERNEL_RBF, 1 / (double)widths[k], shape);
        shape.rows = MANY;
        sx_matrix rows = sample(shape);
        int8_t sides[MANY] = {0};
        sx_query query;
        assert_ok(sx_query_start(&query, model, &rows, &(sx_context){.threads = 2}, &error));
        assert_ok(sx_sift(&query, (sx_sifting){.by_series = true, .sides = sides}));
        cr_assert_lt(query.rows.count, MANY / 50, "%zu features", widths[k]);
        sx_arena_free(&query.arena);
        sx_model_free(model);
    }
}

Test(screen, a_team_splits_the_vectors_for_a_few_rows) {
    enum { FEW = 9 };
    sample_shape shape = {.rows = 300, .dims = 5, .seed = 1};
    sx_model *model = random_kernel_model(SX_KERNEL_RBF, 0.2, shape);
    shape.rows = FEW;
    sx_matrix rows = sample(shape);
    double scores[FEW];
    model->bias = 0;
    assert_ok(sx_scores(model, &rows, NULL, scores, &error));
    ((double *)rows.x)[(FEW - 1) * shape.dims] = NAN;
    for (size_t tied = 0; tied < FEW - 1; tied++) {
        model->bias = -scores[tied];
        int8_t sides[FEW] = {0}, expected[FEW] = {0};
        for (size_t i = 0; i < FEW - 1; i++)
            expected[i] = (int8_t)((scores[i] > scores[tied]) - (scores[i] < scores[tied]));
        sx_query query;
        assert_ok(sx_query_start(&query, model, &rows, &(sx_context){.threads = 3}, &error));
        assert_ok(sx_sift(&query, (sx_sifting){.sides = sides}));
        cr_assert_arr_eq(sides, expected, sizeof sides);
        cr_assert_eq(query.rows.count, 2);
        sx_arena_free(&query.arena);
    }
    sx_model_free(model);
}

/* The exact kernel is 0 where a squared distance overflows, though gamma times it would be small.
 */
Test(screen, labels_follow_the_scores_where_squares_overflow) {
    enum { MANY = 400, DIMS = 8 };
    sample_shape shape = {.rows = MANY, .dims = DIMS, .seed = 3};
    sx_model *model = random_kernel_model(SX_KERNEL_RBF, 1e-311, shape);
    sx_matrix rows = sample(shape);
    for (size_t k = 0; k < (size_t)MANY * DIMS; k++)
        ((double *)rows.x)[k] *= 1e155;
    double scores[MANY];
    int8_t labels[MANY];
    for (int sign = -1; sign <= 1; sign += 2) {
        model->bias = sign * 1e-3;
        assert_ok(sx_scores(model, &rows, NULL, scores, &error));
        assert_ok(sx_predict(model, &rows, NULL, labels, &error));
        for (size_t i = 0; i < MANY; i++)
            cr_assert_eq(labels[i], scores[i] > 0 ? 1 : -1, "row %zu", i);
    }
    sx_model_free(model);
}
