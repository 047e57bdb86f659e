#include "model/file/format.h"

#include "base/hash.h"
#include "data/settings.h"

#define WORD_AT(names, value) ((value) < SX_COUNT(names) ? (names)[value] : NULL)

static const char *algorithm_word(size_t value) {
    return WORD_AT(sx_algorithm_names, value);
}
static const char *backend_word(size_t value) {
    return WORD_AT(sx_backend_names, value);
}
static const char *kernel_word(size_t value) {
    return WORD_AT(sx_kernel_names, value);
}
static const char *init_word(size_t value) {
    return WORD_AT(sx_init_names, value);
}
static const char *order_word(size_t value) {
    return WORD_AT(sx_order_names, value);
}
static const char *missing_word(size_t value) {
    return WORD_AT(sx_missing_names, value);
}
static const char *scale_word(size_t value) {
    return WORD_AT(sx_scale_names, value);
}

#define AT(member) offsetof(sx_model_header, member)

/* Changing this list makes a new version of the format. */
const sx_model_key sx_model_keys[] = {
    {"algorithm", SX_KEY_WORD, AT(params.algorithm), algorithm_word},
    {"dims", SX_KEY_WHOLE, AT(dims), NULL},
    {"support_vectors", SX_KEY_WHOLE, AT(support_count), NULL},
    {"bias", SX_KEY_REAL, AT(bias), NULL},
    {"scale", SX_KEY_WORD, AT(scale), scale_word},
    {"kernel", SX_KEY_WORD, AT(params.kernel), kernel_word},
    {"C", SX_KEY_REAL, AT(params.C), NULL},
    {"gamma", SX_KEY_REAL, AT(params.gamma), NULL},
    {"degree", SX_KEY_INT, AT(params.degree), NULL},
    {"coef0", SX_KEY_REAL, AT(params.coef0), NULL},
    {"tolerance", SX_KEY_REAL, AT(params.tolerance), NULL},
    {"max_steps", SX_KEY_WHOLE, AT(params.max_steps), NULL},
    {"max_passes", SX_KEY_WHOLE, AT(params.max_passes), NULL},
    {"order", SX_KEY_WORD, AT(params.order), order_word},
    {"max_epochs", SX_KEY_WHOLE, AT(params.max_epochs), NULL},
    {"max_updates", SX_KEY_WHOLE, AT(params.max_updates), NULL},
    {"rate", SX_KEY_REAL, AT(params.rate), NULL},
    {"init", SX_KEY_WORD, AT(params.init), init_word},
    {"extra_step", SX_KEY_FLAG, AT(params.extra_step), NULL},
    {"backend", SX_KEY_WORD, AT(params.backend), backend_word},
    {"seed", SX_KEY_WHOLE, AT(params.seed), NULL},
    {"missing", SX_KEY_WORD, AT(missing), missing_word},
    {"one_against_rest", SX_KEY_FLAG, AT(one_against_rest), NULL},
    {"counts_from_zero", SX_KEY_FLAG, AT(counts_from_zero), NULL},
    {"columns", SX_KEY_WHOLE, AT(column_count), NULL},
    {"label_column", SX_KEY_WHOLE, AT(label_column), NULL},
    {"has_label", SX_KEY_FLAG, AT(has_label), NULL},
    {"has_names", SX_KEY_FLAG, AT(has_names), NULL},
    {"has_columns", SX_KEY_FLAG, AT(has_columns), NULL},
    {"has_fill", SX_KEY_FLAG, AT(has_fill), NULL},
};
const size_t sx_model_key_count = SX_COUNT(sx_model_keys);

static sx_model_array reals(const double *values, size_t count) {
    return (sx_model_array){values, values ? count * sizeof *values : 0, true};
}

static sx_model_array wholes(const uint32_t *values, size_t count) {
    return (sx_model_array){values, values ? count * sizeof *values : 0, false};
}

void sx_model_arrays(const sx_model *model, const sx_schema *schema,
                     sx_model_array arrays[SX_MODEL_ARRAYS]) {
    arrays[0] = wholes(schema->feature_columns, model->dims);
    arrays[1] = reals(schema->fill, model->dims);
    arrays[2] = reals(schema->offset, model->dims);
    arrays[3] = reals(schema->divisor, model->dims);
    arrays[4] = reals(model->weights, model->dims);
    arrays[5] = wholes(model->support_rows, model->support_count);
    arrays[6] = reals(model->coefficients, model->support_count);
    arrays[7] = reals(model->support_vectors, model->support_count * model->dims);
}

uint64_t sx_model_checksum(const char *text, size_t size,
                           const sx_model_array arrays[SX_MODEL_ARRAYS]) {
    uint64_t hash = sx_hash(0, text, size);
    for (size_t i = 0; i < SX_MODEL_ARRAYS; i++)
        if (arrays[i].bytes > 0)
            hash = sx_hash(hash, arrays[i].start, arrays[i].bytes);
    return hash;
}
