/* Pair steps in single precision. */
#define SX_REAL_BYTES 4
#include "kernels/smo/pair_steps.h"

const sx_pair_kernels SX_ISA_NAME(sx_pairs_single) = {pair_steps};
