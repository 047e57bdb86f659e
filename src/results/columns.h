/* The columns of a results file. The one table behind them drives the CSV, the JSON and the
 * reference page; the settings' columns come from the settings table. */
#ifndef SX_RESULTS_COLUMNS_H
#define SX_RESULTS_COLUMNS_H

#include "base/error.h"
#include "base/number.h"
#include "results/row.h"

typedef enum {
    SX_COLUMN_TEXT,
    SX_COLUMN_COUNT, /* a whole number */
    SX_COLUMN_NUMBER,
    SX_COLUMN_SECONDS,
    SX_COLUMN_SHARE, /* from 0 to 1 */
    SX_COLUMN_BYTES,
    SX_COLUMN_STATUS,
    SX_COLUMN_SAMPLES,
    SX_COLUMN_SETTING /* held as text; often a number too */
} sx_column_type;

const char *sx_column_type_name(sx_column_type type);

typedef enum { SX_BEST_NEITHER, SX_BEST_LOW, SX_BEST_HIGH } sx_best;

/* Small enough to pass by value. */
typedef struct {
    const char *name;
    sx_column_type type;
    size_t offset; /* in sx_row */
    sx_best best;  /* which end wins */
    const char *meaning;
} sx_column;

enum { SX_MAX_COLUMNS = 160 };

/* In the order of the file. */
size_t sx_column_count(void);
sx_column sx_column_at(size_t index);

/* A column by its name, ignoring case and taking '-' for '_'. The error suggests a near one. */
sx_status sx_column_find(const char *name, sx_column *column, sx_error *error);

/* The column of a member of sx_row: SX_COLUMN(fit_s), SX_COLUMN(settings[SX_SETTING_ROWS]). */
#define SX_COLUMN(member) sx_column_of(offsetof(sx_row, member))
sx_column sx_column_of(size_t offset);
sx_column sx_setting_column(sx_setting_id setting);

/* SX_SETTING_COUNT if the column is no setting. */
sx_setting_id sx_column_setting(sx_column column);

/* NaN if the value is empty or is no number, as in `threads = auto`. */
double sx_row_number(const sx_row *row, sx_column column);

/* Any value but the samples as text, in `buffer` if it is held as a number. NULL if it is empty. */
const char *sx_row_text(const sx_row *row, sx_column column, char buffer[SX_NUMBER_TEXT]);

/* True if the rows hold the same value in a column, or are both empty there. */
bool sx_rows_agree(const sx_row *a, const sx_row *b, sx_column column);

static inline bool sx_column_holds_text(sx_column column) {
    return column.type == SX_COLUMN_TEXT || column.type == SX_COLUMN_SETTING;
}

static inline bool sx_column_holds_number(sx_column column) {
    return column.type >= SX_COLUMN_COUNT && column.type <= SX_COLUMN_BYTES;
}

/* A row's value in a column that holds text, a number or samples; then the places to set them. */
static inline const char *sx_held_text(const sx_row *row, sx_column column) {
    const char *text = *(const char *const *)(const void *)((const char *)row + column.offset);
    return text && *text ? text : NULL;
}

static inline double sx_held_number(const sx_row *row, sx_column column) {
    return *(const double *)(const void *)((const char *)row + column.offset);
}

static inline sx_samples sx_held_samples(const sx_row *row, sx_column column) {
    return *(const sx_samples *)(const void *)((const char *)row + column.offset);
}

static inline sx_samples *sx_samples_slot(sx_row *row, sx_column column) {
    return (sx_samples *)(void *)((char *)row + column.offset);
}

static inline const char **sx_text_slot(sx_row *row, sx_column column) {
    return (const char **)(void *)((char *)row + column.offset);
}

static inline double *sx_number_slot(sx_row *row, sx_column column) {
    return (double *)(void *)((char *)row + column.offset);
}

#endif
