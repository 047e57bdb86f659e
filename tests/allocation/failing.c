#include "allocation/failing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/arena.h"
#include "support/support.h"

static atomic_long countdown; /* the allocation that takes it to 0 fails */

static bool is_to_fail(void) {
    if (countdown <= 0 || --countdown != 0)
        return false;
    errno = ENOMEM;
    return true;
}

/* cmake/tests.cmake names the same functions to the linker. */
#define WRAP(name, parameters, arguments, on_failure) \
    void *__real_##name parameters;                   \
    void *__wrap_##name parameters {                  \
        if (!is_to_fail())                            \
            return __real_##name arguments;           \
        on_failure;                                   \
        return NULL;                                  \
    }

WRAP(malloc, (size_t size), (size), )
WRAP(calloc, (size_t count, size_t size), (count, size), )
WRAP(realloc, (void *block, size_t size), (block, size), )
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size), )
WRAP(strdup, (const char *text), (text), )
WRAP(strndup, (const char *text, size_t size), (text, size), )
WRAP(sx_arena_alloc, (sx_arena * a, size_t n, size_t size), (a, n, size), a->failed = true)
WRAP(sx_arena_zeros, (sx_arena * a, size_t n, size_t size), (a, n, size), a->failed = true)
WRAP(sx_arena_text, (sx_arena * a, const char *text, size_t n), (a, text, n), a->failed = true)

char *__wrap_sx_arena_printf(sx_arena *arena, const char *format, ...) {
    if (is_to_fail()) {
        arena->failed = true;
        return NULL;
    }
    va_list arguments;
    va_start(arguments, format);
    char *text = sx_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

static int first_free_descriptor(void) {
    int descriptor = open("/dev/null", O_RDONLY);
    close(descriptor);
    return descriptor;
}

void fail_each_allocation(const char *name, scenario *play, const void *input) {
    uint64_t undisturbed = 0;
    sx_error error;
    cr_assert_eq(play(input, &undisturbed, &error), SX_OK, "%s: %s", name, error.message);
    int descriptor = first_free_descriptor();
    for (long nth = 1;; nth++) {
        uint64_t digest = 0;
        error = (sx_error){0};
        countdown = nth;
        sx_status status = play(input, &digest, &error);
        bool reached = atomic_exchange(&countdown, 0) <= 0;
        if (status == SX_OK)
            cr_expect_eq(digest, undisturbed, "%s, allocation %ld: another result", name, nth);
        else
            cr_expect(status == SX_ERR_MEMORY && error.status == status && error.message[0],
                      "%s, allocation %ld: status %d, \"%s\"", name, nth, status, error.message);
        cr_assert_eq(first_free_descriptor(), descriptor, "%s, allocation %ld: a file is left open",
                     name, nth);
        if (!reached) {
            cr_assert_gt(nth, 1, "%s allocates nothing", name);
            return;
        }
    }
}
