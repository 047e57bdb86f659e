/* Which rows train and which are held out: subsamples, test fractions and folds. */
#ifndef SX_DATA_SPLIT_H
#define SX_DATA_SPLIT_H

#include "data/rows.h"

typedef enum { SX_TRAIN, SX_TEST, SX_PREDICT, SX_UNUSED } sx_role;

/* Sets the training and test rows that `labelled` rows of shape->classes classes give. A test file
 * is not counted. */
sx_status sx_split_shape(const sx_data_settings *settings, size_t labelled, sx_shape *shape,
                         sx_error *error);

/* Writes an sx_role for each row. */
sx_status sx_split(const sx_data_settings *settings, const sx_raw_rows *rows,
                   uint8_t *restrict roles, sx_error *error);

#endif
