#include "base/path.h"

#include "support/support.h"

TestSuite(path, .timeout = 120);

Test(path, splits_into_a_folder_and_a_name) {
    const char *const cases[][3] = {{"a.csv", ".", "a.csv"},
                                    {"/a.csv", "/", "a.csv"},
                                    {"x/y.z/a", "x/y.z", "a"},
                                    {"x/digits/", "x/digits", "digits/"},
                                    {"", ".", ""}};
    sx_arena arena = {0};
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        cr_expect_str_eq(sx_folder_of(&arena, cases[i][0]), cases[i][1]);
        cr_expect_str_eq(sx_base_name(cases[i][0]), cases[i][2]);
    }
    sx_arena_free(&arena);
}
