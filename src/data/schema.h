/* Helpers for sx_schema, whose public functions are declared in separatrix/read.h. */
#ifndef SX_DATA_SCHEMA_H
#define SX_DATA_SCHEMA_H

#include "base/arena.h"
#include "separatrix/read.h"

/* A feature's name for people: "age", "town=north", or "x3" without a header. "" without memory. */
const char *sx_feature_name(const sx_schema *schema, size_t feature, sx_arena *arena);

/* The names of all classes, also of two. NULL without memory. */
const char *const *sx_schema_class_names(const sx_schema *schema, sx_arena *arena);

/* +1, -1 or 0 for each row of two classes. NULL if there are more, or without memory. */
const int8_t *sx_signs_of(const sx_data *data, sx_arena *arena);

/* Copies all but the fill and the scaling into the arena, whose `failed` the caller tests. */
sx_schema sx_schema_copy(const sx_schema *schema, sx_arena *arena);

#endif
