/* Pocket as a BLAS user would write it, as an outside solver: after each update, one
 * single-precision matrix-vector product and a count. No library has Pocket, so this is the peer.
 *
 * Before the timed fit it tries each layout of the matrix, on one thread and on all, and keeps the
 * fastest. BLAS has no product for CSR, so that one is a plain loop. */
#include <jansson.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/clock.h"
#include "data/view.h"
#include "kernels/score.h"
#include "machine/blas.h"
#include "machine/team.h"

typedef enum { BY_ROWS, BY_COLUMNS, CSR, LAYOUTS } layout;

/* Sparse rows are also tried as a dense matrix, from this share of non-zeros. */
static const double least_dense_share = 0.02;

typedef struct {
    size_t rows, dims;
    sx_view data;
    double rate;
    uint64_t max_epochs, max_updates;

    sx_blas blas;
    bool can_use[LAYOUTS];
    layout layout;
    int threads;
    float *signed_rows; /* y * (x, 1), so that a mistake is a product of at most 0 */
    float *products, *rounded_weights;
    atomic_size_t mistakes;

    double *weights, *pocket; /* each with its bias last */
    uint64_t epochs, updates;
} fit;

static void convert(fit *it) {
    size_t width = it->dims + 1;
    size_t row_step = it->layout == BY_COLUMNS ? 1 : width;
    size_t column_step = it->layout == BY_COLUMNS ? it->rows : 1;
    bool sparse = sx_view_is_sparse(&it->data);
    if (sparse && it->layout != CSR)
        memset(it->signed_rows, 0, it->rows * width * sizeof(float));
    for (size_t i = 0; i < it->rows; i++) {
        sx_sparse_row x = sparse ? sx_view_sparse_row(&it->data, i)
                                 : (sx_sparse_row){sx_view_dense_row(&it->data, i), NULL, it->dims};
        float *to =
            it->signed_rows + (it->layout == CSR ? it->data.storage.starts[i] : i * row_step);
        for (size_t k = 0; k < x.count; k++)
            to[(sparse && it->layout != CSR ? x.columns[k] : k) * column_step] =
                (float)(it->data.y[i] * x.values[k]);
        if (it->layout != CSR)
            to[it->dims * column_step] = it->data.y[i];
    }
}

/* Four sums at once, so that a long row does not wait for each addition. */
static void multiply_csr(const fit *it, sx_span rows) {
    const size_t *starts = it->data.storage.starts;
    const uint32_t *columns = it->data.storage.columns;
    const float *values = it->signed_rows, *weights = it->rounded_weights;
    for (size_t i = rows.begin; i < rows.end; i++) {
        float sums[4] = {(float)it->data.y[i] * weights[it->dims]};
        size_t k = starts[i];
        for (; k + 4 <= starts[i + 1]; k += 4)
            for (size_t lane = 0; lane < 4; lane++)
                sums[lane] += values[k + lane] * weights[columns[k + lane]];
        float sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        for (; k < starts[i + 1]; k++)
            sum += values[k] * weights[columns[k]];
        it->products[i] = sum;
    }
}

#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static size_t
count_not_positive(const float *values, size_t count) {
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += values[i] <= 0;
    return found;
}

static void count_share(void *work, sx_member me) {
    fit *it = work;
    sx_span mine = sx_team_share(me, it->rows, 16);
    size_t rows = mine.end - mine.begin, width = it->dims + 1;
    bool by_columns = it->layout == BY_COLUMNS;
    if (it->layout == CSR)
        multiply_csr(it, mine);
    else
        it->blas.sgemv(by_columns ? CblasColMajor : CblasRowMajor, CblasNoTrans, (int)rows,
                       (int)width, 1, it->signed_rows + mine.begin * (by_columns ? 1 : width),
                       (int)(by_columns ? it->rows : width), it->rounded_weights, 1, 0,
                       it->products + mine.begin, 1);
    atomic_fetch_add(&it->mistakes, count_not_positive(it->products + mine.begin, rows));
}

static size_t count_mistakes(fit *it) {
    atomic_init(&it->mistakes, 0);
    sx_team_run(NULL, it->threads, count_share, it);
    return atomic_load(&it->mistakes);
}

static double fastest_count(fit *it) {
    double fastest = INFINITY;
    for (int trial = 0; trial < 8; trial++) {
        double start = sx_now();
        count_mistakes(it);
        fastest = fmin(fastest, sx_now() - start);
    }
    return fastest;
}

static void choose_settings(fit *it) {
    double best = INFINITY;
    layout chosen = BY_ROWS;
    int threads = 1;
    for (int choice = 0; choice < 2 * LAYOUTS; choice++) {
        it->layout = (layout)(choice / 2);
        it->threads = choice % 2 ? it->blas.callers : 1;
        if (!it->can_use[it->layout])
            continue;
        convert(it);
        double seconds = fastest_count(it);
        if (seconds < best) {
            best = seconds;
            chosen = it->layout;
            threads = it->threads;
        }
    }
    it->layout = chosen;
    it->threads = threads;
}

static double score_of(const fit *it, size_t i) {
    if (!sx_view_is_sparse(&it->data))
        return sx_score(it->weights, it->weights[it->dims], sx_view_dense_row(&it->data, i),
                        it->dims);
    sx_sparse_row x = sx_view_sparse_row(&it->data, i);
    double sum = 0;
    for (size_t k = 0; k < x.count; k++)
        sum += it->weights[x.columns[k]] * x.values[k];
    return sum + it->weights[it->dims];
}

static void add_to_weight(fit *it, size_t j, double change) {
    it->weights[j] += change;
    it->rounded_weights[j] = (float)it->weights[j];
}

