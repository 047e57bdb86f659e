#include "kernels/simd/exp.h"
