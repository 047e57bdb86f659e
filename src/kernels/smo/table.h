/* The table of kernels, named SX_REAL_TABLE, for the precision that SX_REAL_BYTES picks. */
#include "kernels/smo/blocks.h"
#include "kernels/smo/packing.h"
#include "kernels/smo/pairs.h"

const sx_smo_kernels SX_REAL_TABLE = {
    .size = sizeof(real),
    .depth = depth_of,
    .panel = PANEL,
    .gather = gather,
    .pack = pack,
    .convert = convert,
    .add_sums = add_sums,
    .multiply = BYTES ? NULL : multiply,
    .finish = BYTES ? NULL : finish,
    .mirror = BYTES ? NULL : mirror,
    .add_rows = BYTES ? NULL : add_rows,
    .pair_steps = BYTES ? NULL : pair_steps,
};
