/* A sector's bounds against exact counts. A fit would show a bound that is too high only if it fell
 * on the winner. */
#include "kernels/perceptron/sectors.h"

#include "base/random.h"
#include "kernels/score.h"
#include "support/samples.h"
#include "support/support.h"

TestSuite(perceptron_sectors, .timeout = 600);

enum { ROWS = 301, DIMS = SX_SECTOR_DIMS, BINS = 4000, SETS = 200 };

static uint32_t exact_mistakes(const sx_matrix *data, const double *weights) {
    uint32_t mistakes = 0;
    for (size_t i = 0; i < ROWS; i++)
        mistakes += data->y[i] * sx_score(weights, weights[DIMS], data->x + i * DIMS, DIMS) <= 0;
    return mistakes;
}

/* With means of 0 and deviations of 1, t is the weights themselves. */
static sx_chart plain_chart(void) {
    static float columns[(DIMS + 1) * ROWS + SX_SECTOR_SLACK];
    sx_matrix data = sample((sample_shape){.rows = ROWS, .dims = DIMS, .separation = 1, .seed = 5});
    sx_chart chart = {data, .bins = BINS, .deviations = {1, 1, 1}, .columns = columns};
    for (size_t i = 0; i < ROWS; i++) {
        for (size_t j = 0; j < DIMS; j++)
            columns[j * ROWS + i] = (float)(data.x[i * DIMS + j] * BINS / SX_BINS_SPAN);
        columns[(size_t)DIMS * ROWS + i] = data.y[i];
        chart.negatives += data.y[i] < 0;
    }
    return chart;
}

/* Returns by how much the bounds fall short in all, for weights at the corners of random boxes. */
static uint32_t check_corners(const sx_sector_kernels *kernels, const sx_chart *chart,
                              float reach) {
    sx_random random = sx_random_start(1, SX_STREAM_NOISE);
    uint32_t shortfall = 0, table[BINS + 1];
    for (size_t set = 0; set < SETS; set++) {
        sx_box box = {0};
        double weights[8] = {[DIMS] = sx_random_below(&random, 1001) / 100.0 - 5};
        for (size_t j = 0; j < DIMS; j++) {
            bool is_axis = j == set % DIMS;
            float side = sx_random_below(&random, 2) ? 1 : -1;
            box.middle[j] = is_axis ? side : (float)sx_random_below(&random, 65) / 64 - 0.5F;
            box.reach[j] = is_axis ? 0 : reach;
            weights[j] = box.middle[j] + side * box.reach[j];
        }
        int32_t cells[SX_SECTOR_SLACK], bins[SX_SECTOR_SLACK];
        kernels->locate(chart, weights, 1, cells, bins);
        kernels->tabulate(chart, &box, table);
        uint32_t mistakes = exact_mistakes(&chart->data, weights);
        cr_assert_eq((size_t)cells[0] / sx_face_cells(DIMS),
                     2 * (set % DIMS) + (weights[set % DIMS] < 0));
        cr_assert_leq(table[bins[0]], mistakes);
        shortfall += mistakes - table[bins[0]];
    }
    return shortfall;
}

Test(perceptron_sectors, bounds_hold_at_the_corners_and_are_tight_at_a_point) {
    sx_chart chart = plain_chart();
    for (sx_isa isa = SX_ISA_AUTO + 1; isa <= SX_ISA_GENERIC; isa++) {
        if (!sx_isa_available(isa))
            continue;
        cr_assert_lt(check_corners(sx_sectors_for(isa), &chart, 0), SETS);
        cr_assert_gt(check_corners(sx_sectors_for(isa), &chart, 1.0F / 64), 0);
    }
}
