/* Raising and passing on errors. */
#ifndef SX_BASE_ERROR_H
#define SX_BASE_ERROR_H

#include "separatrix/error.h"

#define SX_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define SX_COUNT(array) (sizeof(array) / sizeof((array)[0]))

void sx_error_set(sx_error *error, sx_status status, const char *format, ...) SX_PRINTF(3, 4);

/* Puts context, such as "means.cfg:3: ", in front of the message. */
void sx_error_prefix(sx_error *error, const char *format, ...) SX_PRINTF(2, 3);

/* Fills `error` and yields `status`. A macro, so that compilers see which status is returned. */
#define SX_FAIL(error, status, ...) (sx_error_set(error, status, __VA_ARGS__), (sx_status)(status))
#define SX_OUT_OF_MEMORY(error) SX_FAIL(error, SX_ERR_MEMORY, "out of memory")

/* Returns from the calling function unless `call` gives SX_OK. */
#define SX_TRY(call)               \
    do {                           \
        sx_status tried_ = (call); \
        if (tried_ != SX_OK)       \
            return tried_;         \
    } while (0)

#endif
