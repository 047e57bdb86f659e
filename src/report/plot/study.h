/* What the parts of a report work from. */
#ifndef SX_REPORT_PLOT_STUDY_H
#define SX_REPORT_PLOT_STUDY_H

#include "analysis/findings.h"
#include "analysis/scene.h"
#include "data/notes.h"

/* A report knows only rows. For a picture of boundaries, it asks its caller for the scene of some
 * cells that share their data, with a surface for each. An error leaves the picture out, and its
 * message goes into a note. */
typedef struct {
    sx_status (*get)(void *user, sx_rows cells, sx_scene *scene, sx_error *error);
    void *user;
} sx_scene_source;

typedef struct {
    sx_arena *arena;
    sx_analysis analysis;
    sx_scene_source scenes;
    sx_notes notes; /* what was left out */
} sx_study;

#endif
