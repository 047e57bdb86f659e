/* Running `bench train --json` and reading its answer. */
#ifndef SX_TESTS_TRAINING_H
#define SX_TESTS_TRAINING_H

#include "support/support.h"

/* Must succeed. The functions below then read its object, and fail on a member of another type. */
void train_json(const char *format, ...) SX_PRINTF(1, 2);

/* A name may be a path into the object, as "cross_validation.score" or "fits.2.bias". */
double trained_number(const char *name);
const char *trained_text(const char *name);
double trained_weight(size_t index);

/* A path under tests/fixtures/awkward. */
const char *awkward(const char *name);

#endif
