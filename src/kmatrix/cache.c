/* The kernel cache holds all values among the rows that have been in a Gram matrix, since those are
 * the rows that SMO returns to. It is symmetric, so each value is computed once. It grows by strips
 * of columns, and stops growing when it is full.
 *
 * A cached value has the bits of a fresh one, and sums take their terms in the same order. So the
 * cache changes speed alone. */
#include <stdlib.h>
#include <string.h>

#include "base/fast_path.h"
#include "kmatrix/internal.h"
#include "machine/memory.h"

sx_fast_path sx_path_kmatrix_cache = {.name = "kmatrix.cache"};
sx_fast_path sx_path_kmatrix_cache_reads = {.name = "kmatrix.cache-reads"};

static size_t strips_for(size_t count) {
    return sx_round_up(count, SX_STRIP_COLUMNS) / SX_STRIP_COLUMNS;
}

void sx_cache_clear(sx_kernel_cache *cache) {
    for (size_t s = 0; cache->strips && s < strips_for(cache->capacity); s++)
        free(cache->strips[s]);
    free(cache->strips);
    free(cache->rows);
    free(cache->slots);
    *cache = (sx_kernel_cache){.peak_bytes = cache->peak_bytes};
}

/* Without memory the capacity is 0, and the fit goes on without a cache. */
static void open_cache(sx_kmatrix *matrix, const sx_kmatrix_kernels *kernels) {
    sx_kernel_cache *cache = &matrix->cache;
    sx_cache_clear(cache);
    double bytes = fmin(matrix->params.cache * 0x1p20, (double)sx_memory_limit() / 4);
    double values = bytes / (double)kernels->size * SX_STRIP_COLUMNS / SX_STRIP_STRIDE;
    size_t most = (size_t)sqrt(values) / SX_STRIP_COLUMNS * SX_STRIP_COLUMNS;
    size_t capacity = sx_min(most, sx_round_up(matrix->view.rows, SX_WIDEST_PANEL));
    cache->kernels = kernels;
    cache->rows = calloc(capacity + 1, sizeof *cache->rows);
    cache->slots = calloc(matrix->view.rows, sizeof *cache->slots);
    cache->strips = calloc(strips_for(capacity) + 1, sizeof *cache->strips);
    cache->capacity = cache->rows && cache->slots && cache->strips ? capacity : 0;
}

static bool make_room(sx_kernel_cache *cache, size_t count) {
    if (count > cache->capacity)
        return false;
    size_t line = SX_STRIP_STRIDE * cache->kernels->size;
    for (size_t s = 0; s < strips_for(count); s++) {
        if (!cache->strips[s])
            cache->strips[s] = sx_alloc_large(cache->capacity, line);
        if (!cache->strips[s])
            return false;
    }
    cache->peak_bytes = sx_max(cache->peak_bytes, strips_for(count) * count * line);
    return true;
}

static double read_seconds(const sx_multiplier *by) {
    return SX_SECONDS_A_CACHED_BYTE * (double)by->kernels->size;
}

bool sx_kmatrix_cache_rows(const sx_kmatrix_use *use, sx_precision precision, const uint32_t *rows,
                           size_t count) {
    sx_multiplier by = sx_multiplier_for(use, precision);
    sx_kmatrix *matrix = use->matrix;
    sx_kernel_cache *cache = &matrix->cache;
    bool pays = matrix->view.rows >= SX_FEWEST_CACHE_ROWS &&
                matrix->params.kernel != SX_KERNEL_LINEAR &&
                by.value_seconds >= SX_CACHE_GAIN * read_seconds(&by);
    if (!sx_take_path(&sx_path_kmatrix_cache, pays))
        return false;
    if (cache->kernels != by.kernels)
        open_cache(matrix, by.kernels);
    size_t known = cache->count, total = known;
    for (size_t i = 0; cache->capacity && i < count; i++)
        total += !cache->slots[rows[i]];
    if (!cache->capacity || !make_room(cache, total))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!cache->slots[rows[i]]) {
            cache->rows[cache->count++] = rows[i];
            cache->slots[rows[i]] = (uint32_t)cache->count;
        }
    sx_fill_symmetric(&by, cache->rows, cache->count, known,
                      (sx_strips){cache->strips, SX_STRIP_COLUMNS, SX_STRIP_STRIDE});
    if (!sx_kmatrix_ok(use)) /* a later fit must not find it half filled */
        sx_cache_clear(cache);
    return cache->count > 0;
}

