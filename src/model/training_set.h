/* A caller's data, checked and arranged for the binary fits of one model. */
#ifndef SX_MODEL_TRAINING_SET_H
#define SX_MODEL_TRAINING_SET_H

#include "model/model.h"

typedef struct {
    const sx_data *data;
    size_t *class_rows;    /* for each class, how many of its rows count */
    double *class_weights; /* for each class */

    /* The rows that count: those with a class and a weight above 0. A row's weight here is its own
     * times its class's. Only two classes have signs. */
    sx_view view;

    /* More than two classes: the view's rows, class by class. */
    uint32_t *by_class;
    size_t *class_starts;
} sx_training_set;

/* Refuses NULL arrays, a shape past the limits, and sparse rows that are out of order. */
sx_status sx_features_check(const sx_features *rows, sx_error *error);

/* Checks the data and arranges it, in the arena. The classes' weights are `class_weights` if that
 * is given, and otherwise follow from the parameters. */
sx_status sx_training_set_of(const sx_data *data, const sx_params *params,
                             const double *class_weights, sx_arena *arena, sx_training_set *set,
                             sx_error *error);

/* Whether a binary fit has rows on both sides. A class may have none, as in a small fold. */
bool sx_fit_has_both_sides(const sx_training_set *set, sx_class_pair classes);

/* The rows of one binary fit, in the data's order. False without memory. */
bool sx_binary_view(const sx_training_set *set, sx_class_pair classes, sx_arena *arena,
                    sx_view *view);

/* Writes the alpha that an SMO model of the same data has, in its fit of two classes, for each row
 * of that fit's view. Returns how many of the fit's support vectors are not in the view. */
size_t sx_binary_alphas(const sx_model *model, sx_class_pair classes, const sx_view *view,
                        double *alphas);

/* A matrix as data of the classes "-1" and "1", with its class ids in the arena. */
sx_status sx_data_of_matrix(const sx_matrix *matrix, sx_arena *arena, sx_data *data,
                            sx_error *error);

#endif
