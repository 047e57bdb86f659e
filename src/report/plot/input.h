/* What the parts of a report work from. */
#ifndef SX_REPORT_PLOT_INPUT_H
#define SX_REPORT_PLOT_INPUT_H

#include "analysis/decision_map.h"
#include "analysis/findings.h"

/* A report knows only rows. For a picture of boundaries, it asks its caller for the decision map of
 * some cells that share their data, with a surface for each. An error leaves the picture out, and
 * its message goes into a note. */
typedef struct {
    sx_status (*get)(void *user, sx_rows cells, sx_decision_map *map, sx_error *error);
    void *user;
} sx_decision_map_source;

typedef struct {
    sx_arena *arena;
    sx_analysis analysis;
    sx_decision_map_source decision_maps;
    sx_texts notes; /* what was left out */
} sx_report_input;

#endif
