/* The SMO kernels in single precision. */
#define SX_REAL_BYTES 4
#define SX_FEATURES_A_REAL 1
#define SX_REAL_TABLE SX_ISA_NAME(sx_smo_single)
#include "kernels/smo/table.h"
