#include "results/columns.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

#define COLUMN(member, type, best, meaning) \
    { #member, SX_COLUMN_##type, offsetof(sx_row, member), SX_BEST_##best, meaning }

/* The settings' columns follow the first LEADING of these. */
enum { LEADING = 3 };

static const sx_column own_columns[] = {
    COLUMN(format, COUNT, NEITHER, "version of this layout"),
    COLUMN(experiment, TEXT, NEITHER, "the section of the sweep file"),
    COLUMN(cell, TEXT, NEITHER, "hash of the settings: the same cell has the same one anywhere"),

    COLUMN(train_rows, COUNT, NEITHER, "rows fitted"),
    COLUMN(test_rows, COUNT, NEITHER, "rows held out"),
    COLUMN(classes, COUNT, NEITHER, "classes in the training rows"),
    COLUMN(nonzeros, COUNT, NEITHER, "values in the training rows that are not 0"),
    COLUMN(file_hash, TEXT, NEITHER, "hash of the data files' contents; empty for generated data"),
    COLUMN(data_hash, TEXT, NEITHER, "hash of the data as the solver got it"),

    COLUMN(status, STATUS, NEITHER, "converged, limit, timeout, skipped or failed"),
    COLUMN(note, TEXT, NEITHER, "which limit was reached, or why there is no result"),

    COLUMN(fit_s, SECONDS, LOW, "median wall time of one undisturbed fit"),
    COLUMN(fit_lo_s, SECONDS, LOW, "lower end of its 95% interval; empty under six samples"),
    COLUMN(fit_hi_s, SECONDS, LOW, "upper end of that interval"),
    COLUMN(fit_samples_s, SAMPLES, NEITHER, "every sample, in the order taken"),
    COLUMN(fit_all_s, SECONDS, LOW, "the median with no fit set aside: what the machine delivered"),
    COLUMN(fit_all_samples_s, SAMPLES, NEITHER, "its samples, one a round"),
    COLUMN(disturbed, SHARE, LOW, "timed fits that were set aside"),
    COLUMN(sampling, TEXT, NEITHER, "undisturbed, corrected, sustained or unchecked"),
    COLUMN(cpu_s, SECONDS, LOW, "processor time of one fit, all threads together"),
    COLUMN(predict_s, SECONDS, LOW, "median wall time to label the test rows"),
    COLUMN(predict_lo_s, SECONDS, LOW, "lower end of its 95% interval; empty under six samples"),
    COLUMN(predict_hi_s, SECONDS, LOW, "upper end of that interval"),
    COLUMN(predict_samples_s, SAMPLES, NEITHER, "its samples, in the order taken"),

    COLUMN(train_accuracy, SHARE, HIGH, "training rows predicted right"),
    COLUMN(test_accuracy, SHARE, HIGH, "test rows predicted right"),
    COLUMN(test_balanced_accuracy, SHARE, HIGH, "mean of the classes' test accuracies"),
    COLUMN(test_auc, SHARE, HIGH, "area under the test rows' ROC curve; two classes only"),
    COLUMN(majority_accuracy, SHARE, NEITHER, "accuracy of always naming the largest class"),
    COLUMN(bayes_accuracy, SHARE, NEITHER, "the best that any model can expect; generated data"),

    COLUMN(epochs, COUNT, LOW, "passes over the rows; PLA and Pocket"),
    COLUMN(updates, COUNT, LOW, "changes of the weights; for SMO, steps"),
    COLUMN(pair_steps, COUNT, LOW, "SMO's updates that moved two alphas"),
    COLUMN(newton_steps, COUNT, LOW,
           "SMO's other updates: Newton steps, or rounds of coordinate descent"),
    COLUMN(update_bound, NUMBER, NEITHER, "PLA's bound (R/margin)^2, where the theorem holds"),
    COLUMN(support_vectors, COUNT, LOW, "rows whose alpha is above 0"),
    COLUMN(objective, NUMBER, LOW, "SMO's dual objective, with LIBSVM's sign: negative"),
    COLUMN(kkt_violation, NUMBER, LOW, "the largest violating pair, recomputed from the model"),
    COLUMN(duality_gap, NUMBER, LOW, "(primal - dual) / max(1, primal)"),
    COLUMN(model_hash, TEXT, NEITHER, "hash of the model's bits"),
    COLUMN(memory_bytes, BYTES, LOW, "the fit's peak scratch memory"),

    COLUMN(machine, TEXT, NEITHER, "the name given by --machine, or one made from the CPU model"),
    COLUMN(cpu, TEXT, NEITHER, "the CPU model"),
    COLUMN(cores, COUNT, NEITHER, "physical cores that the run could use"),
    COLUMN(efficiency_cores, COUNT, NEITHER, "how many of them are efficiency cores"),
    COLUMN(isa_used, TEXT, NEITHER, "the instruction set of the simd kernels"),
    COLUMN(threads_used, COUNT, NEITHER, "threads that the fit ran on"),
    COLUMN(jobs, COUNT, NEITHER, "cells run at once"),
    COLUMN(blas, TEXT, NEITHER, "the BLAS library and the core it chose"),
    COLUMN(compiler, TEXT, NEITHER, "what built the program"),
    COLUMN(os, TEXT, NEITHER, "the operating system"),
    COLUMN(version, TEXT, NEITHER, "of the program, with its commit"),
    COLUMN(peak_gflops, NUMBER, HIGH, "measured peak arithmetic, GFLOP/s"),
    COLUMN(bandwidth_gbs, NUMBER, HIGH, "measured memory bandwidth, GB/s"),

    COLUMN(shard, TEXT, NEITHER, "the part of the sweep that ran it, as 3 of 8; empty for a whole"),
    COLUMN(sweep_cells, COUNT, NEITHER, "cells in all the shards together"),

    COLUMN(started, TEXT, NEITHER, "when, in ISO 8601"),
    COLUMN(power, TEXT, NEITHER, "ac or battery; empty if the machine does not say"),
    COLUMN(governor, TEXT, NEITHER, "the CPU frequency governor"),
    COLUMN(probe_s, SECONDS, LOW, "a fixed probe loop's time beside the fits that count"),
    COLUMN(barrier_s, SECONDS, LOW, "a barrier's time among their threads; empty for one thread"),
    COLUMN(clock_range, SHARE, LOW, "how far the CPU's clock ranged in the run, by the probe"),
    COLUMN(slowdown, NUMBER, LOW, "the probe's time in all the cell's rounds, over the run's best"),
    COLUMN(warnings, TEXT, NEITHER, "what may have spoiled the times, separated by semicolons"),
};

_Static_assert(SX_COUNT(own_columns) + SX_SETTING_COUNT <= SX_MAX_COLUMNS, "raise SX_MAX_COLUMNS");

const char *sx_column_type_name(sx_column_type type) {
    static const char *const names[] = {"text",  "count", "number",          "seconds", "0 to 1",
                                        "bytes", "word",  "list of seconds", "setting"};
    return names[type];
}

size_t sx_column_count(void) {
    return SX_COUNT(own_columns) + SX_SETTING_COUNT;
}

sx_column sx_column_at(size_t index) {
    if (index < LEADING)
        return own_columns[index];
    if (index < LEADING + SX_SETTING_COUNT)
        return sx_setting_column((sx_setting_id)(index - LEADING));
    return own_columns[index - SX_SETTING_COUNT];
}

sx_column sx_setting_column(sx_setting_id setting) {
    return (sx_column){sx_settings[setting].name, SX_COLUMN_SETTING,
                       offsetof(sx_row, settings) + setting * sizeof(const char *), SX_BEST_NEITHER,
                       sx_settings[setting].help};
}

sx_setting_id sx_column_setting(sx_column column) {
    if (column.type != SX_COLUMN_SETTING)
        return SX_SETTING_COUNT;
    return (sx_setting_id)((column.offset - offsetof(sx_row, settings)) / sizeof(const char *));
}

sx_column sx_column_of(size_t offset) {
    size_t index = 0;
    while (index + 1 < sx_column_count() && sx_column_at(index).offset != offset)
        index++;
    return sx_column_at(index);
}

sx_status sx_column_find(const char *name, sx_column *column, sx_error *error) {
    for (size_t i = 0; i < sx_column_count(); i++) {
        if (sx_same_word(name, sx_column_at(i).name)) {
            *column = sx_column_at(i);
            return SX_OK;
        }
    }
    sx_guess guess = {.typed = name};
    for (size_t i = 0; error && i < sx_column_count(); i++)
        sx_guess_offer(&guess, sx_column_at(i).name);
    if (guess.best)
        return SX_FAIL(error, SX_ERR_INPUT, "results have no column %s: did you mean %s?", name,
                       guess.best);
    return SX_FAIL(error, SX_ERR_INPUT, "results have no column %s: their first line lists them",
                   name);
}

double sx_row_number(const sx_row *row, sx_column column) {
    if (sx_column_holds_number(column))
        return sx_held_number(row, column);
    const char *text = column.type == SX_COLUMN_SETTING ? sx_held_text(row, column) : NULL;
    double value;
    return text && sx_parse_double(text, &value) ? value : (double)NAN;
}

const char *sx_row_text(const sx_row *row, sx_column column, char buffer[SX_NUMBER_TEXT]) {
    if (sx_column_holds_text(column))
        return sx_held_text(row, column);
    if (column.type == SX_COLUMN_STATUS)
        return sx_row_status_name(row->status);
    double value = sx_row_number(row, column);
    if (!isfinite(value))
        return NULL;
    sx_format_double(value, buffer);
    return buffer;
}

bool sx_rows_agree(const sx_row *a, const sx_row *b, sx_column column) {
    if (sx_column_holds_text(column)) {
        const char *x = sx_held_text(a, column), *y = sx_held_text(b, column);
        return x == y || (x && y && strcmp(x, y) == 0);
    }
    if (sx_column_holds_number(column)) {
        double x = sx_held_number(a, column), y = sx_held_number(b, column);
        return x == y || (isnan(x) && isnan(y));
    }
    if (column.type == SX_COLUMN_STATUS)
        return a->status == b->status;
    sx_samples x = sx_held_samples(a, column), y = sx_held_samples(b, column);
    size_t same = 0;
    while (same < sx_min(x.count, y.count) && x.values[same] == y.values[same])
        same++;
    return same == sx_max(x.count, y.count);
}
