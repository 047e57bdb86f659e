/* Makes one allocation fail. The linker sends every allocation that the project's own code makes,
 * from the C library or from an arena, through failing.c. */
#ifndef SX_TESTS_FAILING_H
#define SX_TESTS_FAILING_H

#include <stdint.h>

#include "separatrix/error.h"

/* Frees all it makes, and on success sums up its result in `digest`. */
typedef sx_status scenario(const void *input, uint64_t *digest, sx_error *error);

/* Runs the scenario once for each allocation that it makes, with that one failing. Each run must
 * report SX_ERR_MEMORY or else give the undisturbed result, and must leave no file open. Leaks are
 * for AddressSanitizer to find. */
void fail_each_allocation(const char *name, scenario *play, const void *input);

#endif
