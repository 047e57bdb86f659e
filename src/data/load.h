/* Reading a path, whatever its format. */
#ifndef SX_DATA_LOAD_H
#define SX_DATA_LOAD_H

#include "data/rows.h"

typedef enum {
    SX_TO_TRAIN,  /* the file defines the features and the classes */
    SX_TO_TEST,   /* a schema does; rows that cannot be scored are removed */
    SX_TO_PREDICT /* a schema does; every row stays */
} sx_intent;

typedef struct {
    const char *path;
    sx_intent intent;
    sx_read_options options;
    const sx_schema *schema; /* NULL for training */
    const sx_context *context;
    bool in_order; /* a table's columns are in the schema's order, whatever their values suggest */
    struct {
        uint64_t data, labels;
    } contents; /* what sx_content_hash gave for the two files, or 0 */
} sx_request;

/* Fills `rows`, which the caller frees, also after a failure. Rows for training hold every class,
 * and no labelled row lacks a value under SX_MISSING_DROP. */
sx_status sx_load(const sx_request *request, sx_raw_rows *rows, sx_error *error);

/* For readers: records that so many values are missing. */
void sx_note_missing(const sx_request *request, size_t count, sx_raw_rows *rows);

#endif
