#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

uint64_t sx_hash(uint64_t previous, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, previous);
}

char *sx_hash_text(uint64_t hash, char text[SX_HASH_TEXT]) {
    snprintf(text, SX_HASH_TEXT, "h%016" PRIx64, hash);
    return text;
}
