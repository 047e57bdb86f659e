#include "support/training.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_t *answer;

void train_json(const char *format, ...) {
    char options[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(options, sizeof options, format, arguments);
    va_end(arguments);
    command_result result = run("bench train --json %s", options);
    cr_assert_eq(result.status, 0, "%s: %s", options, result.err);
    json_decref(answer);
    answer = json_loads(result.out, 0, NULL);
    cr_assert(json_is_object(answer), "not one object: %s", result.out);
}

static const json_t *member_at(const char *path) {
    const json_t *member = answer;
    for (size_t length; (length = strcspn(path, ".")); path += length + (path[length] == '.'))
        member = json_is_array(member)
                     ? json_array_get(member, strtoul(path, NULL, 10))
                     : json_object_get(member, text_of("%.*s", (int)length, path));
    return member;
}

double trained_number(const char *name) {
    const json_t *member = member_at(name);
    cr_assert(json_is_number(member), "%s is not a number", name);
    return json_number_value(member);
}

const char *trained_text(const char *name) {
    const json_t *member = member_at(name);
    cr_assert(json_is_string(member), "%s is not text", name);
    return text_of("%s", json_string_value(member));
}

double trained_weight(size_t index) {
    const json_t *weight = json_array_get(json_object_get(answer, "weights"), index);
    cr_assert(json_is_number(weight), "there is no weight %zu", index);
    return json_number_value(weight);
}

const char *awkward(const char *name) {
    return source_path(text_of("tests/fixtures/awkward/%s", name));
}
