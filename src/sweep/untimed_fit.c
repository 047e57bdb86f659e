#include "sweep/untimed_fit.h"

#include <string.h>

#include "sweep/stored_values.h"

/* Small enough to leave the source in the cache. */
static const size_t most_bytes = (size_t)128 << 10;
/* Other rows may be a far harder problem. */
static const double most_s = 1e-3;

sx_status sx_untimed_fit_start(sx_untimed_fit *untimed, const sx_data *source,
                               const sx_params *params, const sx_context *context,
                               sx_error *error) {
    const sx_features *x = &source->x;
    size_t row_values = x->starts ? sx_stored_values(x) / x->rows + 1 : x->dims;
    size_t rows = sx_min(x->rows, sx_max(2, most_bytes / (row_values * sizeof(double))));
    *untimed = (sx_untimed_fit){.source = source,
                                .params = *params,
                                .context = *context,
                                .random = sx_random_start(params->seed, SX_STREAM_SCHEDULE),
                                .rows = rows,
                                .most_values = rows * row_values};
    untimed->context.time_limit = most_s;
    untimed->values = SX_NEW(&untimed->arena, double, untimed->most_values);
    untimed->classes = SX_NEW(&untimed->arena, int32_t, rows);
    if (x->starts) {
        untimed->columns = SX_NEW(&untimed->arena, uint32_t, untimed->most_values);
        untimed->starts = SX_ZEROS(&untimed->arena, size_t, rows + 1);
    }
    if (!untimed->arena.failed)
        return SX_OK;
    sx_untimed_fit_free(untimed);
    return SX_OUT_OF_MEMORY(error);
}

void sx_untimed_fit_free(sx_untimed_fit *untimed) {
    sx_arena_free(&untimed->arena);
}

/* A sparse row is cut short if it does not fit, which does no harm here. */
static void copy_row(sx_untimed_fit *untimed, size_t to, size_t from) {
    const sx_features *x = &untimed->source->x;
    untimed->classes[to] = untimed->source->classes[from];
    if (!x->starts) {
        memcpy(untimed->values + to * x->dims, x->values + from * x->dims,
               x->dims * sizeof(double));
        return;
    }
    size_t start = untimed->starts[to];
    size_t count = sx_min(x->starts[from + 1] - x->starts[from], untimed->most_values - start);
    memcpy(untimed->values + start, x->values + x->starts[from], count * sizeof(double));
    memcpy(untimed->columns + start, x->columns + x->starts[from], count * sizeof(uint32_t));
    untimed->starts[to + 1] = start + count;
}

void sx_untimed_fit_run(sx_untimed_fit *untimed) {
    sx_data rows = *untimed->source;
    for (size_t i = 0; i < untimed->rows; i++)
        copy_row(untimed, i, sx_random_below(&untimed->random, (uint32_t)rows.x.rows));
    rows.x = (sx_features){untimed->values, untimed->starts, untimed->columns, untimed->rows,
                           rows.x.dims};
    rows.classes = untimed->classes;
    rows.weights = NULL;
    sx_model *model = NULL;
    untimed->params.seed++;
    /* One that fails, say for lack of time or of a class, has served all the same. */
    sx_fit_data(&rows, &untimed->params, &untimed->context, &model, NULL, NULL);
    sx_model_free(model);
}
