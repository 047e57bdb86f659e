#include "data/load.h"

#include "data/problem.h"

sx_status sx_content_hash(const char *path, uint64_t *hash, sx_error *error) {
    *hash = 0;
    return SX_FAIL(error, SX_ERR_UNSUPPORTED, "%s: data files cannot be read yet", path);
}

sx_status sx_load(const sx_request *request, sx_rows *rows, sx_error *error) {
    *rows = (sx_rows){0};
    return SX_FAIL(error, SX_ERR_UNSUPPORTED, "%s: data files cannot be read yet", request->path);
}
