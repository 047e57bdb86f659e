/* Undoing gzip, bzip2, xz and zstd, and taking the one file out of a zip or tar archive. */
#ifndef SX_DATA_UNPACK_H
#define SX_DATA_UNPACK_H

#include "data/buffer.h"

enum { SX_PACKED_HEAD = 265 }; /* tar's mark ends here */

/* By the first SX_PACKED_HEAD bytes. */
bool sx_is_packed(const char *head);

/* Unpacks the bytes in `head`, and the rest of `file` after them. It stops as soon as `into`
 * refuses more, so an archive that expands without end is never read to its end. */
sx_status sx_unpack(const sx_buffer *head, int file, sx_buffer *into, sx_error *error);

/* read(), which goes on after a signal. */
ptrdiff_t sx_read_some(int file, char *bytes, size_t size);

#endif
