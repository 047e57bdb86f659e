/* All of Separatrix's API. */
#ifndef SEPARATRIX_SEPARATRIX_H
#define SEPARATRIX_SEPARATRIX_H

#include "separatrix/fit.h"
#include "separatrix/model_file.h"
#include "separatrix/read.h"

#endif
