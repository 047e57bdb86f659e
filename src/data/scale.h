/* Filling missing values and scaling features. Results do not depend on the threads. */
#ifndef SX_DATA_SCALE_H
#define SX_DATA_SCALE_H

#include "base/arena.h"
#include "separatrix/read.h"

/* Sets the schema's fill, offset and divisor, as its `missing` and `scale` ask, from training rows
 * in which NaN is a missing value. They are allocated in the arena. */
sx_status sx_scale_fit(sx_schema *schema, const double *x, size_t rows, const sx_context *context,
                       sx_arena *arena, sx_error *error);

/* Fills and scales rows in place. */
void sx_scale_apply(const sx_schema *schema, double *x, size_t rows, const sx_context *context);

#endif
