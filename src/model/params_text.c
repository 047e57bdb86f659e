#include "model/params_text.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/prose.h"
#include "base/text.h"
#include "model/params.h"

#define MEMBER(name, type) \
    { #name, SX_MEMBER_##type, offsetof(sx_params, name), NULL, 0 }
#define ENUM(name, words) \
    { #name, SX_MEMBER_ENUM, offsetof(sx_params, name), words, SX_COUNT(words) }

const sx_named_member sx_params_members[] = {
    ENUM(algorithm, sx_algorithm_names),
    ENUM(kernel, sx_kernel_names),
    MEMBER(C, REAL),
    MEMBER(gamma, GAMMA),
    MEMBER(degree, INT),
    MEMBER(coef0, REAL),
    MEMBER(tolerance, REAL),
    MEMBER(max_steps, LIMIT),
    MEMBER(max_passes, LIMIT),
    ENUM(steps, sx_steps_names),
    MEMBER(cache, REAL),
    ENUM(order, sx_order_names),
    MEMBER(max_epochs, LIMIT),
    MEMBER(max_updates, LIMIT),
    MEMBER(rate, REAL),
    ENUM(init, sx_init_names),
    MEMBER(extra_step, FLAG),
    ENUM(backend, sx_backend_names),
    MEMBER(seed, WHOLE),
    {0},
};

static const char class_weight[] = "class_weight";

const sx_named_member *sx_member_named(const sx_named_member *list, const char *name) {
    for (; list->name; list++)
        if (strcmp(list->name, name) == 0)
            return list;
    return NULL;
}

static bool parse_whole(const char *text, uint64_t *value) {
    errno = 0;
    *value = strtoull(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")] && errno == 0;
}

static bool parse_limit(const char *text, uint64_t *value) {
    bool none = strcmp(text, "none") == 0;
    *value = none ? SX_NO_LIMIT : SX_AUTO_LIMIT;
    return none || strcmp(text, "auto") == 0 || parse_whole(text, value);
}

static bool parse_gamma(const char *text, double *value) {
    bool scale = strcmp(text, "scale") == 0;
    *value = scale ? SX_GAMMA_SCALE : 0;
    return scale || strcmp(text, "auto") == 0 || sx_parse_double(text, value);
}

static bool store(bool valid, void *to, const void *value, size_t size) {
    if (valid)
        memcpy(to, value, size);
    return valid;
}

bool sx_member_parse(const sx_named_member *member, const char *text, void *record) {
    void *to = (char *)record + member->offset;
    uint64_t whole = 0;
    double real = 0;
    bool yes = strcmp(text, "yes") == 0;
    switch (member->type) {
    case SX_MEMBER_WHOLE:
        return store(parse_whole(text, &whole), to, &whole, sizeof whole);
    case SX_MEMBER_LIMIT:
        return store(parse_limit(text, &whole), to, &whole, sizeof whole);
    case SX_MEMBER_REAL:
        return store(sx_parse_double(text, &real), to, &real, sizeof real);
    case SX_MEMBER_GAMMA:
        return store(parse_gamma(text, &real), to, &real, sizeof real);
    case SX_MEMBER_FLAG:
        return store(yes || strcmp(text, "no") == 0, to, &yes, sizeof yes);
    case SX_MEMBER_INT:
        return parse_whole(text, &whole) &&
               store(whole <= INT_MAX, to, &(int){(int)whole}, sizeof(int));
    case SX_MEMBER_ENUM:
        while (whole < member->word_count && strcmp(text, member->words[whole]) != 0)
            whole++;
        return store(whole < member->word_count, to, &(int){(int)whole}, sizeof(int));
    }
    return false;
}

const char *sx_member_format(const sx_named_member *member, const void *record,
                             char buffer[SX_NUMBER_TEXT]) {
    const void *at = (const char *)record + member->offset;
    const uint64_t *whole = at;
    const double *real = at;
    const int *small = at;
    if (member->type == SX_MEMBER_FLAG)
        return *(const bool *)at ? "yes" : "no";
    if (member->type == SX_MEMBER_ENUM && (size_t)*small < member->word_count)
        return member->words[*small];
    if (member->type == SX_MEMBER_LIMIT && *whole >= SX_AUTO_LIMIT)
        return *whole == SX_NO_LIMIT ? "none" : "auto";
    if (member->type == SX_MEMBER_GAMMA && (*real == 0 || *real == SX_GAMMA_SCALE))
        return *real == 0 ? "auto" : "scale";

    if (member->type == SX_MEMBER_REAL || member->type == SX_MEMBER_GAMMA)
        sx_format_double(*real, buffer);
    else if (member->type == SX_MEMBER_WHOLE || member->type == SX_MEMBER_LIMIT)
        snprintf(buffer, SX_NUMBER_TEXT, "%" PRIu64, *whole);
    else
        snprintf(buffer, SX_NUMBER_TEXT, "%d", *small);
    return buffer;
}

const char *sx_params_name(size_t index) {
    size_t count = SX_COUNT(sx_params_members) - 1;
    return index < count ? sx_params_members[index].name : index == count ? class_weight : NULL;
}

static sx_status unknown_name(const char *name, sx_error *error) {
    sx_guess guess = {.typed = name};
    for (size_t i = 0; sx_params_name(i); i++)
        sx_guess_offer(&guess, sx_params_name(i));
    return SX_FAIL(error, SX_ERR_INPUT, "there is no parameter '%.80s'%s%s%s", name,
                   guess.best ? "; did you mean " : "", sx_or_empty(guess.best),
                   guess.best ? "?" : "");
}

static sx_status bad_value(const sx_named_member *member, const char *value, sx_error *error) {
    static const char *const takes[] = {[SX_MEMBER_WHOLE] = "a whole number",
                                        [SX_MEMBER_LIMIT] = "a whole number or none",
                                        [SX_MEMBER_INT] = "a whole number",
                                        [SX_MEMBER_REAL] = "a number",
                                        [SX_MEMBER_GAMMA] = "a number, scale or auto",
                                        [SX_MEMBER_FLAG] = "yes or no",
                                        [SX_MEMBER_ENUM] = "one of "};
    sx_arena arena = {0};
    sx_error_set(error, SX_ERR_INPUT, "%s cannot be '%.80s': it takes %s%s", member->name, value,
                 takes[member->type],
                 member->words ? sx_listed(&arena, member->words, member->word_count) : "");
    sx_arena_free(&arena);
    return SX_ERR_INPUT;
}

sx_status sx_params_set(sx_params *params, const char *name, const char *value, sx_error *error) {
    if (!params || !name || !value)
        return SX_FAIL(error, SX_ERR_INPUT, "sx_params_set needs parameters, a name and a value");
    if (strcmp(name, class_weight) == 0) {
        params->class_weight = value;
        return SX_OK;
    }
    const sx_named_member *member = sx_member_named(sx_params_members, name);
    if (!member)
        return unknown_name(name, error);
    sx_params changed = *params;
    if (!sx_member_parse(member, value, &changed))
        return bad_value(member, value, error);
    /* A backend that the algorithm lacks may yet be changed, so only the fit refuses that. */
    sx_error found;
    if (sx_params_check(&changed, &found) == SX_ERR_INPUT)
        return SX_FAIL(error, SX_ERR_INPUT, "%s", found.message);
    *params = changed;
    return SX_OK;
}

sx_status sx_params_get(const sx_params *params, const char *name, char *value, size_t size,
                        sx_error *error) {
    if (!params || !name || !value)
        return SX_FAIL(error, SX_ERR_INPUT, "sx_params_get needs parameters, a name and a buffer");
    const sx_named_member *member = sx_member_named(sx_params_members, name);
    if (!member && strcmp(name, class_weight) != 0)
        return unknown_name(name, error);
    char buffer[SX_NUMBER_TEXT];
    const char *text = member ? sx_member_format(member, params, buffer) : params->class_weight;
    if ((size_t)snprintf(value, size, "%s", text ? text : "none") >= size)
        return SX_FAIL(error, SX_ERR_INPUT, "%s does not fit in %zu bytes", name, size);
    return SX_OK;
}
