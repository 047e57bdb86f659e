#include "data/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "machine/memory.h"
#include "machine/team.h"

enum { OVERHEAD_A_ROW = 8 }; /* bytes: its label, role and place */

static double bytes_needed(size_t count, size_t dims, size_t other_bytes) {
    return (double)count * (double)(dims * sizeof(double) + OVERHEAD_A_ROW) + (double)other_bytes;
}

static sx_status too_large(const char *name, size_t count, size_t dims, size_t other_bytes,
                           sx_error *error) {
    char needed[SX_HUMAN_TEXT], limit[SX_HUMAN_TEXT];
    return SX_FAIL(error, SX_ERR_MEMORY,
                   "%s: %zu rows of %zu feature%s need %s of memory, too much where this process "
                   "may use %s in all",
                   name, count, dims, sx_plural(dims),
                   sx_human_bytes(bytes_needed(count, dims, other_bytes), needed),
                   sx_human_bytes((double)sx_memory_limit(), limit));
}

sx_status sx_rows_check_size(const char *name, size_t count, size_t dims, size_t other_bytes,
                             sx_error *error) {
    if (dims > SX_MAX_DIMS)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has %zu features, and the limit is %zu", name, dims,
                       SX_MAX_DIMS);
    if (count > SX_MAX_ROWS)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has more rows than the limit of %zu", name,
                       SX_MAX_ROWS);
    if (bytes_needed(count, dims, other_bytes) > 0.95 * (double)sx_memory_limit())
        return too_large(name, count, dims, other_bytes, error);
    return SX_OK;
}

sx_status sx_rows_allocate(sx_raw_rows *rows, const char *name, size_t other_bytes,
                           sx_error *error) {
    SX_TRY(sx_rows_check_size(name, rows->count, rows->dims, other_bytes, error));
    rows->x = sx_alloc_large(rows->count * rows->dims, sizeof(double));
    return rows->x ? SX_OK : too_large(name, rows->count, rows->dims, other_bytes, error);
}

sx_status sx_rows_remove_marked(sx_raw_rows *rows, sx_error *error) {
    if (!memchr(rows->y, SX_REMOVE, rows->count))
        return SX_OK;
    const uint32_t *before = rows->origin;
    if (!before && !(rows->origin = SX_NEW(&rows->arena, uint32_t, rows->count)))
        return SX_OUT_OF_MEMORY(error);
    size_t kept = 0, dims = rows->dims;
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->y[i] == SX_REMOVE)
            continue;
        if (rows->x)
            memmove(rows->x + kept * dims, rows->x + i * dims, dims * sizeof(double));
        rows->y[kept] = rows->y[i];
        rows->origin[kept++] = before ? before[i] : (uint32_t)i;
    }
    rows->count = kept;
    return SX_OK;
}

bool sx_row_incomplete(const double *row, size_t dims) {
    for (size_t j = 0; j < dims; j++)
        if (isnan(row[j]))
            return true;
    return false;
}

const bool *sx_blank_incomplete_rows(double *x, size_t count, size_t dims, sx_arena *arena) {
    bool *incomplete = SX_NEW(arena, bool, count);
    for (size_t i = 0; incomplete && i < count; i++, x += dims) {
        incomplete[i] = sx_row_incomplete(x, dims);
        if (incomplete[i])
            memset(x, 0, dims * sizeof *x);
    }
    return incomplete;
}

void sx_rows_free(sx_raw_rows *rows) {
    free(rows->x);
    sx_arena_free(&rows->arena);
    *rows = (sx_raw_rows){0};
}

int sx_data_team(const sx_context *context, double seconds) {
    return seconds < 50e-6 ? 1 : sx_team_size(context, seconds);
}
