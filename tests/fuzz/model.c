/* A model file gives a message, or a model that can score a row. */
#include "fuzz/input.h"
#include "separatrix/model_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    sx_model *model;
    sx_schema *schema;
    sx_error error;
    if (sx_model_load(input_file(bytes, size), &model, &schema, &error) != SX_OK)
        return 0;
    double *row = calloc(schema->dims, sizeof *row), score;
    if (row)
        sx_scores(model, &(sx_matrix){row, NULL, 1, schema->dims}, NULL, &score, &error);
    free(row);
    sx_schema_free(schema);
    sx_model_free(model);
    return 0;
}
