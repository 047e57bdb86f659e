/* A struct's members by name and as text: the parameters, and the header of a model file. */
#ifndef SX_MODEL_PARAMS_TEXT_H
#define SX_MODEL_PARAMS_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/number.h"

typedef enum {
    SX_MEMBER_WHOLE, /* uint64_t */
    SX_MEMBER_LIMIT, /* uint64_t, or "none" or "auto" */
    SX_MEMBER_INT,   /* int, not negative */
    SX_MEMBER_REAL,  /* a finite double */
    SX_MEMBER_GAMMA, /* the same, or "auto" or "scale" */
    SX_MEMBER_FLAG,  /* bool, as "yes" or "no" */
    SX_MEMBER_ENUM   /* one of `words` */
} sx_member_type;

typedef struct {
    const char *name;
    sx_member_type type;
    size_t offset;
    const char *const *words;
    size_t word_count;
} sx_named_member;

/* The members of sx_params, but for `class_weight`. A NULL name ends the list. */
extern const sx_named_member sx_params_members[];

/* NULL if the list has no such name. */
const sx_named_member *sx_member_named(const sx_named_member *list, const char *name);

/* False, with the record unchanged, if the member cannot take this text. */
bool sx_member_parse(const sx_named_member *member, const char *text, void *record);

/* Text that parses to the same bits: a constant, or `buffer`. */
const char *sx_member_format(const sx_named_member *member, const void *record,
                             char buffer[SX_NUMBER_TEXT]);

#endif
