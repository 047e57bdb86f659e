/* A team's pass over some rows, a block at a time. */
#ifndef SX_MODEL_PREDICT_PASS_H
#define SX_MODEL_PREDICT_PASS_H

#include <stdbool.h>

#include "base/error.h"
#include "machine/team.h"

typedef struct {
    /* If given, every member calls it first. False, from all of them, skips the rows. */
    bool (*prepare)(void *work, sx_member me);
    /* False gives up the rows that no member has begun. */
    bool (*take_block)(void *work, sx_span rows, int rank);
    void *work;
    size_t rows;
    size_t grain, block; /* blocks begin at multiples of the first, and are at most the second */
} sx_pass;

/* The size of the team, if one thread would take about `seconds`. */
int sx_pass_members(const sx_pass *pass, const sx_context *context, double seconds);

/* Fails only if the context cancels it. */
sx_status sx_pass_run(const sx_pass *pass, const sx_context *context, int members, sx_error *error);

#endif
