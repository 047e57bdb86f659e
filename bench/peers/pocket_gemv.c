/* Pocket as a BLAS user would write it, as an outside solver: after each update, one
 * single-precision gemv and a count. No library has Pocket, so this is the peer.
 *
 * Before the timed fit it tries both matrix layouts, on one thread and on all, and keeps the
 * fastest. */
#include <jansson.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/clock.h"
#include "kernels/score.h"
#include "machine/blas.h"
#include "machine/team.h"

typedef struct {
    size_t rows, dims;
    const double *x;
    const int8_t *y;
    double rate;
    uint64_t max_epochs, max_updates;

    sx_blas blas;
    bool by_columns;
    int threads;
    float *signed_rows; /* y * (x, 1), so that a mistake is a product of at most 0 */
    float *products, *rounded_weights;
    atomic_size_t mistakes;

    double *weights, *pocket; /* each with its bias last */
    uint64_t epochs, updates;
} fit;

static void convert(fit *it) {
    size_t width = it->dims + 1;
    size_t row_step = it->by_columns ? 1 : width, column_step = it->by_columns ? it->rows : 1;
    for (size_t i = 0; i < it->rows; i++) {
        for (size_t j = 0; j < it->dims; j++)
            it->signed_rows[i * row_step + j * column_step] =
                (float)(it->y[i] * it->x[i * it->dims + j]);
        it->signed_rows[i * row_step + it->dims * column_step] = it->y[i];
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
    const float *block = it->signed_rows + mine.begin * (it->by_columns ? 1 : width);
    it->blas.sgemv(it->by_columns ? CblasColMajor : CblasRowMajor, CblasNoTrans, (int)rows,
                   (int)width, 1, block, (int)(it->by_columns ? it->rows : width),
                   it->rounded_weights, 1, 0, it->products + mine.begin, 1);
    atomic_fetch_add(&it->mistakes, count_not_positive(it->products + mine.begin, rows));
}

static size_t count_mistakes(fit *it) {
    for (size_t j = 0; j <= it->dims; j++)
        it->rounded_weights[j] = (float)it->weights[j];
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
    bool by_columns = false;
    int threads = 1;
    for (int choice = 0; choice < 4; choice++) {
        it->by_columns = choice / 2;
        it->threads = choice % 2 ? it->blas.callers : 1;
        convert(it);
        double seconds = fastest_count(it);
        if (seconds < best) {
            best = seconds;
            by_columns = it->by_columns;
            threads = it->threads;
        }
    }
    it->by_columns = by_columns;
    it->threads = threads;
}

static bool update_if_wrong(fit *it, size_t i) {
    const double *row = it->x + i * it->dims;
    if (it->y[i] * sx_score(it->weights, it->weights[it->dims], row, it->dims) > 0)
        return false;
    double step = it->rate * it->y[i];
    for (size_t j = 0; j < it->dims; j++)
        it->weights[j] += step * row[j];
    it->weights[it->dims] += step;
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

static bool read_data(fit *it, json_t *request, sx_arena *arena) {
    size_t rows = whole(request, "rows"), dims = whole(request, "dims");
    size_t values = (rows + whole(request, "test_rows")) * dims;
    double *x = SX_NEW(arena, double, values);
    int8_t *y = SX_NEW(arena, int8_t, rows);
    *it = (fit){.rows = rows,
                .dims = dims,
                .x = x,
                .y = y,
                .rate = json_number_value(json_object_get(request, "rate")),
                .max_epochs = whole(request, "max_epochs"),
                .max_updates = whole(request, "max_updates"),
                .signed_rows = SX_NEW(arena, float, rows *(dims + 1)),
                .products = SX_ZEROS(arena, float, rows),
                .rounded_weights = SX_NEW(arena, float, dims + 1),
                .weights = SX_ZEROS(arena, double, dims + 1),
                .pocket = SX_ZEROS(arena, double, dims + 1)};
    return !arena->failed && fread(x, sizeof *x, values, stdin) == values &&
           fread(y, 1, rows, stdin) == rows;
}

static json_t *solve(json_t *request, sx_arena *arena) {
    fit it;
    sx_error error;
    if (!read_data(&it, request, arena))
        return json_pack("{ss}", "error", "cannot read the data");
    if (!says(request, "algorithm", "pocket") || !says(request, "order", "cyclic") ||
        !says(request, "init", "zeros") || json_is_true(json_object_get(request, "extra_step")))
        return json_pack("{ss}", "skip", "needs plain Pocket, in order and from zero");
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
