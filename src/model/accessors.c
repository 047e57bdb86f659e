/* The public accessors. */
#include "base/hash.h"
#include "model/model.h"

size_t sx_model_dims(const sx_model *model) {
    return model ? model->dims : 0;
}

size_t sx_model_class_count(const sx_model *model) {
    return model ? model->class_count : 0;
}

size_t sx_model_fit_count(const sx_model *model) {
    return model ? model->fit_count : 0;
}

sx_binary_fit sx_model_binary_fit(const sx_model *model, size_t fit) {
    if (fit >= sx_model_fit_count(model))
        return (sx_binary_fit){0};
    sx_class_pair classes = sx_fit_classes(&model->params, model->class_count, fit);
    const sx_fit_record *record = &model->records[fit];
    return (sx_binary_fit){.positive = classes.positive,
                           .negative = classes.negative,
                           .weights = model->weights ? model->weights + fit * model->dims : NULL,
                           .bias = model->biases[fit],
                           .stop = (sx_stop)record->stop,
                           .epochs = record->epochs,
                           .updates = record->updates};
}

sx_support sx_model_support(const sx_model *model) {
    if (!model)
        return (sx_support){0};
    return (sx_support){model->support_count, model->support_rows, model->support_classes,
                        model->coefficients, model->vectors};
}

size_t sx_model_support_count(const sx_model *model) {
    return model ? model->support_count : 0;
}

const double *sx_model_weights(const sx_model *model) {
    return model ? model->weights : NULL;
}

double sx_model_bias(const sx_model *model) {
    return model ? model->biases[0] : 0;
}

sx_stop sx_model_stop(const sx_model *model) {
    uint64_t worst = model ? SX_STOP_CONVERGED : SX_STOP_UNKNOWN;
    for (size_t f = 0; f < sx_model_fit_count(model); f++)
        worst = model->records[f].stop > worst ? model->records[f].stop : worst;
    return (sx_stop)worst;
}

const sx_params *sx_model_params(const sx_model *model) {
    return model ? &model->params : NULL;
}

const double *sx_model_class_weights(const sx_model *model) {
    return model ? model->class_weights : NULL;
}

/* The support vectors are copies of training rows, so their row numbers stand for them. */
uint64_t sx_model_hash(const sx_model *model) {
    if (!model)
        return 0;
    size_t count = model->support_count;
    uint64_t hash = sx_hash(0, model->biases, model->fit_count * sizeof(double));
    if (model->weights)
        hash = sx_hash(hash, model->weights, model->fit_count * model->dims * sizeof(double));
    hash = sx_hash(hash, model->support_rows, count * sizeof *model->support_rows);
    return sx_hash(hash, model->coefficients, (model->class_count - 1) * count * sizeof(double));
}
