#include "sweep/resume.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/prose.h"
#include "base/text.h"
#include "data/problem.h"
#include "results/first_release.h"
#include "results/group.h"
#include "sweep/describe.h"

/* Rows of the first release are kept, but get no more samples, so their version does not matter. */
static sx_status check_machine(const sx_row *now, const sx_row *then, const char *path,
                               sx_error *error) {
    const sx_column must_agree[] = {SX_COLUMN(cpu), SX_COLUMN(cores), SX_COLUMN(jobs),
                                    SX_COLUMN(machine), SX_COLUMN(version)};
    for (size_t i = 0; i < SX_COUNT(must_agree) - sx_is_of_first_release(then); i++) {
        sx_column column = must_agree[i];
        char ours[SX_NUMBER_TEXT], theirs[SX_NUMBER_TEXT];
        if (sx_rows_agree(now, then, column))
            continue;
        const char *text = sx_row_text(then, column, theirs);
        return SX_FAIL(error, SX_ERR_INPUT,
                       "cannot resume %s: it was timed with %s '%s', and this run has '%s'; resume "
                       "it as it was started, or choose another --out",
                       path, column.name, sx_or_empty(text), sx_row_text(now, column, ours));
    }
    return SX_OK;
}

static sx_status take_over_machine(sx_row *now, sx_rows rows, const char *path, bool named,
                                   sx_error *error) {
    const sx_row *first = rows.at[0];
    if (!named && first->machine)
        now->machine = first->machine;
    now->peak_gflops = first->peak_gflops;
    now->bandwidth_gbs = first->bandwidth_gbs;
    now->blas = first->blas;
    for (size_t i = 0; i < rows.count; i++)
        SX_TRY(check_machine(now, rows.at[i], path, error));
    return SX_OK;
}

/* What tells the rows of one file apart. */
typedef struct {
    uint64_t id;
    const char *experiment;
    sx_sweep_cell *entry;
} key;

static int by_key(const void *a, const void *b) {
    const key *x = a, *y = b;
    return x->id == y->id ? strcmp(x->experiment, y->experiment) : x->id < y->id ? -1 : 1;
}

static key key_of(const sx_row *row) {
    return (key){sx_given(row->cell) ? strtoull(row->cell + 1, NULL, 16) : 0,
                 sx_or_empty(row->experiment), NULL};
}

/* Another release's samples cannot be added to. A row of the first that has too few is kept beside
 * the cell's new one. */
static bool adopt(sx_sweep_state *state, sx_sweep_cell *entry, const sx_row *row) {
    sx_sweep_cell untouched = *entry;
    sx_state_adopt(state, entry, row);
    if (!sx_is_of_first_release(row) || !entry->record)
        return true;
    if (entry->demand.rounds > 0 && !entry->demand.extra) {
        *entry = untouched;
        return false;
    }
    *entry =
        (sx_sweep_cell){entry->index, entry->id, entry->data_key, .stopped = true, .earlier = row};
    return true;
}

/* The data of the last cell that was checked. */
typedef struct {
    uint64_t key;
    const char *hash;
} checked_data;

/* The first release chose a table's columns by other rules, so one id may stand for other data. */
static bool has_other_data(sx_sweep_state *state, const sx_sweep_cell *entry, const sx_row *row,
                           checked_data *last) {
    sx_cell cell;
    sx_plan_cell(state->plan, entry->index, &cell);
    if (!sx_is_of_first_release(row) || !row->data_hash || !cell.data.contents.data)
        return false;
    if (last->key != entry->data_key) {
        *last = (checked_data){entry->data_key, NULL};
        sx_problem problem;
        if (sx_problem_prepare(&cell.data, NULL, &(sx_context){.threads = 1}, &problem,
                               &(sx_error){0}) == SX_OK) {
            last->hash = sx_describe_hash(problem.data_hash, &state->arena);
            sx_problem_free(&problem);
        }
    }
    return !sx_same_text(last->hash, row->data_hash);
}

/* The row under the settings and the id of the work it did, so that nothing pools it with the cell
 * that has its old id today. */
static const sx_row *as_its_own_cell(sx_restater *restater, const char *path, const sx_row *row) {
    const sx_row *restated = sx_restated(restater, path, row);
    sx_row *copy = SX_NEW(restater->arena, sx_row, 1);
    sx_plan *plan = NULL;
    if (!copy ||
        sx_plan_replay(path, &(sx_plan_row){"", restated->settings}, 1, NULL, &plan, NULL) != SX_OK)
        return row;
    sx_cell cell;
    sx_plan_cell(plan, 0, &cell);
    *copy = *restated;
    copy->cell = sx_describe_hash(sx_cell_id(&cell), restater->arena);
    sx_plan_free(plan);
    return copy;
}

