/* Helpers for sx_schema, whose public functions are declared in separatrix/read.h. */
#ifndef SX_DATA_SCHEMA_H
#define SX_DATA_SCHEMA_H

#include "base/arena.h"
#include "separatrix/read.h"

/* A feature's name for people: "age", "town=north", or "x3" without a header. "" without memory. */
const char *sx_feature_name(const sx_schema *schema, size_t feature, sx_arena *arena);

/* Copies all but the fill and the scaling into the arena, whose `failed` the caller tests. */
sx_schema sx_schema_copy(const sx_schema *schema, sx_arena *arena);

#endif