static bool update_if_wrong(fit *it, size_t i) {
    if (it->data.y[i] * score_of(it, i) > 0)
        return false;
    double step = it->rate * it->data.y[i];
    if (sx_view_is_sparse(&it->data)) {
        sx_sparse_row x = sx_view_sparse_row(&it->data, i);
        for (size_t k = 0; k < x.count; k++)
            add_to_weight(it, x.columns[k], step * x.values[k]);
    } else {
        for (size_t j = 0; j < it->dims; j++)
            add_to_weight(it, j, step * sx_view_dense_row(&it->data, i)[j]);
    }
    add_to_weight(it, it->dims, step);
    it->updates++;
    return true;
}

/* True if the pocket ends without a mistake. */
static bool run_pocket(fit *it) {
    convert(it);
    size_t fewest = count_mistakes(it);
    while (fewest && it->epochs < it->max_epochs && it->updates < it->max_updates) {
        uint64_t before = it->updates;
        it->epochs++;
        for (size_t i = 0; fewest && i < it->rows && it->updates < it->max_updates; i++) {
            size_t mistakes = update_if_wrong(it, i) ? count_mistakes(it) : fewest;
            if (mistakes < fewest) {
                fewest = mistakes;
                memcpy(it->pocket, it->weights, (it->dims + 1) * sizeof *it->weights);
            }
        }
        if (it->updates == before)
            break;
    }
    return !fewest;
}

static size_t whole(json_t *request, const char *key) {
    json_t *value = json_object_get(request, key);
    return json_is_integer(value) ? (size_t)json_integer_value(value) : SIZE_MAX;
}

static bool says(json_t *request, const char *key, const char *wanted) {
    const char *text = json_string_value(json_object_get(request, key));
    return text && strcmp(text, wanted) == 0;
}

/* NULL without memory or without that much input. */
static void *read_array(size_t count, size_t size, sx_arena *arena) {
    void *items = sx_arena_alloc(arena, count, size);
    return items && fread(items, size, count, stdin) == count ? items : NULL;
}

static bool read_rows(bool sparse, size_t values, sx_features *x, sx_arena *arena) {
    if (sparse) {
        x->starts = read_array(x->rows + 1, sizeof *x->starts, arena);
        x->columns = read_array(values, sizeof *x->columns, arena);
    }
    x->values = read_array(values, sizeof *x->values, arena);
    return x->values && (!sparse || (x->starts && x->columns));
}

static bool read_data(fit *it, json_t *request, sx_arena *arena) {
    size_t rows = whole(request, "rows"), dims = whole(request, "dims"),
           values = whole(request, "values");
    bool sparse = json_is_true(json_object_get(request, "sparse"));
    bool dense = !sparse || (double)values >= least_dense_share * (double)(rows * dims);
    sx_features x = {.rows = rows, .dims = dims}, test = {.rows = whole(request, "test_rows")};
    if (!read_rows(sparse, values, &x, arena) ||
        !read_rows(sparse, whole(request, "test_values"), &test, arena))
        return false;
    const int32_t *classes = read_array(rows, sizeof *classes, arena);
    int8_t *y = SX_NEW(arena, int8_t, rows);
    for (size_t i = 0; classes && y && i < rows; i++)
        y[i] = classes[i] == 1 ? 1 : -1;
    *it = (fit){.rows = rows,
                .dims = dims,
                .data = {.storage = x, .y = y, .rows = rows, .dims = dims},
                .rate = json_number_value(json_object_get(request, "rate")),
                .max_epochs = whole(request, "max_epochs"),
                .max_updates = whole(request, "max_updates"),
                .can_use = {[BY_ROWS] = dense, [BY_COLUMNS] = dense, [CSR] = sparse},
                .signed_rows = SX_NEW(arena, float, dense ? rows *(dims + 1) : values),
                .products = SX_ZEROS(arena, float, rows),
                .rounded_weights = SX_ZEROS(arena, float, dims + 1),
                .weights = SX_ZEROS(arena, double, dims + 1),
                .pocket = SX_ZEROS(arena, double, dims + 1)};
    return classes && !arena->failed;
}

static json_t *solve(json_t *request, sx_arena *arena) {
    fit it;
    sx_error error;
    if (whole(request, "protocol") != 2)
        return json_pack("{ss}", "error", "needs protocol = 2");
    if (!read_data(&it, request, arena))
        return json_pack("{ss}", "error", "cannot read the data");
    if (!says(request, "algorithm", "pocket") || !says(request, "order", "cyclic") ||
        !says(request, "init", "zeros") || json_is_true(json_object_get(request, "extra_step")) ||
        whole(request, "classes") != 2)
        return json_pack("{ss}", "skip",
                         "needs plain Pocket on two classes, in order and from zero");
    if (sx_blas_begin(&it.blas, (int)whole(request, "threads"), &error) != SX_OK)
        return json_pack("{ss}", "skip", error.message);
    choose_settings(&it);
    double start = sx_now();
    bool converged = run_pocket(&it);
    double seconds = sx_now() - start;
    sx_blas_end(&it.blas);

    json_t *weights = json_array();
    for (size_t j = 0; j < it.dims; j++)
        json_array_append_new(weights, json_real(it.pocket[j]));
    return json_pack("{sf so sf sI sI sb}", "fit_s", seconds, "weights", weights, "bias",
                     it.pocket[it.dims], "epochs", (json_int_t)it.epochs, "updates",
                     (json_int_t)it.updates, "converged", converged);
}

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        sx_arena arena = {0};
        json_t *request = json_loads(line, 0, NULL);
        json_t *answer = solve(request, &arena);
        json_dumpf(answer, stdout, JSON_COMPACT);
        puts("");
        fflush(stdout);
        json_decref(answer);
        json_decref(request);
        sx_arena_free(&arena);
    }
    return 0;
}
