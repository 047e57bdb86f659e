/* The engine whose products come from OpenBLAS. A code is a unit vector in single precision. */
#include <string.h>

#include "machine/blas.h"
#include "solvers/perceptron/engine.h"

enum { GROUP = 32, MOST_ROWS = 256, MOST_GATHERED_WORDS = 1 << 15, FEWEST_WALKED_WORDS = 64 };

static const sx_blas *blas(const sx_engine *engine) {
    return engine->library;
}

static float *code_at(const sx_engine *engine, size_t place) {
    return (float *)engine->codes + place * engine->words;
}

/* Rounding both unit vectors, and summing n products in any order, moves their product by less than
 * (n + 2) * 2^-24 * 16 / 15 for n up to a million. The rest covers double precision and underflow.
 * Summing belongs to neither code, so each takes all of this as its blur. */
static float doubt_of(size_t words) {
    return (float)(words + 4) * 0x1.2p-24F;
}

static void store_scaled(const double *values, size_t count, double scale, float *code) {
    for (size_t j = 0; j < count; j++)
        code[j] = (float)(values[j] * scale);
}

static float encode_rows(const sx_engine *engine, sx_span places) {
    const sx_matrix *data = &engine->course.data;
    double unit = engine->bias_unit;
    for (size_t place = places.begin; place < places.end; place++) {
        size_t row = sx_row_at(&engine->course, place);
        const double *x = data->x + row * data->dims;
        double square = sx_square_of(x, data->dims) + unit * unit,
               scale = data->y[row] / sqrt(square);
        if (!(square <= SX_TAME_SQUARE))
            return INFINITY;
        engine->lengths[place] = sx_short_length(sqrt(square));
        store_scaled(x, data->dims, scale, code_at(engine, place));
        code_at(engine, place)[data->dims] = (float)(unit * scale);
    }
    return engine->doubt;
}

static float encode_weights(const sx_engine *engine, const double *weights, size_t count,
                            sx_word *codes) {
    size_t dims = engine->course.data.dims;
    for (size_t k = 0; k < count; k++) {
        const double *w = weights + k * sx_weights_stride(dims);
        double bias = w[dims] / engine->bias_unit, square = sx_square_of(w, dims) + bias * bias;
        double scale = sx_has_code(square) ? 1 / sqrt(square) : 0;
        float *code = (float *)codes + k * engine->words;
        store_scaled(w, dims, scale, code);
        code[dims] = (float)(bias * scale);
    }
    return engine->doubt;
}

static void multiply(const sx_engine *engine, const float *rows, size_t count, const sx_word *code,
                     float *out) {
    int words = (int)engine->words;
    blas(engine)->sgemv(CblasRowMajor, CblasNoTrans, (int)count, words, 1, rows, words,
                        (const float *)code, 1, 0, out, 1);
}

static sx_status prepare_walk(sx_engine *engine, double epochs_left, bool lasting) {
    (void)epochs_left;
    (void)lasting;
    return sx_engine_need_codes(engine);
}

/* The index of the first mistake among the places, or their number. */
static size_t first_mistake(const sx_engine *engine, const double *weights, sx_span places) {
    float products[MOST_ROWS], doubt = engine->doubt;
    multiply(engine, code_at(engine, places.begin), places.end - places.begin, engine->code,
             products);
    size_t i = 0;
    for (; places.begin + i < places.end; i++) {
        if (products[i] > doubt)
            continue;
        uint32_t row = (uint32_t)sx_row_at(&engine->course, places.begin + i);
        sx_course alone = {engine->course.data, &row};
        if (products[i] < -doubt || engine->plain->mistakes(&alone, 1, weights, NULL))
            break;
    }
    return i;
}

/* Products past a mistake are wasted, so a block is about as long as the run of right rows so far.
 */
static bool walk(const sx_engine *engine, sx_walk *state, size_t end, uint64_t until) {
    encode_weights(engine, state->weights, 1, engine->code);
    while (state->next < end && state->updates < until) {
        size_t block = state->next - state->clean_since + 4 + FEWEST_WALKED_WORDS / engine->words;
        sx_span places = {state->next, sx_min(state->next + sx_min(block, MOST_ROWS), end)};
        state->next += first_mistake(engine, state->weights, places);
        if (state->next == places.end)
            continue;
        size_t place = state->next++;
        engine->plain->update(state, sx_row_at(&engine->course, place), place);
        encode_weights(engine, state->weights, 1, engine->code);
    }
    return true;
}

