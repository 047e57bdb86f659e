/* Records at full precision, as lines of CSV or as an array of JSON objects. */
#ifndef SX_REPORT_EXPORT_H
#define SX_REPORT_EXPORT_H

#include "analysis/sentences.h"
#include "report/document.h"
#include "results/csv.h"

typedef struct sx_export sx_export;

/* Adds the fields of one record. Each record of a list has the same ones. */
typedef void sx_record_writer(sx_export *out, const void *record);

/* NULL and numbers that are not finite are empty, or null. */
void sx_export_text(sx_export *out, const char *name, const char *text);
void sx_export_number(sx_export *out, const char *name, double value);
void sx_export_sentences(sx_export *out, const char *name, sx_sentences list); /* JSON only */
void sx_export_column(sx_export *out, const sx_row *row, sx_column column);

/* `blank` is any record; CSV takes its first line from the names of its fields. */
void sx_export_records(sx_document *document, sx_record_writer *write, const void *records,
                       size_t count, size_t size, const void *blank);

/* An array of JSON strings. */
void sx_export_list(sx_document *document, sx_sentences list);

#endif
