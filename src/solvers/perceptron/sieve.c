#include "solvers/perceptron/sieve.h"

#include <string.h>

#include "kernels/perceptron/sectors.h"

enum { MOST_SECTORS = 512, TABLE_BYTES = 1 << 20, SETS_AT_ONCE = 8 * SX_SECTOR_SLACK };

/* By features, the work that a sieve must face to gain anything, counted in tables. */
static const double first_tables[SX_SECTOR_DIMS + 1] = {0, 12, 150, 2500};

/* A part of a sector gets its own table if what it would let through costs this many tables,
 * judged on a few passes at least. */
static const double repaying_tables = 3;
enum { PARTS = 4, FEWEST_PASSES = 4 };

/* A run of cells: a face, or a part of another sector. */
typedef struct {
    size_t first, cells;
    uint64_t born; /* the sets sifted by then */
    atomic_uint passes[PARTS];
    atomic_bool claimed[PARTS];
} sector;

struct sx_sieve {
    const sx_engine *engine;
    sx_chart chart;
    _Atomic uint64_t sifted;

    /* A sector and its table are complete before a cell names them. The first rules out nothing. */
    _Atomic uint16_t *sector_of; /* by cell */
    sector *sectors;
    uint32_t *tables;
    size_t capacity;
    atomic_size_t used;
};

/* With one feature a sector is a single direction, and the bins are all that blurs a bound. */
static size_t bins_for(const sx_matrix *data) {
    size_t bins = sx_min(8 * (size_t)sqrt((double)data->rows), TABLE_BYTES / MOST_SECTORS);
    return data->dims == 1 ? sx_min(bins + data->rows / 2, SX_MOST_BINS) : bins;
}

static double table_work(const sx_matrix *data) {
    return 24 * (double)(data->rows + bins_for(data)) + 4000;
}

bool sx_sieve_pays(const sx_matrix *data, double work) {
    return data->dims <= SX_SECTOR_DIMS && work > first_tables[data->dims] * table_work(data);
}

static uint32_t *table_of(const sx_sieve *sieve, size_t index) {
    return sieve->tables + index * (sieve->chart.bins + 1);
}

static size_t coordinate_of(size_t cell, size_t k, size_t dims) {
    size_t coordinate = 0;
    for (size_t bit = 0; bit < sx_side_bits(dims); bit++)
        coordinate |= (cell >> (bit * (dims - 1) + k) & 1) << bit;
    return coordinate;
}

static sx_box box_of(size_t first, size_t cells, size_t dims) {
    size_t face = first / sx_face_cells(dims), axis = face / 2;
    float half_cell = 1 / (float)(1 << sx_side_bits(dims));
    sx_box box = {0};
    box.middle[axis] = face % 2 ? -1 : 1;
    for (size_t k = 0; k + 1 < dims; k++) {
        size_t low = coordinate_of(first, k, dims);
        size_t high = coordinate_of(first + cells - 1, k, dims) + 1;
        box.middle[(axis + 1 + k) % dims] = (float)(high + low) * half_cell - 1;
        box.reach[(axis + 1 + k) % dims] = (float)(high - low) * half_cell;
    }
    return box;
}

/* The bias keeps returning to zero, and with one feature all such weights of a sign tie, which no
 * bin can show. So their count has the table's last entry. Underflow only adds mistakes to it. */
static uint32_t mistakes_without_bias(const sx_sieve *sieve, double sign) {
    const sx_matrix data = sieve->chart.data;
    uint32_t mistakes = 0;
    for (size_t i = 0; i < data.rows; i++)
        mistakes += sign * data.y[i] * data.x[i] <= 0;
    return mistakes;
}

/* Does nothing once the tables are used up. */
static void add_sector(sx_sieve *sieve, size_t first, size_t cells) {
    size_t index = atomic_fetch_add(&sieve->used, 1);
    if (index >= sieve->capacity)
        return;
    sieve->sectors[index] = (sector){.first = first, .cells = cells, .born = sieve->sifted};
    sx_box box = box_of(first, cells, sieve->chart.data.dims);
    sieve->engine->sectors->tabulate(&sieve->chart, &box, table_of(sieve, index));
    if (sieve->chart.data.dims == 1)
        table_of(sieve, index)[sieve->chart.bins] = mistakes_without_bias(sieve, box.middle[0]);
    for (size_t cell = first; cell < first + cells; cell++)
        atomic_store_explicit(&sieve->sector_of[cell], (uint16_t)index, memory_order_release);
}

/* Any mean and deviation give true bounds, so a sample of the rows will do. */
static void standardise(sx_chart *chart, size_t j) {
    const sx_matrix data = chart->data;
    const double *x = data.x + j;
    size_t step = data.rows / 512 + 1;
    double sum = 0, squares = 0, count = 0;
    for (size_t i = 0; i < data.rows; i += step) {
        sum += x[i * data.dims];
        squares += x[i * data.dims] * x[i * data.dims];
        count++;
    }
    double mean = sum / count, largest = 0;
    for (size_t i = 0; i < data.rows; i++)
        largest = fabs(x[i * data.dims]) > largest ? fabs(x[i * data.dims]) : largest;
    double deviation = sqrt(fmax(squares / count - mean * mean, 0)) + largest * 0x1p-20 + 1e-100;
    double scale = (double)chart->bins / SX_BINS_SPAN / deviation;
    for (size_t i = 0; i < data.rows; i++)
        chart->columns[j * data.rows + i] = (float)((x[i * data.dims] - mean) * scale);
    chart->means[j] = mean;
    chart->deviations[j] = deviation;
}

