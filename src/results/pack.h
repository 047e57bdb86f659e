/* A row as bytes, for another process of the same program. */
#ifndef SX_RESULTS_PACK_H
#define SX_RESULTS_PACK_H

#include "results/row.h"

/* Returns the size of the packed row, and writes it if it is at most `capacity`. Empty columns
 * take no room, and lists of samples are left out. */
size_t sx_row_pack(const sx_row *row, void *bytes, size_t capacity);

/* Sets the columns that were not empty, and the status, leaving the others as they are. Their
 * text points into `bytes`. */
void sx_row_unpack(sx_row *row, const void *bytes);

#endif
