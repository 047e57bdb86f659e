/* LIBSVM text, behind a first line that makes sure it is read as such. The shortcut for decimals
 * is also held to the general parser, on whatever the input starts with. */
#include "base/number.h"
#include "data/decimal.h"
#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    enum { READ_AHEAD = 16 };
    if (size == 0 || has_large_index(bytes, size))
        return 0;
    sx_read_options options = options_from(bytes[--size]);
    options.label = NULL;
    read_behind("1 1:1\n", bytes, size, &options);

    char *text = calloc(size + READ_AHEAD, 1);
    require(text != NULL);
    memcpy(text, bytes, size);
    double quick = 0, general = 0;
    const char *end = sx_quick_decimal(text, '.', &quick);
    require(!end || (sx_scan_double(text, text + size, '.', &general) == end && quick == general));
    free(text);
    return 0;
}
