#include "solvers/join.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

void sx_move_weights(sx_model *part, size_t fit, double *weights) {
    if (!part || !weights)
        return;
    memcpy(weights + fit * part->dims, part->weights, part->dims * sizeof *weights);
    free(part->weights);
    part->weights = NULL;
}

/* Numbers the rows that support any fit from 1, in `places`, and returns how many they are. */
static size_t number_support(const sx_binary_result *fits, size_t fit_count, uint32_t *places,
                             size_t rows) {
    for (size_t f = 0; f < fit_count; f++)
        for (size_t s = 0; s < sx_model_support_count(fits[f].model); s++)
            places[fits[f].model->support_rows[s]] = 1;
    uint32_t count = 0;
    for (size_t row = 0; row < rows; row++)
        places[row] = places[row] ? ++count : 0;
    return count;
}

/* A class without rows loses all its fits. */
static void fill_empty_fit(const sx_training_set *set, size_t fit, sx_model *model) {
    sx_class_pair classes = sx_fit_classes(&model->params, model->class_count, fit);
    bool positive_has_rows = set->class_rows[classes.positive] > 0;
    model->biases[fit] = classes.negative == SX_NO_CLASS ? -DBL_MAX : positive_has_rows ? 1 : -1;
    if (model->weights)
        memset(model->weights + fit * model->dims, 0, model->dims * sizeof(double));
}

static void copy_fit(const sx_model *part, size_t fit, const uint32_t *places, sx_model *model) {
    sx_class_pair classes = sx_fit_classes(&model->params, model->class_count, fit);
    model->biases[fit] = part->biases[0];
    model->records[fit] = part->records[0];
    for (size_t s = 0; s < part->support_count; s++) {
        bool positive = part->support_classes[s];
        int32_t own = positive ? classes.positive : classes.negative;
        int32_t other = positive ? classes.negative : classes.positive;
        size_t place = places[part->support_rows[s]] - 1;
        model->support_rows[place] = part->support_rows[s];
        model->support_classes[place] = own;
        sx_coefficients_against(model, (size_t)own, (size_t)other)[place] = part->coefficients[s];
    }
}

sx_model *sx_join_fits(const sx_training_set *set, const sx_params *params,
                       const sx_binary_result *fits, double **weights, sx_arena *arena) {
    const sx_data *data = set->data;
    size_t fit_count = sx_fit_count(params, data->class_count);
    uint32_t *places = SX_ZEROS(arena, uint32_t, data->x.rows);
    if (!places)
        return NULL;
    size_t count = number_support(fits, fit_count, places, data->x.rows);
    sx_model *model = sx_model_new(params, data->x.dims, data->class_count, count);
    if (!model)
        return NULL;
    free(model->weights);
    model->weights = *weights;
    *weights = NULL;
    memset(model->coefficients, 0, (data->class_count - 1) * count * sizeof(double));
    for (size_t f = 0; f < fit_count; f++) {
        if (fits[f].model)
            copy_fit(fits[f].model, f, places, model);
        else
            fill_empty_fit(set, f, model);
    }
    return model;
}
