/* Content hashes (XXH3). */
#ifndef SX_BASE_HASH_H
#define SX_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

enum { SX_HASH_TEXT = 18 };

/* Chain by passing one hash as the next call's `previous`; start from 0. */
uint64_t sx_hash(uint64_t previous, const void *bytes, size_t size);

/* Writes "h" and 16 hex digits: the letter keeps spreadsheets from reading a number. */
char *sx_hash_text(uint64_t hash, char text[SX_HASH_TEXT]);

#endif
