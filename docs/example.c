/* Fits an RBF support vector machine to XOR, and scores two new points. */
#include <separatrix/separatrix.h>
#include <stdio.h>

int main(void) {
    const double x[] = {0, 0, 0, 1, 1, 0, 1, 1};
    const int32_t classes[] = {0, 1, 1, 0};
    const sx_data train = {
        .x = {.values = x, .rows = 4, .dims = 2}, .classes = classes, .class_count = 2};
    const sx_features unseen = {.values = (double[]){0.1, 0.9, 0.9, 0.8}, .rows = 2, .dims = 2};

    sx_params params = sx_params_default(SX_SMO);
    params.kernel = SX_KERNEL_RBF;
    params.C = 100;

    sx_model *model = NULL;
    double scores[2]; /* above 0 predicts class 1 */
    sx_error error;
    if (sx_fit_data(&train, &params, NULL, &model, NULL, &error) != SX_OK ||
        sx_scores_data(model, &unseen, NULL, scores, &error) != SX_OK) {
        fprintf(stderr, "%s\n", error.message);
        sx_model_free(model);
        return 1;
    }
    printf("%zu support vectors; scores %+.1f and %+.1f\n", sx_model_support_count(model),
           scores[0], scores[1]);
    sx_model_free(model);
    return 0;
}
