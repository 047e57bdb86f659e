#include <stdio.h>
#include <string.h>

#include "settings/describe.h"
#include "support/support.h"

static const char *table_row(sx_setting_id id) {
    const sx_setting *setting = &sx_settings[id];
    const char *preset = text_of("%s", sx_setting_default(id, SX_FOR_SWEEP).text);
    if (setting->train_preset)
        preset = text_of("%s; train: %s", preset, setting->train_preset);
    return text_of("| `%s` | %s | %s | %s | %s |\n", setting->name, setting->help,
                   sx_setting_takes(id).text, preset,
                   setting->scope ? setting->scope->text : "all");
}

Test(settings_manual, lists_the_settings_as_the_program_has_them, .timeout = 60) {
    const char *tables = "";
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        if (sx_settings[id].heading)
            tables = text_of("%s\n### %s\n\n| setting | meaning | takes | default | applies to |\n"
                             "|---|---|---|---|---|\n",
                             tables, sx_settings[id].heading);
        tables = text_of("%s%s", tables, table_row(id));
    }
    if (!strstr(file_text(source_path("docs/sweeps.md")), text_of("%s\n## ", tables))) {
        fputs(tables, stderr);
        cr_assert_fail("docs/sweeps.md should hold the tables above");
    }
}
