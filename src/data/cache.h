/* The rows behind a cell's settings, made or read only if they are not at hand. */
#ifndef SX_DATA_CACHE_H
#define SX_DATA_CACHE_H

#include "data/rows.h"

typedef struct {
    sx_raw_rows data, test; /* `test` is empty without a test file */
    bool shared;            /* a cache owns the rows: they must not be changed */
} sx_inputs;

/* `cache` may be NULL. The inputs last until they are released, which is due after a failure too,
 * and must come before the cache is used again. */
sx_status sx_inputs_get(const sx_data_settings *settings, sx_data_cache *cache,
                        const sx_context *context, sx_inputs *inputs, sx_error *error);

void sx_inputs_release(sx_inputs *inputs);

#endif
