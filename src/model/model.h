/* What a model holds. */
#ifndef SX_MODEL_MODEL_H
#define SX_MODEL_MODEL_H

#include "data/view.h"
#include "model/params.h"
#include "separatrix/fit.h"

/* How one binary fit ended. */
typedef struct {
    uint64_t stop; /* an sx_stop */
    uint64_t epochs, updates;
} sx_fit_record;

/* A model is one binary fit for two classes, and several for more (see sx_fit_classes). A linear
 * fit scores w.x + bias; a kernel fit, the sum of coefficient * K(vector, x) + bias. All of it is
 * in the coordinates of the data as given, whatever a solver centres inside.
 *
 * The fits share one list of support vectors. The coefficients are laid out as in LIBSVM: a vector
 * of class c takes part only in the class_count - 1 fits of c against another class, so it has that
 * many coefficients (see sx_coefficients_against). With two classes that is one plain array. */
struct sx_model {
    sx_params params; /* gamma and the limits resolved; class_weight is NULL */
    size_t dims, class_count, fit_count;

    double *biases;         /* one for each fit */
    double *weights;        /* dims values a fit, allocated apart; NULL for a kernel model */
    sx_fit_record *records; /* one for each fit */
    double *class_weights;  /* one for each class: what its C was multiplied by */

    size_t support_count;     /* rows with an alpha above 0 in any fit */
    uint32_t *support_rows;   /* their training rows, ascending */
    int32_t *support_classes; /* their classes */
    double *coefficients;     /* y * alpha: class_count - 1 rows of support_count values */
    sx_features vectors;      /* stored as the training rows were; no rows for a linear model */
};

/* SMO has a fit for each pair of classes; PLA and Pocket, one for each of more than two classes. */
size_t sx_fit_count(const sx_params *params, size_t class_count);

/* The number of SMO's fit of two classes, in the order (0, 1), (0, 2) ... (1, 2) ... The higher
 * class is the positive one. */
static inline size_t sx_pair_fit(size_t class_count, size_t low, size_t high) {
    return low * (2 * class_count - low - 1) / 2 + high - low - 1;
}

typedef struct {
    int32_t positive, negative; /* `negative` is SX_NO_CLASS for all the other classes */
} sx_class_pair;

sx_class_pair sx_fit_classes(const sx_params *params, size_t class_count, size_t fit);

/* The row of coefficients that holds those of class `own`'s vectors in its fit against `other`. A
 * vector that does not support that fit has 0 there. */
static inline double *sx_coefficients_against(const sx_model *model, size_t own, size_t other) {
    return model->coefficients + (other - (other > own)) * model->support_count;
}

/* The class that one row's fit_count scores give. SMO's fits vote, each for its positive class if
 * the score is above 0; otherwise the highest score wins. Ties go to the lowest class. */
int32_t sx_class_of_scores(const sx_model *model, const double *scores);

/* A model with its arrays left to fill, but for class weights of 1 and zeroed records. NULL without
 * memory. */
sx_model *sx_model_new(const sx_params *params, size_t dims, size_t class_count,
                       size_t support_count);

/* A linear two-class model without alphas. */
sx_status sx_model_from_weights(const sx_params *params, size_t dims, const double *weights,
                                double bias, sx_model **model, sx_error *error);

/* The two-class model of an SMO fit, from one alpha for each row of the view; its support rows are
 * rows of the view. A linear model takes `weights` if given, and otherwise sums them. */
sx_status sx_model_from_alphas(const sx_params *params, const sx_view *view, const double *alphas,
                               const double *weights, double bias, sx_model **model,
                               sx_error *error);

/* Writes the weights that a two-class linear model's alphas give, on the view of its fit. */
void sx_implied_weights(const sx_model *model, const sx_view *view, double *weights);

/* The models above lack their `vectors`, which many a binary fit never needs. These two add them to
 * a kernel model: the support rows of a view, or room to fill. False without memory. */
bool sx_model_copy_vectors(sx_model *model, const sx_view *view);
bool sx_model_allocate_vectors(sx_model *model, bool sparse, size_t sparse_values);

#endif
