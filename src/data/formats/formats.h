/* One reader a format. Each fills the rows it is given, which the caller frees whatever happens. */
#ifndef SX_DATA_FORMATS_FORMATS_H
#define SX_DATA_FORMATS_FORMATS_H

#include <math.h>

#include "data/load.h"
#include "data/source.h"

/* Passes a status on, with the file's name put before the message if it is an error. */
static inline sx_status sx_in_file(const char *name, sx_status status, sx_error *error) {
    if (status != SX_OK)
        sx_error_prefix(error, "%s: ", name);
    return status;
}

/* NULL, or what is wrong with a value or with its absence, to follow it in a message. */
static inline const char *sx_magnitude_fault(double value) {
    return fabs(value) <= SX_MAX_MAGNITUDE ? NULL : "is too large: the limit is 1e100";
}

static inline const char *sx_missing_fault(const sx_request *request) {
    return request->options.missing == SX_MISSING_ERROR
               ? "is a missing value; set missing = drop to leave such rows out, or missing = mean"
               : NULL;
}

/* IDX and NumPy. */
bool sx_is_array(const sx_source *source);
sx_status sx_read_array(const sx_request *request, const sx_source *source, sx_raw_rows *rows,
                        sx_error *error);
/* The labels file that goes with an images file, in the arena; NULL if there is none. */
const char *sx_idx_labels_path(const char *path, sx_arena *arena);

bool sx_is_arff(const sx_source *source);
sx_status sx_read_arff(const sx_request *request, const sx_source *source, sx_raw_rows *rows,
                       sx_error *error);

bool sx_is_libsvm(const sx_source *source);
sx_status sx_read_libsvm(const sx_request *request, const sx_source *source, sx_raw_rows *rows,
                         sx_error *error);

sx_status sx_read_table(const sx_request *request, const sx_source *source, sx_raw_rows *rows,
                        sx_error *error);

bool sx_is_image_name(const char *name);
/* The request's path is a folder of images, or else one image. */
sx_status sx_read_images(const sx_request *request, bool is_folder, sx_raw_rows *rows,
                         sx_error *error);

typedef struct {
    const char *folder;
    char **paths; /* within the folder, sorted by their bytes */
    size_t count, capacity;
    size_t others; /* files that are not images */
    sx_arena arena;
} sx_image_list;

/* The list is to be freed whatever happens. */
sx_status sx_list_images(const char *folder, sx_image_list *list, sx_error *error);
sx_status sx_list_one_image(const char *path, sx_image_list *list, sx_error *error);
void sx_image_list_free(sx_image_list *list);

#endif
