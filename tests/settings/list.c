#include "settings/list.h"

#include "support/support.h"

TestSuite(settings_list, .timeout = 60);

/* The canonical texts, separated by '|', or the message. */
static const char *read_list(sx_setting_id id, const char *text) {
    sx_arena arena = {0};
    sx_list list;
    sx_error error;
    const char *joined = "";
    if (sx_list_parse(&arena, id, text, &list, &error) != SX_OK)
        joined = text_of("error: %s", error.message);
    else
        for (size_t i = 0; i < list.count; i++)
            joined = text_of("%s%s%s", joined, i ? "|" : "",
                             list.values[i].text ? list.values[i].text : "(absent)");
    sx_arena_free(&arena);
    return joined;
}

typedef struct {
    sx_setting_id id;
    const char *text, *expected;
} example;

static void assert_all_read(const example *examples, size_t count) {
    for (size_t i = 0; i < count; i++)
        cr_expect_str_eq(read_list(examples[i].id, examples[i].text), examples[i].expected);
}

Test(settings_list, each_spelling_of_a_value_has_one_text) {
    const example examples[] = {
        {SX_SETTING_ROWS, "400, 400.0, 0.4k, 4e2, +400, '400'", "400|400|400|400|400|400"},
        {SX_SETTING_ROWS, "1.1k, 2K, 1M, 1G, ALL", "1100|2000|1000000|1000000000|all"},
        {SX_SETTING_C, "0.60, .6, 6E-1, 1k", "0.6|0.6|0.6|1000"},
        {SX_SETTING_COEF0, "-0, -1.5", "0|-1.5"},
        {SX_SETTING_EXTRA_STEP, "TRUE, on, 1, No, false", "yes|yes|yes|no|no"},
        {SX_SETTING_HEADER, "TRUE, No, auto", "yes|no|auto"},
        {SX_SETTING_ORDER, "Random_Mistake, CYCLIC,", "random-mistake|cyclic"},
        {SX_SETTING_THREADS, "1,2, Auto, all, performance", "1|2|auto|all|performance"},
        {SX_SETTING_FOLDS, "none, 5", "(absent)|5"},
        {SX_SETTING_DATA, "Gaussian, ../a.csv, \"b, c.csv\"", "gaussian|../a.csv|b, c.csv"},
        {SX_SETTING_POSITIVE, "O'Brien, \"say \"\"hi\"\"\", 1..2", "O'Brien|say \"hi\"|1..2"},
        {SX_SETTING_MEANS, "(-5, 0.0) / (0,5), (1)/(-1)", "(-5,0)/(0,5)|(1)/(-1)"},
        {SX_SETTING_DROP, "1,2 ,  \"a,b\"", "1, 2, \"a,b\""},
        {SX_SETTING_DELIMITER, ",", "comma"},
        {SX_SETTING_DELIMITER, "';', tab, |", "semicolon|tab||"},
    };
    assert_all_read(examples, SX_COUNT(examples));
}

Test(settings_list, ranges_are_inclusive_and_do_not_drift) {
    const example examples[] = {
        {SX_SETTING_SEED, "1..3, 7 .. 7", "1|2|3|7"},
        {SX_SETTING_NOISE, "0..0.3 +0.1", "0|0.1|0.2|0.3"},
        {SX_SETTING_NOISE, "0.1..0.85+0.35", "0.1|0.45|0.8"},
        {SX_SETTING_NOISE, "7%, 1.1 %", "0.07|0.011"},
        {SX_SETTING_COEF0, "-0.3..0.1 +0.1", "-0.3|-0.2|-0.1|0|0.1"},
        {SX_SETTING_ROWS, "1k..1M x10", "1000|10000|100000|1000000"},
        {SX_SETTING_ROWS, "100..400 x1.5", "100|150|225|338"},
        {SX_SETTING_ROWS, "1k..3k + 1k", "1000|2000|3000"},
        {SX_SETTING_C, "0.001..10 x10", "0.001|0.01|0.1|1|10"},
        {SX_SETTING_C, "0.03..0.81 *3", "0.03|0.09|0.27|0.81"},
        {SX_SETTING_C, "0.03125..2 x4", "0.03125|0.125|0.5|2"},
    };
    assert_all_read(examples, SX_COUNT(examples));
}

Test(settings_list, a_long_range_holds_what_typing_gives) {
    sx_arena arena = {0};
    sx_list list;
    sx_error error;
    assert_ok(sx_list_parse(&arena, SX_SETTING_NOISE, "0..1 +0.0001", &list, &error));
    cr_assert_eq(list.count, 10001);
    for (size_t i = 0; i < list.count; i++)
        cr_assert_eq(list.values[i].real, (double)i / 10000);
    sx_arena_free(&arena);
}

Test(settings_list, a_mistake_is_named_with_its_fix) {
    const example examples[] = {
        {SX_SETTING_C, "0", "C cannot be '0': it takes a number above 0"},
        {SX_SETTING_C, "0,6", "write decimals as 0.05"},
        {SX_SETTING_NOISE, "0,05", "write decimals as 0.05"},
        {SX_SETTING_SEED, "10,000", "thousands as 10000"},
        {SX_SETTING_C, "nan", "C cannot be 'nan'"},
        {SX_SETTING_C, "1e999", "C cannot be '1e999'"},
        {SX_SETTING_ROWS, "2.5", "whole number"},
        {SX_SETTING_ROWS, "3G", "to 2147483647"},
        {SX_SETTING_ROWS, "100 200", "commas separate"},
        {SX_SETTING_ROWS, "200%", "whole number"},
        {SX_SETTING_TEST_FRACTION, "1", "to below 1"},
        {SX_SETTING_KERNEL, "rfb", "linear, rbf or poly; did you mean rbf?"},
        {SX_SETTING_SCALE, "auto", "none, minmax or standard"},
        {SX_SETTING_EXTRA_STEP, "maybe", "yes or no"},
        {SX_SETTING_ALGORITHM, "\"pla, smo\"", "a list without quotes"},
        {SX_SETTING_SEED, "1,,2", "empty value"},
        {SX_SETTING_SEED, "", "empty value"},
        {SX_SETTING_LABEL, "\"open", "never closed"},
        {SX_SETTING_SEED, "5..1", "counts down"},
        {SX_SETTING_SEED, "1...5", "write it as 1..10"},
        {SX_SETTING_SEED, "1..5 by 2", "write it as 1..10"},
        {SX_SETTING_NOISE, "0.1..0.5", "need a step"},
        {SX_SETTING_NOISE, "0..1 +0", "step must be above 0"},
        {SX_SETTING_NOISE, "0..1 x2", "start above 0"},
        {SX_SETTING_C, "1..2 x1", "factor must be above 1"},
        {SX_SETTING_C, "1..1e30 +1e-30", "18 digits"},
        {SX_SETTING_SEED, "0..1M", "more than 1M values"},
        {SX_SETTING_SEED, "1..100G", "more than 1M values"},
    };
    for (size_t i = 0; i < SX_COUNT(examples); i++)
        assert_contains(read_list(examples[i].id, examples[i].text), examples[i].expected);
}
