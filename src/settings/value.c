#include "settings/value.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "data/records.h"
#include "data/settings.h"
#include "settings/item.h"
#include "settings/takes.h"

static sx_status keep_text(sx_arena *arena, const char *text, sx_value *value, sx_error *error) {
    value->text = sx_arena_text(arena, text, strlen(text));
    return value->text ? SX_OK : SX_OUT_OF_MEMORY(error);
}

static sx_status refuse(sx_setting_id id, const char *text, const char *hint, sx_error *error) {
    return SX_FAIL(error, SX_ERR_INPUT, "%s cannot be '%.80s': it takes %s%s", sx_settings[id].name,
                   text, sx_setting_takes(id).text, hint);
}

/* Multiplies by a power of ten in decimal, since 1.1 * 1000 is not 1100. */
static bool scan_with_exponent(const char *first, const char *last, int exponent, double *number) {
    char text[2 * SX_NUMBER_TEXT];
    int length = snprintf(text, sizeof text, "%.*se%d", (int)(last - first), first, exponent);
    return (size_t)length < sizeof text && sx_parse_double(text, number);
}

const char *sx_scan_quantity(const char *first, const char *last, double *number) {
    const char *end = sx_scan_double(first, last, '.', number);
    if (end && end < last && *end && strchr("kKMG", *end)) {
        int exponent = *end == 'G' ? 9 : *end == 'M' ? 6 : 3;
        return scan_with_exponent(first, end, exponent, number) ? end + 1 : NULL;
    }
    return end && isfinite(*number) ? end : NULL;
}

sx_status sx_value_spell(sx_arena *arena, sx_setting_id id, sx_value *value, sx_error *error) {
    const sx_setting *setting = &sx_settings[id];
    for (const sx_word *word = setting->words; word && word->word; word++) {
        if (word->value.whole == value->whole) {
            *value = word->value;
            return SX_OK;
        }
    }
    if (!sx_setting_is_numeric(id)) {
        const char *flag = value->whole ? "yes" : "no";
        value->text = setting->type == SX_TYPE_FLAG ? flag : sx_setting_choice(id, value->whole);
        return SX_OK;
    }
    char text[SX_NUMBER_TEXT];
    if (setting->type == SX_TYPE_REAL)
        sx_format_double(value->real, text);
    else
        snprintf(text, sizeof text, "%" PRIu64, value->whole);
    return keep_text(arena, text, value, error);
}

static bool in_range(const sx_setting *setting, double number) {
    bool whole_enough = setting->type == SX_TYPE_REAL || number == floor(number);
    bool above = setting->above_least ? number > setting->least : number >= setting->least;
    bool below = setting->below_most ? number < setting->most : number <= setting->most;
    return whole_enough && above && below;
}

sx_status sx_value_from_number(sx_arena *arena, sx_setting_id id, double number, sx_value *value,
                               sx_error *error) {
    const sx_setting *setting = &sx_settings[id];
    if (!in_range(setting, number)) {
        char text[SX_NUMBER_TEXT];
        sx_format_double(number, text);
        return refuse(id, text, fabs(number) > SX_MAX_WHOLE ? ", and none so large" : "", error);
    }
    if (setting->type == SX_TYPE_REAL)
        value->real = number + 0.0; /* -0 becomes 0 */
    else
        value->whole = (uint64_t)number;
    return sx_value_spell(arena, id, value, error);
}

static const char *number_hint(const char *text) {
    if (strchr(text, ',') || strstr(text, ".."))
        return "; decimals use '.', and only a sweep takes lists and ranges";
    return strpbrk(text, " \t;") ? "; commas separate the values of a list" : "";
}

static sx_status parse_number(sx_arena *arena, sx_setting_id id, const char *text, sx_value *value,
                              sx_error *error) {
    const char *last = text + strlen(text);
    double number;
    const char *end = sx_scan_quantity(text, last, &number);
    bool is_share = sx_settings[id].most == 1;
    if (end && is_share && strcmp(end + strspn(end, " "), "%") == 0)
        end = scan_with_exponent(text, end, -2, &number) ? last : NULL;
    if (end != last)
        return refuse(id, text, number_hint(text), error);
    return sx_value_from_number(arena, id, number, value, error);
}

