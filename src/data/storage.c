#include "data/storage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/prose.h"
#include "base/text.h"
#include "machine/memory.h"

enum { OVERHEAD_A_ROW = 12 }; /* bytes: its class, role and place */
enum { FEWEST_SPARSE_DIMS = 32 };
#define MOST_SPARSE_DENSITY 0.15
#define SECONDS_A_VALUE 1e-9

sx_fast_path sx_path_data_sparse = {.name = "data.sparse"};

int sx_data_team(const sx_context *context, double seconds) {
    return seconds < 50e-6 ? 1 : sx_team_size(context, seconds);
}

typedef struct {
    void (*job)(void *work, sx_span rows);
    void *work;
    size_t count;
} shared_rows;

static void run_share(void *work, sx_member me) {
    const shared_rows *shared = work;
    shared->job(shared->work, sx_team_share(me, shared->count, 1));
}

void sx_share_rows(const sx_context *context, size_t count, double seconds,
                   void (*job)(void *work, sx_span rows), void *work) {
    sx_team_run(context, sx_data_team(context, seconds), run_share,
                &(shared_rows){job, work, count});
}

bool sx_sparse_pays(size_t rows, size_t dims, size_t nonzeros) {
    bool few = (double)nonzeros <= MOST_SPARSE_DENSITY * (double)rows * (double)dims;
    return dims >= FEWEST_SPARSE_DIMS && few;
}

double sx_storage_bytes(size_t rows, size_t dims, size_t stored) {
    if (stored == SX_DENSE)
        return (double)rows * ((double)dims * sizeof(double) + OVERHEAD_A_ROW);
    return (double)rows * (sizeof(size_t) + OVERHEAD_A_ROW) +
           (double)stored * (sizeof(double) + sizeof(uint32_t));
}

static sx_status too_large(const char *name, size_t rows, size_t dims, double bytes,
                           sx_error *error) {
    char needed[SX_HUMAN_TEXT], limit[SX_HUMAN_TEXT];
    return SX_FAIL(error, SX_ERR_MEMORY,
                   "%s: %zu rows of %zu feature%s need %s of memory, too much where this process "
                   "may use %s in all",
                   name, rows, dims, sx_plural(dims), sx_human_bytes(bytes, needed),
                   sx_human_bytes((double)sx_memory_limit(), limit));
}

sx_status sx_storage_check(const char *name, size_t rows, size_t dims, size_t stored,
                           size_t other_bytes, sx_error *error) {
    size_t most_dims = stored == SX_DENSE ? SX_MAX_DIMS : SX_MAX_SPARSE_DIMS;
    if (dims > most_dims)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has %zu features, and the limit is %zu%s", name,
                       dims, most_dims, stored == SX_DENSE ? " for dense rows" : "");
    if (rows > SX_MAX_ROWS)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has more rows than the limit of %zu", name,
                       SX_MAX_ROWS);
    double bytes = sx_storage_bytes(rows, dims, stored) + (double)other_bytes;
    return bytes > 0.95 * (double)sx_memory_limit() ? too_large(name, rows, dims, bytes, error)
                                                    : SX_OK;
}

sx_status sx_storage_allocate(sx_storage *storage, const char *name, size_t stored,
                              size_t other_bytes, sx_error *error) {
    size_t rows = storage->rows, dims = storage->dims;
    SX_TRY(sx_storage_check(name, rows, dims, stored, other_bytes, error));
    bool sparse = stored != SX_DENSE;
    storage->values = sx_alloc_large(sparse ? stored : rows * dims, sizeof(double));
    storage->starts = sparse ? sx_alloc_large(rows + 1, sizeof(size_t)) : NULL;
    storage->columns = sparse ? sx_alloc_large(stored, sizeof(uint32_t)) : NULL;
    if (storage->starts)
        storage->starts[0] = 0;
    if (storage->values && (!sparse || (storage->starts && storage->columns)))
        return SX_OK;
    sx_storage_free(storage);
    return too_large(name, rows, dims, sx_storage_bytes(rows, dims, stored) + (double)other_bytes,
                     error);
}

