#include "data/cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "data/generate.h"
#include "data/load.h"
#include "data/scale.h"
#include "machine/memory.h"

/* What is kept is held a second time in each problem, so the cache takes only a small share of
 * memory. A file beyond that is read again each time and prepared in place. */
enum { ENTRIES = 16, MEMORY_SHARE = 16 };

typedef struct {
    uint64_t key;
    size_t bytes;
    sx_inputs inputs;
} entry;

struct sx_data_cache {
    entry entries[ENTRIES]; /* the oldest first */
    size_t count, bytes;
};

sx_data_cache *sx_data_cache_new(void) {
    return calloc(1, sizeof(sx_data_cache));
}

static void drop_oldest(sx_data_cache *cache) {
    cache->bytes -= cache->entries[0].bytes;
    sx_inputs_release(&cache->entries[0].inputs);
    memmove(cache->entries, cache->entries + 1, --cache->count * sizeof(entry));
}

void sx_data_cache_free(sx_data_cache *cache) {
    while (cache && cache->count)
        drop_oldest(cache);
    free(cache);
}

/* Covers every setting that sx_load looks at. */
static uint64_t key_of(const sx_data_settings *settings) {
    const sx_read_options *read = &settings->read;
    const char *texts[] = {settings->data,
                           settings->test,
                           read->label,
                           read->positive,
                           read->negative,
                           read->drop,
                           read->delimiter,
                           read->encoding,
                           sx_missing_names[read->missing],
                           sx_header_names[read->header]};
    uint64_t key = 0;
    for (size_t i = 0; i < SX_COUNT(texts); i++) {
        const char *text = texts[i] ? texts[i] : "";
        key = sx_hash(key, text, strlen(text) + 1);
    }
    return key;
}

static size_t bytes_of(const sx_raw_rows *rows) {
    return rows->count * rows->dims * sizeof(double) + rows->arena.used;
}

static void keep_if_small(sx_data_cache *cache, uint64_t key, sx_inputs *inputs) {
    size_t bytes = bytes_of(&inputs->data) + bytes_of(&inputs->test);
    size_t budget = sx_memory_limit() / MEMORY_SHARE;
    if (bytes > budget)
        return;
    while (cache->count == ENTRIES || cache->bytes + bytes > budget)
        drop_oldest(cache);
    cache->entries[cache->count++] = (entry){key, bytes, *inputs};
    cache->bytes += bytes;
    inputs->shared = true;
}

static sx_status make(const sx_data_settings *settings, const sx_context *context,
                      sx_inputs *inputs, sx_error *error) {
    sx_request request = {settings->data, SX_TO_TRAIN, settings->read, .context = context};
    if (sx_data_kind_of(settings->data) == SX_DATA_FILE)
        SX_TRY(sx_load(&request, &inputs->data, error));
    else
        SX_TRY(sx_generate(settings, context, &inputs->data, error));
    if (!sx_given(settings->test))
        return SX_OK;
    request.path = settings->test;
    request.intent = SX_TO_TEST;
    request.options.label = request.options.drop = NULL; /* the schema has what they decided */
    sx_raw_rows *data = &inputs->data;
    sx_schema ranged =
        data->schema; /* its ranges show whether the test file's columns have moved */
    request.schema = &ranged;
    request.vouched_for = sx_given(settings->read.label) || !ranged.feature_columns;
    if (!request.vouched_for) {
        ranged.scale = SX_SCALE_MINMAX;
        ranged.missing = SX_MISSING_DROP;
        SX_TRY(sx_scale_fit(&ranged, data->x, data->count, context, &data->arena, error));
    }
    return sx_load(&request, &inputs->test, error);
}

sx_status sx_inputs_get(const sx_data_settings *settings, sx_data_cache *cache,
                        const sx_context *context, sx_inputs *inputs, sx_error *error) {
    *inputs = (sx_inputs){0};
    if (!cache || sx_data_kind_of(settings->data) != SX_DATA_FILE)
        return make(settings, context, inputs, error);
    uint64_t key = key_of(settings);
    for (size_t i = 0; i < cache->count; i++)
        if (cache->entries[i].key == key) {
            *inputs = cache->entries[i].inputs;
            inputs->shared = true;
            return SX_OK;
        }
    SX_TRY(make(settings, context, inputs, error));
    keep_if_small(cache, key, inputs);
    return SX_OK;
}

void sx_inputs_release(sx_inputs *inputs) {
    if (!inputs->shared) {
        sx_rows_free(&inputs->data);
        sx_rows_free(&inputs->test);
    }
    *inputs = (sx_inputs){0};
}
