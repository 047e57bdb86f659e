/* ARFF, behind a first line that makes sure it is read as such. */
#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0)
        return 0;
    sx_read_options options = options_from(bytes[--size]);
    read_behind("@relation r\n", bytes, size, &options);
    return 0;
}