void sx_storage_free(sx_storage *storage) {
    if (!storage->borrowed)
        free(storage->values);
    free(storage->starts);
    free(storage->columns);
    *storage = (sx_storage){0};
}

typedef struct {
    const sx_storage *from;
    sx_storage *into;
    const uint32_t *rows;
} copying;

static size_t listed(const uint32_t *rows, size_t i) {
    return rows ? rows[i] : i;
}

/* Copies run by run, to the places that `into` has for them. The two may be one storage. */
static void copy_rows(void *work, sx_span share) {
    const copying *job = work;
    const sx_storage *from = job->from;
    size_t to = sx_storage_start(job->into, share.begin);
    for (size_t i = share.begin, run = 0; i < share.end; i += run) {
        size_t row = listed(job->rows, i);
        for (run = 1; i + run < share.end && listed(job->rows, i + run) == row + run;)
            run++;
        size_t begin = sx_storage_start(from, row),
               size = sx_storage_start(from, row + run) - begin;
        if (job->into->values + to != from->values + begin) {
            memmove(job->into->values + to, from->values + begin, size * sizeof(double));
            if (from->starts)
                memmove(job->into->columns + to, from->columns + begin, size * sizeof(uint32_t));
        }
        to += size;
    }
}

/* Writes the listed rows' new starts, unless `starts` is NULL, and returns their last. It may
 * write over the storage's own. */
static size_t add_up_lengths(const sx_storage *from, const uint32_t *rows, size_t count,
                             size_t *starts) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        size_t row = listed(rows, i), length = from->starts[row + 1] - from->starts[row];
        if (starts)
            starts[i] = total;
        total += length;
    }
    if (starts)
        starts[count] = total;
    return total;
}

sx_status sx_storage_select(const sx_storage *from, const uint32_t *rows, size_t count,
                            const sx_context *context, sx_storage *into, sx_error *error) {
    *into = (sx_storage){.rows = count, .dims = from->dims};
    size_t stored = from->starts ? add_up_lengths(from, rows, count, NULL) : SX_DENSE;
    SX_TRY(sx_storage_allocate(into, "splitting the data", stored, sx_storage_held(from), error));
    if (from->starts)
        add_up_lengths(from, rows, count, into->starts);
    sx_share_rows(context, count, (double)sx_storage_start(into, count) * SECONDS_A_VALUE,
                  copy_rows, &(copying){from, into, rows});
    return SX_OK;
}

void sx_storage_keep(sx_storage *storage, const uint32_t *rows, size_t count) {
    if (storage->values && count && rows[count - 1] != count - 1) {
        copy_rows(&(copying){storage, storage, rows}, (sx_span){0, count});
        if (storage->starts)
            add_up_lengths(storage, rows, count, storage->starts);
    }
    storage->rows = count;
}

static size_t count_nonzeros(const double *values, size_t count) {
    size_t zeros = 0;
    for (size_t k = 0; k < count; k++)
        zeros += values[k] == 0;
    return count - zeros;
}

typedef struct {
    const sx_storage *storage;
    atomic_size_t total;
} counting;

static void count_share(void *work, sx_span share) {
    counting *job = work;
    size_t dims = job->storage->dims;
    job->total +=
        count_nonzeros(job->storage->values + share.begin * dims, (share.end - share.begin) * dims);
}

size_t sx_storage_nonzeros(const sx_storage *storage, const sx_context *context) {
    if (storage->starts)
        return storage->starts[storage->rows];
    counting job = {storage, 0};
    sx_share_rows(context, storage->rows, (double)(storage->rows * storage->dims) * SECONDS_A_VALUE,
                  count_share, &job);
    return job.total;
}

