#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void sx_error_set(sx_error *error, sx_status status, const char *format, ...) {
    if (!error)
        return;
    sx_error raised = {.status = status}; /* a copy, since an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raised.message, sizeof raised.message, format, arguments);
    va_end(arguments);
    *error = raised;
}

void sx_error_prefix(sx_error *error, const char *format, ...) {
    if (!error)
        return;
    char prefix[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    sx_error_set(error, error->status, "%s%s", prefix, error->message);
}
