/* Filling missing values and scaling features. Results depend on neither threads nor storage. */
#ifndef SX_DATA_SCALE_H
#define SX_DATA_SCALE_H

#include "data/storage.h"
#include "separatrix/read.h"

/* Sets the schema's fill, offset and divisor, as its `missing` and `scale` ask, from training rows,
 * which standard scaling makes dense. They lie in `*block`, which the caller frees whatever
 * happens. */
sx_status sx_scale_fit(sx_schema *schema, sx_storage *x, const sx_context *context, double **block,
                       sx_error *error);

/* Fills and scales rows in place. Sparse rows become dense if too few zeros stay zero. */
sx_status sx_scale_apply(const sx_schema *schema, sx_storage *x, const sx_context *context,
                         sx_error *error);

/* For the two above: the error says that scaling is the cause. */
sx_status sx_scale_make_dense(sx_storage *x, const sx_context *context, sx_error *error);

#endif
