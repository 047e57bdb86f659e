/* Labelled rows as a picture shows them. */
#ifndef SX_REPORT_PLOT_SCENE_H
#define SX_REPORT_PLOT_SCENE_H

#include "separatrix/read.h"

/* Everything is borrowed. */
typedef struct {
    const char *name;        /* of the data, for a title */
    sx_matrix train;         /* scaled, as the solver saw it */
    const sx_schema *schema; /* the names, and the way back to the file's units */
} sx_scene;

#endif
