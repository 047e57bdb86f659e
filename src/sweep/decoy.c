#include "sweep/decoy.h"

#include <string.h>

/* Small enough to leave the source in the cache. */
static const size_t most_bytes = (size_t)128 << 10;
/* Other rows may be a far harder problem. */
static const double most_s = 1e-3;

sx_status sx_decoy_start(sx_decoy *decoy, const sx_matrix *source, const sx_params *params,
                         const sx_context *context, sx_error *error) {
    size_t rows = sx_min(source->rows, sx_max(2, most_bytes / (source->dims * sizeof(double))));
    *decoy = (sx_decoy){.source = source,
                        .params = *params,
                        .context = *context,
                        .random = sx_random_start(params->seed, SX_STREAM_SCHEDULE),
                        .rows = rows};
    decoy->context.time_limit = most_s;
    decoy->x = SX_NEW(&decoy->arena, double, rows * source->dims);
    decoy->y = SX_NEW(&decoy->arena, int8_t, rows);
    if (decoy->x && decoy->y)
        return SX_OK;
    sx_decoy_free(decoy);
    return SX_OUT_OF_MEMORY(error);
}

void sx_decoy_free(sx_decoy *decoy) {
    sx_arena_free(&decoy->arena);
}

static sx_matrix draw_rows(sx_decoy *decoy) {
    const sx_matrix *source = decoy->source;
    size_t dims = source->dims;
    for (size_t i = 0; i < decoy->rows; i++) {
        size_t drawn = sx_random_below(&decoy->random, (uint32_t)source->rows);
        memcpy(decoy->x + i * dims, source->x + drawn * dims, dims * sizeof(double));
        decoy->y[i] = source->y[drawn];
    }
    return (sx_matrix){decoy->x, decoy->y, decoy->rows, dims};
}

void sx_decoy_run(sx_decoy *decoy) {
    sx_matrix rows = draw_rows(decoy);
    sx_model *model = NULL;
    decoy->params.seed++;
    /* One that fails, say for lack of time or of a second class, has served all the same. */
    sx_fit(&rows, &decoy->params, &decoy->context, &model, NULL, NULL);
    sx_model_free(model);
}
