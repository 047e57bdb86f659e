/* A cell: one value for each setting that applies, as text and in the form that runs. */
#ifndef SX_SETTINGS_CELL_H
#define SX_SETTINGS_CELL_H

#include "data/settings.h"
#include "separatrix/fit.h"
#include "settings/list.h"

enum { SX_THREADS_AUTO = 0, SX_THREADS_ALL = -1, SX_THREADS_PERFORMANCE = -2 };
enum { SX_REPEATS_AUTO = 0 };

/* A plain value: copy it freely. Its strings belong to the plan or arena that it came from. */
typedef struct sx_cell {
    const char *experiment; /* "" outside any section */

    /* Canonical, with defaults filled in. NULL where a setting does not apply (`dims` of a file,
     * `threads` of the reference backend) or is optional and not given (`label`, `folds`). */
    const char *text[SX_SETTING_COUNT];

    sx_data_settings data;
    sx_params params;
    const char *outside; /* an outside solver's name, which replaces params.backend; else NULL */
    sx_isa isa;
    int threads;       /* a count, or one of SX_THREADS_*; 1 where the setting does not apply */
    int copies;        /* a count, SX_THREADS_ALL, or 0 for an ordinary fit */
    int repeats;       /* a count, or SX_REPEATS_AUTO */
    double precision;  /* a share of the median */
    double sustain;    /* seconds; 0 is none */
    double budget;     /* seconds; 0 is auto, and infinity none */
    double time_limit; /* seconds; 0 is none, as in sx_context */

} sx_cell;

/* Builds a cell from one value a setting, indexed by sx_setting_id: options, a results row, or
 * another cell's `text`. NULL and "" take the default; what does not apply is passed over. It
 * opens no file, so call sx_cell_hash_files before asking for the id or the data key. */
sx_status sx_cell_from_texts(sx_arena *arena, const char *const texts[SX_SETTING_COUNT],
                             sx_purpose purpose, sx_cell *cell, sx_error *error);

sx_status sx_cell_hash_files(sx_cell *cell, sx_error *error);

/* A hash of the settings that apply, files by content; not of the experiment, paths or effort. */
uint64_t sx_cell_id(const sx_cell *cell);

/* Equal for cells that run on the same prepared data. */
uint64_t sx_cell_data_key(const sx_cell *cell);

/* Why a value given for this setting has no effect on the cell, as a sentence in the arena, or
 * NULL if it has one. */
const char *sx_cell_why_unused(sx_arena *arena, const sx_cell *cell, sx_setting_id id);

/* Building a cell by hand: start blank, set each setting that applies in the table's order, and
 * check the result. */

sx_cell sx_cell_blank(void);
bool sx_cell_applies(const sx_cell *cell, sx_setting_id id);

/* True if the setting applies and no earlier one decides it, as `means` decides `dims`. */
bool sx_cell_is_open(const sx_cell *cell, sx_setting_id id);

/* The values of a setting that applies, when it is not given or not open. */
sx_status sx_cell_defaults(sx_arena *arena, const sx_cell *cell, sx_setting_id id,
                           sx_purpose purpose, sx_list *list, sx_error *error);

void sx_cell_set(sx_cell *cell, sx_setting_id id, sx_value value);

/* What the setting's field amounts to at present. */
sx_status sx_cell_get(sx_arena *arena, const sx_cell *cell, sx_setting_id id, sx_value *value,
                      sx_error *error);

/* Refuses settings that contradict each other. */
sx_status sx_cell_check(const sx_cell *cell, sx_error *error);

#endif