/* 1 for yes, 0 for no, however spelled; otherwise -1. */
static int truth_of(const char *text) {
    static const char *const spellings[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    for (size_t i = 0; i < SX_COUNT(spellings); i++)
        if (sx_same_word(text, spellings[i]))
            return (int)(i % 2);
    return -1;
}

static sx_status parse_flag(sx_arena *arena, sx_setting_id id, const char *text, sx_value *value,
                            sx_error *error) {
    int truth = truth_of(text);
    if (truth < 0)
        return refuse(id, text, "", error);
    value->whole = (uint64_t)truth;
    return sx_value_spell(arena, id, value, error);
}

static sx_status parse_choice(sx_arena *arena, sx_setting_id id, const char *text, sx_value *value,
                              sx_error *error) {
    int truth = truth_of(text);
    const char *word = truth < 0 ? text : truth ? "yes" : "no";
    sx_guess guess = {.typed = text};
    size_t i = sx_settings[id].first_choice;
    for (; sx_setting_choice(id, i); i++) {
        if (sx_same_word(word, sx_setting_choice(id, i))) {
            *value = (sx_value){sx_setting_choice(id, i), {i}};
            return SX_OK;
        }
    }
    if (sx_settings[id].type == SX_TYPE_BACKEND) {
        value->whole = i;
        return keep_text(arena, text, value, error);
    }
    while (i-- > sx_settings[id].first_choice)
        sx_guess_offer(&guess, sx_setting_choice(id, i));
    char hint[64] = "";
    if (guess.best)
        snprintf(hint, sizeof hint, "; did you mean %s?", guess.best);
    return refuse(id, text, hint, error);
}

static sx_status parse_path(sx_arena *arena, sx_setting_id id, const char *text, sx_value *value,
                            sx_error *error) {
    for (size_t i = 0; i < SX_COUNT(sx_generator_names); i++)
        if (id == SX_SETTING_DATA && sx_same_word(text, sx_generator_names[i]))
            text = sx_generator_names[i];
    return keep_text(arena, text, value, error);
}

static sx_status parse_means(sx_arena *arena, const char *text, sx_value *value, sx_error *error) {
    double *means;
    size_t dims;
    SX_TRY(sx_means_parse(arena, text, &means, &dims, error));
    char *start = SX_NEW(arena, char, 2 * (dims + 1) * SX_NUMBER_TEXT);
    if (!start)
        return SX_OUT_OF_MEMORY(error);
    char *at = start;
    for (size_t i = 0; i < 2 * dims; i++) {
        at = stpcpy(at, i == 0 ? "(" : i == dims ? ")/(" : ",");
        at += sx_format_double(means[i] + 0.0, at);
    }
    stpcpy(at, ")");
    value->text = start;
    return SX_OK;
}

/* Only the spacing between the columns changes. */
static sx_status parse_columns(sx_arena *arena, const char *text, sx_value *value,
                               sx_error *error) {
    char *start = SX_NEW(arena, char, 2 * strlen(text) + 1);
    if (!start)
        return SX_OUT_OF_MEMORY(error);
    char *at = start;
    for (const char *rest = text; rest;) {
        sx_item item;
        SX_TRY(sx_next_item(&rest, &item, error));
        if (item.length > 0 && at > start)
            at = stpcpy(at, ", ");
        memcpy(at, item.text, item.length);
        at += item.length;
    }
    *at = '\0';
    value->text = at > start ? start : NULL;
    return SX_OK;
}

static sx_status parse_delimiter(sx_arena *arena, const char *text, sx_value *value,
                                 sx_error *error) {
    static const char named[] = "\t;, ";
    static const char *const names[] = {"tab", "semicolon", "comma", "space", "auto"};
    char delimiter[2] = "";
    SX_TRY(sx_delimiter_parse(text, &delimiter[0], error));
    const char *found = strchr(named, delimiter[0]); /* 0 finds the terminator, which is auto */
    return keep_text(arena, found ? names[found - named] : delimiter, value, error);
}

sx_status sx_value_parse(sx_arena *arena, sx_setting_id id, const char *text, sx_value *value,
                         sx_error *error) {
    *value = (sx_value){0};
    for (const sx_word *word = sx_settings[id].words; word && word->word; word++) {
        if (sx_same_word(text, word->word)) {
            *value = word->value;
            return SX_OK;
        }
    }
    switch (sx_settings[id].type) {
    case SX_TYPE_COUNT:
    case SX_TYPE_INT:
    case SX_TYPE_REAL:
        return parse_number(arena, id, text, value, error);
    case SX_TYPE_FLAG:
        return parse_flag(arena, id, text, value, error);
    case SX_TYPE_CHOICE:
    case SX_TYPE_ALGORITHM:
    case SX_TYPE_BACKEND:
        return parse_choice(arena, id, text, value, error);
    case SX_TYPE_PATH:
        return parse_path(arena, id, text, value, error);
    case SX_TYPE_MEANS:
        return parse_means(arena, text, value, error);
    case SX_TYPE_COLUMNS:
        return parse_columns(arena, text, value, error);
    case SX_TYPE_DELIMITER:
        return parse_delimiter(arena, text, value, error);
    case SX_TYPE_CLASS_WEIGHT:
    case SX_TYPE_TEXT:
        break;
    }
    return keep_text(arena, text, value, error);
}
