/* A file of labels: text with one a line, or a NumPy or IDX array. */
#ifndef SX_DATA_LABELS_H
#define SX_DATA_LABELS_H

#include "data/load.h"
#include "data/spellings.h"

/* Reads the request's `labels`, which must be `count`, and writes an id for each. */
sx_status sx_read_labels(const sx_request *request, size_t count, sx_spellings *spellings,
                         sx_spelling_id *ids, sx_error *error);

#endif
