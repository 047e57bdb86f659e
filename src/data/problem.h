/* From data settings to rows that are ready to fit. */
#ifndef SX_DATA_PROBLEM_H
#define SX_DATA_PROBLEM_H

#include "data/notes.h"
#include "data/settings.h"
#include "data/storage.h"

/* How the data was read, for a summary. Its text, like the schema's, is the user's own bytes. */
typedef struct {
    const char *format; /* such as "comma-separated table with a header", or "gaussian" */
    size_t rows;        /* in the file, whether used or not */
    sx_notes notes;     /* whatever was left out or assumed */

    /* The settings that would undo what a table's values decided; NULL where they decided nothing.
     * Only sx_load gives them. */
    const char *last_column; /* as `label`, where another column was chosen */
    const char *unused; /* as `keep`: the identifiers, and other columns that are no features */
} sx_reading;

/* Owns all it points to. All zeros is an empty problem. */
typedef struct {
    /* Scaled, all dense or all sparse, and without weights. `testing` may have no rows. */
    sx_data training, testing;
    size_t nonzeros;            /* of `training` */
    const uint32_t *train_rows; /* each training row's place among the data's rows, from 0 */

    /* The rows without a label, scaled, in file order. One that lacks a value under
     * `missing = drop` keeps its place, as zeros, and is marked unusable. */
    sx_data unlabelled;
    const bool *unusable; /* one flag for each unlabelled row */

    sx_schema schema;
    sx_reading reading;
    uint64_t data_hash;    /* of `training` and `testing`, as the solver sees them */
    double bayes_accuracy; /* NaN unless generated */
    double margin;         /* half the empty slab's width; NaN unless the data is `margin`,
                              without noise or scaling */
    double update_bound;   /* PLA's (R / margin)^2 from a zero start; NaN where `margin` is */

    sx_arena arena;
    sx_storage parts[3]; /* behind the training, test and unlabelled rows */
    double *scaling;     /* behind the schema's fill, offset and divisor */
} sx_problem;

/* Keeps the small files last read, so that further seeds and folds cost no reading. It is for
 * one thread at a time, and no problem points into it. NULL without memory. */
typedef struct sx_data_cache sx_data_cache;
sx_data_cache *sx_data_cache_new(void);
void sx_data_cache_free(sx_data_cache *cache);

/* Generates or reads, subsamples, splits, fills and scales. `cache` and `context` may be NULL.
 * Data that would not fit gives SX_ERR_MEMORY. After a failure there is nothing to free. */
sx_status sx_problem_prepare(const sx_data_settings *settings, sx_data_cache *cache,
                             const sx_context *context, sx_problem *problem, sx_error *error);

/* The same without `data_hash`, which takes a pass over the values and can be added later. */
sx_status sx_problem_prepare_unhashed(const sx_data_settings *settings, sx_data_cache *cache,
                                      const sx_context *context, sx_problem *problem,
                                      sx_error *error);

sx_status sx_problem_hash(sx_problem *problem, const sx_context *context, sx_error *error);

void sx_problem_free(sx_problem *problem);

typedef struct {
    size_t train_rows, test_rows, dims, classes;
    size_t bytes; /* that the training and test rows take, roughly */
} sx_shape;

/* The shape that sx_problem_prepare would give, or its error. It is arithmetic for generated data;
 * a file is read, once if there is a cache, but not copied or scaled. */
sx_status sx_problem_shape(const sx_data_settings *settings, sx_data_cache *cache,
                           const sx_context *context, sx_shape *shape, sx_error *error);

/* A hash of the bytes behind a path, whatever it is called: a file, an IDX pair, or a folder's
 * images with their names in it. "-" and pipes, which can be read only once, are refused. */
sx_status sx_content_hash(const char *path, uint64_t *hash, sx_error *error);

/* A number that differs once any of those files has been written to or replaced. It reads none of
 * them, and is 0 for a path that cannot be hashed, or without memory. */
uint64_t sx_content_stamp(const char *path);

#endif
