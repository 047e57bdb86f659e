#include "base/text.h"

#include "base/number.h"
#include "base/random.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

TestSuite(text, .timeout = 60);

Test(text, human_units_have_three_digits) {
    char text[SX_HUMAN_TEXT];
    cr_assert_str_eq(sx_human_seconds(12.345e-6, text), "12.3 us");
    cr_assert_str_eq(sx_human_seconds(0.00099996, text), "1.00 ms");
    cr_assert_str_eq(sx_human_seconds(0.09999, text), "100 ms");
    cr_assert_str_eq(sx_human_seconds(90, text), "1.50 min");
    cr_assert_str_eq(sx_human_bytes(12, text), "12 B");
    cr_assert_str_eq(sx_human_bytes(1310720, text), "1.25 MiB");
}

static const char *guessed(const char *typed) {
    static const char *const known[] = {"sweep", "train", "train_rows", "max_epochs", "C", "force"};
    sx_guess guess = {.typed = typed};
    for (size_t i = 0; i < SX_COUNT(known); i++)
        sx_guess_offer(&guess, known[i]);
    return guess.best ? guess.best : "nothing";
}

Test(text, a_guess_forgives_slips_case_and_short_forms_but_no_more) {
    const char *const cases[][2] = {
        {"TRIAN", "train"},       {"rtain", "train"},    {"trainrow", "train_rows"},
        {"epochs", "max_epochs"}, {"step", "nothing"},   {"run", "nothing"},
        {"auc", "nothing"},       {"format", "nothing"}, {"c", "C"},
        {"", "nothing"}};
    for (size_t i = 0; i < SX_COUNT(cases); i++)
        cr_expect_str_eq(guessed(cases[i][0]), cases[i][1], "%s", cases[i][0]);
}

#define BAD "\xEF\xBF\xBD"

Test(text, only_well_formed_utf8_survives) {
    sx_arena arena = {0};
    cr_assert_str_eq(sx_valid_utf8(&arena, "Höhe\t€😀"), "Höhe\t€😀");
    cr_assert_str_eq(sx_valid_utf8(&arena, "H\xF6he"), "H" BAD "he");
    cr_assert_str_eq(sx_valid_utf8(&arena, "\xC0\xAF"), BAD BAD);         /* overlong */
    cr_assert_str_eq(sx_valid_utf8(&arena, "\xED\xA0\x80"), BAD BAD BAD); /* a surrogate */
    cr_assert_str_eq(sx_valid_utf8(&arena, "x\xE2\x82"), "x" BAD BAD);    /* cut short */
    cr_assert_str_eq(sx_printable(&arena, "\x1B[2J\xC2\x9B"), BAD "[2J" BAD);
    sx_arena_free(&arena);
}

Test(text, numbers_are_short_and_read_back_exactly) {
    char text[SX_NUMBER_TEXT];
    sx_format_double(100000, text);
    cr_assert_str_eq(text, "100000");
    sx_format_double(0.6, text);
    cr_assert_str_eq(text, "0.6");
    sx_random random = sx_random_start(1, SX_STREAM_SOLVER);
    for (int exponent = -1074; exponent < 1024; exponent++) {
        double value = ldexp(sx_random_unit(&random) - 0.5, exponent), back = NAN;
        sx_format_double(value, text);
        cr_assert(sx_parse_double(text, &back) && back == value && strtod(text, NULL) == value,
                  "%s", text);
    }
}

Test(text, only_a_whole_finite_number_parses) {
    double value = 0;
    cr_assert(sx_parse_double("+1.5e3", &value) && value == 1500);
    const char *others[] = {"", "+", "+-1", "1,5", "1 ", "nan", "inf", "1e999", "0x10"};
    for (size_t i = 0; i < SX_COUNT(others); i++)
        cr_assert_not(sx_parse_double(others[i], &value), "%s", others[i]);
}
