/* One run of `bench train`, as its parts share it. */
#ifndef BENCH_PARTS_TRAIN_H
#define BENCH_PARTS_TRAIN_H

#include <stdio.h>

#include "settings/cell.h"
#include "sweep/evaluate.h"

typedef struct {
    sx_arena arena;
    FILE *report; /* standard output, unless that carries something else */
    sx_cell cell;
    sx_context context;
    sx_problem problem;
    sx_model *model;
    sx_outcome outcome;
    sx_evaluation evaluation;
    sx_row row;
    double read_seconds, fit_seconds, fit_start;
    bool progress_shown;
} training;

/* A training row's number among the rows of the data, from 1. */
static inline size_t row_number(const training *run, size_t training_row) {
    return (run->problem.train_rows ? run->problem.train_rows[training_row] : training_row) + 1;
}

/* Has the fit print each update to the report, or else its progress if there is a terminal. */
void start_watching(training *run, bool trace);
void stop_watching(training *run);

/* The fitted model and how it came about, for a person and for a program. The JSON also tells of a
 * fit that gave no model. */
sx_status print_training_summary(training *run, sx_error *error);
sx_status print_training_json(training *run, sx_error *error);

#endif
