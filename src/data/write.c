/* Threads spell out a batch of rows each, and the caller's thread writes the batches in order. */
#include "data/write.h"

#include <errno.h>
#include <string.h>

#include "base/number.h"
#include "data/storage.h"
#include "data/view.h"

enum { VALUES_A_BATCH = 32 << 10, INDEX_TEXT = 16, LABEL_TEXT = 4 };
#define SECONDS_A_VALUE 60e-9

typedef struct {
    char *text;
    size_t size;
} batch;

typedef struct {
    sx_view rows;
    const int32_t *classes;
    sx_text_format format;
    batch *batches;
    size_t batch_count, batch_rows, first_row;
} writing;

static char *spell_label(char *at, int32_t class_id) {
    *at = '-';
    at += !class_id;
    *at = '1';
    return at + 1;
}

static char *spell_pair(char *at, size_t column, double value) {
    *at++ = ' ';
    for (size_t rest = column + 1; rest; rest /= 10)
        at++;
    char *digit = at;
    for (size_t rest = column + 1; rest; rest /= 10)
        *--digit = (char)('0' + rest % 10);
    *at++ = ':';
    return at + sx_format_double(value, at);
}

/* Dense rows have no columns. */
static sx_sparse_row stored_row(const sx_view *rows, size_t row) {
    return sx_view_is_sparse(rows)
               ? sx_view_sparse_row(rows, row)
               : (sx_sparse_row){sx_view_dense_row(rows, row), NULL, rows->dims};
}

/* The first row ends with the last feature, even as a zero, so that a reader finds the width. */
static char *spell_libsvm(const writing *job, size_t row, char *at) {
    sx_sparse_row x = stored_row(&job->rows, row);
    size_t column = SIZE_MAX;
    at = spell_label(at, job->classes[row]);
    for (size_t k = 0; k < x.count; k++) {
        column = x.columns ? x.columns[k] : k;
        at = spell_pair(at, column, x.values[k]);
    }
    return row == 0 && column != job->rows.dims - 1 ? spell_pair(at, job->rows.dims - 1, 0) : at;
}

static char *spell_csv(const writing *job, size_t row, char *at) {
    sx_sparse_row x = stored_row(&job->rows, row);
    for (size_t j = 0, k = 0; j < job->rows.dims; j++) {
        if (!x.columns || (k < x.count && x.columns[k] == j))
            at += sx_format_double(x.values[k++], at);
        else
            *at++ = '0';
        *at++ = ',';
    }
    return spell_label(at, job->classes[row]);
}

static void spell_share(void *work, sx_member me) {
    const writing *job = work;
    sx_span share = sx_team_share(me, job->batch_count, 1);
    for (size_t b = share.begin; b < share.end; b++) {
        size_t first = job->first_row + b * job->batch_rows;
        char *at = job->batches[b].text;
        for (size_t row = first; row < sx_min(first + job->batch_rows, job->rows.rows); row++) {
            at = job->format == SX_WRITE_CSV ? spell_csv(job, row, at) : spell_libsvm(job, row, at);
            *at++ = '\n';
        }
        job->batches[b].size = (size_t)(at - job->batches[b].text);
    }
}

static sx_status write_batches(FILE *stream, writing *job, const sx_context *context,
                               sx_error *error) {
    for (; job->first_row < job->rows.rows; job->first_row += job->batch_count * job->batch_rows) {
        if (context && context->cancel && *context->cancel)
            return SX_FAIL(error, SX_ERR_CANCELLED, "interrupted");
        sx_team_run(context, (int)job->batch_count, spell_share, job);
        for (const batch *b = job->batches; b < job->batches + job->batch_count; b++)
            if (fwrite(b->text, 1, b->size, stream) != b->size)
                return SX_FAIL(error, SX_ERR_SYSTEM, "cannot write: %s", strerror(errno));
    }
    return SX_OK;
}

sx_status sx_write_rows(FILE *stream, const sx_data *data, sx_text_format format,
                        const sx_context *context, sx_error *error) {
    sx_view rows = sx_view_of_features(&data->x);
    size_t widest = 0; /* the most values that a row has in the text */
    for (size_t i = 0; format == SX_WRITE_LIBSVM && i < rows.rows; i++)
        widest = sx_max(widest, stored_row(&rows, i).count + 1);
    if (format == SX_WRITE_CSV) {
        SX_TRY(sx_storage_check("a CSV file of this data", 0, rows.dims, SX_DENSE, 0, error));
        widest = rows.dims;
        for (size_t j = 0; j < rows.dims; j++)
            fprintf(stream, "x%zu,", j + 1);
        fputs("label\n", stream);
    }
    sx_arena arena = {0};
    size_t team = (size_t)sx_data_team(context, (double)(rows.rows * widest) * SECONDS_A_VALUE);
    writing job = {.rows = rows,
                   .classes = data->classes,
                   .format = format,
                   .batches = SX_NEW(&arena, batch, team),
                   .batch_count = team,
                   .batch_rows = VALUES_A_BATCH / (widest + 1) + 1};
    size_t longest_row = widest * (INDEX_TEXT + SX_NUMBER_TEXT) + LABEL_TEXT;
    for (size_t b = 0; job.batches && b < team; b++)
        job.batches[b].text = sx_arena_alloc(&arena, job.batch_rows, longest_row);
    sx_status status =
        arena.failed ? SX_OUT_OF_MEMORY(error) : write_batches(stream, &job, context, error);
    sx_arena_free(&arena);
    return status;
}
