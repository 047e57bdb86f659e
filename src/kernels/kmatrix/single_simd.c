/* The kernel matrix in single precision. */
#define SX_REAL_BYTES 4
#define SX_TABLE SX_ISA_NAME(sx_kmatrix_single)
#include "kernels/kmatrix/table.h"
