/* A single-precision copy of an RBF model, with a bound on how far its scores can be off. A row
 * whose rough score lies beyond the bound needs no exact one to be labelled. */
#ifndef SX_SOLVERS_ROUGH_MODEL_H
#define SX_SOLVERS_ROUGH_MODEL_H

#include "base/arena.h"
#include "kernels/scoring.h"
#include "solvers/model.h"

typedef struct {
    sx_rough_expansion expansion;
    double bias;
    double shared_error;  /* relative, of every term: from the exponential and the summing */
    double typical_error; /* the row's share of the relative error that the doubts allow for */
    double floor_error;   /* from kernel values too small to represent */
    bool usable;          /* false if the data's range is too much for single precision */
} sx_rough_model;

/* Allocates it and sets the centre. The caller then roughens the vectors, and finishes. */
void sx_rough_model_start(sx_rough_model *rough, const sx_model *model, sx_arena *arena);
void sx_rough_model_finish(sx_rough_model *rough, const sx_model *model);

/* The label of row `i` of `sums`, or 0 if rounding might have changed it. */
int8_t sx_rough_label(const sx_rough_model *rough, sx_rough_sums sums, size_t i);

#endif
