/* The hash that shows two fits to have had the same data, however each stored it. */
#ifndef SX_DATA_DATA_HASH_H
#define SX_DATA_DATA_HASH_H

#include "data/storage.h"

/* Continues `*hash` with the rows and their class ids. */
sx_status sx_data_hash(const sx_storage *x, const int32_t *classes, size_t class_count,
                       const sx_context *context, uint64_t *hash, sx_error *error);

#endif
