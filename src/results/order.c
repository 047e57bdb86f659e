#include "results/order.h"

#include <math.h>
#include <stdlib.h>

#include "results/group.h"

/* The rows that share a value. */
typedef struct {
    double rank; /* empty comes first and words last */
    size_t appearance;
    size_t count, next; /* `next` is where its next row goes */
} bucket;

static int by_rank(const void *a, const void *b) {
    const bucket *x = *(bucket *const *)a, *y = *(bucket *const *)b;
    if (x->rank != y->rank)
        return x->rank < y->rank ? -1 : 1;
    return (x->appearance > y->appearance) - (x->appearance < y->appearance);
}

static double rank_of(const sx_row *row, sx_column column) {
    double number = sx_row_number(row, column);
    if (!isnan(number))
        return number;
    return sx_held_text(row, column) ? HUGE_VAL : -HUGE_VAL;
}

/* One stable pass of a radix sort. `order` holds indices into `rows`, which stay as they came, so
 * that "first appears" means the same in every pass. */
static sx_status sort_by(sx_rows rows, sx_column column, uint32_t *order, sx_arena *arena,
                         sx_error *error) {
    sx_numbering groups = sx_numbered(arena, rows, SX_COLUMNS(column));
    const uint32_t *numbers = groups.of;
    uint32_t *before = SX_NEW(arena, uint32_t, rows.count);
    size_t count = groups.count;
    bucket *buckets = SX_ZEROS(arena, bucket, count), **ranked = SX_NEW(arena, bucket *, count);
    if (!numbers || !before || !buckets || !ranked)
        return SX_OUT_OF_MEMORY(error);

    for (size_t i = 0; i < rows.count; i++) {
        bucket *own = ranked[numbers[i]] = &buckets[numbers[i]];
        if (own->count++ == 0)
            *own = (bucket){.rank = rank_of(rows.at[i], column), .appearance = i, .count = 1};
        before[i] = order[i];
    }
    qsort((void *)ranked, count, sizeof(bucket *), by_rank);
    for (size_t b = 1; b < count; b++)
        ranked[b]->next = ranked[b - 1]->next + ranked[b - 1]->count;
    for (size_t i = 0; i < rows.count; i++)
        order[buckets[numbers[before[i]]].next++] = before[i];
    return SX_OK;
}

sx_status sx_rows_order(sx_rows *rows, sx_arena *arena, sx_error *error) {
    const sx_row **sorted = SX_NEW(arena, const sx_row *, rows->count);
    uint32_t *order = SX_NEW(arena, uint32_t, rows->count);
    if (!sorted || !order)
        return SX_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < rows->count; i++)
        order[i] = i;
    sx_columns columns = sx_columns_and(SX_COLUMNS(SX_COLUMN(experiment)),
                                        sx_varying_settings(*rows) & sx_cell_settings());
    sx_arena_mark mark = sx_arena_here(arena);
    while (columns.count-- > 0) {
        SX_TRY(sort_by(*rows, columns.at[columns.count], order, arena, error));
        sx_arena_rewind(arena, mark);
    }
    for (size_t i = 0; i < rows->count; i++)
        sorted[i] = rows->at[order[i]];
    rows->at = sorted;
    return SX_OK;
}
