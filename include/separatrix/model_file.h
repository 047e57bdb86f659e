/* Saving a model, with all it takes to read and label new rows, and opening it again. */
#ifndef SEPARATRIX_MODEL_FILE_H
#define SEPARATRIX_MODEL_FILE_H

#include "separatrix/fit.h"
#include "separatrix/read.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The file appears whole or not at all, and an existing one is kept unless `replace` is set. "-"
 * is standard output. A NULL schema stands for unnamed, unscaled features and labels 1 and -1. */
sx_status sx_model_save(const char *path, const sx_model *model, const sx_schema *schema,
                        bool replace, sx_error *error);

/* Gives back the same bits on any machine; the caller frees both. `schema` may be NULL. "-" is
 * standard input, and gzip is undone. A file that is damaged, cut short or from a newer version
 * gives SX_ERR_INPUT. */
sx_status sx_model_load(const char *path, sx_model **model, sx_schema **schema, sx_error *error);

/* Only for a schema from sx_model_load. */
void sx_schema_free(sx_schema *schema);

#ifdef __cplusplus
}
#endif

#endif
