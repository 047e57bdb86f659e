/* Tables. The first half of the input also trains a schema that the second is matched against. */
#include "reading.h"

static void read_against_other(const uint8_t *bytes, size_t size, const sx_read_options *options) {
    sx_dataset *training = NULL, *other = NULL;
    size_t half = size / 2;
    if (sx_read(input_file(bytes, half), options, NULL, &training, NULL) == SX_OK)
        (void)sx_read_like(input_file(bytes + half, size - half), sx_dataset_schema(training), NULL,
                           NULL, &other, NULL);
    sx_dataset_free(other);
    sx_dataset_free(training);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0 || has_large_index(bytes, size))
        return 0;
    sx_read_options options = options_from(bytes[--size]);
    read_both_ways(input_file(bytes, size), &options);
    read_against_other(bytes, size, &options);
    return 0;
}
