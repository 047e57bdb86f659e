/* One run of `bench train`, as its parts share it. */
#ifndef BENCH_PARTS_TRAIN_H
#define BENCH_PARTS_TRAIN_H

#include <stdio.h>

#include "settings/cell.h"
#include "solvers/search.h"
#include "sweep/evaluate.h"

/* Cross-validation, which lists of C or gamma ask for, and so does `folds` alone. */
typedef struct {
    sx_list C, gamma; /* as given; at most one value where the setting is not searched */
    sx_grid grid;     /* no folds if there is no search */
    sx_grid_result result;
    double seconds;
} training_search;

typedef struct {
    sx_arena arena;
    FILE *report; /* standard output, unless that carries something else */
    sx_cell cell;
    sx_context context;
    sx_problem problem;
    training_search search;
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

static inline const char *class_name(const training *run, size_t class_id) {
    return sx_schema_class_name(&run->problem.schema, class_id);
}

/* Makes the run's cell from the options, and its search from their lists and folds. */
sx_status plan_training(training *run, const char **settings, sx_error *error);

/* Cross-validates, if that was asked for, and gives the cell the best C and gamma. */
sx_status search_grid(training *run, sx_error *error);

/* The text of a value on an axis of the grid; NULL if the setting does not apply. */
const char *grid_value(const training *run, sx_setting_id axis, size_t place);

/* A sentence if the best value lies on the grid's edge; otherwise NULL. */
const char *edge_warning(training *run, sx_setting_id axis);

/* Has the fit print each update to the report, or else its progress if there is a terminal. */
void start_watching(training *run, bool trace);
void stop_watching(training *run);

/* The fitted model and how it came about, for a person and for a program. The JSON also tells of a
 * fit that gave no model. */
sx_status print_training_summary(training *run, sx_error *error);
sx_status print_training_json(training *run, sx_error *error);

/* Parts of the summary. A line's text may hold the user's own, and is made safe for a terminal. */
enum { SUMMARY_MARGIN = 11, SUMMARY_WIDTH = 80 };
void print_line(training *run, const char *heading, const char *format, ...) SX_PRINTF(3, 4);
void print_search(training *run);
void print_quality(training *run);

#endif
