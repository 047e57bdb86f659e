#include "kernels/perceptron/weight_table.h"

#include "kernels/perceptron/exact.h"

enum { LINE_VECTORS = SX_TABLE_LANES / VF_LANES };

SX_INLINE double add_to_exact(sx_weight_table *table, size_t j, double change) {
    double weight = table->weights[j] += change;
    table->largest = fabs(weight) > table->largest ? fabs(weight) : table->largest;
    return weight;
}

static void advance(sx_weight_table *given, const sx_examples *rows, double rate,
                    const uint32_t *list, size_t count) {
    sx_weight_table table = *given;
    for (; table.line_count > 1; table.line_count--) {
        size_t j = table.feature_of[table.line_count - 1];
        table.features[j] = (sx_table_feature){(float)table.weights[j], 0};
    }
    for (size_t i = 0; i < count; i++) {
        sparse_row x = sparse_row_at(rows, list[i]);
        double step = rate * rows->y[list[i]];
        for (size_t k = 0; k < x.count; k++)
            table.features[x.columns[k]].shared =
                (float)add_to_exact(&table, x.columns[k], step * x.values[k]);
        table.features[rows->dims].shared = (float)add_to_exact(&table, rows->dims, step);
    }
    *given = table;
}

SX_INLINE void add_to_weight(sx_weight_table *table, size_t j, double change,
                             const mf earlier[LINE_VECTORS]) {
    sx_table_feature *feature = &table->features[j];
    const float *before = table->lines[feature->line];
    double weight = add_to_exact(table, j, change);
    table->feature_of[table->line_count] = (uint32_t)j;
    size_t is_new = feature->line == 0, line = is_new ? table->line_count : feature->line;
    table->line_count += is_new;
    vf shared = vf_set(feature->shared), after = vf_set((float)weight);
    *feature = (sx_table_feature){0, (uint32_t)line};
    SX_EACH(v, LINE_VECTORS)
        vf_store(table->lines[line] + v * VF_LANES,
                 vf_select(earlier[v], vf_load(before + v * VF_LANES) + shared, after));
}

static void add_lane(sx_weight_table *given, const sx_examples *rows, double rate, size_t row,
                     size_t lane) {
    sx_weight_table table = *given;
    mf earlier[LINE_VECTORS];
    SX_EACH(v, LINE_VECTORS)
        earlier[v] = vi_lt(vi_lanes() + (int32_t)(v * VF_LANES), vi_set((int32_t)lane));
    sparse_row x = sparse_row_at(rows, row);
    double step = rate * rows->y[row];
    for (size_t k = 0; k < x.count; k++)
        add_to_weight(&table, x.columns[k], step * x.values[k], earlier);
    add_to_weight(&table, rows->dims, step, earlier);
    *given = table;
}

/* Rounding n values and weights to single precision, and summing their products in any order, errs
 * by at most (n + 5) * 2^-24 of the sum of their sizes. That sum is at most sqrt(n) * length *
 * largest. Doubling it covers the higher orders and the exact score's own rounding. The addition to
 * `largest` covers underflow, since a length is at least 1. */
SX_INLINE float error_bound(size_t values, float length, float largest) {
    float n = (float)(int64_t)values + 1, size = sqrtf(n) * length * (largest + 0x1p-100F);
    bool bounded = size < (float)SX_MOST_FLOAT_LENGTH && n < 0x1p22F;
    return bounded ? (n + 5) * 0x1p-23F * size : INFINITY;
}

/* The scores of a row in every lane. */
SX_INLINE void score_lanes(const sx_weight_table *table, size_t dims, sparse_row x,
                           vf scores[LINE_VECTORS]) {
    float shared = table->features[dims].shared;
    SX_EACH(v, LINE_VECTORS)
        scores[v] = vf_load(table->lines[table->features[dims].line] + v * VF_LANES);
    for (size_t k = 0; k < x.count; k++) {
        sx_table_feature feature = table->features[x.columns[k]];
        const float *line = table->lines[feature.line];
        vf value = vf_set((float)x.values[k]);
        shared += feature.shared * value[0];
        SX_EACH(v, LINE_VECTORS)
            scores[v] = vf_muladd(vf_load(line + v * VF_LANES), value, scores[v]);
    }
    SX_EACH(v, LINE_VECTORS)
        scores[v] += shared;
}

static void count(const sx_weight_table *given, const sx_examples *rows, const float *lengths,
                  const uint32_t *list, size_t count, bool whole, uint32_t *certain,
                  uint32_t *undecided) {
    const sx_weight_table table = *given;
    float largest = sx_float_length(table.largest);
    vi wrong[LINE_VECTORS] = {0}, right[LINE_VECTORS] = {0};
    for (size_t i = 0; i < count; i++) {
        prefetch_sparse_rows(rows, list, i, count);
        sparse_row x = sparse_row_at(rows, list[i]);
        float y = rows->y[list[i]], error = error_bound(x.count, lengths[list[i]], largest);
        if (error == INFINITY)
            continue;
        vf scores[LINE_VECTORS], low = vf_set((whole ? 0.9F : 0) - error);
        score_lanes(&table, rows->dims, x, scores);
        SX_EACH(v, LINE_VECTORS) {
            wrong[v] = vi_count(wrong[v], vf_lt(scores[v] * y, low));
            right[v] = vi_count(right[v], vf_lt(vf_set(error), scores[v] * y));
        }
    }
    SX_EACH(v, LINE_VECTORS) {
        vu_store(certain + v * VF_LANES, vu_load(certain + v * VF_LANES) + (vu)wrong[v]);
        vu_store(undecided + v * VF_LANES,
                 vu_load(undecided + v * VF_LANES) + (uint32_t)count - (vu)(wrong[v] + right[v]));
    }
}

const sx_weight_table_kernels SX_ISA_NAME(sx_weight_tables) = {advance, add_lane, count};
