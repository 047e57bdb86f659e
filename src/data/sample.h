/* The first records of a table, kept so that its layout can be worked out from them. */
#ifndef SX_DATA_SAMPLE_H
#define SX_DATA_SAMPLE_H

#include <stdint.h>

#include "base/arena.h"
#include "data/records.h"

typedef enum {
    SX_EMPTY,
    SX_ABSENT, /* ?, NA and the like */
    SX_NUMBER,
    SX_FORMATTED, /* no number, but no name either: (1.5), 12%, #DIV/0! */
    SX_WORD
} sx_field_kind;

typedef struct {
    const char *start, *next; /* in the source: the record, and what follows it */
    const sx_field *fields;
    const uint8_t *kinds; /* an sx_field_kind for each field */
    size_t count;
    size_t width;          /* the count without empty fields at the end */
    size_t numbers, words; /* fields of these kinds; formatted ones count as numbers */
} sx_sampled;

typedef struct {
    sx_sampled *records;
    size_t count;
} sx_sample;

/* Takes a few hundred records from dialect->start on, or fewer if they are long, into the arena. A
 * broken record ends the sample, and is an error only among the first two. */
sx_status sx_sample_take(const sx_source *source, const sx_dialect *dialect, sx_arena *arena,
                         sx_sample *sample, sx_error *error);

/* Whether a later record has the same word in this column. */
bool sx_sample_recurs(const sx_sample *sample, const sx_sampled *record, size_t column);

/* Whether a line is indented over the row's name, or to end where the row does, as pandas writes a
 * header beside row names. */
bool sx_sample_aligned(const sx_sampled *header, const sx_sampled *row);

/* The "kg" of "2567 kg" or "2567kg", or NULL. The field must be terminated. */
const char *sx_unit_of(sx_field field);

/* A number may have either decimal mark here. */
sx_field_kind sx_field_kind_of(sx_field field);

/* "label", "class" or "target", and "id", in any letter case. */
bool sx_is_label_name(const char *name);
bool sx_is_id_name(const char *name);

#endif
