#include "report/plot/draw/axis.h"

#include "report/plot/draw/script.h"
#include "support/support.h"

static sx_arena arena;

static void free_arena(void) {
    sx_arena_free(&arena);
}

TestSuite(plot_axis, .fini = free_arena, .timeout = 60);

static sx_fitted_axis fitted_to(const sx_axis *axis, double low, double high) {
    sx_fitted_axis fitted = {.axis = axis};
    sx_axis_cover(&fitted, low);
    sx_axis_cover(&fitted, high);
    sx_axis_fit(&fitted);
    return fitted;
}

static const char *ticks_of(sx_axis axis, double low, double high) {
    sx_fitted_axis fitted = fitted_to(&axis, low, high);
    const char *labels = "";
    for (size_t i = 0; i < fitted.tick_count; i++)
        labels = sx_joined(&arena, labels, "|", sx_tick_label(&arena, &fitted, i));
    return labels;
}

Test(plot_axis, quantities_are_short_and_human) {
    cr_assert_str_eq(sx_quantity(&arena, 0.00001234, SX_UNIT_SECONDS, 3), "12.3 us");
    cr_assert_str_eq(sx_quantity(&arena, 0.00099999999999, SX_UNIT_SECONDS, 3), "1 ms");
    cr_assert_str_eq(sx_quantity(&arena, 125, SX_UNIT_SECONDS, 3), "125 s");
    cr_assert_str_eq(sx_quantity(&arena, 1500000, SX_UNIT_COUNT, 3), "1.5M");
    cr_assert_str_eq(sx_quantity(&arena, 0.07, SX_UNIT_SHARE, 13), "7%");
    cr_assert_str_eq(sx_quantity(&arena, -0.1 - 0.2, SX_UNIT_NUMBER, 13), "-0.3");
    cr_assert_str_eq(sx_quantity(&arena, 3.249, SX_UNIT_RATIO, 2), "3.2x");
}

Test(plot_axis, ticks_are_round_and_possible) {
    sx_axis time = {.unit = SX_UNIT_SECONDS, .log = true};
    cr_assert_str_eq(ticks_of(time, 2e-5, 1.5), "100 us|1 ms|10 ms|100 ms|1 s");
    cr_assert_str_eq(ticks_of(time, 0.001, 0.02), "1 ms|2 ms|5 ms|10 ms|20 ms");
    cr_assert_str_eq(ticks_of((sx_axis){.unit = SX_UNIT_SHARE}, 1, 1),
                     "99%|99.2%|99.4%|99.6%|99.8%|100%");
    cr_assert_str_eq(ticks_of((sx_axis){.unit = SX_UNIT_COUNT, .from_zero = true}, 1, 2), "0|1|2");
    cr_assert_str_eq(ticks_of((sx_axis){0}, 10000, 10001),
                     "10000|10000.2|10000.4|10000.6|10000.8|10001");
}

Test(plot_axis, any_extent_gets_a_range_and_ticks) {
    const double values[] = {1e-200, 3e-9, 0.999, 1, 1.0000001, 7, 1e16, 1e100};
    for (size_t i = 0; i < SX_COUNT(values); i++)
        for (size_t j = 2 * i; j < 2 * SX_COUNT(values); j++) {
            sx_axis axis = {.log = j % 2};
            sx_fitted_axis fitted = fitted_to(&axis, values[i], values[j / 2]);
            cr_assert(fitted.low < values[i] && values[j / 2] < fitted.high);
            cr_assert(fitted.tick_count >= 2 && fitted.tick_count <= 9, "%zu ticks for %g to %g",
                      fitted.tick_count, values[i], values[j / 2]);
        }
}

static const char *wrapped(const char *text, double characters, size_t most_lines) {
    sx_texts lines = sx_wrap(&arena, text, characters * SX_CHARACTER_WIDTH, most_lines);
    return sx_listed(&arena, lines.at, lines.count);
}

Test(plot_axis, text_wraps_at_spaces_and_between_characters_and_keeps_its_end) {
    cr_assert_str_eq(wrapped("one two three", 9.5, 9), "one two and three");
    cr_assert_str_eq(wrapped("éééééééé1", 3.5, 2), "ééé… and éé1");
    cr_assert_str_eq(wrapped("日本語", 4.5, 9), "日本 and 語");
}
