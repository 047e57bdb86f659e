/* Delimited text as records of fields, however a spreadsheet or script saved it.
 *
 *     sx_source_open, sx_source_as_text, sx_dialect_sniff, sx_records_open;
 *     while (sx_records_next(&records, error) == SX_OK && records.count > 0) use records.fields;
 *     sx_records_close, sx_source_close. */
#ifndef SX_DATA_RECORDS_H
#define SX_DATA_RECORDS_H

#include <csv.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "data/source.h"

typedef struct {
    char delimiter;    /* ' ' stands for any run of blanks and tabs */
    char point;        /* the decimal mark, '.' or ',': hand it to sx_field_number */
    const char *start; /* the table's first line, header or not, below any titles and comments */
    bool commented; /* that line is a header behind a '#', as NumPy writes it; `start` is past it */
    const char *row_like; /* the first line above `start` that has the form of a row, or NULL */
} sx_dialect;

/* `delimiter` is the user's choice, as sx_delimiter_parse gives it, or 0 to find it out. */
sx_status sx_dialect_sniff(const sx_source *source, char delimiter, sx_dialect *dialect,
                           sx_error *error);

/* Reads "tab", "semicolon", "comma", "space" or one character. NULL, "" and "auto" give 0. */
sx_status sx_delimiter_parse(const char *text, char *delimiter, sx_error *error);

typedef struct {
    const char *text; /* unquoted, without outer blanks; sx_records terminates and pads it */
    size_t length;
} sx_field;

typedef struct {
    /* The present record, valid until the next call. */
    const sx_field *fields;
    size_t count;      /* 0 at the end */
    const char *start; /* in the source: sx_source_line gives its line */

    const char *next, *end; /* the text still to read; a caller may move both between records */
    bool quote_open;        /* the last call failed because the text ended inside quotes */

    /* Private */
    const sx_source *source;
    char delimiter;
    struct csv_parser parser;
    sx_field *slots;
    char *text;
    size_t slot_capacity, text_size, text_capacity;
    bool complete, failed;
} sx_records;

/* Starts at dialect->start. The source must outlive the records. */
void sx_records_open(sx_records *records, const sx_source *source, const sx_dialect *dialect);

/* Reads the record at `next`, where a line that is not blank must start. */
sx_status sx_records_read(sx_records *records, sx_error *error);

/* True if no field of the present record holds anything. */
static inline bool sx_records_empty(const sx_records *records) {
    return records->text_size == records->count; /* nothing but terminators */
}

/* Moves to the next record, passing over blank lines and empty records. */
sx_status sx_records_next(sx_records *records, sx_error *error);

void sx_records_close(sx_records *records);

static inline sx_field sx_field_of(const char *text) {
    return (sx_field){text, strlen(text)};
}

/* Without the blanks and no-break spaces around it. */
sx_field sx_field_trimmed(sx_field field);

/* True if the whole field is one number, "inf" and "nan" included. */
bool sx_field_number(sx_field field, char point, double *value);

/* True for "true" and "false" in any letter case, which are 1 and 0. */
bool sx_field_boolean(sx_field field, double *value);

/* True for a field that stands for "no value": empty, ?, NA, NaN, NULL and the like. */
bool sx_field_missing(sx_field field);

#endif
