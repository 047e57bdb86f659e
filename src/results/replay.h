/* A results file as a sweep. */
#ifndef SX_RESULTS_REPLAY_H
#define SX_RESULTS_REPLAY_H

#include "results/row.h"
#include "settings/plan.h"

/* True if the file starts like a results file rather than a sweep file. */
bool sx_is_results_file(const char *path);

/* The first setting that has U+FFFD, as a results file writes for bytes that are not UTF-8, and
 * that `options`, which may be NULL, do not replace. SX_SETTING_COUNT if there is none. */
sx_setting_id sx_garbled_setting(const sx_row *row, const char *const options[SX_SETTING_COUNT]);

/* As sx_plan_read, for the cells of a results file. It refuses rows whose settings no longer give
 * their `cell`: a spreadsheet has rounded them, or a data file has changed. */
sx_status sx_results_replay(const char *path, const char *const options[SX_SETTING_COUNT],
                            sx_plan **plan, sx_error *error);

#endif
