/* What is said to an outside solver, and what is believed of its answer. */
#ifndef SX_SWEEP_OUTSIDE_PROTOCOL_H
#define SX_SWEEP_OUTSIDE_PROTOCOL_H

#include <jansson.h>

#include "model/training_set.h"
#include "sweep/outside.h"

typedef struct {
    const sx_problem *problem;
    sx_training_set set; /* of its training rows */
    sx_params params;    /* resolved */
    int threads, protocol;
} sx_outside_question;

/* The JSON line and the data after it, in the arena. SX_ERR_UNSUPPORTED if the question's version
 * of the protocol cannot put it. */
sx_status sx_outside_request(sx_arena *arena, const sx_outside_question *question,
                             const void **request, size_t *size, sx_error *error);

/* NULL without memory, or if a value is not finite. */
json_t *sx_json_numbers(const double *values, size_t count);

/* Reads the answer's line. The caller frees its model, also on failure. */
sx_status sx_outside_read_answer(sx_arena *arena, const sx_outside_question *question,
                                 const char *line, size_t length, sx_outside_answer *answer,
                                 sx_error *error);

#endif
