/* A plan: the cells of a sweep, in order. It holds the settings' lists, not the cells, so that a
 * million cells cost no more than their lists. */
#ifndef SX_SETTINGS_PLAN_H
#define SX_SETTINGS_PLAN_H

#include "settings/cell.h"
#include "settings/sweep_file.h"

typedef struct sx_plan sx_plan;

/* The cells of a sweep file, or of the options alone if `path` is NULL. `options`, indexed by
 * sx_setting_id, are lists and ranges as a file would have them, and override the file's; NULL is
 * none. Data files are hashed here, so a missing one is an error before anything runs. */
sx_status sx_plan_read(const char *path, const char *const options[SX_SETTING_COUNT],
                       sx_plan **plan, sx_error *error);

/* One row of a results file. */
typedef struct {
    const char *experiment;
    const char *const *texts; /* SX_SETTING_COUNT single values, NULL or "" where empty */
} sx_plan_row;

/* The cells of the results file at `path` again, with `options` as above; all text is copied. A
 * relative data path is tried from the current folder, then from that file's. An outside backend
 * keeps its name and has no solver, so its cells are to be skipped. */
sx_status sx_plan_replay(const char *path, const sx_plan_row *rows, size_t row_count,
                         const char *const options[SX_SETTING_COUNT], sx_plan **plan,
                         sx_error *error);

/* From 1 to SX_MAX_CELLS. Two experiments may hold cells of the same id. */
size_t sx_plan_count(const sx_plan *plan);

/* Cannot fail and allocates nothing. The cell's strings last as long as the plan. */
void sx_plan_cell(const sx_plan *plan, size_t index, sx_cell *cell);

/* NULL if the plan has no solver of that name. */
const sx_outside_solver *sx_plan_solver(const sx_plan *plan, const char *name);

/* One sentence for each setting that was given and applies to no cell; NULL past the last. */
const char *sx_plan_note(const sx_plan *plan, size_t index);

void sx_plan_free(sx_plan *plan);

#endif
