/* The regression gate: whether a comparison shows that nothing has got worse. */
#ifndef SX_ANALYSIS_GATE_H
#define SX_ANALYSIS_GATE_H

#include "analysis/comparison.h"

typedef enum {
    SX_GATE_PASSED,
    SX_GATE_INCONCLUSIVE, /* nothing is known to be worse, but too much is unsure */
    SX_GATE_UNJUDGED,     /* no cell has an interval */
    SX_GATE_FAILED        /* a cell is slower, did different work, or is lost */
} sx_gate_outcome;

typedef struct {
    sx_gate_outcome outcome;
    const char *reason; /* in the arena */
} sx_gate;

sx_gate sx_gate_of(sx_arena *arena, const sx_comparisons *comparisons);

#endif
