#include "machine/sysfs.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"

SX_PRINTF(3, 0)
static bool read_text(char *text, size_t size, const char *path_format, va_list arguments) {
    text[0] = '\0';
    char path[PATH_MAX];
    if (vsnprintf(path, sizeof path, path_format, arguments) >= (int)sizeof path)
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t length = read(file, text, size - 1);
    close(file);
    if (length <= 0)
        return false;
    text[text[length - 1] == '\n' ? length - 1 : length] = '\0';
    return true;
}

bool sx_sysfs_text(char *text, size_t size, const char *path_format, ...) {
    va_list arguments;
    va_start(arguments, path_format);
    bool found = read_text(text, size, path_format, arguments);
    va_end(arguments);
    return found;
}

double sx_sysfs_number(const char *path_format, ...) {
    char text[SX_NUMBER_TEXT];
    va_list arguments;
    va_start(arguments, path_format);
    read_text(text, sizeof text, path_format, arguments);
    va_end(arguments);
    return sx_word_number(text, 0);
}

double sx_word_number(const char *text, int word) {
    for (; word > 0; word--) {
        text += strcspn(text, " ");
        text += strspn(text, " ");
    }
    double value;
    return sx_scan_double(text, text + strlen(text), '.', &value) ? value : (double)NAN;
}
