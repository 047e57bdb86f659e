/* Prints the serial share of each cell of a sweep that has `threads = all`: the part of a
 * one-thread fit that lies outside every loop that a team would share. By Amdahl's law, no number
 * of cores gains more than its reciprocal. Beside it stands what two threads gain here.
 *
 *     serial_share SWEEP */
#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "data/problem.h"
#include "machine/parallel.h"
#include "settings/plan.h"

enum { TURNS = 7 };

typedef struct {
    double seconds, shareable_seconds;
} timing;

/* Replaces `best` if this fit is faster. */
static sx_status time_fit(const sx_problem *problem, const sx_cell *cell, int threads, timing *best,
                          sx_error *error) {
    timing now = {0};
    sx_model *model;
    sx_shareable_seconds = &now.shareable_seconds;
    double start = sx_now();
    sx_status status = sx_fit_data(&problem->training, &cell->params,
                                   &(sx_context){.threads = threads}, &model, NULL, error);
    now.seconds = sx_now() - start;
    sx_shareable_seconds = NULL;
    sx_model_free(model);
    if (now.seconds < best->seconds)
        *best = now;
    return status;
}

static sx_status print_cell(const sx_cell *cell, sx_error *error) {
    sx_problem problem;
    SX_TRY(sx_problem_prepare(&cell->data, NULL, NULL, &problem, error));
    timing one = {.seconds = INFINITY}, two = one;
    sx_status status = SX_OK;
    for (int turn = 0; status == SX_OK && turn < 2 * TURNS; turn++)
        status = time_fit(&problem, cell, 1 + turn % 2, turn % 2 ? &two : &one, error);
    const char *kernel = cell->text[SX_SETTING_KERNEL];
    if (status == SX_OK)
        printf("%-9s %-6s %8zu %6zu %10.1f %7.1f%% %11.2f\n", cell->text[SX_SETTING_ALGORITHM],
               kernel ? kernel : "", problem.training.x.rows, problem.training.x.dims,
               1e3 * one.seconds, 100 * (1 - one.shareable_seconds / one.seconds),
               one.seconds / two.seconds);
    sx_problem_free(&problem);
    return status;
}

static sx_status print_sweep(const char *path, sx_error *error) {
    sx_plan *plan;
    SX_TRY(sx_plan_read(path, NULL, &plan, error));
    puts("algorithm kernel     rows   dims  1 thread ms  serial  two threads");
    sx_status status = SX_OK;
    for (size_t i = 0; status == SX_OK && i < sx_plan_count(plan); i++) {
        sx_cell cell;
        sx_plan_cell(plan, i, &cell);
        if (cell.text[SX_SETTING_ISA] && !cell.copies && cell.threads == SX_THREADS_ALL)
            status = print_cell(&cell, error);
    }
    sx_plan_free(plan);
    return status;
}

int main(int argc, char **argv) {
    sx_error error = {.message = "usage: serial_share SWEEP"};
    if (argc == 2 && print_sweep(argv[1], &error) == SX_OK)
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 2;
}
