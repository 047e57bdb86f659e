/* The small text files of /proc and /sys. Where one is missing, as all are outside Linux, the
 * answer is "unknown" and not an error. */
#ifndef SX_MACHINE_SYSFS_H
#define SX_MACHINE_SYSFS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* As much of a file as fits, without its last newline. False, leaving "", if it is unreadable. */
bool sx_sysfs_text(char *text, size_t size, const char *path_format, ...) SX_PRINTF(3, 4);

/* The number a file starts with, or NaN. */
double sx_sysfs_number(const char *path_format, ...) SX_PRINTF(1, 2);

/* The number that starts a blank-separated word of `text`, counting words from 0, or NaN. */
double sx_word_number(const char *text, int word);

#endif
