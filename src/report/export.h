/* Records at full precision: lines of CSV, or named lists in one JSON object. */
#ifndef SX_REPORT_EXPORT_H
#define SX_REPORT_EXPORT_H

#include "report/document.h"
#include "results/csv.h"

typedef struct {
    sx_document *document;
    bool json;
    sx_csv csv;
    size_t lists, records, fields; /* so far: in all, in this list and in this record */
} sx_export;

/* Starts the first list. CSV has just that one, and takes only the names from its first record. */
sx_export sx_export_start(sx_document *document, const char *list);
void sx_export_list(sx_export *out, const char *list);

/* The fields of a record. NULL and numbers that are not finite are empty, or null. */
void sx_export_text(sx_export *out, const char *name, const char *text);
void sx_export_number(sx_export *out, const char *name, double value);
void sx_export_column(sx_export *out, const sx_row *row, sx_column column);
void sx_export_end_record(sx_export *out);

/* JSON only: a field of the record or, between records, a list of its own that comes last. */
void sx_export_texts(sx_export *out, const char *name, sx_texts texts);

void sx_export_finish(sx_export *out);

#endif
