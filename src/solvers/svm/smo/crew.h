/* A team that stays together for a whole fit. Its first member runs the solver, and the others
 * wait for loops to share. */
#ifndef SX_SOLVERS_SVM_SMO_CREW_H
#define SX_SOLVERS_SVM_SMO_CREW_H

#include <stdatomic.h>

#include "machine/team.h"
#include "solvers/solver.h"

typedef struct {
    sx_job *job;
    sx_status status; /* the first failure, after which loops do nothing */
    double gap;       /* for progress reports */
    double unpolled;  /* estimated seconds of work since the last poll */
    int size;
    void (*leader)(void *work);
    void *work;
    sx_loop loop;          /* without a body, it dismisses the crew */
    atomic_size_t next;    /* the first item not yet claimed */
    atomic_bool abandoned; /* tells the members of a failure */
} sx_crew;

/* Calls `leader` on this thread, with up to `size` members at its service. Returns the status. */
sx_status sx_crew_run(sx_crew *crew, sx_job *job, int size, void (*leader)(void *), void *work);

/* Runs a loop, alone if it is short, and polls the job meanwhile. */
void sx_crew_share(sx_crew *crew, sx_loop loop);

/* Notes work that the leader did alone, and polls the job if that is due. True while all is well,
 * which includes that no allocation from the job's arena has failed. */
bool sx_crew_continues(sx_crew *crew, double seconds);

#endif
