/* From rows as they were read to cells that may be grouped and averaged by their columns. */
#ifndef SX_ANALYSIS_CELLS_H
#define SX_ANALYSIS_CELLS_H

#include "analysis/selection.h"

/* The same rows, with a name made distinct wherever it stands for two things: `machine` for another
 * CPU, number of cores, version, number of jobs or way of sampling, and `data` for other contents
 * of one file, as in "iris.csv (version 2)". Without memory, sets arena->failed. */
sx_rows sx_name_apart(sx_arena *arena, sx_rows rows);

/* Of rows that are named apart, each cell of an experiment and machine once. A cell that ran
 * several times gets all its samples, unless the runs differ in a column of `apart`. */
sx_rows sx_cells_once(sx_arena *arena, sx_rows runs, sx_columns apart);

#endif
