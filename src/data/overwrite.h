/* Keeping outputs off the data. */
#ifndef SX_DATA_OVERWRITE_H
#define SX_DATA_OVERWRITE_H

#include "base/error.h"

/* Refuses an `output` that is the file at `data`, or is read with it: an IDX file's labels, or a
 * folder's images. `data` may be NULL. */
sx_status sx_refuse_overwriting_data(const char *output, const char *data, sx_error *error);

#endif
