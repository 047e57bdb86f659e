/* bench selftest: every backend and instruction set here, against the reference and known hashes.
 */
#include <math.h>
#include <stdio.h>

#include "base/hash.h"
#include "command.h"
#include "data/problem.h"
#include "kernels/isa.h"
#include "machine/blas.h"
#include "model/params.h"
#include "options.h"
#include "settings/cell.h"

#define SET(id, text) [SX_SETTING_##id] = text

typedef struct {
    const char *name;
    uint64_t hash; /* of the data, the default backend's model and its scores of the test rows */
    const char *settings[SX_SETTING_COUNT];
} known_fit;

/* The shapes leave tails in every vector width, and reach the paths for few and many features. */
static const known_fit known_fits[] = {
#include "selftest.def"
};

/* What one backend made of a known fit. */
typedef struct {
    uint64_t hash;
    sx_optimality optimality;
} result;

typedef struct {
    const known_fit *known;
    sx_cell cell;
    sx_problem problem;
    double *scores;
    int32_t *classes;
    result reference;
} trial;

static bool is_dual(const trial *it) {
    return sx_has_trait(&it->cell.params, SX_TRAIT_DUAL);
}

static sx_status examine(trial *it, const sx_model *model, const sx_context *context, result *found,
                         sx_error *error) {
    const sx_features *test = &it->problem.testing.x;
    SX_TRY(sx_scores_data(model, test, context, it->scores, error));
    SX_TRY(sx_predict_data(model, test, context, it->classes, error));
    for (size_t i = 0; i < test->rows; i++)
        if ((it->scores[i] > 0) != it->classes[i])
            return SX_FAIL(error, SX_ERR_NUMERIC, "the class of test row %zu contradicts its score",
                           i + 1);
    found->hash = sx_hash(it->problem.data_hash ^ sx_model_hash(model), it->scores,
                          test->rows * sizeof(double));
    if (!is_dual(it))
        return SX_OK;
    return sx_check_data(model, &it->problem.training, context, &found->optimality, error);
}

static sx_status fit(trial *it, sx_backend backend, const sx_context *context, result *found,
                     sx_error *error) {
    sx_params params = it->cell.params;
    params.backend = backend;
    sx_model *model = NULL;
    SX_TRY(sx_fit_data(&it->problem.training, &params, context, &model, NULL, error));
    sx_status status = examine(it, model, context, found, error);
    sx_model_free(model);
    return status;
}

static sx_status judge(const trial *it, sx_backend backend, const result *found, sx_error *error) {
    double expected = it->reference.optimality.objective, objective = found->optimality.objective;
    if (is_dual(it) &&
        !(found->optimality.converged && fabs(objective - expected) <= 1e-4 * fabs(expected)))
        return SX_FAIL(error, SX_ERR_NUMERIC,
                       "objective %.9g with violation %.3g; the reference has %.9g", objective,
                       found->optimality.kkt_violation, expected);
    bool promises_bits = !is_dual(it) || backend == it->cell.params.backend;
    char found_text[SX_HASH_TEXT], known_text[SX_HASH_TEXT];
    if (promises_bits && found->hash != it->known->hash)
        return SX_FAIL(error, SX_ERR_NUMERIC, "hash %s instead of %s",
                       sx_hash_text(found->hash, found_text),
                       sx_hash_text(it->known->hash, known_text));
    return SX_OK;
}

static bool passes(trial *it, sx_backend backend, sx_isa isa, int threads) {
    if (!sx_has_backend(it->cell.params.algorithm, backend) || !sx_isa_available(isa))
        return true;
    sx_error error;
    result found = {0};
    sx_status status =
        fit(it, backend, &(sx_context){.isa = isa, .threads = threads}, &found, &error);
    if (backend == SX_BACKEND_REFERENCE)
        it->reference = found;
    if (status == SX_OK && judge(it, backend, &found, &error) == SX_OK)
        return true;
    printf("FAILED  %s, %s backend, isa %s, %d threads: %s\n", it->known->name,
           sx_backend_names[backend], sx_isa_names[isa], threads, error.message);
    return false;
}

static sx_status prepare(trial *it, sx_arena *arena, sx_error *error) {
    SX_TRY(sx_cell_from_texts(arena, it->known->settings, SX_FOR_SWEEP, &it->cell, error));
    SX_TRY(sx_problem_prepare(&it->cell.data, NULL, NULL, &it->problem, error));
    it->scores = SX_NEW(arena, double, it->problem.testing.x.rows);
    it->classes = SX_NEW(arena, int32_t, it->problem.testing.x.rows);
    return arena->failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}

/* Each instruction set also generates the data. */
static bool generates_alike(const trial *it, sx_isa isa) {
    sx_problem again = {0};
    bool alike = !sx_isa_available(isa) ||
                 (sx_problem_prepare(&it->cell.data, NULL, &(sx_context){.isa = isa}, &again,
                                     NULL) == SX_OK &&
                  again.data_hash == it->problem.data_hash);
    sx_problem_free(&again);
    if (!alike)
        printf("FAILED  %s, isa %s: the generated data differs\n", it->known->name,
               sx_isa_names[isa]);
    return alike;
}

static bool passes_everywhere(trial *it) {
    bool passed = passes(it, SX_BACKEND_REFERENCE, SX_ISA_AUTO, 1);
    for (int threads = 1; threads <= 2 && sx_blas_is_built_in(); threads++)
        passed &= passes(it, SX_BACKEND_BLAS, SX_ISA_AUTO, threads);
    for (sx_isa isa = SX_ISA_AVX512; isa <= SX_ISA_GENERIC; isa++) {
        passed &= generates_alike(it, isa);
        passed &= passes(it, SX_BACKEND_SIMD, isa, 1);
    }
    passed &= passes(it, SX_BACKEND_SIMD, SX_ISA_AUTO, 3);
    return passed;
}

static bool run_known_fit(const known_fit *known) {
    sx_arena arena = {0};
    sx_error error;
    trial it = {.known = known};
    bool passed = prepare(&it, &arena, &error) == SX_OK;
    if (!passed)
        printf("FAILED  %s: %s\n", known->name, error.message);
    passed = passed && passes_everywhere(&it);
    char text[SX_HASH_TEXT];
    if (passed)
        printf("ok      %-40s%s\n", known->name, sx_hash_text(known->hash, text));
    fflush(stdout);
    sx_problem_free(&it.problem);
    sx_arena_free(&arena);
    return passed;
}

int command_selftest(int argc, char **argv) {
    const command_syntax syntax = {.usage = "selftest",
                                   .about = "Fits known problems on every backend and instruction "
                                            "set of this machine, and compares each "
                                            "with the reference backend and with the hash that "
                                            "every machine must give. Exits 1 on a difference.",
                                   .examples = "bench selftest"};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    fputs("instruction sets:", stderr);
    for (sx_isa isa = SX_ISA_AVX512; isa <= SX_ISA_GENERIC; isa++)
        if (sx_isa_available(isa))
            fprintf(stderr, " %s", sx_isa_names[isa]);
    fputs(sx_blas_is_built_in() ? "\n" : "; this build has no blas backend\n", stderr);
    size_t passed = 0;
    for (size_t i = 0; i < SX_COUNT(known_fits); i++)
        passed += run_known_fit(&known_fits[i]);
    printf("%zu passed, %zu failed\n", passed, SX_COUNT(known_fits) - passed);
    return passed == SX_COUNT(known_fits) ? EXIT_DONE : EXIT_FAILED;
}
