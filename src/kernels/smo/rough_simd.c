/* The SMO kernels in single precision, with products of bytes. */
#define SX_REAL_BYTES 4
#define SX_FEATURES_A_REAL 4
#define SX_REAL_TABLE SX_ISA_NAME(sx_smo_rough)
#include "kernels/smo/table.h"
