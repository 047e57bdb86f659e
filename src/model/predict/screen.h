/* A low-precision copy of an RBF model that knows how far its sums can be off. */
#ifndef SX_MODEL_PREDICT_SCREEN_H
#define SX_MODEL_PREDICT_SCREEN_H

#include "base/arena.h"
#include "kernels/predict/screening.h"
#include "machine/team.h"
#include "model/model.h"

typedef enum { SX_SCREEN_INT16, SX_SCREEN_FLOAT } sx_screen_kind;

enum { SX_SCREEN_MOST_INT16_DIMS = 1 << 22 }; /* where rounding could take a product past int32 */

typedef struct sx_screen sx_screen;

/* For a team of up to `members`. Any centre is valid, and one amid the vectors gives the smallest
 * bounds. NULL without memory. */
sx_screen *sx_screen_new(sx_arena *arena, const sx_model *model, const double *centre,
                         sx_screen_kind kind, sx_isa isa, int members);

/* Every member calls it once. False if the model's range is too much for this precision. */
bool sx_screen_prepare(sx_screen *screen, sx_member me);

/* For up to SX_SCORING_ROWS rows, writes their scores without the bias, and proven bounds on how
 * far those are from the scores in double precision, from index 0 on. A bound may be infinite or
 * NaN. */
void sx_screen_evaluate(const sx_screen *screen, sx_row_set rows, sx_span block, int rank,
                        double *sums, double *bounds);

#endif
