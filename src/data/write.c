/* Threads spell out a batch of rows each, and the caller's thread writes the batches in order. */
#include "data/write.h"

#include <errno.h>
#include <string.h>

#include "base/number.h"
#include "data/rows.h"
#include "machine/team.h"

enum { VALUES_A_BATCH = 32 << 10, INDEX_TEXT = 16, LABEL_TEXT = 4 };
#define SECONDS_A_VALUE 60e-9

typedef struct {
    char *text;
    size_t size;
} batch;

/* LIBSVM's " 12:", ready to copy. */
typedef struct {
    char text[INDEX_TEXT];
    size_t length;
} index_text;

typedef struct {
    const sx_matrix *data;
    const index_text *indices; /* NULL for CSV */
    batch *batches;
    size_t batch_count, batch_rows, first_row;
} spelling;

static char *spell_label(char *at, int8_t y) {
    *at = '-';
    at += y < 0;
    *at = '1';
    return at + 1;
}

static char *spell_row(const spelling *job, size_t row, char *at) {
    const double *x = job->data->x + row * job->data->dims;
    if (job->indices)
        at = spell_label(at, job->data->y[row]);
    for (size_t j = 0; j < job->data->dims; j++) {
        if (job->indices) {
            memcpy(at, job->indices[j].text, INDEX_TEXT);
            at += job->indices[j].length;
        }
        at += sx_format_double(x[j], at);
        if (!job->indices)
            *at++ = ',';
    }
    if (!job->indices)
        at = spell_label(at, job->data->y[row]);
    *at = '\n';
    return at + 1;
}

static void spell_share(void *work, sx_member me) {
    const spelling *job = work;
    sx_span share = sx_team_share(me, job->batch_count, 1);
    for (size_t b = share.begin; b < share.end; b++) {
        size_t first = job->first_row + b * job->batch_rows;
        char *at = job->batches[b].text;
        for (size_t row = first; row < sx_min(first + job->batch_rows, job->data->rows); row++)
            at = spell_row(job, row, at);
        job->batches[b].size = (size_t)(at - job->batches[b].text);
    }
}

static sx_status write_batches(FILE *stream, spelling *job, const sx_context *context,
                               sx_error *error) {
    for (; job->first_row < job->data->rows; job->first_row += job->batch_count * job->batch_rows) {
        if (context && context->cancel && *context->cancel)
            return SX_FAIL(error, SX_ERR_CANCELLED, "interrupted");
        sx_team_run(context, (int)job->batch_count, spell_share, job);
        for (const batch *b = job->batches; b < job->batches + job->batch_count; b++)
            if (fwrite(b->text, 1, b->size, stream) != b->size)
                return SX_FAIL(error, SX_ERR_SYSTEM, "cannot write: %s", strerror(errno));
    }
    return SX_OK;
}

static const index_text *spell_indices(size_t dims, sx_arena *arena) {
    index_text *indices = SX_ZEROS(arena, index_text, dims);
    for (size_t j = 0; indices && j < dims; j++)
        indices[j].length = (size_t)snprintf(indices[j].text, INDEX_TEXT, " %zu:", j + 1);
    return indices;
}

sx_status sx_write_rows(FILE *stream, const sx_matrix *data, sx_text_format format,
                        const sx_context *context, sx_error *error) {
    if (format == SX_WRITE_CSV) {
        for (size_t j = 0; j < data->dims; j++)
            fprintf(stream, "x%zu,", j + 1);
        fputs("label\n", stream);
    }
    sx_arena arena = {0};
    size_t team =
        (size_t)sx_data_team(context, (double)(data->rows * data->dims) * SECONDS_A_VALUE);
    spelling job = {.data = data,
                    .indices = format == SX_WRITE_LIBSVM ? spell_indices(data->dims, &arena) : NULL,
                    .batches = SX_NEW(&arena, batch, team),
                    .batch_count = team,
                    .batch_rows = VALUES_A_BATCH / (data->dims + 1) + 1};
    size_t longest_row = data->dims * (INDEX_TEXT + SX_NUMBER_TEXT) + LABEL_TEXT;
    for (size_t b = 0; job.batches && b < team; b++)
        job.batches[b].text = sx_arena_alloc(&arena, job.batch_rows, longest_row);
    sx_status status =
        arena.failed ? SX_OUT_OF_MEMORY(error) : write_batches(stream, &job, context, error);
    sx_arena_free(&arena);
    return status;
}
