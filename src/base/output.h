/* Files that appear whole or not at all. */
#ifndef SX_BASE_OUTPUT_H
#define SX_BASE_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

typedef struct {
    FILE *stream; /* write here; errors are caught by the commit */
    char *path, *temporary;
    bool replace;
    bool nameless; /* it gets its temporary name only as it is committed */
} sx_output;

/* Refuses, with SX_ERR_INPUT, a path that exists (unless `replace`), is a folder, is locked, or is
 * one of the `inputs` under any name. NULL inputs are passed over. Call it before long work. */
sx_status sx_output_allowed(const char *path, bool replace, const char *const *inputs,
                            size_t input_count, sx_error *error);

/* Makes the folders in `path` up to its last slash. */
sx_status sx_make_parent_folders(const char *path, sx_error *error);

/* True for "-", which is standard output, and for a device or pipe. */
bool sx_output_is_stream(const char *path);

/* Starts a file beside `path`, making missing folders. A stream is written in place. */
sx_status sx_output_open(sx_output *output, const char *path, bool replace, sx_error *error);

/* Flushes to disk and puts the file in place. Ends the output, also on failure. */
sx_status sx_output_commit(sx_output *output, sx_error *error);

/* Ends the output and leaves `path` as it was. Harmless on one that is zeroed or has ended. */
void sx_output_abandon(sx_output *output);

/* For a file that is replaced again and again. `*lock` is a descriptor, or -1, that keeps other
 * writers off until it is closed; a commit moves it to the new file, with no gap. A file that is
 * locked already gives SX_ERR_INPUT. */
sx_status sx_output_lock(const char *path, int *lock, sx_error *error);
sx_status sx_output_commit_locked(sx_output *output, int *lock, sx_error *error);

/* Removes the temporary files that killed writers of `path` have left. Hold its lock. */
void sx_output_remove_leftovers(const char *path);

#endif
