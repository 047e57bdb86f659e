/* Saving a model, with all it takes to read and label new rows, and opening it again. */
#ifndef SEPARATRIX_MODEL_FILE_H
#define SEPARATRIX_MODEL_FILE_H

#include "separatrix/fit.h"
#include "separatrix/read.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The file appears whole or not at all, and an existing one is kept unless `replace` is set. "-"
 * is standard output. A NULL schema stands for unnamed, unscaled features, and classes named -1 and
 * 1, or 0, 1, 2 ... if there are more. A schema made by hand needs only `dims` and the classes'
 * names: `positive` and `negative`, or `class_count` and `class_names`. */
sx_status sx_model_save(const char *path, const sx_model *model, const sx_schema *schema,
                        bool replace, sx_error *error);

/* Gives back the same bits on any machine; the caller frees both. `schema` may be NULL. "-" is
 * standard input, and compression is undone. A file that is damaged, cut short or from a newer
 * version gives SX_ERR_INPUT. */
sx_status sx_model_load(const char *path, sx_model **model, sx_schema **schema, sx_error *error);

/* The same two, for the bytes of a file in memory. The caller gives `*bytes` to sx_bytes_free. */
sx_status sx_model_to_bytes(const sx_model *model, const sx_schema *schema, void **bytes,
                            size_t *size, sx_error *error);
sx_status sx_model_from_bytes(const void *bytes, size_t size, sx_model **model, sx_schema **schema,
                              sx_error *error);
void sx_bytes_free(void *bytes);

/* Only for a schema that was loaded with a model. */
void sx_schema_free(sx_schema *schema);

#ifdef __cplusplus
}
#endif

#endif
