/* What the steps of reading a table share. In order: its head, a plan for its columns, and its
 * body, which is parsed again if it proves the plan wrong. Then the columns become features. */
#ifndef SX_DATA_FORMATS_TABLE_H
#define SX_DATA_FORMATS_TABLE_H

#include "data/formats/chunks.h"
#include "data/sample.h"

enum { SX_TO_LABEL = -1, SX_TO_NOWHERE = -2 };
enum { SX_LONGEST_LIST = 240 }; /* of columns in a message, in bytes */
#define SX_EMPTY_ROW_BYTES "\r\n\t ,;\""
#define SX_NO_COLUMN SIZE_MAX
#define SX_HEADER_OR_DATA ", so it could be a header or data; set header = yes or no"

/* How a column's fields are parsed. Booleans may be numbers too, and a word becomes its id. */
typedef enum { SX_NUMBERS, SX_BOOLEANS, SX_WORDS } sx_column_type;

/* What parsing met in one column of one chunk. */
typedef struct {
    sx_spellings words;
    bool overflowed; /* there were more words than ids */
    size_t missing;
    const char *first_missing, *first_bad; /* the starts of those records, or NULL */
} sx_column_part;

typedef struct {
    sx_column_type type;
    bool settled;  /* the type will not change again */
    bool kept;     /* by the setting `keep` */
    bool left_out; /* parsed, and then found to be no feature */
} sx_column;

typedef struct {
    const sx_request *request;
    const sx_source *source;
    sx_dialect dialect;   /* ARFF sets it, with a header at its start, and `columns` */
    const bool *declared; /* ARFF: whether each column is declared to hold categories */
    sx_arena arena;       /* holds what follows */

    /* The training schema with one feature for each column, and the first real feature of each of
     * those, then their count. NULL for training. */
    const sx_schema *schema;
    const size_t *first_features;

    /* The head */
    const char **names; /* one a column; NULL without a header */
    const char *body;   /* the first row */
    sx_sample sample;   /* of rows only */
    size_t columns;
    size_t most_fields; /* in a row; those beyond the columns must be empty */
    bool has_comments;  /* a line among the rows that starts with "# " is no row */

    /* The plan */
    int32_t *targets; /* for each column: its place in a parsed row, SX_TO_LABEL or SX_TO_NOWHERE */
    sx_column *plan;
    size_t dims, label;
    bool label_settled;
    bool by_place; /* the columns were matched to a schema without names */

    /* The body */
    sx_chunks chunks;
    sx_column_part *parts; /* chunk after chunk; the first chunk's also hold the totals */
} sx_table;

/* Reads a table whose request and source are set, and frees what it adds to them. */
sx_status sx_table_read(sx_table *table, sx_raw_rows *rows, sx_error *error);

/* The steps. Only the messages of those marked "file" name the file. */

/* File. Sets the dialect and the head. */
sx_status sx_table_read_head(sx_table *table, sx_raw_rows *rows, sx_error *error);

/* Whether the first record holds a category of the training data in its place, and so is a row. */
bool sx_table_starts_with_category(const sx_table *table);

/* How many of a row's fields are columns, where those past table->columns are empty in every row.
 */
size_t sx_table_columns_by_place(const sx_table *table, size_t fields);

/* Makes the plan from the settings, the sample and the schema. */
sx_status sx_table_plan(sx_table *table, sx_raw_rows *rows, sx_error *error);
sx_status sx_table_collapse_schema(sx_table *table, sx_error *error);
sx_status sx_table_match_schema(sx_table *table, sx_raw_rows *rows, sx_error *error);
size_t sx_table_guess_label(sx_table *table);

/* File. Refuse a last row of totals, and marks that could as well group thousands. */
sx_status sx_table_refuse_total(const sx_table *table, sx_error *error);
sx_status sx_table_check_marks(sx_table *table, sx_error *error);

/* File. Parses the body as planned. A field that is no number becomes NaN, and is recorded. */
sx_status sx_table_parse(sx_table *table, sx_raw_rows *rows, sx_error *error);
void sx_table_free_body(sx_table *table);

/* File. Refuses a row whose label shows that it is, or may be, a header. */
sx_status sx_table_refuse_header_rows(const sx_table *table, sx_error *error);

/* Correct the plan by what was parsed, and set `*changed` if the body must be parsed again. */
void sx_table_revise_point(sx_table *table, bool *changed);
void sx_table_revise_types(sx_table *table, bool *changed);
sx_status sx_table_revise_label(sx_table *table, sx_raw_rows *rows, bool *changed, sx_error *error);

/* For training: leaves out the columns that are no features, and writes the schema. */
sx_status sx_table_choose_features(sx_table *table, sx_raw_rows *rows, sx_error *error);

/* File. Names every feature's column that holds a bad value, or lacks one that it must have. */
sx_status sx_table_refuse_faults(sx_table *table, const sx_raw_rows *rows, sx_error *error);

/* A sentence on the faults of all columns but one, to end a message with; "" if there are none. */
const char *sx_table_other_faults(sx_table *table, size_t except);

/* Refuses columns that were matched by place if their values speak for another order. */
sx_status sx_table_check_places(sx_table *table, const sx_raw_rows *rows, sx_error *error);

/* Turns the parsed rows into the schema's features. */
sx_status sx_table_encode(sx_table *table, sx_raw_rows *rows, sx_error *error);

/* Columns */

/* "column 7", or "column 7 (name)". */
const char *sx_table_column_text(sx_table *table, size_t column);

/* How a setting names the column: by its number, unless that is another column's name. */
const char *sx_table_column_setting(const sx_table *table, size_t column, sx_arena *arena);

/* An exact name comes before one in another letter case. SX_NO_COLUMN if there is none. */
size_t sx_table_find_name(const sx_table *table, sx_field name);

/* Makes a column the label, or none, and numbers the columns that are parsed in their order. */
void sx_table_set_label(sx_table *table, size_t column);

/* Leaves out the columns whose name alone shows that they hold row names. */
void sx_table_drop_row_names(sx_table *table, sx_raw_rows *rows);

/* Names or numbers of columns, for a message. It ends in "..." when it is long. Zeros is empty. */
typedef struct {
    const char *text;
    size_t count;
} sx_column_list;

void sx_table_list(sx_table *table, size_t column, sx_column_list *list);

/* Notes "BEFORE columns a, b AFTER", unless the list is empty. */
void sx_table_note(sx_column_list list, const char *before, const char *after, sx_raw_rows *rows);

/* Values */

/* The sampled fields of a column that are of this kind. */
size_t sx_table_sampled(const sx_table *table, size_t column, sx_field_kind kind);

typedef struct {
    size_t distinct, rows; /* missing values count in neither */
    bool words;            /* some value is no number */
    bool fractions;        /* some number is not whole */
} sx_column_values;

/* Of a parsed column, or the label's. Numbers are counted only until `most` + 1 of them differ. */
sx_column_values sx_table_values(sx_table *table, const sx_raw_rows *rows, size_t column,
                                 size_t most);

/* Whether the values recur as categories and classes do, and not as names do. */
static inline bool sx_values_repeat(sx_column_values values) {
    return values.distinct < values.rows &&
           (values.distinct <= 2 || 2 * values.distinct <= values.rows);
}

bool sx_table_holds_dates(const sx_table *table, size_t column);
bool sx_table_counts_rows(const sx_table *table, const sx_raw_rows *rows, size_t column,
                          size_t fewest);
bool sx_table_is_identifier(sx_table *table, const sx_raw_rows *rows, size_t column);

#endif
