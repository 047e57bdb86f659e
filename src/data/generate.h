/* The generated data sets. The settings must have been resolved. */
#ifndef SX_DATA_GENERATE_H
#define SX_DATA_GENERATE_H

#include "data/rows.h"
#include "kernels/draws.h"

/* Fills `rows`, which the caller frees, also after a failure. */
sx_status sx_generate(const sx_data_settings *settings, const sx_context *context,
                      sx_raw_rows *rows, sx_error *error);

/* The values that the generator stores, or SX_DENSE. */
size_t sx_generated_values(const sx_data_settings *settings);

/* The accuracy that no classifier can beat in the long run; NaN where it has no formula. */
double sx_bayes_accuracy(const sx_data_settings *settings);

/* sx_generate's part for `sparse`: fills allocated rows whose classes are set. */
void sx_generate_sparse(const sx_data_settings *settings, const sx_draw_kernels *draws,
                        const sx_context *context, sx_raw_rows *rows);

#endif
