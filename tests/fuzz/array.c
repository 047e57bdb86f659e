/* An IDX or NumPy array and its labels, which may also be text. The first byte says where the
 * labels file ends and the array starts. */
#include "reading.h"

static char folder[] = "/tmp/separatrix-fuzz-XXXXXX", images[64], labels[64];

static void remove_files(void) {
    unlink(images);
    unlink(labels);
    rmdir(folder);
}

static void write_file(const char *path, const uint8_t *bytes, size_t size) {
    unlink(path); /* quicker than truncating */
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!*images) {
        require(mkdtemp(folder) && atexit(remove_files) == 0);
        snprintf(images, sizeof images, "%s/images-idx3-ubyte", folder);
        snprintf(labels, sizeof labels, "%s/labels-idx1-ubyte", folder);
    }
    if (size < 2 || bytes[0] > size - 2 || has_large_index(bytes, size))
        return 0;
    sx_read_options options = options_from(bytes[size - 1]);
    options.label = NULL;
    options.labels = bytes[size - 1] & 16 ? NULL : labels;
    write_file(labels, bytes + 1, bytes[0]);
    write_file(images, bytes + 1 + bytes[0], size - 2 - bytes[0]);
    read_both_ways(images, &options);
    return 0;
}
