/* The kernel functions. To add one, give it a line in `descriptions` below, and its arithmetic in
 * kernels/kmatrix/function.h. Each is a function of one argument, which is made from the product
 * of two rows and their norms as sx_kernel_function says. */
#include <float.h>
#include <math.h>

#include "kmatrix/internal.h"

typedef struct {
    bool allows_centring; /* the SVM is the same wherever the origin is */
    /* Sets the points' scale, the function's product_scale and offsets, `largest` and `definite`.
     */
    void (*start)(sx_kmatrix *matrix);
    /* Of a row with this square norm: K with itself, and the variance that rounding gives its
     * kernel values, over epsilon squared. */
    double (*diagonal)(const sx_kmatrix *matrix, double square);
    double (*rounding_variance)(const sx_kmatrix *matrix, double square);
} kernel_description;

static void start_linear(sx_kmatrix *matrix) {
    matrix->largest = matrix->widest_square;
}

static double linear_diagonal(const sx_kmatrix *matrix, double square) {
    (void)matrix;
    return square;
}

static double linear_rounding_variance(const sx_kmatrix *matrix, double square) {
    return matrix->largest * square;
}

/* RBF is 2^(-rate |a - b|^2). */
static double rbf_rate(const sx_kmatrix *matrix) {
    return matrix->params.gamma * M_LOG2E;
}

/* Rows are scaled by a power of two, which is exact. Those beyond the range of single precision are
 * not centred either: one wild value would drag the centre away, and wipe out the others' digits.
 */
static void start_rbf_by_distance(sx_kmatrix *matrix, double rate) {
    sx_points *points = &matrix->points;
    points->by_distance = true;
    points->scale = ldexp(1, ilogb(rate) / 2);
    matrix->function.product_scale = rate / points->scale / points->scale;
    if (!points->starts && !(sx_kmatrix_reach(matrix) < SX_LONGEST_SINGLE_ROW))
        points->centre = SX_ZEROS(&matrix->arena, double, points->dims);
}

static void start_rbf(sx_kmatrix *matrix) {
    double rate = rbf_rate(matrix), widest = rate * matrix->widest_square;
    bool dot_form_is_accurate = matrix->points.starts
                                    ? widest <= SX_WIDEST_SPARSE_EXPONENT
                                    : widest <= SX_WIDEST_DENSE_EXPONENT &&
                                          rate * matrix->mean_square <= SX_MEAN_DENSE_EXPONENT;
    matrix->largest = 1;
    if (!dot_form_is_accurate) {
        start_rbf_by_distance(matrix, rate);
        return;
    }
    matrix->points.scale = sqrt(2 * rate);
    matrix->function.offset_per_square = -rate;
}

static double rbf_diagonal(const sx_kmatrix *matrix, double square) {
    (void)matrix, (void)square;
    return 1;
}

static double rbf_rounding_variance(const sx_kmatrix *matrix, double square) {
    double exponent = rbf_rate(matrix) * square;
    if (!matrix->points.by_distance)
        return (2 + exponent) * (2 + exponent);
    return 4 + (sx_kmatrix_reach(matrix) < SX_LONGEST_SINGLE_ROW ? exponent : 0);
}

/* (gamma * square + coef0)^degree, without the C library, whose last bits vary. */
static double polynomial(const sx_params *params, double square, double coef0) {
    double base = params->gamma * square + coef0, power = 1;
    for (int degree = params->degree; degree; degree >>= 1, base *= base)
        power *= degree & 1 ? base : 1;
    return power;
}

static void start_poly(sx_kmatrix *matrix) {
    const sx_params *params = &matrix->params;
    matrix->points.scale = sqrt(params->gamma);
    matrix->function.offset = params->coef0 / 2;
    matrix->largest = polynomial(params, matrix->widest_square, fabs(params->coef0));
    matrix->definite = params->coef0 >= 0;
}

static double poly_diagonal(const sx_kmatrix *matrix, double square) {
    return polynomial(&matrix->params, square, matrix->params.coef0);
}

static double poly_rounding_variance(const sx_kmatrix *matrix, double square) {
    const sx_params *params = &matrix->params;
    return (double)params->degree * params->degree * matrix->largest *
           polynomial(params, square, fabs(params->coef0));
}

static const kernel_description descriptions[] = {
    [SX_KERNEL_LINEAR] = {true, start_linear, linear_diagonal, linear_rounding_variance},
    [SX_KERNEL_RBF] = {true, start_rbf, rbf_diagonal, rbf_rounding_variance},
    [SX_KERNEL_POLY] = {false, start_poly, poly_diagonal, poly_rounding_variance},
};

bool sx_kernel_allows_centring(sx_kernel kernel) {
    return descriptions[kernel].allows_centring;
}

void sx_kmatrix_set_function(sx_kmatrix *matrix) {
    matrix->function =
        (sx_kernel_function){matrix->params.kernel, matrix->params.degree, .product_scale = 1};
    matrix->points.scale = 1;
    matrix->definite = true;
    descriptions[matrix->params.kernel].start(matrix);
}

double sx_kmatrix_diagonal(const sx_kmatrix *matrix, uint32_t row) {
    return descriptions[matrix->params.kernel].diagonal(matrix, matrix->squares[row]);
}

double sx_kmatrix_variance(const sx_kmatrix *matrix, sx_precision precision,
                           sx_subvector coefficients) {
    static const double epsilons[] = {SX_INT16_EPSILON, FLT_EPSILON / 2, DBL_EPSILON / 2};
    const kernel_description *kernel = &descriptions[matrix->params.kernel];
    double epsilon = epsilons[precision] * matrix->error_share, variance = 0;
    for (size_t i = 0; i < coefficients.count; i++) {
        double error = epsilon * coefficients.values[i];
        variance += error * error *
                    kernel->rounding_variance(matrix, matrix->squares[coefficients.rows[i]]);
    }
    /* Long sums are always doubles. Where the terms are too, the sum's own rounding outweighs
     * theirs, here and in whatever checks the model. */
    return precision == SX_DOUBLE ? variance * (1 + (double)coefficients.count / 16) : variance;
}
