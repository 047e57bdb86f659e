/* Labelled rows as text that reads back exactly. */
#ifndef SX_DATA_WRITE_H
#define SX_DATA_WRITE_H

#include <stdio.h>

#include "separatrix/context.h"
#include "separatrix/data.h"
#include "separatrix/error.h"

typedef enum { SX_WRITE_CSV, SX_WRITE_LIBSVM } sx_text_format;

/* CSV has the header x1,...,xd,label. The two classes are written as 1 and -1. */
sx_status sx_write_rows(FILE *stream, const sx_data *data, sx_text_format format,
                        const sx_context *context, sx_error *error);

#endif
