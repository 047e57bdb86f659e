#include "machine/blas.h"

#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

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

#ifndef __SANITIZE_ADDRESS__ /* which cannot run without address space */
Test(blas, needs_no_more_address_space_once_a_fit_has_begun) {
    enum { N = 200 };
    static float a[N * N] = {3}, product[N * N];
    sx_blas blas;
    sx_error error;
    assert_ok(sx_blas_begin(&blas, 1, &error));
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    setrlimit(RLIMIT_AS, &(struct rlimit){1 << 20, limit.rlim_max});
    alarm(100); /* OpenBLAS would try for ever */
    blas.sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, N, N, N, 1, a, N, a, N, 0, product, N);
    setrlimit(RLIMIT_AS, &limit);
    sx_blas_end(&blas);
    cr_assert_eq(product[0], 9);
}
#endif

Test(blas, only_a_narrow_core_is_replaced) {
    cr_assert_str_eq(sx_blas_wider_core("Prescott", SX_ISA_AVX2), "Haswell");
    cr_assert_str_eq(sx_blas_wider_core("Prescott", SX_ISA_AVX512), "SkylakeX");
    cr_assert_str_eq(sx_blas_wider_core("Zen", SX_ISA_AVX512), "SkylakeX");
    cr_assert_null(sx_blas_wider_core("Zen", SX_ISA_AVX2));
    cr_assert_null(sx_blas_wider_core("SapphireRapids", SX_ISA_AVX512));
    cr_assert_null(sx_blas_wider_core("Nehalem", SX_ISA_GENERIC));
    cr_assert_null(sx_blas_wider_core("neoversen1", SX_ISA_NEON));
}
