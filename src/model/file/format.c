#include "model/file/format.h"

#include "base/hash.h"
#include "data/settings.h"

#define KEY(name, type, member) \
    { name, SX_MEMBER_##type, offsetof(sx_model_header, member), NULL, 0 }
#define ENUM(member, words) \
    { #member, SX_MEMBER_ENUM, offsetof(sx_model_header, member), words, SX_COUNT(words) }

const sx_named_member sx_model_keys[] = {
    KEY("dims", WHOLE, dims),
    KEY("classes", WHOLE, class_count),
    KEY("support_vectors", WHOLE, support_count),
    ENUM(stop, sx_stop_names),
    KEY("bias", REAL, bias),
    ENUM(scale, sx_scale_names),
    ENUM(missing, sx_missing_names),
    KEY("one_against_rest", FLAG, one_against_rest),
    KEY("exact_labels", FLAG, exact_labels),
    KEY("counts_from_zero", FLAG, counts_from_zero),
    KEY("columns", WHOLE, column_count),
    KEY("label_column", WHOLE, label_column),
    KEY("sparse", FLAG, sparse),
    KEY("sparse_values", WHOLE, sparse_values),
    KEY("has_fits", FLAG, has_fits),
    KEY("has_label", FLAG, has_label),
    KEY("has_names", FLAG, has_names),
    KEY("has_categories", FLAG, has_categories),
    KEY("has_columns", FLAG, has_columns),
    KEY("has_fill", FLAG, has_fill),
    {0},
};

/* Files depend on these, so they never change, even if the defaults of a fit do. */
const sx_model_header sx_model_header_defaults = {
    .params = {.backend = SX_BACKEND_SIMD,
               .seed = 1,
               .max_epochs = 100,
               .max_updates = SX_AUTO_LIMIT,
               .rate = 1,
               .C = 1,
               .degree = 3,
               .tolerance = 0.001,
               .max_steps = SX_AUTO_LIMIT,
               .max_passes = 1000,
               .cache = 1000},
    .class_count = 2,
    .stop = SX_STOP_UNKNOWN,
    .scale = SX_SCALE_NONE,
};

static sx_model_array reals(const double *values, size_t count) {
    return (sx_model_array){values, values ? count * sizeof *values : 0, true};
}

#define WHOLES(values, count) \
    ((sx_model_array){values, (values) ? (count) * sizeof *(values) : 0, false})

void sx_model_arrays(const sx_model_header *header, const sx_model *model, const sx_schema *schema,
                     sx_model_array arrays[SX_MODEL_ARRAYS]) {
    size_t count = model->support_count, with_fits = header->has_fits;
    size_t values = header->sparse ? header->sparse_values : count * model->dims;
    arrays[0] = WHOLES(schema->feature_columns, model->dims);
    arrays[1] = reals(schema->fill, model->dims);
    arrays[2] = reals(schema->offset, model->dims);
    arrays[3] = reals(schema->divisor, model->dims);
    arrays[4] = reals(model->weights, model->fit_count * model->dims);
    arrays[5] = WHOLES(model->support_rows, count);
    arrays[6] = reals(model->coefficients, (model->class_count - 1) * count);
    arrays[7] = reals(model->vectors.values, values);
    arrays[8] = WHOLES(model->vectors.starts, count + 1);
    arrays[9] = WHOLES(model->vectors.columns, values);
    arrays[10] = WHOLES(model->support_classes, with_fits * count);
    arrays[11] = reals(model->class_weights, with_fits * model->class_count);
    arrays[12] = WHOLES(model->records, with_fits * model->fit_count);
    arrays[13] = reals(model->biases, with_fits * model->fit_count);
}

uint64_t sx_model_checksum(const char *text, size_t size,
                           const sx_model_array arrays[SX_MODEL_ARRAYS]) {
    uint64_t hash = sx_hash(0, text, size);
    for (size_t i = 0; i < SX_MODEL_ARRAYS; i++)
        if (arrays[i].bytes > 0)
            hash = sx_hash(hash, arrays[i].start, arrays[i].bytes);
    return hash;
}