static void draw_chart(sx_chart *chart) {
    const sx_matrix data = chart->data;
    float *labels = chart->columns + data.dims * data.rows;
    for (size_t j = 0; j < data.dims; j++)
        standardise(chart, j);
    size_t negatives = 0;
    for (size_t i = 0; i < data.rows; i++) {
        labels[i] = data.y[i];
        negatives += data.y[i] < 0;
    }
    memset(labels + data.rows, 0, SX_SECTOR_SLACK * sizeof(float));
    chart->negatives = negatives;
}

sx_sieve *sx_sieve_new(const sx_engine *engine, sx_arena *arena) {
    const sx_matrix *data = &engine->course.data;
    size_t faces = 2 * data->dims, face_cells = sx_face_cells(data->dims), bins = bins_for(data);
    size_t values = data->rows * (data->dims + 1) + SX_SECTOR_SLACK;
    size_t table_bytes = (bins + 1) * sizeof(uint32_t);
    size_t capacity =
        sx_min(sx_min(TABLE_BYTES / table_bytes, MOST_SECTORS), 2 * faces * face_cells);
    sx_sieve *sieve = SX_NEW(arena, sx_sieve, 1);
    if (!sieve)
        return NULL;
    *sieve = (sx_sieve){.engine = engine,
                        .chart = {*data, .bins = bins, .columns = SX_NEW(arena, float, values)},
                        .sector_of = SX_ZEROS(arena, _Atomic uint16_t, faces *face_cells + 1),
                        .sectors = SX_NEW(arena, sector, capacity),
                        .tables = sx_arena_alloc(arena, capacity, table_bytes),
                        .capacity = capacity,
                        .used = 1};
    if (arena->failed)
        return NULL;
    sieve->sectors[0] = (sector){0};
    memset(sieve->tables, 0, table_bytes);
    draw_chart(&sieve->chart);
    for (size_t face = 0; face < faces; face++)
        add_sector(sieve, face * face_cells, face_cells);
    return sieve;
}

static size_t sector_at(const sx_sieve *sieve, int32_t cell) {
    return atomic_load_explicit(&sieve->sector_of[cell], memory_order_acquire);
}

/* Counts a pass through a cell. One thread makes a sector of the part that it lies in, once more
 * than `share` of all sets pass there. */
static void note_pass(sx_sieve *sieve, sector *whole, size_t cell, double share) {
    size_t cells = whole->cells / PARTS;
    if (cells == 0)
        return;
    size_t part = (cell - whole->first) / cells;
    unsigned passes = ++whole->passes[part];
    if (passes >= FEWEST_PASSES && passes >= share * (double)(sieve->sifted - whole->born) &&
        !atomic_exchange(&whole->claimed[part], true))
        add_sector(sieve, whole->first + part * cells, cells);
}

/* Some sets of weights, and where their bounds are. */
typedef struct {
    int32_t cells[SETS_AT_ONCE], bins[SETS_AT_ONCE];
    uint32_t passing[SETS_AT_ONCE];
} sifting;

/* Lists the sets that pass, without a branch on which do, and returns how many. */
static size_t list_passing(const sx_sieve *sieve, const double *weights, size_t count,
                           uint32_t cutoff, sifting *sets) {
    sieve->engine->sectors->locate(&sieve->chart, weights, count, sets->cells, sets->bins);
    for (size_t i = 0; sieve->chart.data.dims == 1 && i < count; i++)
        sets->bins[i] =
            weights[i * sx_weights_stride(1) + 1] == 0 ? (int32_t)sieve->chart.bins : sets->bins[i];
    size_t passed = 0;
    for (uint32_t i = 0; i < count; i++) {
        sets->passing[passed] = i;
        passed += table_of(sieve, sector_at(sieve, sets->cells[i]))[sets->bins[i]] < cutoff;
    }
    return passed;
}

void sx_sieve_sift(sx_sieve *sieve, sx_batch *batch, size_t later) {
    size_t stride = sx_weights_stride(SX_SECTOR_DIMS), kept = 0;
    double repaying_passes = repaying_tables * table_work(&sieve->chart.data) /
                             sx_race_work(batch->engine, batch->cutoff);
    for (size_t first = 0; first < batch->count; first += SETS_AT_ONCE) {
        sifting sets;
        const double *weights = batch->weights + first * stride;
        size_t count = sx_min(SETS_AT_ONCE, batch->count - first);
        size_t passed = list_passing(sieve, weights, count, batch->cutoff, &sets);
        double share = repaying_passes / (double)(later + batch->count - first);
        sieve->sifted += count;
        for (size_t k = 0; k < passed; k++) {
            size_t i = sets.passing[k], index = sector_at(sieve, sets.cells[i]);
            if (table_of(sieve, index)[sets.bins[i]] >= batch->cutoff) /* refined meanwhile */
                continue;
            note_pass(sieve, &sieve->sectors[index], (size_t)sets.cells[i], share);
            memmove(batch->weights + kept * stride, weights + i * stride, stride * sizeof(double));
            batch->origins[kept++] = (uint32_t)(first + i);
        }
    }
    batch->count = kept;
}
