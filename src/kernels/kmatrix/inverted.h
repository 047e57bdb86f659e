/* Products of sparse rows that have many rare features. Only the common features have lines in a
 * dense panel. Each rare one has a list of the right operand's rows that have it, so it costs only
 * its matching non-zeros. A product takes the rare features in order, and then the common ones. */
#ifndef SX_KERNELS_KMATRIX_INVERTED_H
#define SX_KERNELS_KMATRIX_INVERTED_H

#include <string.h>

#include "kernels/kmatrix/sparse.h"

enum { QUEUED_TERMS = 1024 };

typedef uint16_t list_step __attribute__((vector_size(2 * SX_LIST_STEP), aligned(2), may_alias));

/* A non-zero, with the place of its feature's line or list. */
typedef struct {
    real value;
    uint32_t key;
} term;

typedef struct {
    real value;
    uint32_t feature, row;
} right_term;

_Static_assert(sizeof(right_term) <= SX_TERM_BYTES, "the scratch must hold a term");

/* The lines of each LINE columns lie together. Returns where a column's line 0 would be. */
SX_INLINE real *column_of(const sx_points *points, sx_operand right, size_t column) {
    return (real *)right.words + column / LINE * (points->common_count + 1) * LINE + column % LINE;
}

/* Fills the lines, lists the rare non-zeros, and counts them. No branch could be predicted, so each
 * non-zero is written both ways: line 0 is never read, and the list's next entry is overwritten. */
static size_t pack_common(const sx_points *shared, sx_operand right, right_term *rare) {
    const sx_points points = *shared;
    size_t count = 0;
    memset(right.words, 0,
           sx_round_up(right.count, LINE) * (points.common_count + 1) * sizeof(real));
    for (uint32_t j = 0; j < right.count; j++) {
        prefetch_after(&points, right, j);
        const size_t *start = sx_sparse_point(&points, right.rows[j]);
        real *column = column_of(&points, right, j);
        for (size_t k = start[0], end = start[1]; k < end; k++) {
            uint32_t feature = points.columns[k];
            size_t line = points.common_lines[feature];
            real value = (real)points.values[k];
            column[line * LINE] = value;
            rare[count] = (right_term){value, feature, j};
            count += line == 0;
        }
    }
    return count;
}

/* A counting sort by feature. The slots hold the counts, until they hold the lists' places. */
static void pack_inverted(const sx_points *points, sx_operand right) {
    const sx_inverted_index index = *right.index;
    right_term *rare = index.rare;
    size_t count = pack_common(points, right, rare), features = 0;
    for (size_t k = 0; k < count; k++) {
        index.features[features] = rare[k].feature;
        features += right.slots[rare[k].feature]++ == 0;
    }
    right.index->feature_count = features;
    index.rows[0] = 0;
    for (uint32_t f = 0, next = 1; f < features; f++) {
        uint32_t *slot = &right.slots[index.features[f]], length = *slot;
        index.rows[ *slot = next] = 0;
        next += length + 1;
    }
    for (size_t k = 0; k < count; k++) {
        size_t list = right.slots[rare[k].feature], at = list + ++index.rows[list];
        index.rows[at] = (uint16_t)rare[k].row;
        ((real *)index.values)[at] = rare[k].value;
    }
}

typedef struct {
    size_t common, rare;
} term_counts;

/* Lists a left row's common non-zeros with their lines, and with their lists the rare ones that the
 * right operand has. This too has no branch. */
SX_INLINE term_counts split_row(const sx_points *points, size_t row, const uint32_t *slots,
                                term *common, term *rare) {
    const size_t *start = sx_sparse_point(points, row);
    term_counts counts = {0};
    for (size_t k = start[0], end = start[1]; k < end; k++) {
        uint32_t feature = points->columns[k];
        uint32_t line = points->common_lines[feature], list = slots[feature];
        real value = (real)points->values[k];
        common[counts.common] = (term){value, line * LINE};
        rare[counts.rare] = (term){value, list};
        counts.common += line != 0;
        counts.rare += list != 0;
    }
    return counts;
}

/* Lists are short and of any length, and a loop over each would be mispredicted. So they are copied
 * in whole steps into one queue, where the next list overwrites the excess. */
SX_INLINE void add_rare(const sx_inverted_index *index, const term *rare, size_t count,
                        real *products) {
    enum { ROOM = QUEUED_TERMS + SX_INVERTED_COLUMNS + SX_LIST_STEP };
    uint16_t columns[ROOM];
    real terms[ROOM];
    for (size_t k = 0; k < count;) {
        size_t queued = 0;
        for (; k < count && queued < QUEUED_TERMS; k++) {
            size_t list = rare[k].key, length = index->rows[list], done = 0;
            const real *from = (const real *)index->values + list + 1;
            vr value = vr_set(rare[k].value);
            do {
                *(list_step *)(columns + queued + done) =
                    *(const list_step *)(index->rows + list + 1 + done);
                SX_EACH(v, SX_LIST_STEP / LANES)
                    vr_store(terms + queued + done + v * LANES,
                             value * vr_load(from + done + v * LANES));
                done += SX_LIST_STEP;
                __asm__("" : "+r"(done)); /* or the compiler makes this loop a call of memcpy */
            } while (done < length);
            queued += length;
        }
#pragma GCC unroll 4
        for (size_t q = 0; q < queued; q++)
            products[columns[q]] += terms[q];
    }
}

/* `vectors` is a constant. */
SX_INLINE void add_common(size_t vectors, const term *terms, const size_t *starts,
                          const real *lines, sx_block out, size_t column) {
    for (size_t i = 0; i < out.rows; i++) {
        real *products = row_of(out, i) + column;
        vr sums[LINE_VECTORS];
        SX_EACH(v, vectors)
            sums[v] = vr_load(products + v * LANES);
        for (const term *at = terms + starts[i], *end = terms + starts[i + 1]; at < end; at++) {
            SX_EACH(v, vectors)
                sums[v] = vr_fma(vr_set(at->value), vr_load(lines + at->key + v * LANES), sums[v]);
        }
        SX_EACH(v, vectors)
            vr_store(products + v * LANES, sums[v]);
    }
}

/* All left rows take one part of the lines before the next, so that it stays in the CPU's cache. */
static void multiply_inverted(const sx_points *shared, sx_operand left, sx_operand right,
                              sx_block out) {
    const sx_points points = *shared;
    const sx_inverted_index index = *right.index;
    size_t starts[SX_INVERTED_ROWS + 1] = {0};
    term *common = index.common;
    for (size_t i = 0; i < out.rows; i++) {
        prefetch_after(&points, left, i);
        term_counts counts =
            split_row(&points, left.rows[i], right.slots, common + starts[i], index.rare);
        starts[i + 1] = starts[i] + counts.common;
        for (size_t j = 0; j < out.columns; j += LINE)
            clear_line(row_of(out, i) + j);
        add_rare(&index, index.rare, counts.rare, row_of(out, i));
    }
    for (size_t j = 0; j < out.columns; j += LINE_VECTORS * LANES)
        if (out.columns - j > LINE_VECTORS / 2 * LANES)
            add_common(LINE_VECTORS, common, starts, column_of(&points, right, j), out, j);
        else
            add_common(LINE_VECTORS / 2, common, starts, column_of(&points, right, j), out, j);
}

#endif