static void assign_rows(sx_sweep_state *state, const char *path, sx_rows rows, key *keys,
                        const sx_row **unmatched) {
    for (size_t i = 0; i < state->count; i++) {
        sx_sweep_cell *entry = &state->entries[i];
        sx_cell cell;
        sx_plan_cell(state->plan, entry->index, &cell);
        keys[i] = (key){entry->id, cell.experiment, entry};
    }
    qsort(keys, state->count, sizeof *keys, by_key);
    state->unmatched.at = unmatched;
    sx_restater restater = {.arena = &state->arena};
    checked_data last = {0};
    for (size_t i = 0; i < rows.count; i++) {
        key wanted = key_of(rows.at[i]);
        const key *found = bsearch(&wanted, keys, state->count, sizeof *keys, by_key);
        if (found && has_other_data(state, found->entry, rows.at[i], &last))
            unmatched[state->unmatched.count++] = as_its_own_cell(&restater, path, rows.at[i]);
        else if (!found || found->entry->earlier || !adopt(state, found->entry, rows.at[i]))
            unmatched[state->unmatched.count++] = rows.at[i];
    }
}

static bool reads_data(const sx_sweep_state *state, const char *data) {
    for (size_t i = 0; i < state->count; i++) {
        sx_cell cell;
        sx_plan_cell(state->plan, state->entries[i].index, &cell);
        if (cell.data.contents.data && sx_same_text(cell.text[SX_SETTING_DATA], data))
            return true;
    }
    return false;
}

/* A cell's id covers the contents of its files. */
static bool files_have_changed(const sx_row *row, sx_arena *arena) {
    sx_cell cell;
    return sx_cell_from_texts(arena, row->settings, SX_FOR_SWEEP, &cell, NULL) == SX_OK &&
           sx_cell_hash_files(&cell, NULL) == SX_OK && sx_cell_id(&cell) != key_of(row).id;
}

/* Carrying on would leave rows of two data sets under one name. */
static sx_status refuse_changed_files(sx_sweep_state *state, const char *path, sx_error *error) {
    sx_columns files =
        sx_columns_and(SX_COLUMNS(SX_COLUMN(file_hash)), SX_ONLY(DATA) | SX_ONLY(TEST));
    sx_groups groups = sx_grouped(&state->arena, state->unmatched, files);
    for (size_t i = 0; i < groups.count; i++) {
        const sx_row *row = groups.at[i].at[0];
        const char *const *texts = row->settings;
        bool several = texts[SX_SETTING_TEST] || texts[SX_SETTING_LABELS];
        if (reads_data(state, texts[SX_SETTING_DATA]) && files_have_changed(row, &state->arena))
            return SX_FAIL(error, SX_ERR_INPUT,
                           "cannot resume %s: %s%s has changed since its rows were timed. Choose "
                           "another --out, or start again with --force in place of --resume",
                           path, texts[SX_SETTING_DATA],
                           several ? ", or a file read with it," : "");
    }
    return state->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

/* Rewriting the file would drop a column that its user has added. */
static sx_status read_earlier(const char *const *path, sx_results *earlier, sx_error *error) {
    sx_status status = sx_results_read(path, 1, earlier, error);
    if (status == SX_ERR_INPUT)
        sx_error_prefix(error, "cannot resume: ");
    SX_TRY(status);
    if (!*earlier->files->foreign_column)
        return SX_OK;
    return SX_FAIL(error, SX_ERR_INPUT,
                   "cannot resume %s: its column %s would be lost; choose another --out", *path,
                   earlier->files->foreign_column);
}

sx_status sx_resume(sx_sweep_state *state, const char *path, bool named, sx_results *earlier,
                    sx_error *error) {
    struct stat file;
    if (stat(path, &file) == 0 && file.st_size == 0) /* as mktemp makes it */
        return SX_OK;
    SX_TRY(read_earlier(&path, earlier, error));
    sx_rows rows = earlier->rows;
    if (rows.count == 0)
        return SX_OK;
    SX_TRY(take_over_machine(&state->machine, rows, path, named, error));
    key *keys = SX_NEW(&state->arena, key, state->count);
    const sx_row **unmatched = SX_NEW(&state->arena, const sx_row *, rows.count);
    if (!keys || !unmatched)
        return SX_OUT_OF_MEMORY(error);
    assign_rows(state, path, rows, keys, unmatched);
    return refuse_changed_files(state, path, error);
}
