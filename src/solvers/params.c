/* The solvers' defaults and ranges. */
#include <math.h>

#include "solvers/solver.h"

static const double default_cache_mib = 1000;

sx_params sx_params_default(sx_algorithm algorithm) {
    sx_backend fastest = SX_BACKEND_SIMD;
    while ((size_t)algorithm < sx_solver_count && !sx_solvers[algorithm]->fit[fastest])
        fastest++;
    return (sx_params){.algorithm = algorithm,
                       .backend = fastest,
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
        {(size_t)params->algorithm < sx_solver_count, "algorithm must be an sx_algorithm"},
        {(size_t)params->backend < SX_BACKEND_COUNT, "backend must be an sx_backend"},
        {(size_t)params->init < SX_COUNT(sx_init_names), "init must be an sx_init"},
        {(size_t)params->order < SX_COUNT(sx_order_names), "order must be an sx_order"},
        {(size_t)params->kernel < SX_COUNT(sx_kernel_names), "kernel must be an sx_kernel"},
        {is_positive(params->rate), "rate must be above 0"},
        {is_positive(params->C), "C must be above 0"},
        {is_positive(params->tolerance), "tolerance must be above 0"},
        {is_positive(params->gamma) || params->gamma == 0,
         "gamma must be above 0, or 0 for 1/dims"},
        {isfinite(params->coef0), "coef0 must be finite"},
        {params->degree > 0, "degree must be at least 1"},
    };
    for (size_t i = 0; i < SX_COUNT(rules); i++)
        if (!rules[i].holds)
            return SX_FAIL(error, SX_ERR_INPUT, "%s", rules[i].rule);
    const sx_solver *solver = sx_solvers[params->algorithm];
    if (!solver->fit[params->backend])
        return SX_FAIL(error, SX_ERR_UNSUPPORTED, "%s has no %s backend", solver->name,
                       sx_backend_names[params->backend]);
    return SX_OK;
}
