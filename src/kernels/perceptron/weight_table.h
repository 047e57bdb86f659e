/* Scoring sparse rows against many sets of weights at once, in single precision.
 *
 * The sets, one to a lane, come from neighbouring updates, so most features have the same weight in
 * all of them. Only the features that differ have a line in the table. */
#ifndef SX_KERNELS_PERCEPTRON_WEIGHT_TABLE_H
#define SX_KERNELS_PERCEPTRON_WEIGHT_TABLE_H

#include "kernels/perceptron/examples.h"

enum { SX_TABLE_LANES = 64 };

/* A feature's weight in a lane is `shared` plus its line's value there. One of the two is zero. */
typedef struct {
    float shared;
    uint32_t line; /* line 0 holds zeros */
} sx_table_feature;

typedef struct {
    sx_table_feature *features; /* and the bias after them */
    float (*lines)[SX_TABLE_LANES];
    uint32_t *feature_of; /* by line */
    size_t line_count;
    double *weights; /* in full precision, after the latest update */
    double largest;  /* at least the size of any weight in any lane */
} sx_weight_table;

typedef struct {
    /* Frees every line but the first, and updates the weights with the listed rows. All lanes then
     * hold the result. */
    void (*advance)(sx_weight_table *table, const sx_examples *rows, double rate,
                    const uint32_t *list, size_t count);

    /* Updates the weights with one row, and writes those that change to `lane` and all later lanes.
     * There must be a free line for each feature that gets one, and one more. */
    void (*add_lane)(sx_weight_table *table, const sx_examples *rows, double rate, size_t row,
                     size_t lane);

    /* Adds to each lane's counts the listed rows that are certain mistakes, and those that are
     * undecided. `lengths` are those of sx_example_kernels.measure. If scores are `whole`, any
     * below 1 is a mistake. */
    void (*count)(const sx_weight_table *table, const sx_examples *rows, const float *lengths,
                  const uint32_t *list, size_t count, bool whole, uint32_t *certain,
                  uint32_t *undecided);
} sx_weight_table_kernels;

SX_KERNEL_FAMILY(sx_weight_table_kernels, sx_weight_tables)

#endif
