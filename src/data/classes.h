/* From labels as they are written to class ids. */
#ifndef SX_DATA_CLASSES_H
#define SX_DATA_CLASSES_H

#include "data/load.h"
#include "data/spellings.h"

/* Sets the rows' classes from a spelling id a row, and for training the schema's classes too.
 * Unless every row is to be predicted, it then removes those that cannot be used, with notes that
 * count them. The values may still be NULL, if none is missing. A file of labels takes the place of
 * the spellings, which are NULL if no row has a label. Messages do not name the data file. */
sx_status sx_classify(const sx_request *request, const sx_spellings *spellings,
                      const sx_spelling_id *ids, sx_raw_rows *rows, sx_error *error);

/* The class that a label names, or SX_NO_CLASS. The "rest" of one against the rest has no name. */
int32_t sx_find_class(const sx_schema *schema, sx_field label);

/* Whether the label is the setting `positive` or `negative`. */
bool sx_is_chosen_class(const sx_read_options *options, sx_field label);

#endif
