/* The `class_weight` parameter. */
#ifndef SX_MODEL_CLASS_WEIGHTS_H
#define SX_MODEL_CLASS_WEIGHTS_H

#include <stdbool.h>

#include "base/error.h"
#include "separatrix/data.h"

/* False for NULL, empty text and "none". */
bool sx_weighs_classes(const char *class_weight);

/* Writes a weight for each of the data's classes, given how many rows each has. */
sx_status sx_class_weights(const char *class_weight, const sx_data *data, const size_t *class_rows,
                           double *weights, sx_error *error);

#endif
