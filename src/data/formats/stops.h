/* The places where fields end, one after the other, found a block of text at a time. */
#ifndef SX_DATA_FORMATS_STOPS_H
#define SX_DATA_FORMATS_STOPS_H

#include "base/arena.h"
#include "data/source.h"
#include "kernels/lines.h"

enum { SX_STOPS_BLOCK = 4096 };

typedef struct {
    const uint16_t *next, *end; /* among the places */
    const char *block, *unread, *text_end;
    char delimiter;
    uint16_t places[SX_STOPS_BLOCK + SX_SPARE_STOPS];
} sx_stops;

static inline void sx_stops_start(sx_stops *stops, const sx_source *source, const char *at,
                                  char delimiter) {
    stops->next = stops->end = stops->places;
    stops->block = stops->unread = at;
    stops->text_end = source->end;
    stops->delimiter = delimiter;
}

/* The zero after the text is the last stop: ask for none beyond it. */
static inline const char *sx_stops_next(sx_stops *stops) {
    while (__builtin_expect(stops->next == stops->end, 0)) {
        size_t size = sx_min(SX_STOPS_BLOCK, (size_t)(stops->text_end - stops->unread) + 1);
        stops->block = stops->unread;
        stops->unread += size;
        stops->next = stops->places;
        stops->end =
            stops->places +
            sx_lines_for(SX_ISA_AUTO)->stops(stops->block, size, stops->delimiter, stops->places);
    }
    return stops->block + *stops->next++;
}

/* Passes over the stops before `at`, which must lie beyond all that were returned. */
static inline void sx_stops_skip_to(sx_stops *stops, const char *at) {
    while (stops->next < stops->end && stops->block + *stops->next < at)
        stops->next++;
    if (stops->unread < at)
        stops->unread = at;
}

#endif
