/* The table of kernels, named SX_REAL_TABLE, for the precision that SX_REAL_BYTES picks. */
#include "kernels/smo/blocks.h"
#include "kernels/smo/packing.h"
#include "kernels/smo/pairs.h"

const sx_smo_kernels SX_REAL_TABLE = {
    .size = sizeof(real),
    /* The coarse figure is a measured one for typical rows, not a bound. */
    .epsilon = COARSE ? 2e-6 : REAL_EPSILON,
    .packing = SX_FEATURES_A_REAL,
    .panel = PANEL,
    .gather = gather,
    .pack = pack,
    .convert = convert,
    .products = products,
    .distances = COARSE ? NULL : distances,
    .add_sums = add_sums,
    .finish = finish,
    .mirror = mirror,
    .add_row = add_row,
    .pair_steps = pair_steps,
};