static void scatter_rows(void *work, sx_span share) {
    const copying *job = work;
    const sx_storage *from = job->from;
    for (size_t i = share.begin; i < share.end; i++) {
        double *row = memset(job->into->values + i * from->dims, 0, from->dims * sizeof *row);
        for (size_t k = from->starts[i]; k < from->starts[i + 1]; k++)
            row[from->columns[k]] = from->values[k];
    }
}

static void measure_rows(void *work, sx_span share) {
    const copying *job = work;
    size_t dims = job->from->dims;
    for (size_t i = share.begin; i < share.end; i++)
        job->into->starts[i + 1] = count_nonzeros(job->from->values + i * dims, dims);
}

/* Every value is written and the place moves on only after a non-zero, which needs no branch. */
static void gather_rows(void *work, sx_span share) {
    const copying *job = work;
    const sx_storage *into = job->into;
    for (size_t i = share.begin; i < share.end; i++) {
        const double *row = job->from->values + i * into->dims;
        for (size_t k = into->starts[i], end = into->starts[i + 1], j = 0; k < end; j++) {
            into->values[k] = row[j];
            into->columns[k] = (uint32_t)j;
            k += row[j] != 0;
        }
    }
}

sx_status sx_storage_other_form(const sx_storage *from, const sx_context *context, sx_storage *into,
                                sx_error *error) {
    size_t rows = from->rows, stored = from->starts ? SX_DENSE : sx_storage_nonzeros(from, context);
    *into = (sx_storage){.rows = rows, .dims = from->dims};
    SX_TRY(sx_storage_allocate(into, "the data", stored, sx_storage_held(from), error));
    copying job = {from, into, NULL};
    double seconds = (double)(rows * from->dims) * SECONDS_A_VALUE;
    if (into->starts) {
        sx_share_rows(context, rows, seconds, measure_rows, &job);
        for (size_t i = 0; i < rows; i++)
            into->starts[i + 1] += into->starts[i];
    }
    sx_share_rows(context, rows, seconds, into->starts ? gather_rows : scatter_rows, &job);
    return SX_OK;
}

sx_status sx_storage_convert(sx_storage *storage, bool sparse, const sx_context *context,
                             sx_error *error) {
    if (sparse == (storage->starts != NULL))
        return SX_OK;
    sx_storage other;
    SX_TRY(sx_storage_other_form(storage, context, &other, error));
    sx_storage_free(storage);
    *storage = other;
    return SX_OK;
}

bool sx_storage_goes_sparse(const sx_storage *storage, size_t nonzeros) {
    bool pays = sx_sparse_pays(storage->rows, storage->dims, nonzeros);
    return sx_take_path(&sx_path_data_sparse, pays) || storage->dims > SX_MAX_DIMS;
}

void sx_storage_remove_zeros(sx_storage *storage) {
    size_t kept = 0;
    for (size_t i = 0, k = 0; storage->starts && i < storage->rows; i++) {
        for (; k < storage->starts[i + 1]; k++) {
            storage->values[kept] = storage->values[k];
            storage->columns[kept] = storage->columns[k];
            kept += storage->values[k] != 0;
        }
        storage->starts[i + 1] = kept;
    }
}

bool sx_storage_row_incomplete(const sx_storage *storage, size_t row) {
    size_t end = sx_storage_start(storage, row + 1);
    for (size_t k = sx_storage_start(storage, row); k < end; k++)
        if (isnan(storage->values[k]))
            return true;
    return false;
}

const bool *sx_storage_blank_incomplete(sx_storage *storage, sx_arena *arena) {
    bool *incomplete = SX_NEW(arena, bool, storage->rows);
    for (size_t i = 0; incomplete && i < storage->rows; i++) {
        size_t begin = sx_storage_start(storage, i), end = sx_storage_start(storage, i + 1);
        incomplete[i] = sx_storage_row_incomplete(storage, i);
        if (incomplete[i])
            memset(storage->values + begin, 0, (end - begin) * sizeof(double));
    }
    sx_storage_remove_zeros(storage);
    return incomplete;
}
