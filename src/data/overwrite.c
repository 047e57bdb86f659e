#include "data/overwrite.h"

#include <unistd.h>

#include "base/output.h"
#include "data/formats/formats.h"

sx_status sx_refuse_overwriting_data(const char *output, const char *data, sx_error *error) {
    if (!data || access(output, F_OK) != 0)
        return SX_OK;
    sx_image_list images;
    sx_status listed = sx_list_images(data, &images, NULL);
    const char **inputs = SX_NEW(&images.arena, const char *, images.count + 2);
    size_t count = 0;
    if (inputs) {
        inputs[count++] = data;
        inputs[count++] = sx_idx_labels_path(data, &images.arena);
        for (size_t i = 0; listed == SX_OK && i < images.count; i++)
            inputs[count++] = sx_arena_printf(&images.arena, "%s/%s", data, images.paths[i]);
    }
    sx_status status = sx_output_allowed(output, true, inputs, count, error);
    if (images.arena.failed || listed == SX_ERR_MEMORY)
        status = SX_OUT_OF_MEMORY(error);
    sx_image_list_free(&images);
    return status;
}