/* The rows' places in the cache, in the arena. NULL unless it has them all in this precision. */
static uint32_t *find_places(const sx_multiplier *by, const uint32_t *rows, size_t count) {
    const sx_kernel_cache *cache = &by->use->matrix->cache;
    bool has_all = cache->count && cache->kernels == by->kernels;
    for (size_t i = 0; has_all && i < count; i++)
        has_all = cache->slots[rows[i]];
    uint32_t *places = has_all ? SX_NEW(by->use->arena, uint32_t, count) : NULL;
    for (size_t i = 0; places && i < count; i++)
        places[i] = cache->slots[rows[i]] - 1;
    return places;
}

typedef struct {
    const sx_kernel_cache *cache;
    const uint32_t *places;
    const char **columns; /* where each of the Gram matrix's starts in the cache */
    sx_block gram;
} gram_reading;

static void copy_gram_rows(void *work, sx_span items, int rank) {
    (void)rank;
    const gram_reading *reading = work;
    const char *const *columns = reading->columns;
    size_t size = reading->cache->kernels->size, width = reading->gram.stride;
    for (size_t i = items.begin; i < items.end; i++) {
        size_t down = (size_t)reading->places[i] * SX_STRIP_STRIDE * size;
        char *to = (char *)reading->gram.at + i * width * size;
        for (size_t j = 0; size == sizeof(float) && j < width; j++)
            memcpy(to + j * sizeof(float), columns[j] + down, sizeof(float));
        for (size_t j = 0; size == sizeof(double) && j < width; j++)
            memcpy(to + j * sizeof(double), columns[j] + down, sizeof(double));
    }
}

bool sx_cache_read_gram(const sx_multiplier *by, const uint32_t *rows, sx_block gram) {
    const sx_kernel_cache *cache = &by->use->matrix->cache;
    gram_reading reading = {cache, find_places(by, rows, gram.rows), .gram = gram};
    double count = (double)gram.rows;
    double a_row = fmin((double)cache->count * read_seconds(by), count * SX_SECONDS_A_CACHE_MISS) +
                   count * SX_SECONDS_TO_READ;
    if (!reading.places ||
        !sx_take_path(&sx_path_kmatrix_cache_reads, a_row < count / 2 * by->value_seconds))
        return false;
    reading.columns = SX_NEW(by->use->arena, const char *, gram.stride);
    for (size_t j = 0; reading.columns && j < gram.stride; j++) {
        size_t place = reading.places[sx_min(j, gram.rows - 1)];
        reading.columns[j] = (const char *)cache->strips[place / SX_STRIP_COLUMNS] +
                             place % SX_STRIP_COLUMNS * by->kernels->size;
    }
    sx_kmatrix_for(by->use, (sx_loop){copy_gram_rows, &reading, gram.rows, 8, count * a_row});
    return true;
}

typedef struct {
    const sx_kernel_cache *cache;
    sx_subvector coefficients; /* with places for rows */
    double *values;            /* for each place */
} product_reading;

static void subtract_strip(void *work, sx_span columns, int rank) {
    (void)rank;
    const product_reading *reading = work;
    const sx_kernel_cache *cache = reading->cache;
    sx_block strip = {cache->strips[columns.begin / SX_STRIP_COLUMNS], cache->count,
                      columns.end - columns.begin, SX_STRIP_STRIDE};
    cache->kernels->subtract_rows(strip, reading->coefficients.rows, reading->coefficients.values,
                                  reading->coefficients.count, reading->values + columns.begin);
}

const bool *sx_cache_subtract(const sx_multiplier *by, sx_subvector coefficients,
                              sx_subvector targets) {
    const sx_kernel_cache *cache = &by->use->matrix->cache;
    coefficients.rows = find_places(by, coefficients.rows, coefficients.count);
    if (!coefficients.rows)
        return NULL;
    bool *served = SX_NEW(by->use->arena, bool, targets.count);
    double *by_slot = SX_ZEROS(by->use->arena, double, cache->count + 1);
    if (by->use->arena->failed)
        return NULL;
    size_t count = 0;
    for (size_t i = 0; i < targets.count; i++) {
        by_slot[cache->slots[targets.rows[i]]] = targets.values[i];
        count += served[i] = cache->slots[targets.rows[i]];
    }
    double a_row = (double)cache->count * read_seconds(by);
    if (!sx_take_path(&sx_path_kmatrix_cache_reads, a_row < (double)count * by->value_seconds))
        return NULL;
    product_reading reading = {cache, coefficients, by_slot + 1};
    sx_kmatrix_for(by->use, (sx_loop){subtract_strip, &reading, cache->count, SX_STRIP_COLUMNS,
                                      (double)coefficients.count * a_row});
    for (size_t i = 0; i < targets.count; i++)
        targets.values[i] = served[i] ? by_slot[cache->slots[targets.rows[i]]] : targets.values[i];
    return served;
}
