#include "kernels/lines.h"

#include <string.h>

#include "base/random.h"
#include "support/support.h"

TestSuite(lines, .timeout = 60);

enum { LONGEST = 9000 };

static void check(const sx_line_kernels *kernels, const char *text, size_t size, char delimiter) {
    uint16_t places[LONGEST + SX_STOP_WINDOW + SX_SPARE_STOPS];
    size_t found = kernels->stops(text, size, delimiter, places), stops = 0, lines = 0, commas = 0;
    bool right = true;
    for (size_t i = 0; i < size; i++) {
        lines += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
        commas += text[i] == ',';
        if (strchr(delimiter == ' ' ? "\r\n \t" : "\r\n,", text[i]))
            right &= stops < found && places[stops++] == i;
    }
    cr_assert(right && (stops == found || places[stops] >= size));
    cr_assert_eq(kernels->count(text, size), lines);
    cr_assert_eq(kernels->occurrences(text, size, ','), commas);
}

Test(lines, every_instruction_set_finds_what_a_plain_loop_does) {
    static const char alphabet[] = "\n\r,\t 1a\xff";
    static char mixed[LONGEST + SX_STOP_WINDOW], all_ends[LONGEST + SX_STOP_WINDOW];
    sx_random random = sx_random_start(1, SX_STREAM_FEATURES);
    for (size_t i = 0; i < LONGEST; i++)
        mixed[i] = alphabet[sx_random_below(&random, sizeof alphabet)];
    memset(all_ends, '\n', LONGEST);
    for (sx_isa isa = 0; (int)isa < SX_ISA_COUNT; isa++) {
        if (!sx_isa_available(isa))
            continue;
        for (size_t size = 0; size < 140; size++)
            check(sx_lines_for(isa), mixed + size, size, size % 2 ? ' ' : ',');
        check(sx_lines_for(isa), mixed, LONGEST, ',');
        check(sx_lines_for(isa), all_ends, LONGEST, ',');
    }
}
