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
                           settings->test_labels,
                           read->labels,
                           read->keep,
                           read->label,
                           read->positive,
                           read->negative,
                           read->drop,
                           read->delimiter,
                           read->encoding,
                           sx_missing_names[read->missing],
                           sx_header_names[read->header]};
    uint64_t key = sx_hash(0, &settings->contents, sizeof settings->contents);
    for (size_t i = 0; i < SX_COUNT(texts); i++) {
        const char *text = texts[i] ? texts[i] : "";
        key = sx_hash(key, text, strlen(text) + 1);
    }
    return key;
}

static size_t bytes_of(const sx_raw_rows *rows) {
    return sx_storage_held(&rows->x) + rows->arena.used;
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

static sx_status load_test(const sx_data_settings *settings, const sx_context *context,
                           sx_inputs *inputs, sx_error *error) {
    sx_schema schema = inputs->data.schema;
    sx_request request = {.path = settings->test,
                          .intent = SX_TO_TEST,
                          .options = settings->read,
                          .schema = &schema,
                          .context = context,
                          .in_order = sx_given(settings->read.label) || !schema.feature_columns,
                          .contents = {settings->contents.test, settings->contents.test_labels}};
    /* The schema has what these decided. */
    request.options.label = request.options.drop = request.options.keep = NULL;
    request.options.labels = settings->test_labels;
    double *ranges = NULL;
    sx_status status = SX_OK;
    if (!request.in_order) { /* the features' ranges show whether columns have moved */
        schema.scale = SX_SCALE_MINMAX;
        schema.missing = SX_MISSING_DROP;
        status = sx_scale_fit(&schema, &inputs->data.x, context, &ranges, error);
    }
    if (status == SX_OK)
        status = sx_load(&request, &inputs->test, error);
    free(ranges);
    return status;
}

static sx_status make(const sx_data_settings *settings, const sx_context *context,
                      sx_inputs *inputs, sx_error *error) {
    sx_request request = {settings->data, SX_TO_TRAIN, settings->read, .context = context,
                          .contents = {settings->contents.data, settings->contents.labels}};
    if (sx_data_kind_of(settings->data) == SX_DATA_FILE)
        SX_TRY(sx_load(&request, &inputs->data, error));
    else
        SX_TRY(sx_generate(settings, context, &inputs->data, error));
    return sx_given(settings->test) ? load_test(settings, context, inputs, error) : SX_OK;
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
