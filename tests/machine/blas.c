#include "machine/blas.h"

#include <omp.h>

#include "support/support.h"

TestSuite(blas, .timeout = 120);

Test(blas, gives_known_answers) {
    sx_error error;
    assert_ok(sx_blas_check(&error));
}

Test(blas, is_single_threaded_during_a_fit_and_leaves_openmp_as_it_was) {
    omp_set_num_threads(5);
    sx_blas blas;
    sx_error error;
    assert_ok(sx_blas_begin(&blas, 200, &error));
    cr_assert(blas.callers >= 1 && blas.callers <= 64);
    cr_assert_eq(omp_get_max_threads(), 1);
    sx_blas_end(&blas);
    cr_assert_eq(omp_get_max_threads(), 5);
}

Test(blas, only_a_narrow_core_is_replaced) {
    cr_assert_str_eq(sx_blas_wider_core("Prescott", SX_ISA_AVX2), "Haswell");
    cr_assert_str_eq(sx_blas_wider_core("Prescott", SX_ISA_AVX512), "SkylakeX");
    cr_assert_str_eq(sx_blas_wider_core("Zen", SX_ISA_AVX512), "SkylakeX");
    cr_assert_null(sx_blas_wider_core("Zen", SX_ISA_AVX2));
    cr_assert_null(sx_blas_wider_core("SapphireRapids", SX_ISA_AVX512));
    cr_assert_null(sx_blas_wider_core("Nehalem", SX_ISA_GENERIC));
    cr_assert_null(sx_blas_wider_core("neoversen1", SX_ISA_NEON));
}
