#include "settings/takes.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/number.h"

static SX_PRINTF(2, 3) void append(sx_phrase *phrase, const char *format, ...) {
    size_t used = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + used, sizeof phrase->text - used, format, arguments);
    va_end(arguments);
}

static void append_bound(sx_phrase *phrase, const char *words, double bound) {
    char text[SX_NUMBER_TEXT];
    if (bound >= 1 && bound <= SX_MAX_WHOLE)
        snprintf(text, sizeof text, "%lld", (long long)bound);
    else
        sx_format_double(bound, text);
    append(phrase, " %s %s", words, text);
}

/* The bounds that only keep the arithmetic safe go unsaid. */
static void append_range(sx_phrase *phrase, const sx_setting *setting) {
    append(phrase, "a %snumber", setting->type == SX_TYPE_REAL ? "" : "whole ");
    if (setting->least > -SX_MAX_REAL)
        append_bound(phrase, setting->above_least ? "above" : "from", setting->least);
    if (setting->most < SX_MAX_WHOLE)
        append_bound(phrase, setting->below_most ? "to below" : "to", setting->most);
    for (const sx_word *word = setting->words; word && word->word; word++)
        append(phrase, ", %s%s", word[1].word ? "" : "or ", word->word);
}

sx_phrase sx_setting_takes(sx_setting_id id) {
    const sx_setting *setting = &sx_settings[id];
    sx_phrase phrase = {""};
    if (sx_setting_is_numeric(id))
        append_range(&phrase, setting);
    if (setting->type == SX_TYPE_FLAG)
        append(&phrase, "yes or no");
    for (size_t i = setting->first_choice; sx_setting_choice(id, i); i++) {
        const char *joint = sx_setting_choice(id, i + 1) ? ", " : " or ";
        append(&phrase, "%s%s", i == setting->first_choice ? "" : joint, sx_setting_choice(id, i));
    }
    return phrase;
}
