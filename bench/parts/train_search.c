/* Choosing C and gamma in `bench train`. */
#include <string.h>

#include "base/clock.h"
#include "base/prose.h"
#include "base/text.h"
#include "command.h"
#include "parts/single_run.h"
#include "parts/train.h"

enum { DEFAULT_FOLDS = 5, MOST_GRID_POINTS = 10000, COLUMN_WIDTH = 9 };

/* Leaves the list's first value among the options, so that they describe one cell. */
static sx_status take_list(sx_arena *arena, const char **settings, sx_setting_id id, sx_list *list,
                           sx_error *error) {
    if (!sx_given(settings[id]))
        return SX_OK;
    SX_TRY(sx_list_parse(arena, id, settings[id], list, error));
    settings[id] = list->values[0].text;
    return SX_OK;
}

/* With --fold, the cell holds that fold out for testing. Without it, the folds are the search's. */
static sx_status take_folds(sx_arena *arena, const char **settings, size_t *folds,
                            sx_error *error) {
    if (!sx_given(settings[SX_SETTING_FOLDS]) || settings[SX_SETTING_FOLD])
        return SX_OK;
    sx_value value;
    SX_TRY(sx_value_parse(arena, SX_SETTING_FOLDS, settings[SX_SETTING_FOLDS], &value, error));
    sx_cell cell = sx_cell_blank();
    sx_cell_set(&cell, SX_SETTING_FOLDS, value);
    *folds = cell.data.folds;
    settings[SX_SETTING_FOLDS] = NULL;
    return SX_OK;
}

static sx_grid_axis axis_of(training *run, sx_setting_id id, sx_list *list, const double *own) {
    if (!run->cell.text[id] || list->count < 2) {
        list->count = 0;
        return (sx_grid_axis){own, 1};
    }
    double *values = SX_NEW(&run->arena, double, list->count);
    for (size_t i = 0; values && i < list->count; i++)
        values[i] = list->values[i].real;
    return (sx_grid_axis){values, list->count};
}

static void show_progress(size_t fits_done, size_t fits, void *user) {
    training *run = user;
    fprintf(stderr, ERASE_LINE "cross-validating: %zu of %zu fits", fits_done, fits);
    run->progress_shown = true;
}

