/* The kernel cache lists the rows that have been in a Gram matrix, since those are the rows that
 * SMO returns to, and holds all values among them. It is symmetric, so each value is computed once.
 * It grows by strips of columns, and stops growing when it is full.
 *
 * Many fits need each value only once or twice, and fresh memory is not cheap. So newly listed rows
 * are filled in only when the time that this would have saved has come to equal its cost.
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

static sx_strips strips_of(const sx_kernel_cache *cache) {
    return (sx_strips){cache->strips, SX_STRIP_COLUMNS, SX_STRIP_STRIDE};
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
static void open_cache(sx_kmatrix *matrix, const sx_kmatrix_ops *ops) {
    sx_kernel_cache *cache = &matrix->cache;
    sx_cache_clear(cache);
    double bytes = fmin(matrix->params.cache * 0x1p20, (double)sx_memory_limit() / 4);
    double values = bytes / (double)ops->size * SX_STRIP_COLUMNS / SX_STRIP_STRIDE;
    size_t most =
        (size_t)fmax(sqrt(values) - SX_SPARE_ROWS / 2.0, 0) / SX_STRIP_COLUMNS * SX_STRIP_COLUMNS;
    size_t capacity = sx_min(most, sx_round_up(matrix->view.rows, SX_WIDEST_PANEL));
    cache->ops = ops;
    cache->rows = calloc(capacity + 1, sizeof *cache->rows);
    cache->slots = calloc(matrix->view.rows, sizeof *cache->slots);
    cache->strips = calloc(strips_for(capacity) + 1, sizeof *cache->strips);
    cache->capacity = cache->rows && cache->slots && cache->strips ? capacity : 0;
}

static double read_seconds(const sx_block_plan *plan) {
    return SX_SECONDS_A_CACHED_BYTE * (double)plan->ops->size;
}

void sx_kmatrix_expect(const sx_kmatrix_use *use, sx_precision precision, const uint32_t *rows,
                       size_t count, double readings) {
    sx_block_plan plan = sx_block_plan_for(use, precision);
    sx_kmatrix *matrix = use->matrix;
    sx_kernel_cache *cache = &matrix->cache;
    /* An inverted index would be built again and again for the rows that the cache lacks. */
    double rows_squared = (double)matrix->view.rows * (double)matrix->view.rows;
    bool fits = rows_squared * (double)plan.ops->size <= matrix->params.cache * 0x1p20;
    double gain = matrix->points.common_lines && !fits ? 2 * SX_CACHE_GAIN : SX_CACHE_GAIN;
    bool may_pay = matrix->view.rows >= SX_FEWEST_CACHE_ROWS &&
                   matrix->params.kernel != SX_KERNEL_LINEAR &&
                   plan.value_seconds > gain * read_seconds(&plan);
    if (!sx_take_path(&sx_path_kmatrix_cache, may_pay))
        return;
    if (cache->ops != plan.ops)
        open_cache(matrix, plan.ops);
    for (size_t i = 0; i < count && cache->count < cache->capacity; i++)
        if (!cache->slots[rows[i]]) {
            cache->rows[cache->count++] = rows[i];
            cache->slots[rows[i]] = (uint32_t)cache->count;
        }
    if (count <= cache->capacity)
        cache->missed_saving +=
            readings * (double)(count * count) * (plan.value_seconds - read_seconds(&plan));
}

static bool fill(const sx_block_plan *plan) {
    sx_kernel_cache *cache = &plan->use->matrix->cache;
    size_t strips = strips_for(cache->count), line = SX_STRIP_STRIDE * plan->ops->size;
    for (size_t s = 0; s < strips; s++) {
        if (!cache->strips[s])
            cache->strips[s] = sx_alloc_large(cache->capacity + SX_SPARE_ROWS, line);
        if (!cache->strips[s])
            return false;
    }
    cache->peak_bytes = sx_max(cache->peak_bytes, strips * cache->count * line);
    sx_fill_symmetric(plan, cache->rows, cache->count, cache->filled, strips_of(cache));
    if (!sx_kmatrix_ok(plan->use))
        return false;
    cache->filled = cache->count;
    cache->missed_saving = 0;
    return true;
}

/* Whether to make a reading that would save so many seconds. If so, all listed rows are filled. */
static bool should_read(const sx_block_plan *plan, double saving) {
    sx_kernel_cache *cache = &plan->use->matrix->cache;
    double values = (double)(cache->count * cache->count - cache->filled * cache->filled);
    double cost =
        values * (plan->value_seconds / 2 + SX_SECONDS_A_NEW_BYTE * (double)plan->ops->size);
    cache->missed_saving += fmax(saving, 0);
    return sx_take_path(&sx_path_kmatrix_cache_reads, saving > 0 && cache->missed_saving >= cost) &&
           fill(plan);
}

