#include "sweep/decoy.h"

#include <string.h>

#include "sweep/stored_values.h"

/* Small enough to leave the source in the cache. */
static const size_t most_bytes = (size_t)128 << 10;
/* Other rows may be a far harder problem. */
static const double most_s = 1e-3;

sx_status sx_decoy_start(sx_decoy *decoy, const sx_data *source, const sx_params *params,
                         const sx_context *context, sx_error *error) {
    const sx_features *x = &source->x;
    size_t row_values = x->starts ? sx_stored_values(x) / x->rows + 1 : x->dims;
    size_t rows = sx_min(x->rows, sx_max(2, most_bytes / (row_values * sizeof(double))));
    *decoy = (sx_decoy){.source = source,
                        .params = *params,
                        .context = *context,
                        .random = sx_random_start(params->seed, SX_STREAM_SCHEDULE),
                        .rows = rows,
                        .most_values = rows * row_values};
    decoy->context.time_limit = most_s;
    decoy->values = SX_NEW(&decoy->arena, double, decoy->most_values);
    decoy->classes = SX_NEW(&decoy->arena, int32_t, rows);
    if (x->starts) {
        decoy->columns = SX_NEW(&decoy->arena, uint32_t, decoy->most_values);
        decoy->starts = SX_ZEROS(&decoy->arena, size_t, rows + 1);
    }
    if (!decoy->arena.failed)
        return SX_OK;
    sx_decoy_free(decoy);
    return SX_OUT_OF_MEMORY(error);
}

void sx_decoy_free(sx_decoy *decoy) {
    sx_arena_free(&decoy->arena);
}

/* A sparse row is cut short if it does not fit, which does a decoy no harm. */
static void copy_row(sx_decoy *decoy, size_t to, size_t from) {
    const sx_features *x = &decoy->source->x;
    decoy->classes[to] = decoy->source->classes[from];
    if (!x->starts) {
        memcpy(decoy->values + to * x->dims, x->values + from * x->dims, x->dims * sizeof(double));
        return;
    }
    size_t start = decoy->starts[to];
    size_t count = sx_min(x->starts[from + 1] - x->starts[from], decoy->most_values - start);
    memcpy(decoy->values + start, x->values + x->starts[from], count * sizeof(double));
    memcpy(decoy->columns + start, x->columns + x->starts[from], count * sizeof(uint32_t));
    decoy->starts[to + 1] = start + count;
}

void sx_decoy_run(sx_decoy *decoy) {
    sx_data rows = *decoy->source;
    for (size_t i = 0; i < decoy->rows; i++)
        copy_row(decoy, i, sx_random_below(&decoy->random, (uint32_t)rows.x.rows));
    rows.x = (sx_features){decoy->values, decoy->starts, decoy->columns, decoy->rows, rows.x.dims};
    rows.classes = decoy->classes;
    rows.weights = NULL;
    sx_model *model = NULL;
    decoy->params.seed++;
    /* One that fails, say for lack of time or of a class, has served all the same. */
    sx_fit_data(&rows, &decoy->params, &decoy->context, &model, NULL, NULL);
    sx_model_free(model);
}
