#include <string.h>

#include "settings/describe.h"
#include "support/training.h"

TestSuite(cli_options, .timeout = 120);

Test(cli_options, a_mistake_is_named_with_its_fix) {
    const char *const cases[][2] = {
        {"train gaussian --kernal rbf", "unknown option --kernal: did you mean --kernel?"},
        {"train gaussian --epochs 5", "did you mean --max-epochs?"},
        {"train gaussian --pred p", "did you mean --predictions?"},
        {"train gaussian -C 5", "did you mean --C?"},
        {"train gaussian --zzzzzz", "unknown option --zzzzzz (see bench train --help)"},
        {"train gaussian --repeats 3", "--repeats is not an option of this command"},
        {"train gaussian --json=yes", "--json takes no value"},
        {"train gaussian --model", "--model needs a value"},
        {"train gaussian --model --force", "--model needs a value"},
        {"train gaussian extra", "unexpected argument 'extra'"},
        {"train t.csv --drop a --drop b", "give --drop once"},
        {"predict m", "an argument is missing"},
        {"sweep --jobs 0", "it takes a whole number from 1"},
    };
    for (size_t i = 0; i < SX_COUNT(cases); i++) {
        command_result result = run("bench %s", cases[i][0]);
        cr_expect_eq(result.status, 2, "%s", cases[i][0]);
        cr_expect_str_empty(result.out);
        assert_contains(result.err, cases[i][1]);
    }
}

Test(cli_options, spelling_and_order_are_free) {
    scratch_file("--odd", "1,0\n2,1\n");
    train_json("--Algorithm=pocket --MAX_EPOCHS 7 --max-epochs 3 --extra-step -- --odd");
    cr_expect_eq(trained_number("max_epochs"), 3);
    cr_expect_str_eq(trained_text("extra_step"), "yes");
    train_json("--extra-step gaussian --algorithm pocket");
    cr_expect_str_eq(trained_text("extra_step"), "yes");
    train_json("gaussian --extra-step no --algorithm pocket");
    cr_expect_str_eq(trained_text("extra_step"), "no");
    train_json("gaussian --kernel poly --coef0 -1 --c 2");
    cr_expect(trained_number("coef0") == -1 && trained_number("C") == 2);
}

Test(cli_options, help_lists_every_setting_and_fits_a_terminal) {
    command_result result = run("bench sweep --help");
    cr_expect_eq(result.status, 0);
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        char name[SX_OPTION_NAME];
        assert_contains(result.out, text_of("\n  --%s ", sx_setting_option(id, name)));
    }
    cr_expect_str_empty(run("{ bench train -h; bench predict -h; } | grep '.\\{81\\}'").out);
}
