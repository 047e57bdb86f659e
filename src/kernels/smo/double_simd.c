/* The SMO kernels in double precision. */
#define SX_REAL_BYTES 8
#define SX_FEATURES_A_REAL 1
#define SX_REAL_TABLE SX_ISA_NAME(sx_smo_double)
#include "kernels/smo/table.h"
