/* The SMO kernels in single precision, with products of 16-bit integers. */
#define SX_REAL_BYTES 4
#define SX_FEATURES_A_REAL 2
#define SX_REAL_TABLE SX_ISA_NAME(sx_smo_coarse)
#include "kernels/smo/table.h"
