#include "sweep/describe.h"

#include <string.h>

#include "base/hash.h"

const char *sx_describe_hash(uint64_t hash, sx_arena *arena) {
    char text[SX_HASH_TEXT];
    return sx_arena_text(arena, sx_hash_text(hash, text), SX_HASH_TEXT - 1);
}

void sx_describe_cell(sx_row *row, const sx_cell *cell, sx_arena *arena) {
    row->experiment = sx_given(cell->experiment) ? cell->experiment : NULL;
    row->cell = sx_describe_hash(sx_cell_id(cell), arena);
    uint64_t files = sx_hash(0, &cell->data.contents, sizeof cell->data.contents);
    row->file_hash = cell->data.contents.data ? sx_describe_hash(files, arena) : NULL;
    memcpy(row->settings, cell->text, sizeof row->settings);
}

void sx_describe_problem(sx_row *row, const sx_problem *problem, sx_arena *arena) {
    row->train_rows = (double)problem->training.x.rows;
    row->test_rows = (double)problem->testing.x.rows;
    row->classes = (double)problem->training.class_count;
    row->nonzeros = (double)problem->nonzeros;
    row->data_hash = sx_describe_hash(problem->data_hash, arena);
    row->settings[SX_SETTING_DIMS] = sx_arena_printf(arena, "%zu", problem->training.x.dims);
    row->bayes_accuracy = problem->bayes_accuracy;
}

void sx_describe_machine(sx_row *row, const sx_fingerprint *fingerprint,
                         const sx_topology *topology) {
    row->machine = fingerprint->machine;
    row->cpu = fingerprint->cpu;
    row->cores = topology->cores;
    row->efficiency_cores = topology->efficiency_cores;
    row->compiler = fingerprint->compiler;
    row->os = fingerprint->os;
    row->version = fingerprint->version;
}

void sx_describe_start(sx_row *row, time_t when, sx_arena *arena) {
    struct tm utc;
    char text[sizeof "2000-01-01T00:00:00Z"];
    size_t length = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&when, &utc));
    row->started = sx_arena_text(arena, text, length);
}
