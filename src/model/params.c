#include "model/params.h"

#include <math.h>

#include "base/arena.h"
#include "kernels/isa.h"

const char *const sx_algorithm_names[] = {"pla", "pocket", "smo", "smo-simplified"};
const char *const sx_backend_names[] = {"simd", "blas", "reference"};
const char *const sx_init_names[] = {"zeros", "ones"};
const char *const sx_order_names[] = {"cyclic", "shuffled", "random-mistake"};
const char *const sx_kernel_names[] = {"linear", "rbf", "poly"};
const char *const sx_steps_names[] = {"auto", "pairs"};
const char *const sx_stop_names[] = {"converged", "max_epochs",  "max_updates",
                                     "max_steps", "no progress", "unknown"};

static const struct {
    unsigned traits;
    sx_backend fastest; /* it has this backend and those after it */
} algorithms[SX_ALGORITHM_COUNT] = {
    [SX_PLA] = {SX_TRAIT_PERCEPTRON, SX_BACKEND_SIMD},
    [SX_POCKET] = {SX_TRAIT_PERCEPTRON | SX_TRAIT_POCKET, SX_BACKEND_SIMD},
    [SX_SMO] = {SX_TRAIT_DUAL, SX_BACKEND_SIMD},
    [SX_SMO_SIMPLIFIED] = {SX_TRAIT_DUAL | SX_TRAIT_PASSES, SX_BACKEND_REFERENCE},
};

static const double default_cache_mib = 1000;

bool sx_has_trait(const sx_params *params, sx_trait trait) {
    return algorithms[params->algorithm].traits & trait;
}

bool sx_has_backend(sx_algorithm algorithm, sx_backend backend) {
    return backend >= algorithms[algorithm].fastest;
}

bool sx_params_linear(const sx_params *params) {
    return !sx_has_trait(params, SX_TRAIT_DUAL) || params->kernel == SX_KERNEL_LINEAR;
}

sx_params sx_params_default(sx_algorithm algorithm) {
    bool known = (size_t)algorithm < SX_ALGORITHM_COUNT;
    return (sx_params){.algorithm = algorithm,
                       .backend = known ? algorithms[algorithm].fastest : SX_BACKEND_SIMD,
                       .seed = 1,
                       .max_epochs = 100,
                       .max_updates = SX_AUTO_LIMIT,
                       .rate = 1,
                       .C = 1,
                       .degree = 3,
                       .tolerance = 0.001,
                       .max_steps = SX_AUTO_LIMIT,
                       .max_passes = 1000,
                       .cache = default_cache_mib};
}

sx_params sx_params_resolve(sx_params params, size_t rows, size_t dims) {
    if (params.gamma == 0)
        params.gamma = 1 / (double)dims;
    if (params.cache == 0)
        params.cache = default_cache_mib;
    if (params.max_updates == SX_AUTO_LIMIT)
        params.max_updates = params.order == SX_ORDER_RANDOM_MISTAKE ? 1000 : SX_NO_LIMIT;
    if (params.max_steps == SX_AUTO_LIMIT)
        params.max_steps = sx_max(100000000, 100 * rows);
    return params;
}

static bool is_positive(double value) {
    return value > 0 && isfinite(value);
}

sx_status sx_params_check(const sx_params *params, sx_error *error) {
    const struct {
        bool holds;
        const char *rule;
    } rules[] = {
        {(size_t)params->algorithm < SX_ALGORITHM_COUNT, "algorithm must be an sx_algorithm"},
        {(size_t)params->backend < SX_BACKEND_COUNT, "backend must be an sx_backend"},
        {(size_t)params->init < SX_COUNT(sx_init_names), "init must be an sx_init"},
        {(size_t)params->order < SX_COUNT(sx_order_names), "order must be an sx_order"},
        {(size_t)params->kernel < SX_COUNT(sx_kernel_names), "kernel must be an sx_kernel"},
        {is_positive(params->rate), "rate must be above 0"},
        {is_positive(params->C), "C must be above 0"},
        {is_positive(params->tolerance), "tolerance must be above 0"},
        {is_positive(params->gamma) || params->gamma == 0 || params->gamma == SX_GAMMA_SCALE,
         "gamma must be above 0, 0 for 1/dims, or SX_GAMMA_SCALE"},
        {is_positive(params->cache) || params->cache == 0, "cache must be above 0"},
        {(size_t)params->steps < SX_COUNT(sx_steps_names), "steps must be an sx_steps"},
        {isfinite(params->coef0), "coef0 must be finite"},
        {params->degree > 0, "degree must be at least 1"},
    };
    for (size_t i = 0; i < SX_COUNT(rules); i++)
        if (!rules[i].holds)
            return SX_FAIL(error, SX_ERR_INPUT, "%s", rules[i].rule);
    if (!sx_has_backend(params->algorithm, params->backend))
        return SX_FAIL(error, SX_ERR_UNSUPPORTED, "%s has no %s backend",
                       sx_algorithm_names[params->algorithm], sx_backend_names[params->backend]);
    return SX_OK;
}

sx_status sx_context_resolve(const sx_context *given, sx_context *resolved, sx_error *error) {
    *resolved = given ? *given : (sx_context){0};
    if ((unsigned)resolved->isa >= SX_ISA_COUNT)
        return SX_FAIL(error, SX_ERR_INPUT, "isa is not one of the sx_isa values");
    if (resolved->threads < 0 || resolved->max_threads < 0 || !(resolved->time_limit >= 0))
        return SX_FAIL(error, SX_ERR_INPUT, "threads and time_limit cannot be negative");
    if (!sx_isa_available(resolved->isa))
        return SX_FAIL(error, SX_ERR_UNSUPPORTED, "this CPU lacks %s", sx_isa_names[resolved->isa]);
    resolved->isa = sx_isa_resolve(resolved->isa);
    return SX_OK;
}
