/* Numbers to and from text, whatever the locale. */
#ifndef SX_BASE_NUMBER_H
#define SX_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SX_NUMBER_TEXT = 32 };

/* Reads the number that starts at `first`, a leading + allowed, with `point` as the decimal mark.
 * Returns the byte after it, or NULL if there is none. "inf" and "nan" are numbers here. */
const char *sx_scan_double(const char *first, const char *last, char point, double *value);

/* True if the whole string is one finite number. */
bool sx_parse_double(const char *text, double *value);

/* The shortest text that reads back as exactly `value`. Returns its length. */
size_t sx_format_double(double value, char text[SX_NUMBER_TEXT]);

#ifdef __cplusplus
}
#endif

#endif
