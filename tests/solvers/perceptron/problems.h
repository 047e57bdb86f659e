/* Seeded problems of every kind that is awkward for a perceptron. */
#ifndef SX_TESTS_PERCEPTRON_PROBLEMS_H
#define SX_TESTS_PERCEPTRON_PROBLEMS_H

#include "separatrix/matrix.h"

typedef enum {
    PLAIN,
    TENTHS,      /* scores that tie, or miss a tie by one rounding */
    FEW_VALUES,  /* repeated and contradicting rows, and weights that return to zero */
    FAR,         /* all rows in nearly one direction, so that codes decide little */
    LARGE,       /* the most that a file may hold */
    HUGE_VALUES, /* past the engines' bounds, yet without overflow */
    OVERFLOWING,
    FAINT, /* far smaller than the bias's 1 */
    SMALL,
    SUBNORMAL,
    MIXED,  /* magnitudes that differ from value to value */
    SPIKES, /* long rows that the next row takes back, and that drown the margins in between */
    KINDS
} kind;

sx_matrix awkward_problem(size_t rows, size_t dims, double separation, kind how, uint64_t seed);

#endif
