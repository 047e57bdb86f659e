#include "settings/range.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "settings/value.h"

__extension__ typedef __int128 wide;

static const int64_t DIGITS_LIMIT = 1000000000000000000;

/* Rounds to 18 digits and drops trailing zeros. */
static sx_decimal normalised(wide digits, int exponent) {
    for (; digits >= DIGITS_LIMIT; exponent++)
        digits = (digits + 5) / 10;
    for (; digits != 0 && digits % 10 == 0; exponent++)
        digits /= 10;
    return (sx_decimal){(int64_t)digits, exponent};
}

/* The shortest decimal that reads as `number`. */
static sx_decimal decimal_of(double number) {
    char text[SX_NUMBER_TEXT];
    sx_format_double(fabs(number), text);
    wide digits = 0;
    int exponent = 0;
    const char *at = text;
    for (bool fraction = false; *at && *at != 'e'; at++) {
        if (*at == '.') {
            fraction = true;
        } else {
            digits = digits * 10 + (*at - '0');
            exponent -= fraction;
        }
    }
    sx_decimal decimal = normalised(digits, exponent + (*at ? (int)strtol(at + 1, NULL, 10) : 0));
    decimal.digits *= number < 0 ? -1 : 1;
    return decimal;
}

static double number_of(sx_decimal decimal) {
    if (decimal.exponent == 0)
        return (double)decimal.digits;
    char text[2 * SX_NUMBER_TEXT];
    snprintf(text, sizeof text, "%" PRId64 "e%d", decimal.digits, decimal.exponent);
    double number;
    return sx_parse_double(text, &number) ? number : (double)INFINITY;
}

/* Rewrites `decimal` with a lower exponent. False if its digits would not fit. */
static bool lower_to(sx_decimal *decimal, int exponent) {
    for (; decimal->exponent > exponent; decimal->exponent--) {
        if (llabs(decimal->digits) >= DIGITS_LIMIT / 10)
            return false;
        decimal->digits *= 10;
    }
    return true;
}

double sx_range_next(sx_range *range) {
    double number = number_of(range->next);
    if (range->geometric)
        range->next = normalised((wide)range->next.digits * range->step.digits,
                                 range->next.exponent + range->step.exponent);
    else
        range->next.digits += range->step.digits;
    return number;
}

static int lowest(int a, int b) {
    return a < b ? a : b;
}

/* These two return what is wrong with the range, or NULL. */
static const char *count_sums(sx_range *range, double end) {
    if (range->step.digits <= 0)
        return "its step must be above 0";
    sx_decimal last = decimal_of(end);
    int exponent = lowest(range->step.exponent, lowest(range->next.exponent, last.exponent));
    if (!lower_to(&range->next, exponent) || !lower_to(&range->step, exponent) ||
        !lower_to(&last, exponent))
        return "its ends and its step together need more than 18 digits";
    size_t steps = (size_t)((last.digits - range->next.digits) / range->step.digits);
    range->count = sx_min(steps, SX_MAX_CELLS) + 1;
    return NULL;
}

static const char *count_products(sx_range *range, double end) {
    if (range->next.digits <= 0 || number_of(range->step) <= 1)
        return "it must start above 0 and its factor must be above 1";
    sx_range walk = *range;
    while (range->count <= SX_MAX_CELLS && sx_range_next(&walk) <= end)
        range->count++;
    return NULL;
}

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}

static const char *read_range(const char *text, sx_range *range) {
    static const char form[] = "write it as 1..10, 0..1 +0.25 or 1k..1M x10";
    const char *dots = strstr(text, ".."), *last = text + strlen(text);
    double start, end, step = 1;
    const char *at = dots ? sx_scan_quantity(text, dots, &start) : NULL;
    if (!at || skip_blanks(at) != dots || dots[2] == '.')
        return form;
    at = sx_scan_quantity(skip_blanks(dots + 2), last, &end);
    if (!at)
        return form;
    at = skip_blanks(at);
    if (*at && (!strchr("+xX*", *at) || sx_scan_quantity(skip_blanks(at + 1), last, &step) != last))
        return form;
    if (end < start)
        return "it counts down; put the smaller end first";
    if (!*at && (start != floor(start) || end != floor(end)))
        return "ends that are not whole need a step, as in 0..1 +0.25 or 0.01..100 x10";
    *range = (sx_range){decimal_of(start), decimal_of(step), .geometric = *at && *at != '+'};
    return range->geometric ? count_products(range, end) : count_sums(range, end);
}

sx_status sx_range_parse(const char *text, sx_range *range, sx_error *error) {
    const char *fault = read_range(text, range);
    return fault ? SX_FAIL(error, SX_ERR_INPUT, "'%.80s' is not a range: %s", text, fault) : SX_OK;
}
