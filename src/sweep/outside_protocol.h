/* What is said to an outside solver, and what is believed of its answer. */
#ifndef SX_SWEEP_OUTSIDE_PROTOCOL_H
#define SX_SWEEP_OUTSIDE_PROTOCOL_H

#include "sweep/outside.h"

typedef struct {
    const sx_problem *problem;
    sx_params params; /* resolved */
    int threads;
} sx_outside_question;

/* The JSON line and the data after it, in the arena. NULL without memory. */
char *sx_outside_request(sx_arena *arena, const sx_outside_question *question, size_t *size);

/* Reads the answer's line. On failure there is no model to free. */
sx_status sx_outside_read_answer(sx_arena *arena, const sx_outside_question *question,
                                 const char *line, size_t length, sx_outside_answer *answer,
                                 sx_error *error);

#endif