static size_t gathered_rows(size_t words) {
    return sx_min(MOST_GATHERED_WORDS / words + 1, MOST_ROWS);
}

/* Copies as many of the rows from `first` on as the scratch holds, and returns how many. */
static size_t gather(const sx_engine *engine, const sx_selection *rows, size_t first, float *to) {
    size_t words = engine->words, count = sx_min(gathered_rows(words), rows->count - first);
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * words, rows->codes + rows->places[first + i] * words,
               words * sizeof(float));
    return count;
}

static uint32_t suspects_among(const float products[GROUP], float certain) {
    uint32_t suspects = 0;
    for (int k = 0; k < GROUP; k++)
        suspects |= (uint32_t)(products[k] < 0 && products[k] >= certain) << k;
    return suspects;
}

/* The products of gathered codes with one panel, in rows of `lanes`. */
static void multiply_panel(const sx_engine *engine, const float *codes, size_t count,
                           const sx_word *panel, float *out, size_t lanes) {
    int words = (int)engine->words;
    blas(engine)->sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, GROUP, words, 1,
                        codes, words, (const float *)panel, GROUP, 0, out, (int)lanes);
}

static void tally(const sx_engine *engine, const sx_selection *rows, const sx_panels *panels,
                  float *scratch) {
    float *products = scratch + gathered_rows(engine->words) * engine->words,
          certain = panels->certain;
    for (size_t first = 0, count = 0; first < rows->count; first += count) {
        count = gather(engine, rows, first, scratch);
        for (size_t lane = 0; lane < panels->lanes; lane += GROUP) {
            multiply_panel(engine, scratch, count, panels->codes + lane * engine->words, products,
                           GROUP);
            for (size_t i = 0; i < count; i++)
                for (size_t k = 0; k < GROUP; k++)
                    panels->wrong[lane + k] += products[i * GROUP + k] < certain;
            for (size_t i = 0; panels->suspects && i < count; i++)
                panels->suspects[lane / GROUP * rows->count + first + i] =
                    suspects_among(products + i * GROUP, certain);
        }
    }
}

static void seat(const sx_selection *codes, sx_word *panels) {
    size_t words = codes->dims + 1;
    for (size_t lane = 0; lane < codes->count; lane++)
        sx_copy_to_panel(panels, GROUP, lane, codes->codes + codes->places[lane] * words, words);
}

static void products(const sx_engine *engine, const sx_selection *codes, const sx_word *panels,
                     size_t lanes, float *out, float *scratch) {
    for (size_t first = 0, count = 0; first < codes->count; first += count) {
        count = gather(engine, codes, first, scratch);
        for (size_t lane = 0; lane < lanes; lane += GROUP)
            multiply_panel(engine, scratch, count, panels + lane * engine->words,
                           out + first * lanes + lane, lanes);
    }
}

static void cosines(const sx_engine *engine, const sx_selection *rows, const sx_word *code,
                    float *out, float *scratch) {
    for (size_t first = 0, count = 0; first < rows->count; first += count) {
        count = gather(engine, rows, first, scratch);
        multiply(engine, scratch, count, code, out + first);
    }
}

sx_status sx_with_blas_engine(sx_engine *engine, sx_engine_user *user) {
    sx_job *job = engine->watch.job;
    sx_blas library;
    SX_TRY(sx_blas_begin(&library, sx_team_size(&job->context, 1), job->error));
    engine->plain = sx_rows_for(SX_ISA_GENERIC);
    engine->boxes = sx_boxes_for(SX_ISA_GENERIC);
    engine->tracks = sx_tracks_for(SX_ISA_GENERIC);
    engine->ledgers = sx_ledgers_for(SX_ISA_GENERIC);
    engine->library = &library;
    engine->most_threads = library.callers;
    engine->words = job->data->dims + 1;
    engine->group = GROUP;
    engine->scratch = gathered_rows(engine->words) * (GROUP + engine->words);
    engine->doubt = doubt_of(engine->words);
    engine->prepare_walk = prepare_walk;
    engine->walk = walk;
    engine->encode_rows = encode_rows;
    engine->encode_weights = encode_weights;
    engine->tally = tally;
    engine->seat = seat;
    engine->products = products;
    engine->cosines = cosines;
    sx_status status = user(engine);
    sx_blas_end(&library);
    engine->library = NULL;
    return status;
}
