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

/* The values of `sampling`, which say what `fit_samples_s` holds. Times that were sampled in
 * different ways may differ for that reason alone. */
/* Fits that probes and the kernel's counters show to have had their cores to themselves. */
#define SX_SAMPLING_UNDISTURBED "undisturbed"
/* Too few were: the least disturbed rounds, less the CPU time that they are known to have lost. */
#define SX_SAMPLING_CORRECTED "corrected"
/* Means over the later half of a load that lasted for `sustain`, with nothing set aside. */
#define SX_SAMPLING_SUSTAINED "sustained"
/* The lower quartile of each round's fits, with no check for disturbance, as in release 0.1.0. */
#define SX_SAMPLING_UNCHECKED "unchecked"

/* Each member is the column of its name; columns.c says what it means. A row owns nothing. NULL
 * text and a NaN number are empty, so start from sx_row_empty(). Hashes are sx_hash_text's. */
typedef struct {
    double format;
    const char *experiment, *cell;
    const char *settings[SX_SETTING_COUNT]; /* canonical text; NULL where one does not apply */

    double train_rows, test_rows, classes, nonzeros;
    const char *file_hash, *data_hash;

    sx_row_status status;
    const char *note;

    double fit_s, fit_lo_s, fit_hi_s; /* sx_row_set_samples fills these and the samples */
    sx_samples fit_samples_s;
    double fit_all_s;
    sx_samples fit_all_samples_s;
    double disturbed;
    const char *sampling;
    double cpu_s;
    double predict_s, predict_lo_s, predict_hi_s;
    sx_samples predict_samples_s;

    double train_accuracy, test_accuracy, test_balanced_accuracy, test_auc;
    double majority_accuracy, bayes_accuracy;

    double epochs, updates, pair_steps, newton_steps, update_bound;
    double support_vectors, objective, kkt_violation, duality_gap;
    const char *model_hash;
    double memory_bytes;

    const char *machine, *cpu;
    double cores, efficiency_cores;
    const char *isa_used;
    double threads_used, jobs;
    const char *blas, *compiler, *os, *version;
    double peak_gflops, bandwidth_gbs;

    const char *shard; /* "3 of 8", from 0 */
    double sweep_cells;

    const char *started, *power, *governor;
    double probe_s, barrier_s, clock_range, slowdown;
    const char *warnings; /* separated by "; " */
} sx_row;

/* Every column empty but `format`, and the status `failed`. */
sx_row sx_row_empty(void);

/* The times that a row has samples of: `fit_s`, `fit_all_s` and `predict_s`. */
typedef enum { SX_TIME_FIT, SX_TIME_FIT_ALL, SX_TIME_PREDICT, SX_TIME_COUNT } sx_time_kind;

sx_samples sx_row_samples(const sx_row *row, sx_time_kind kind);

/* Their median, which a row may hold without the samples. NaN if it is empty. */
double sx_row_time(const sx_row *row, sx_time_kind kind);

/* Borrows the samples, which stay in the order taken, and sets their median and its interval, which
 * also depends on `sampling`, `clock_range`, `repeats` and `precision`. False without memory. */
bool sx_row_set_times(sx_row *row, sx_time_kind kind, sx_samples samples);

/* The same for SX_TIME_FIT. */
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
