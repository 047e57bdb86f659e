#include "settings/describe.h"

#include <stdio.h>
#include <string.h>

#include "base/prose.h"
#include "settings/cell.h"

sx_phrase sx_setting_default(sx_setting_id id, sx_purpose purpose) {
    const sx_setting *setting = &sx_settings[id];
    sx_arena arena = {0};
    sx_cell blank = sx_cell_blank();
    bool for_train = purpose == SX_FOR_TRAIN && setting->train_preset;
    sx_value value = {.text = for_train ? setting->train_preset : setting->preset};
    if (!value.text && sx_cell_get(&arena, &blank, id, &value, NULL) != SX_OK)
        value.text = NULL;
    sx_phrase phrase;
    size_t used = (size_t)snprintf(phrase.text, sizeof phrase.text, "%s", sx_or_empty(value.text));
    if (setting->other_preset)
        snprintf(phrase.text + used, sizeof phrase.text - used, "; %s: %s",
                 setting->other_scope->text, setting->other_preset);
    sx_arena_free(&arena);
    return phrase;
}

char *sx_setting_option(sx_setting_id id, char name[SX_OPTION_NAME]) {
    snprintf(name, SX_OPTION_NAME, "%s", sx_settings[id].name);
    for (char *at = strchr(name, '_'); at; at = strchr(at, '_'))
        *at = '-';
    return name;
}
