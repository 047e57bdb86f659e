/* The layout of a model file, shared by its writer and its reader:
 *
 *     separatrix model 1
 *     a line "key value" for each of sx_model_keys, then an empty line
 *     the strings, each ending in a zero byte: positive, negative, label, the features' names
 *     the arrays of sx_model_arrays, little-endian
 *     sx_model_checksum, in 8 bytes
 *
 * The header is text so that `head` shows what a model is; the numbers are binary so that they
 * come back exactly, at the speed of a copy. docs/training.md describes it for users. */
#ifndef SX_MODEL_FILE_FORMAT_H
#define SX_MODEL_FILE_FORMAT_H

#include "model/model.h"
#include "separatrix/read.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays are copied as they are");

#define SX_MODEL_MAGIC "separatrix model "
enum { SX_MODEL_VERSION = 1 };

typedef struct {
    sx_params params;
    uint64_t dims, support_count;
    double bias;
    uint64_t column_count, label_column;
    bool has_label, has_names, has_columns, has_fill;
    bool counts_from_zero, one_against_rest;
    sx_missing missing;
    sx_scale scale;
} sx_model_header;

typedef enum { SX_KEY_WHOLE, SX_KEY_INT, SX_KEY_REAL, SX_KEY_FLAG, SX_KEY_WORD } sx_key_type;

typedef struct {
    const char *name;
    sx_key_type type;
    size_t offset;                     /* in sx_model_header */
    const char *(*word)(size_t value); /* an enum's spelling; NULL past the last */
} sx_model_key;

extern const sx_model_key sx_model_keys[];
extern const size_t sx_model_key_count;

enum { SX_MODEL_ARRAYS = 8 };

/* An array that this model lacks has no bytes. */
typedef struct {
    const void *start;
    size_t bytes;
    bool reals;
} sx_model_array;

/* In the order of the file. */
void sx_model_arrays(const sx_model *model, const sx_schema *schema,
                     sx_model_array arrays[SX_MODEL_ARRAYS]);

/* Of the header and strings, then of each array. */
uint64_t sx_model_checksum(const char *text, size_t size,
                           const sx_model_array arrays[SX_MODEL_ARRAYS]);

#endif
