/* The gaussian and margin data sets. The settings must have been resolved. */
#ifndef SX_DATA_GENERATE_H
#define SX_DATA_GENERATE_H

#include "data/rows.h"

/* Fills `rows`, which the caller frees, also after a failure. */
sx_status sx_generate(const sx_data_settings *settings, const sx_context *context,
                      sx_raw_rows *rows, sx_error *error);

/* The accuracy that no classifier can beat in the long run. */
double sx_bayes_accuracy(const sx_data_settings *settings);

#endif
