#include "results/replay.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "base/prose.h"
#include "base/text.h"
#include "data/source.h"
#include "results/first_release.h"
#include "results/group.h"

/* A sweep file's lines are settings, sections and comments; none of them is such a header. */
static bool is_header(const char *line, const char *end) {
    char text[4096];
    snprintf(text, sizeof text, "%.*s", (int)sx_min((size_t)(end - line), sizeof text), line);
    for (char *at = text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return text[0] != '#' && !(text[0] == ';' && text[1] == ' ') && !strchr(text, '=') &&
           strstr(text, "cell") && strstr(text, "fit_s") && strstr(text, "algorithm");
}

bool sx_is_results_file(const char *path) {
    enum { MOST_LINES = 32 };
    struct stat file;
    sx_source source;
    /* A pipe can be read only once, so it is left to the reader of sweep files. */
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        sx_source_open(&source, path, NULL) != SX_OK)
        return false;
    bool found = false;
    const char *line = source.begin;
    for (size_t i = 0; !found && i < MOST_LINES && line < source.end; i++) {
        const char *end = sx_line_end(line, source.end);
        found = is_header(line, end);
        line = end + 1;
    }
    sx_source_close(&source);
    return found;
}

sx_setting_id sx_garbled_setting(const sx_row *row, const char *const options[SX_SETTING_COUNT]) {
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++)
        if (row->settings[id] && strstr(row->settings[id], SX_REPLACEMENT_CHARACTER) &&
            !(options && options[id]))
            return id;
    return SX_SETTING_COUNT;
}

static sx_status check_id(const char *path, const sx_row *row, const sx_cell *cell,
                          const char *const options[SX_SETTING_COUNT], sx_error *error) {
    char id[SX_HASH_TEXT];
    if (strcmp(sx_hash_text(sx_cell_id(cell), id), row->cell) == 0)
        return SX_OK;
    sx_setting_id garbled = sx_garbled_setting(row, options);
    if (garbled < SX_SETTING_COUNT)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "%s: %s was not UTF-8, so the file could keep it only as \"%.80s\"; give "
                       "--%s again, as in the first run",
                       path, sx_settings[garbled].name, row->settings[garbled],
                       sx_settings[garbled].name);
    if (sx_garbled_setting(row, NULL) < SX_SETTING_COUNT)
        return SX_OK; /* an option gives it anew */
    bool reads_file = cell->data.contents.data != 0;
    return SX_FAIL(error, SX_ERR_INPUT,
                   "%s: the settings of cell %s no longer give that cell: %s%sa setting was edited "
                   "or rounded. Replay the file as the sweep wrote it, and change settings with "
                   "options",
                   path, row->cell, reads_file ? cell->text[SX_SETTING_DATA] : "",
                   reads_file ? " is not the file that was used then, or " : "");
}

/* Each cell of an experiment once, however many runs or machines the file holds. */
static sx_status distinct_cells(sx_results *results, sx_groups *cells, sx_plan_row **rows,
                                sx_error *error) {
    *cells = sx_grouped(&results->arena, results->rows,
                        SX_COLUMNS(SX_COLUMN(experiment), SX_COLUMN(cell)));
    *rows = SX_NEW(&results->arena, sx_plan_row, cells->count);
    if (results->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < cells->count; i++) {
        const sx_row *row = cells->at[i].at[0];
        (*rows)[i] = (sx_plan_row){sx_or_empty(row->experiment), row->settings};
    }
    return SX_OK;
}

/* Plans the rows as they stand, but for where their files now are, and holds each to its id. */
static sx_status check_ids(const char *path, sx_groups cells, const sx_plan_row *rows,
                           const char *const options[SX_SETTING_COUNT], sx_error *error) {
    if (options && (options[SX_SETTING_DATA] || options[SX_SETTING_TEST]))
        return SX_OK; /* other data, or the same elsewhere: only `cell` will tell */
    sx_plan *plan = NULL;
    SX_TRY(sx_plan_replay(path, rows, cells.count, NULL, &plan, error));
    sx_status status = SX_OK;
    for (size_t i = 0; status == SX_OK && i < cells.count; i++) {
        /* The plan drops cells that rounding has made equal, and then the next one is wrong. */
        sx_cell cell;
        sx_plan_cell(plan, sx_min(i, sx_plan_count(plan) - 1), &cell);
        status = check_id(path, cells.at[i].at[0], &cell, options, error);
    }
    sx_plan_free(plan);
    return status;
}

static sx_status replay(const char *path, sx_results *results,
                        const char *const options[SX_SETTING_COUNT], sx_plan **plan,
                        sx_error *error) {
    SX_TRY(sx_results_read(&path, 1, results, error));
    if (results->rows.count == 0)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has no rows, so there is nothing to run", path);
    sx_groups cells;
    sx_plan_row *rows = NULL;
    SX_TRY(distinct_cells(results, &cells, &rows, error));
    SX_TRY(check_ids(path, cells, rows, options, error));
    bool other_columns = options && (options[SX_SETTING_DATA] || options[SX_SETTING_DROP]);
    sx_restater restater = {.arena = &results->arena};
    for (size_t i = 0; i < cells.count && !other_columns; i++)
        rows[i].texts = sx_restated(&restater, path, cells.at[i].at[0])->settings;
    if (results->arena.failed)
        return SX_OUT_OF_MEMORY(error);
    return sx_plan_replay(path, rows, cells.count, options, plan, error);
}

sx_status sx_results_replay(const char *path, const char *const options[SX_SETTING_COUNT],
                            sx_plan **plan, sx_error *error) {
    sx_results results;
    sx_status status = replay(path, &results, options, plan, error);
    sx_results_free(&results);
    return status;
}
