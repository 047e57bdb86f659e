/* The kernel matrix in single precision, from products of 16-bit integers. */
#define SX_REAL_BYTES 4
#define SX_INT16 1
#define SX_TABLE SX_ISA_NAME(sx_kmatrix_int16)
#include "kernels/kmatrix/table.h"
