// The project's only C++: the exact, locale-free conversions have no C interface.
#include "base/number.h"

#include <charconv>
#include <cmath>
#include <cstring>
#include <fast_float/fast_float.h>

const char *sx_scan_double(const char *first, const char *last, char point, double *value) {
    if (last - first > 1 && first[0] == '+' && first[1] != '-')
        first++;
    fast_float::parse_options options{fast_float::chars_format::general, point};
    auto parsed = fast_float::from_chars_advanced(first, last, *value, options);
    return parsed.ec == std::errc::invalid_argument ? nullptr : parsed.ptr;
}

bool sx_parse_double(const char *text, double *value) {
    const char *last = text + std::strlen(text);
    return sx_scan_double(text, last, '.', value) == last && std::isfinite(*value);
}

size_t sx_format_double(double value, char text[SX_NUMBER_TEXT]) {
    bool plain = value == 0 || (std::fabs(value) >= 1e-4 && std::fabs(value) < 1e16);
    auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
    char *end = std::to_chars(text, text + SX_NUMBER_TEXT - 1, value, format).ptr;
    *end = '\0';
    return static_cast<size_t>(end - text);
}
