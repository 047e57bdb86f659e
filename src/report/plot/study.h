/* What the parts of a report work from. */
#ifndef SX_REPORT_PLOT_STUDY_H
#define SX_REPORT_PLOT_STUDY_H

#include "data/problem.h"
#include "report/plot/contrast.h"
#include "separatrix/fit.h"

/* A report knows only rows. To picture a boundary, it asks its caller for the data and the model
 * behind one. An error leaves the picture out, and its message goes into a note. */
typedef struct {
    sx_status (*prepare)(const sx_row *row, void *user, sx_problem *problem, sx_error *error);
    sx_status (*fit)(const sx_row *row, void *user, const sx_problem *problem, sx_model **model,
                     sx_error *error);
    void *user;
} sx_refitter;

typedef enum { SX_BY_MACHINE, SX_BY_BACKEND, SX_BY_ISA, SX_BY_THREADS, SX_CONTRAST_COUNT } sx_by;

typedef struct {
    sx_arena *arena;
    sx_rows runs; /* the rows as they came, but with one machine name to a machine */
    sx_rows rows; /* of those, each cell of an experiment and machine once */
    sx_contrast contrasts[SX_CONTRAST_COUNT];
    const sx_refitter *refitter;
    sx_notes notes; /* what was left out */
} sx_study;

sx_study sx_study_of(sx_arena *arena, sx_rows rows, const sx_refitter *refitter);

/* Adds a note, unless it is there. */
void sx_study_note(sx_study *study, const char *sentence);

#endif
