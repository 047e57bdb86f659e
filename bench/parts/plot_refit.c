#include "parts/plot_refit.h"

#include <string.h>

#include "base/hash.h"
#include "base/text.h"
#include "data/problem.h"
#include "model/params.h"
#include "results/first_release.h"
#include "results/replay.h"

/* The row may come from a far faster machine. */
static const double REFIT_SECONDS = 30;

static bool recorded_as(const char *recorded, uint64_t hash) {
    char text[SX_HASH_TEXT];
    return recorded && strcmp(recorded, sx_hash_text(hash, text)) == 0;
}

/* A data path may be relative to the results file. */
static sx_status prepare_beside(sx_arena *arena, const char *results_path, const sx_row *row,
                                sx_problem *problem, sx_error *error) {
    const char *const no_options[SX_SETTING_COUNT] = {0};
    sx_plan *plan;
    row = sx_restated(&(sx_restater){.arena = arena}, results_path, row);
    SX_TRY(sx_plan_replay(results_path, &(sx_plan_row){"", row->settings}, 1, no_options, &plan,
                          error));
    sx_cell cell;
    sx_plan_cell(plan, 0, &cell);
    bool unchanged = recorded_as(row->cell, sx_cell_id(&cell));
    sx_status status = sx_problem_prepare(&cell.data, NULL, NULL, problem, error);
    sx_plan_free(plan);
    SX_TRY(status);
    if (recorded_as(row->data_hash, problem->data_hash) && problem->training.x.dims <= 2)
        return SX_OK;
    sx_problem_free(problem);
    return SX_FAIL(error, SX_ERR_INPUT, "%s (its data_hash differs)",
                   unchanged ? "this release reads the data in another way than the run did"
                             : "the data has changed since the run");
}

static sx_status prepare(sx_results *results, const sx_row *row, sx_problem *problem,
                         sx_error *error) {
    sx_status status = prepare_beside(&results->arena, results->files[0].path, row, problem, error);
    for (size_t i = 1; i < results->file_count && status != SX_OK; i++)
        if (prepare_beside(&results->arena, results->files[i].path, row, problem, NULL) == SX_OK)
            status = SX_OK;
    sx_setting_id garbled = sx_garbled_setting(row, NULL);
    if (status == SX_ERR_INPUT && garbled < SX_SETTING_COUNT)
        return SX_FAIL(error, status, "%s was not UTF-8, so the results could not keep it",
                       sx_settings[garbled].name);
    return status;
}

static sx_status add_model(sx_arena *arena, const sx_row *row, const sx_problem *problem,
                           sx_decision_map *map, sx_error *error) {
    sx_cell cell;
    SX_TRY(sx_cell_from_texts(arena, row->settings, SX_FOR_SWEEP, &cell, error));
    /* A perceptron has the same bits on every backend, so the fastest serves, and the hash must
     * match. SMO may differ within its tolerance, which no picture shows. */
    bool exact = sx_has_trait(&cell.params, SX_TRAIT_PERCEPTRON);
    if (exact)
        cell.params.backend = SX_BACKEND_SIMD;
    sx_model *model;
    SX_TRY(sx_fit_data(&problem->training, &cell.params, &(sx_context){.time_limit = REFIT_SECONDS},
                       &model, NULL, error));
    sx_status status =
        exact && !recorded_as(row->model_hash, sx_model_hash(model))
            ? SX_FAIL(error, SX_ERR_INPUT, "its settings no longer give the model in the results")
            : sx_decision_map_add_model(arena, map, &problem->schema, model, NULL, error);
    sx_model_free(model);
    return status;
}

/* A report may have renamed a cell's data file, to tell its versions apart. */
static const sx_row *as_read(const sx_results *results, const sx_row *cell) {
    for (size_t i = 0; i < results->rows.count; i++) {
        const sx_row *row = results->rows.at[i];
        if (sx_same_text(row->cell, cell->cell) && sx_row_finished(row))
            return row;
    }
    return cell;
}

sx_status refit_decision_map(void *user, sx_rows cells, sx_decision_map *map, sx_error *error) {
    sx_results *results = user;
    sx_problem problem;
    SX_TRY(prepare(results, as_read(results, cells.at[0]), &problem, error));
    sx_status status =
        sx_decision_map_of(&results->arena, &problem.training, &problem.schema, map, error);
    for (size_t i = 0; i < cells.count && status == SX_OK; i++)
        status = add_model(&results->arena, as_read(results, cells.at[i]), &problem, map, error);
    sx_problem_free(&problem);
    return status;
}
