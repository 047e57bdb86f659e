/* Pair steps in double precision. */
#define SX_REAL_BYTES 8
#include "kernels/smo/pair_steps.h"

const sx_pair_kernels SX_ISA_NAME(sx_pairs_double) = {pair_steps};
