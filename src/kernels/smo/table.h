/* The table of kernels, named SX_REAL_TABLE, for the precision that SX_REAL_BYTES picks. */
#include "kernels/smo/blocks.h"
#include "kernels/smo/cholesky.h"
#include "kernels/smo/pairs.h"

const sx_smo_kernels SX_REAL_TABLE = {
    .size = sizeof(real),
    .epsilon = REAL_EPSILON,
    .panel = PANEL,
    .gather = gather,
    .pack = pack,
    .convert = convert,
    .products = products,
    .distances = distances,
    .add_sums = add_sums,
    .finish = finish,
    .mirror = mirror,
    .add_row = add_row,
    .pair_steps = pair_steps,
    .cholesky = cholesky,
    .cholesky_drop = cholesky_drop,
    .back_substitute = back_substitute,
};
