#include "data/formats/chunks.h"

#include <math.h>
#include <stdlib.h>

#include "data/formats/formats.h"
#include "kernels/lines.h"
#include "machine/team.h"

#define SECONDS_A_BYTE 1e-9

typedef struct {
    sx_chunks *chunks;
    sx_chunk_job job;
    void *work;
} chunk_task;

static void run_share(void *work, sx_member me) {
    const chunk_task *task = work;
    sx_span share = sx_team_share(me, task->chunks->count, 1);
    for (size_t i = share.begin; i < share.end; i++) {
        sx_chunk *chunk = &task->chunks->items[i];
        chunk->status = task->job(task->work, chunk, &chunk->error);
    }
}

sx_status sx_chunks_run(sx_chunks *chunks, sx_chunk_job job, void *work, sx_error *error) {
    chunk_task task = {chunks, job, work};
    sx_team_run(chunks->request->context, (int)chunks->count, run_share, &task);
    for (const sx_chunk *chunk = chunks->items; chunk < chunks->items + chunks->count; chunk++)
        if (chunk->status != SX_OK)
            return SX_FAIL(error, chunk->status, "%s", chunk->error.message);
    return SX_OK;
}

static sx_status find_room(void *shortest_row, sx_chunk *chunk, sx_error *error) {
    (void)error;
    size_t size = (size_t)(chunk->end - chunk->begin);
    size_t lines = sx_lines_for(SX_ISA_AUTO)->count(chunk->begin, size);
    chunk->room = sx_min(lines, size / *(size_t *)shortest_row);
    /* One more where a line that is no row, or has no end, may be written before that is known. */
    if (size && (chunk->room < lines || !sx_is_line_end(chunk->end[-1])))
        chunk->room++;
    return SX_OK;
}

sx_status sx_chunks_cut(sx_chunks *chunks, const sx_request *request, const sx_source *source,
                        const char *begin, bool parallel, size_t shortest_row, sx_error *error) {
    size_t size = (size_t)(source->end - begin);
    size_t count =
        parallel ? (size_t)sx_data_team(request->context, (double)size * SECONDS_A_BYTE) : 1;
    *chunks = (sx_chunks){request, source, calloc(count, sizeof(sx_chunk)), 0, NULL, false};
    if (!chunks->items)
        return SX_OUT_OF_MEMORY(error);
    for (const char *at = begin; chunks->count < count; chunks->count++) {
        const char *aim = begin + size * (chunks->count + 1) / count;
        const char *end = aim < at ? at : sx_line_end(aim, source->end);
        while (end < source->end && sx_is_line_end(*end))
            end++;
        chunks->items[chunks->count] = (sx_chunk){.index = chunks->count, .begin = at, .end = end};
        at = end;
    }
    return sx_chunks_run(chunks, find_room, &shortest_row, error);
}

static sx_status allocate(sx_chunks *chunks, sx_storage *x, sx_error *error) {
    sx_chunk *first = chunks->items, *end = first + chunks->count;
    size_t stored = x->rows = 0;
    for (const sx_chunk *chunk = first; chunk < end; chunk++) {
        x->rows += chunk->room;
        stored += chunk->value_room;
    }
    SX_TRY(sx_storage_allocate(x, chunks->source->name, chunks->sparse ? stored : SX_DENSE,
                               sx_source_held(chunks->source), error));
    chunks->ids = sx_alloc_large(x->rows, sizeof(sx_spelling_id));
    if (!chunks->ids)
        return SX_OUT_OF_MEMORY(error);
    size_t row = 0, value = 0;
    for (sx_chunk *chunk = first; chunk < end; row += chunk++->room) {
        chunk->x = x->values + value;
        chunk->ids = chunks->ids + row;
        chunk->columns = chunks->sparse ? x->columns + value : NULL;
        chunk->ends = chunks->sparse ? x->starts + row + 1 : NULL;
        value += chunks->sparse ? chunk->value_room : chunk->room * x->dims;
    }
    return SX_OK;
}

static void *move_down(void *to, const void *from, size_t size) {
    return to == from ? to : memmove(to, from, size);
}

/* Appends a chunk's rows to the x->rows that are in place. */
static void close_gap(sx_chunks *chunks, sx_chunk *chunk, sx_storage *x) {
    size_t first = sx_storage_start(x, x->rows);
    size_t stored = chunks->sparse ? chunk->stored : chunk->count * x->dims;
    chunk->x = move_down(x->values + first, chunk->x, stored * sizeof(double));
    chunk->ids = move_down(chunks->ids + x->rows, chunk->ids, chunk->count * sizeof *chunk->ids);
    if (chunks->sparse) {
        move_down(x->columns + first, chunk->columns, stored * sizeof *x->columns);
        for (size_t i = 0; i < chunk->count; i++)
            x->starts[x->rows + i + 1] = first + chunk->ends[i];
    }
    x->rows += chunk->count;
}

/* Turns the chunk's ids into ids among `all`. */
static sx_status join_labels(sx_chunk *chunk, sx_spellings *all, sx_error *error) {
    sx_spellings *own = &chunk->spellings;
    sx_spelling_id *renamed = SX_NEW(&own->arena, sx_spelling_id, own->count);
    if (!renamed)
        return SX_OUT_OF_MEMORY(error);
    for (size_t id = 0; id < own->count; id++)
        SX_TRY(
            sx_spellings_add(all, own->items[id].field, own->items[id].rows, &renamed[id], error));
    for (size_t i = 0; i < chunk->count; i++)
        chunk->ids[i] = renamed[chunk->ids[i]];
    return SX_OK;
}

sx_status sx_chunks_parse(sx_chunks *chunks, sx_chunk_job parse, void *work, sx_raw_rows *rows,
                          sx_error *error) {
    SX_TRY(allocate(chunks, &rows->x, error));
    SX_TRY(sx_chunks_run(chunks, parse, work, error));
    rows->x.rows = 0;
    for (size_t i = 0; i < chunks->count; i++)
        close_gap(chunks, &chunks->items[i], &rows->x);
    for (size_t i = 1; i < chunks->count; i++)
        SX_TRY(sx_in_file(chunks->source->name,
                          join_labels(&chunks->items[i], &chunks->items[0].spellings, error),
                          error));
    return SX_OK;
}

sx_status sx_chunks_classify(sx_chunks *chunks, sx_raw_rows *rows, sx_error *error) {
    return sx_classify(chunks->request, &chunks->items[0].spellings, chunks->ids, rows, error);
}

void sx_chunks_free(sx_chunks *chunks) {
    for (size_t i = 0; i < chunks->count; i++)
        sx_spellings_free(&chunks->items[i].spellings);
    free(chunks->items);
    free(chunks->ids);
    *chunks = (sx_chunks){0};
}

const char *sx_read_feature(const sx_request *request, sx_field field, char point, double *value,
                            size_t *missing) {
    if (sx_field_number(field, point, value) && !isnan(*value)) {
        *value += 0.0; /* zero loses its sign, which only some programs write */
        return sx_magnitude_fault(*value);
    }
    if (!sx_field_missing(field))
        return "is not a number";
    *value = NAN;
    ++*missing;
    return sx_missing_fault(request);
}