/* The rows' places in the cache, in the arena. NULL unless it lists them all in this precision. */
static uint32_t *find_places(const sx_block_plan *plan, const uint32_t *rows, size_t count) {
    const sx_kernel_cache *cache = &plan->use->matrix->cache;
    bool has_all = cache->count && cache->ops == plan->ops;
    for (size_t i = 0; has_all && i < count; i++)
        has_all = cache->slots[rows[i]];
    uint32_t *places = has_all ? SX_NEW(plan->use->arena, uint32_t, count) : NULL;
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

/* The hardware foresees none of these reads, so each asks for its column's value in the next row.
 */
static inline void copy_gram_row(const gram_reading *reading, size_t row, size_t size) {
    const char *const *columns = reading->columns;
    size_t width = reading->gram.stride, line = SX_STRIP_STRIDE * size;
    size_t down = reading->places[row] * line;
    size_t next = reading->places[sx_min(row + 1, reading->gram.rows - 1)] * line;
    char *to = (char *)reading->gram.at + row * width * size;
    for (size_t j = 0; j < width; j++) {
        __builtin_prefetch(columns[j] + next);
        memcpy(to + j * size, columns[j] + down, size);
    }
}

static void copy_gram_rows(void *work, sx_span items, int rank) {
    (void)rank;
    const gram_reading *reading = work;
    for (size_t row = items.begin; row < items.end; row++)
        if (reading->cache->ops->size == sizeof(float))
            copy_gram_row(reading, row, sizeof(float));
        else
            copy_gram_row(reading, row, sizeof(double));
}

bool sx_cache_read_gram(const sx_block_plan *plan, const uint32_t *rows, sx_block gram) {
    const sx_kernel_cache *cache = &plan->use->matrix->cache;
    gram_reading reading = {cache, find_places(plan, rows, gram.rows), .gram = gram};
    double count = (double)gram.rows;
    double a_row =
        fmin((double)cache->count * read_seconds(plan), count * SX_SECONDS_A_CACHE_MISS) +
        count * SX_SECONDS_TO_READ;
    if (!reading.places || !should_read(plan, count * (count / 2 * plan->value_seconds - a_row)))
        return false;
    reading.columns = SX_NEW(plan->use->arena, const char *, gram.stride);
    for (size_t j = 0; reading.columns && j < gram.stride; j++) {
        size_t place = reading.places[sx_min(j, gram.rows - 1)];
        reading.columns[j] = (const char *)cache->strips[place / SX_STRIP_COLUMNS] +
                             place % SX_STRIP_COLUMNS * plan->ops->size;
    }
    sx_kmatrix_for(plan->use, (sx_loop){copy_gram_rows, &reading, gram.rows, 8, count * a_row});
    return true;
}

typedef struct {
    const sx_kernel_cache *cache;
    sx_subvector coefficients; /* by their places in the cache */
    double *values;            /* for all rows of the cache */
} product_reading;

static void subtract_strip(void *work, sx_span columns, int rank) {
    (void)rank;
    const product_reading *reading = work;
    const sx_kernel_cache *cache = reading->cache;
    sx_block strip = {cache->strips[columns.begin / SX_STRIP_COLUMNS], cache->count,
                      columns.end - columns.begin, SX_STRIP_STRIDE};
    cache->ops->subtract_rows(strip, reading->coefficients.rows, reading->coefficients.values,
                              reading->coefficients.count, reading->values + columns.begin);
}

/* Subtracts the product from `values`, which has an entry for each row of the cache. The sources
 * that the cache lacks are computed into its spare rows, as many at a time as fit there. */
static void subtract_from_all(const sx_block_plan *plan, sx_subvector coefficients,
                              double *values) {
    const sx_kernel_cache *cache = &plan->use->matrix->cache;
    uint32_t *places = SX_NEW(plan->use->arena, uint32_t, coefficients.count);
    uint32_t absent_rows[SX_SPARE_ROWS];
    for (size_t first = 0, end = 0; places && first < coefficients.count; first = end) {
        sx_subvector absent = {.rows = absent_rows};
        for (; end < coefficients.count &&
               (end % SX_SHORT_SUM || absent.count + SX_SHORT_SUM <= SX_SPARE_ROWS);
             end++) {
            uint32_t row = coefficients.rows[end], slot = cache->slots[row];
            places[end] = slot ? slot - 1 : (uint32_t)(cache->count + absent.count);
            if (!slot)
                absent.rows[absent.count++] = row;
        }
        sx_fill_rows(plan, absent, (sx_subvector){cache->rows, NULL, cache->count}, cache->count,
                     strips_of(cache));
        product_reading reading = {
            cache, {places + first, coefficients.values + first, end - first}, values};
        double seconds = (double)((end - first) * cache->count) * read_seconds(plan);
        sx_kmatrix_for(plan->use, (sx_loop){subtract_strip, &reading, cache->count,
                                            SX_STRIP_COLUMNS, seconds});
    }
}

static size_t count_listed(const sx_kernel_cache *cache, sx_subvector vector) {
    size_t count = 0;
    for (size_t i = 0; i < vector.count; i++)
        count += cache->slots[vector.rows[i]] != 0;
    return count;
}

/* Whole rows of the cache are read, and the sums that nobody wants are dropped. */
const bool *sx_cache_subtract(const sx_block_plan *plan, sx_subvector coefficients,
                              sx_subvector targets) {
    const sx_kernel_cache *cache = &plan->use->matrix->cache;
    if (!cache->count || cache->ops != plan->ops)
        return NULL;
    double terms = (double)coefficients.count, wanted = (double)count_listed(cache, targets);
    double absent = terms - (double)count_listed(cache, coefficients);
    double reading = (terms + 2 * absent) * read_seconds(plan) + absent * plan->value_seconds;
    if (!should_read(plan, terms * wanted * plan->value_seconds - (double)cache->count * reading))
        return NULL;
    double *by_slot = SX_ZEROS(plan->use->arena, double, cache->count + 1);
    bool *served = SX_NEW(plan->use->arena, bool, targets.count);
    if (plan->use->arena->failed)
        return NULL;
    for (size_t i = 0; i < targets.count; i++) {
        by_slot[cache->slots[targets.rows[i]]] = targets.values[i];
        served[i] = cache->slots[targets.rows[i]];
    }
    subtract_from_all(plan, coefficients, by_slot + 1);
    for (size_t i = 0; i < targets.count; i++)
        targets.values[i] = served[i] ? by_slot[cache->slots[targets.rows[i]]] : targets.values[i];
    return served;
}
