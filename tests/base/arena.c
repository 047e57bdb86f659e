#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

TestSuite(arena, .timeout = 60);

Test(arena, blocks_are_aligned_and_keep_their_bytes) {
    sx_arena arena = {0};
    unsigned char *blocks[20];
    for (size_t i = 0; i < SX_COUNT(blocks); i++) {
        cr_assert_str_eq(sx_arena_text(&arena, "odd!", 3), "odd");
        blocks[i] = SX_NEW(&arena, unsigned char, (size_t)5 << i);
        cr_assert_eq((uintptr_t)blocks[i] % 64, 0);
        memset(blocks[i], (int)i, (size_t)5 << i);
    }
    for (size_t i = 0; i < SX_COUNT(blocks); i++)
        cr_assert(blocks[i][0] == i && blocks[i][((size_t)5 << i) - 1] == i);
    cr_assert_not(arena.failed);
    sx_arena_free(&arena);
}

Test(arena, rewinding_reuses_memory_and_keeps_the_peak) {
    sx_arena arena = {0};
    const char *kept = sx_arena_printf(&arena, "%d rows", 400);
    sx_arena_mark mark = sx_arena_here(&arena);
    double *first = SX_NEW(&arena, double, 1 << 20);
    sx_arena_rewind(&arena, mark);
    cr_assert_eq(arena.used, sizeof "400 rows");
    cr_assert_eq(SX_NEW(&arena, double, 1 << 19), first);
    cr_assert_eq(arena.peak, sizeof "400 rows" + (8 << 20));
    cr_assert_str_eq(kept, "400 rows");
    sx_arena_free(&arena);
}

Test(arena, a_size_that_overflows_fails) {
    sx_arena arena = {0};
    cr_assert_null(SX_NEW(&arena, double, SIZE_MAX / 4));
    cr_assert(arena.failed);
    cr_assert_null(sx_alloc_large(SIZE_MAX / 2, 4));
}

Test(arena, reserve_keeps_the_items) {
    int *items = NULL;
    size_t capacity = 0;
    for (int i = 0; i < 1000; i++) {
        cr_assert(sx_reserve(&items, &capacity, (size_t)i + 1, sizeof *items));
        items[i] = i;
    }
    cr_assert_not(sx_reserve(&items, &capacity, SIZE_MAX / 2, sizeof *items));
    cr_assert(items[0] == 0 && items[999] == 999);
    free(items);
}
