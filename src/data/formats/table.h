/* What the steps of reading a table share. In order: its head, its columns, its body. */
#ifndef SX_DATA_FORMATS_TABLE_H
#define SX_DATA_FORMATS_TABLE_H

#include "data/formats/chunks.h"
#include "data/sample.h"

enum { SX_TO_LABEL = -1, SX_TO_NOWHERE = -2 };
enum { SX_COLUMN_TEXT = 96 };
#define SX_EMPTY_ROW_BYTES "\r\n\t ,;\""
#define SX_NO_COLUMN SIZE_MAX

typedef struct {
    const sx_request *request;
    const sx_source *source;
    sx_dialect dialect;
    sx_arena arena; /* holds what follows */

    /* The head */
    const char **names; /* one a column; NULL without a header */
    const char *body;   /* the first row */
    sx_sample sample;   /* of rows only */
    size_t columns;
    size_t most_fields; /* in a row; those beyond the columns must be empty */

    /* The columns */
    int32_t *targets; /* for each: its feature, SX_TO_LABEL or SX_TO_NOWHERE */
    size_t dims, label;
    bool by_place; /* they were matched to a schema without names */
} sx_table;

/* Sets the dialect and the head, and describes them in the rows. */
sx_status sx_table_read_head(sx_table *table, sx_raw_rows *rows, sx_error *error);

/* Sets the columns, and for training the schema's account of them. Messages do not name the file.
 */
sx_status sx_table_choose_columns(sx_table *table, sx_raw_rows *rows, sx_error *error);

/* Refuses a last row of totals, which might otherwise pass for data. */
sx_status sx_table_refuse_total(const sx_table *table, sx_error *error);

/* Parses the body into the rows. The chunks, which hold the labels, are to be freed. */
sx_status sx_table_read_body(sx_table *table, sx_chunks *chunks, sx_raw_rows *rows,
                             sx_error *error);

/* Refuses columns that were matched by place if their values, now in the rows, speak for another
 * order. Messages do not name the file. */
sx_status sx_table_check_places(const sx_table *table, const sx_spellings *labels,
                                const sx_raw_rows *rows, sx_error *error);

/* Adds to a message which other columns could be the label, if any could. */
void sx_table_suggest_labels(sx_table *table, sx_error *error);

/* "column 7", or "column 7 (name)". */
const char *sx_table_column_text(const sx_table *table, size_t column, char text[SX_COLUMN_TEXT]);

/* True for a number such as 1,234, whose comma could as well group thousands. */
bool sx_may_group_thousands(sx_field number);

#endif
