/* From labels as they are written to +1, -1 and "no label". */
#ifndef SX_DATA_CLASSES_H
#define SX_DATA_CLASSES_H

#include "data/load.h"
#include "data/spellings.h"

/* Sets y from a spelling id a row, and for training the schema's classes too. Unless every row is
 * to be predicted, it then removes those that cannot be used, with notes that count them. x may
 * still be NULL, if no value is missing. Messages do not name the file. */
sx_status sx_classify(const sx_request *request, const sx_spellings *spellings,
                      const sx_spelling_id *ids, sx_raw_rows *rows, sx_error *error);

#endif
