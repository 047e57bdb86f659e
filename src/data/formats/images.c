/* Images, one row each. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "data/classes.h"
#include "data/formats/formats.h"
#include "data/formats/picture.h"
#include "machine/team.h"

#define SECONDS_AN_IMAGE 20e-6

typedef struct {
    const sx_image_list *list;
    sx_raw_rows *rows;
    int width, height;  /* of the first image */
    sx_error *failures; /* one a thread */
} decoding;

static sx_field label_of(const char *path) {
    const char *slash = strchr(path, '/');
    return sx_field_trimmed(
        (sx_field){path, slash ? (size_t)(slash - path) : strcspn(path, "_-.")});
}

static sx_status classify(const sx_request *request, const sx_image_list *list,
                          sx_spellings *spellings, sx_raw_rows *rows, sx_error *error) {
    sx_spelling_id *ids = SX_NEW(&spellings->arena, sx_spelling_id, list->count);
    if (!ids)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < list->count; i++)
        SX_TRY(sx_spellings_add(spellings, label_of(list->paths[i]), 1, &ids[i], error));
    rows->x.rows = list->count;
    return sx_classify(request, spellings, ids, rows, error);
}

static const char *path_of(const decoding *job, size_t row) {
    return job->list->paths[job->rows->origin ? job->rows->origin[row] : row];
}

static sx_status decode(const decoding *job, size_t row, sx_picture *picture, sx_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", job->list->folder, path_of(job, row));
    sx_source source;
    SX_TRY(sx_source_open(&source, path, error));
    sx_status status = sx_picture_decode(&source, picture, error);
    sx_source_close(&source);
    return status;
}

static sx_status fill_row(const decoding *job, size_t row, sx_error *error) {
    sx_picture picture;
    SX_TRY(decode(job, row, &picture, error));
    bool fits = picture.width == job->width && picture.height == job->height;
    double *x = job->rows->x.values + row * job->rows->x.dims;
    for (size_t j = 0, dims = fits ? job->rows->x.dims : 0; j < dims; j++)
        x[j] = picture.grey[j];
    free(picture.grey);
    if (!fits)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s: %s has %d x %d pixels, but %s has %d x %d; all must be one size",
                       job->list->folder, path_of(job, row), picture.width, picture.height,
                       path_of(job, 0), job->width, job->height);
    return SX_OK;
}

static void fill_share(void *work, sx_member me) {
    const decoding *job = work;
    sx_span share = sx_team_share(me, job->rows->x.rows, 1);
    for (size_t row = share.begin; row < share.end; row++)
        if (fill_row(job, row, &job->failures[me.rank]) != SX_OK)
            return;
}

static sx_status read_listed(const sx_request *request, sx_image_list *list, sx_raw_rows *rows,
                             sx_error *error) {
    sx_spellings spellings = {0};
    sx_status status = classify(request, list, &spellings, rows, error);
    sx_spellings_free(&spellings);
    SX_TRY(sx_in_file(request->path, status, error));

    decoding job = {list, rows, 0, 0, NULL};
    sx_picture first;
    SX_TRY(decode(&job, 0, &first, error));
    free(first.grey);
    job.width = first.width;
    job.height = first.height;
    rows->x.dims = (size_t)first.width * (size_t)first.height;
    SX_TRY(sx_storage_allocate(&rows->x, request->path, SX_DENSE, 0, error));
    int team = sx_data_team(request->context, (double)rows->x.rows * SECONDS_AN_IMAGE);
    job.failures = SX_ZEROS(&list->arena, sx_error, (size_t)team);
    if (!job.failures)
        return SX_OUT_OF_MEMORY(error);
    sx_team_run(request->context, team, fill_share, &job);
    for (const sx_error *failure = job.failures; failure < job.failures + team; failure++)
        if (failure->status != SX_OK)
            return SX_FAIL(error, failure->status, "%s", failure->message);

    rows->reading.format =
        sx_arena_printf(&rows->arena, "folder of %d x %d images", job.width, job.height);
    if (list->others)
        SX_ROWS_NOTE(rows, "left out %zu file%s without a BMP, PNG or JPEG name", list->others,
                     sx_plural(list->others));
    return SX_OK;
}

sx_status sx_read_images(const sx_request *request, bool is_folder, sx_raw_rows *rows,
                         sx_error *error) {
    sx_image_list list;
    sx_status status = is_folder ? sx_list_images(request->path, &list, error)
                                 : sx_list_one_image(request->path, &list, error);
    if (status == SX_OK)
        status = read_listed(request, &list, rows, error);
    sx_image_list_free(&list);
    return status;
}