sx_status plan_training(training *run, const char **settings, sx_error *error) {
    training_search *search = &run->search;
    sx_grid *grid = &search->grid;
    SX_TRY(take_list(&run->arena, settings, SX_SETTING_C, &search->C, error));
    SX_TRY(take_list(&run->arena, settings, SX_SETTING_GAMMA, &search->gamma, error));
    SX_TRY(take_folds(&run->arena, settings, &grid->folds, error));
    SX_TRY(cell_from_options(&run->arena, settings, SX_FOR_TRAIN, &run->cell, error));
    grid->C = axis_of(run, SX_SETTING_C, &search->C, &run->cell.params.C);
    grid->gamma = axis_of(run, SX_SETTING_GAMMA, &search->gamma, &run->cell.params.gamma);
    grid->progress = can_draw_progress() ? show_progress : NULL;
    size_t points = grid->C.count * grid->gamma.count;
    if (points > MOST_GRID_POINTS)
        return SX_FAIL(error, SX_ERR_INPUT, "the grid has %zu points, past the limit of %d", points,
                       MOST_GRID_POINTS);
    if (points > 1 && grid->folds == 0)
        grid->folds = run->cell.data.folds ? run->cell.data.folds : DEFAULT_FOLDS;
    return run->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

sx_status search_grid(training *run, sx_error *error) {
    training_search *search = &run->search;
    if (search->grid.folds == 0)
        return SX_OK;
    double start = sx_now();
    run->context.user = run;
    sx_status status = sx_grid_search(&run->problem.training, &run->cell.params, &search->grid,
                                      &run->context, &run->arena, &search->result, error);
    search->seconds = sx_now() - start;
    if (run->progress_shown)
        clear_progress();
    run->progress_shown = false;
    if (status != SX_OK) {
        search->result.scores = NULL;
        return status;
    }
    if (search->C.count > 0)
        sx_cell_set(&run->cell, SX_SETTING_C, search->C.values[search->result.best_C]);
    if (search->gamma.count > 0)
        sx_cell_set(&run->cell, SX_SETTING_GAMMA, search->gamma.values[search->result.best_gamma]);
    return SX_OK;
}

const char *grid_value(const training *run, sx_setting_id axis, size_t place) {
    const sx_list *list = axis == SX_SETTING_C ? &run->search.C : &run->search.gamma;
    return list->count > 0 ? list->values[place].text : run->cell.text[axis];
}

const char *edge_warning(training *run, sx_setting_id axis) {
    int edge = axis == SX_SETTING_C ? run->search.result.C_edge : run->search.result.gamma_edge;
    if (edge == 0)
        return NULL;
    return SX_PHRASE(&run->arena, "%s = %s is on the edge of the grid: a %s value may do better",
                     sx_settings[axis].name, run->cell.text[axis], edge > 0 ? "larger" : "smaller");
}

/* A line for each C and a column for each of some gammas, with a star on the best. */
static void print_scores(training *run, size_t first, size_t end) {
    const sx_grid *grid = &run->search.grid;
    const sx_grid_result *result = &run->search.result;
    sx_arena *arena = &run->arena;
    const char *line = "";
    for (size_t g = first; g < end && grid->gamma.count > 1; g++)
        line = SX_PHRASE(arena, "%s%*.*s ", line, COLUMN_WIDTH - 1, COLUMN_WIDTH - 1,
                         strlen(grid_value(run, SX_SETTING_GAMMA, g)) < COLUMN_WIDTH
                             ? grid_value(run, SX_SETTING_GAMMA, g)
                             : SX_PHRASE(arena, "%.3g", grid->gamma.values[g]));
    if (*line)
        print_line(run, "", "%-14s%.*s", "gamma =", (int)strlen(line) - 1, line);
    for (size_t c = 0; c < grid->C.count; c++) {
        line = SX_PHRASE(arena, "C = %-10.4g", grid->C.values[c]);
        for (size_t g = first; g < end; g++) {
            bool best = c == result->best_C && g == result->best_gamma;
            line = SX_PHRASE(arena, "%s%*.2f%%%s", line, COLUMN_WIDTH - 2,
                             100 * result->scores[g * grid->C.count + c],
                             best          ? "*"
                             : g + 1 < end ? " "
                                           : "");
        }
        print_line(run, "", "%s", line);
    }
}

void print_search(training *run) {
    const sx_grid *grid = &run->search.grid;
    const sx_grid_result *result = &run->search.result;
    if (grid->folds == 0)
        return;
    char seconds[SX_HUMAN_TEXT];
    size_t points = grid->C.count * grid->gamma.count;
    print_line(run, "Validation", "%s %.2f%% in %zu-fold cross-validation%s (%s)",
               result->balanced ? "balanced accuracy" : "accuracy",
               100 * result->scores[result->best_gamma * grid->C.count + result->best_C],
               grid->folds, points > 1 ? SX_PHRASE(&run->arena, ", the best of %zu", points) : "",
               sx_human_seconds(run->search.seconds, seconds));
    const size_t across = (SUMMARY_WIDTH - SUMMARY_MARGIN - 14) / COLUMN_WIDTH;
    for (size_t g = 0; points > 1 && g < grid->gamma.count; g += across)
        print_scores(run, g, sx_min(g + across, grid->gamma.count));
    const char *warnings[] = {edge_warning(run, SX_SETTING_C), edge_warning(run, SX_SETTING_GAMMA)};
    for (size_t i = 0; i < SX_COUNT(warnings); i++)
        if (warnings[i])
            print_line(run, "", "%s", warnings[i]);
    if (result->unconverged > 0)
        print_line(run, "", "%zu of the %zu fits stopped without converging", result->unconverged,
                   points * grid->folds);
}
