/* Switches and counters for the fast paths, so that tests and benchmarks can run each one alone.
 *
 * A path is one global, defined beside the code that chooses it:
 *     sx_fast_path sx_path_smo_series = {.name = "smo.series"};
 * Tests set its mode and read its count. For benchmarks, SEPARATRIX_PATHS holds a list such as
 * "-smo.series,+pocket.margins", where "-" disables a path and "+" forces it. */
#ifndef SX_BASE_FAST_PATH_H
#define SX_BASE_FAST_PATH_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum { SX_PATH_UNREAD, SX_PATH_AUTO, SX_PATH_DISABLED, SX_PATH_FORCED } sx_path_mode;

typedef struct {
    const char *name;
    _Atomic sx_path_mode mode; /* SX_PATH_UNREAD until it is first taken from the environment */
    atomic_size_t runs;
} sx_fast_path;

/* Whether to take a path that is valid here; `pays` is the solver's own estimate. Counts a yes. */
bool sx_take_path(sx_fast_path *path, bool pays);

#endif
