/* A low-precision copy of an RBF model that knows how far its scores can be off. A row whose rough
 * score lies beyond that bound is labelled without an exact one. */
#ifndef SX_SOLVERS_PREDICT_SCREEN_H
#define SX_SOLVERS_PREDICT_SCREEN_H

#include "base/arena.h"
#include "machine/team.h"
#include "solvers/model.h"

typedef struct sx_screen sx_screen;

/* For a team of up to `members` that labels up to `block_rows` rows a call. NULL without memory. */
sx_screen *sx_screen_new(sx_arena *arena, const sx_model *model, sx_isa isa, int members,
                         size_t block_rows);

/* Every member calls it once. False if the model's range is too much for low precision. */
bool sx_screen_prepare(sx_screen *screen, sx_member me);

/* Writes +1 or -1 a row, or 0 where rounding might have changed the sign. */
void sx_screen_label(const sx_screen *screen, sx_member me, const double *rows, size_t count,
                     int8_t *labels);

#endif
