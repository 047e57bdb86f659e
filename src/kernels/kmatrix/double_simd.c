/* The kernel matrix in double precision. */
#define SX_REAL_BYTES 8
#define SX_TABLE SX_ISA_NAME(sx_kmatrix_double)
#include "kernels/kmatrix/table.h"
