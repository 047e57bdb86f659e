/* One row of a results file: a cell's settings, what came of it, and where it ran. */
#ifndef SX_RESULTS_ROW_H
#define SX_RESULTS_ROW_H

#include <stdbool.h>

#include "settings/table.h"

enum { SX_RESULTS_FORMAT = 1 };

typedef enum {
    SX_ROW_CONVERGED,
    SX_ROW_LIMIT,
    SX_ROW_TIMEOUT,
    SX_ROW_SKIPPED,
    SX_ROW_FAILED,
    SX_ROW_STATUS_COUNT
} sx_row_status;

typedef struct {
    const double *values;
    size_t count;
} sx_samples;

/* Each member is the column of its name; columns.c says what it means. A row owns nothing. NULL
 * text and a NaN number are empty, so start from sx_row_empty(). Hashes are sx_hash_text's. */
typedef struct {
    double format;
    const char *experiment, *cell;
    const char *settings[SX_SETTING_COUNT]; /* canonical text; NULL where one does not apply */

    double train_rows, test_rows;
    const char *data_hash;

    sx_row_status status;
    const char *note;

    double fit_s, fit_lo_s, fit_hi_s; /* sx_row_set_samples fills these and the samples */
    sx_samples fit_samples_s;
    double cpu_s, predict_s;

    double train_accuracy, test_accuracy, test_balanced_accuracy;
    double majority_accuracy, bayes_accuracy;

    double epochs, updates, update_bound;
    double support_vectors, objective, kkt_violation, duality_gap;
    const char *model_hash;
    double memory_bytes;

    const char *machine, *cpu;
    double cores, efficiency_cores;
    const char *isa_used;
    double threads_used, jobs;
    const char *blas, *compiler, *os, *version;
    double peak_gflops, bandwidth_gbs;

    const char *started, *power, *governor;
    double slowdown;
    const char *warnings; /* separated by "; " */
} sx_row;

/* Every column empty but `format`, and the status `failed`. */
sx_row sx_row_empty(void);

/* Borrows `seconds`, which stay in the order taken, and sets their median and its interval. False
 * without memory. */
bool sx_row_set_samples(sx_row *row, const double *seconds, size_t count);

const char *sx_row_status_name(sx_row_status status);

/* In seconds; NaN if there is none. */
double sx_row_time_limit(const sx_row *row);

bool sx_row_is(const sx_row *row, sx_setting_id setting, const char *value);

/* True if the fit ended with a model and a time. */
static inline bool sx_row_finished(const sx_row *row) {
    return row->status == SX_ROW_CONVERGED || row->status == SX_ROW_LIMIT;
}

#endif
