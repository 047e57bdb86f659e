/* Reading data files: tables, ARFF, LIBSVM text, NumPy arrays, IDX and folders of images. */
#ifndef SEPARATRIX_READ_H
#define SEPARATRIX_READ_H

#include <stdbool.h>

#include "separatrix/context.h"
#include "separatrix/data.h"
#include "separatrix/error.h"
#include "separatrix/matrix.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { SX_MISSING_ERROR, SX_MISSING_DROP, SX_MISSING_MEAN } sx_missing;
typedef enum { SX_HEADER_AUTO, SX_HEADER_YES, SX_HEADER_NO } sx_header;
/* Auto is minmax for a file and none for generated data. */
typedef enum { SX_SCALE_AUTO, SX_SCALE_NONE, SX_SCALE_MINMAX, SX_SCALE_STANDARD } sx_scale;

/* All zeros is the default, and so is a NULL pointer to one. An empty string counts as NULL. */
typedef struct {
    const char *label;     /* the label column: a name, or a number from 1 */
    const char *positive;  /* alone: this class against the rest */
    const char *negative;  /* with `positive`: these two classes only */
    const char *drop;      /* columns to leave out, as in: 1, 4-6, town, "a,b" */
    const char *delimiter; /* "tab", "semicolon", "comma", "space" or one character */
    const char *encoding;  /* handed to iconv */
    sx_missing missing;
    sx_header header;
    sx_scale scale;
    const char *labels; /* the path of a file with one label for each row */
    const char *keep;   /* columns to use although they look like identifiers; a list, as `drop` */
} sx_read_options;

/* All it takes to read new rows the way the training rows were read. Text is kept byte for byte,
 * so it need not be UTF-8. */
typedef struct {
    size_t dims;
    const char *const *names; /* of each feature's column; NULL if the file had no header */
    const char *label;        /* the label column's name; NULL likewise */

    /* Where things stood in a table, for files that cannot be matched by name. Columns count from
     * 1. For other formats the counts are 0 and `feature_columns` is NULL. */
    size_t column_count, label_column;
    const uint32_t *feature_columns; /* dims values */
    bool counts_from_zero;           /* LIBSVM text whose first feature has index 0 */

    const char *positive, *negative; /* classes 1 and 0, as spelled in the file; never NULL */
    bool one_against_rest;           /* any other label is negative; `negative` is "not POSITIVE" */

    sx_missing missing;
    const double *fill; /* for SX_MISSING_MEAN, dims values in the file's units; otherwise NULL */

    /* x becomes (x - offset) / divisor, or 0 where the divisor is 0. */
    sx_scale scale;                 /* never SX_SCALE_AUTO */
    const double *offset, *divisor; /* dims values each; NULL for SX_SCALE_NONE */

    /* More than two classes, in ascending order. Two classes need only `positive` and `negative`,
     * and leave these 0 and NULL. sx_schema_class_count and sx_schema_class_name cover both. */
    size_t class_count;
    const char *const *class_names;

    /* A column of words becomes adjacent 0/1 features, which share its name and number. This gives
     * each feature's word: "" for a missing value, and NULL for a feature that is a number. It is
     * NULL itself if every feature is a number. */
    const char *const *categories;

    bool
        exact_labels; /* labels that differ in letter case, or as 1.1 and 1.10, are other classes */
} sx_schema;

size_t sx_schema_class_count(const sx_schema *schema);
const char *sx_schema_class_name(const sx_schema *schema, size_t class_id);

/* Owns everything that its accessors return. */
typedef struct sx_dataset sx_dataset;

/* Reads the labelled rows of a file or image folder, scaled and ready to fit. "-" is standard
 * input, and compression is undone. */
sx_status sx_read(const char *path, const sx_read_options *options, const sx_context *context,
                  sx_dataset **dataset, sx_error *error);

/* Reads every row, in file order, with the features, classes and scaling of `schema`, which must
 * outlive the data set. A label that is absent or unknown gives SX_NO_CLASS. Of `options`, the
 * classes and `scale` are ignored, and `missing` overrides the schema's unless it is
 * SX_MISSING_ERROR. */
sx_status sx_read_like(const char *path, const sx_schema *schema, const sx_read_options *options,
                       const sx_context *context, sx_dataset **dataset, sx_error *error);

/* Copies rows that are in memory, with schema->dims features in the file's units, and scales them
 * as `schema` says, which must outlive the data set. NaN is filled if the schema has a `fill`, and
 * is otherwise an error. No row has a class. */
sx_status sx_scale_like(const sx_features *rows, const sx_schema *schema, const sx_context *context,
                        sx_dataset **dataset, sx_error *error);

/* The rows, dense or sparse as suits them, with their class ids. */
const sx_data *sx_dataset_data(const sx_dataset *dataset);

/* The rows as a dense matrix, which for sparse rows is made by the first call; it has no rows if
 * memory is short. y is 0 for a row without a class, and NULL if there are more than two classes.
 */
const sx_matrix *sx_dataset_matrix(const sx_dataset *dataset);
const sx_schema *sx_dataset_schema(const sx_dataset *dataset);

/* False for a row that sx_read_like kept only to hold its place: all its fields are empty, or
 * it lacks a value and SX_MISSING_DROP applies. Its features are zeros and it has no class. */
bool sx_dataset_row_usable(const sx_dataset *dataset, size_t row);

/* One sentence each on what was left out or assumed; NULL past the last. */
const char *sx_dataset_note(const sx_dataset *dataset, size_t index);

void sx_dataset_free(sx_dataset *dataset);

#ifdef __cplusplus
}
#endif

#endif
