/* The layout of a model file, shared by its writer and its reader:
 *
 *     separatrix model 2
 *     lines "key value" in any order, then an empty line
 *     the strings, each ending in a zero byte: positive, negative, label, the features' names, the
 *         classes' names, and the features' categories ("=" and the word, or empty for a number)
 *     the arrays of sx_model_arrays, little-endian
 *     sx_model_checksum, in 8 bytes
 *
 * The header is text so that `head` shows what a model is; the numbers are binary so that they
 * come back exactly, at the speed of a copy. docs/model-file.md describes it for users.
 *
 * A key that is absent has its value in sx_model_header_defaults, and a key that is unknown is
 * refused. So a new key needs no new version, provided that its default means what files meant
 * before. Format 1 is this format with fewer keys, and without the arrays of `has_fits`. */
#ifndef SX_MODEL_FILE_FORMAT_H
#define SX_MODEL_FILE_FORMAT_H

#include "model/model.h"
#include "model/params_text.h"
#include "separatrix/read.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(size_t) == 8,
               "arrays are copied as they are");

#define SX_MODEL_MAGIC "separatrix model "
enum { SX_MODEL_VERSION = 2 };

typedef struct {
    sx_params params; /* first, so that sx_params_members describes a header too */
    uint64_t dims, class_count, support_count, sparse_values;
    sx_stop stop; /* for people: the fits' records say the same */
    double bias;  /* the only one, unless `has_fits` */
    uint64_t column_count, label_column;
    bool sparse, has_fits, has_label, has_names, has_categories, has_columns, has_fill;
    bool counts_from_zero, one_against_rest, exact_labels;
    sx_missing missing;
    sx_scale scale;
} sx_model_header;

/* The keys other than the parameters. */
extern const sx_named_member sx_model_keys[];
extern const sx_model_header sx_model_header_defaults;

enum { SX_MODEL_ARRAYS = 14 };

/* An array that this model lacks has no bytes. */
typedef struct {
    const void *start;
    size_t bytes;
    bool reals;
} sx_model_array;

/* In the order of the file. */
void sx_model_arrays(const sx_model_header *header, const sx_model *model, const sx_schema *schema,
                     sx_model_array arrays[SX_MODEL_ARRAYS]);

/* Of the header and strings, then of each array. */
uint64_t sx_model_checksum(const char *text, size_t size,
                           const sx_model_array arrays[SX_MODEL_ARRAYS]);

#endif
