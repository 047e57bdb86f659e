/* bench generate: a generated data set as a file. */
#include <string.h>
#include <sys/stat.h>

#include "base/output.h"
#include "base/path.h"
#include "command.h"
#include "data/problem.h"
#include "data/write.h"
#include "options.h"
#include "parts/single_run.h"

enum { TRAINING, TESTING, PARTS };

typedef struct {
    const char *paths[PARTS];
    int format;
    bool force;
    sx_arena arena;
    sx_context context;
    sx_problem problem;
    sx_output outputs[PARTS];
} generation;

/* Neither file need exist yet, so it goes by their folders. */
static bool same_place(const char *a, const char *b, sx_arena *arena) {
    const char *paths[] = {a, b};
    struct stat folders[2];
    for (int i = 0; i < 2; i++) {
        const char *folder = sx_folder_of(arena, paths[i]);
        if (!folder || stat(folder, &folders[i]) != 0)
            return strcmp(a, b) == 0;
    }
    return strcmp(sx_base_name(a), sx_base_name(b)) == 0 &&
           folders[0].st_dev == folders[1].st_dev && folders[0].st_ino == folders[1].st_ino;
}

static sx_status check_paths(generation *run, sx_error *error) {
    static const char *const packed[] = {".gz", ".bz2", ".xz", ".zst", ".zip"};
    const char *const *paths = run->paths;
    for (int part = TRAINING; part < (paths[TESTING] ? PARTS : TESTING); part++) {
        const char *extension = strrchr(paths[part], '.');
        for (size_t i = 0; extension && i < SX_COUNT(packed); i++)
            if (strcmp(extension, packed[i]) == 0)
                return SX_FAIL(
                    error, SX_ERR_INPUT,
                    "%s would not be compressed; leave off %s, and compress the file afterwards",
                    paths[part], extension);
    }
    SX_TRY(sx_output_allowed(paths[TRAINING], run->force, NULL, 0, error));
    if (!paths[TESTING])
        return SX_OK;
    if (same_place(paths[TRAINING], paths[TESTING], &run->arena))
        return SX_FAIL(error, SX_ERR_INPUT, "--out and --test-out name the same file");
    return sx_output_allowed(paths[TESTING], run->force, NULL, 0, error);
}

/* Neither file appears until both are written. */
static sx_status write_parts(generation *run, sx_error *error) {
    const sx_data *parts[PARTS] = {&run->problem.training, &run->problem.testing};
    for (int part = 0; part < PARTS && run->paths[part]; part++) {
        SX_TRY(sx_output_open(&run->outputs[part], run->paths[part], run->force, error));
        sx_status status = sx_write_rows(run->outputs[part].stream, parts[part],
                                         (sx_text_format)run->format, &run->context, error);
        if (status != SX_OK) {
            sx_error_prefix(error, "%s: ", run->paths[part]);
            return status;
        }
    }
    for (int part = 0; part < PARTS && run->paths[part]; part++)
        SX_TRY(sx_output_commit(&run->outputs[part], error));
    return SX_OK;
}

static sx_status generate(generation *run, command_line *line, sx_error *error) {
    const char **settings = line->settings;
    if (sx_data_kind_of(settings[SX_SETTING_DATA]) == SX_DATA_FILE)
        return SX_FAIL(
            error, SX_ERR_INPUT,
            "--data must be gaussian, margin, moons, circles, xor or sparse, not '%.80s'",
            settings[SX_SETTING_DATA]);
    sx_cell cell;
    SX_TRY(cell_from_options(&run->arena, settings, SX_FOR_SWEEP, &cell, error));
    SX_TRY(context_for_cell(&cell, &run->context, error));
    SX_TRY(check_paths(run, error));
    SX_TRY(sx_problem_prepare_unhashed(&cell.data, NULL, &run->context, &run->problem, error));
    size_t held_out = run->problem.testing.x.rows;
    if (run->paths[TESTING] && !held_out)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "no row is held out for --test-out; raise --test-fraction or --rows");
    SX_TRY(write_parts(run, error));
    if (held_out && !run->paths[TESTING])
        note("wrote %zu training rows; --test-out FILE writes the %zu held out, and "
             "--test-fraction 0 holds none out",
             run->problem.training.x.rows, held_out);
    return SX_OK;
}

int command_generate(int argc, char **argv) {
    static const char *const formats[] = {
        [SX_WRITE_CSV] = "csv", [SX_WRITE_LIBSVM] = "libsvm", NULL};
    generation run = {0};
    const command_option options[] = {
        {"out", "FILE", "where the training rows go; - is standard output",
         .text = &run.paths[TRAINING]},
        {"test-out", "FILE", "where the test rows go", .text = &run.paths[TESTING]},
        {"format", "FORMAT", "csv (the default) or libsvm", .choice = &run.format,
         .choices = formats},
        {"force", NULL, "replace existing files", .flag = &run.force},
    };
    const command_syntax syntax = {
        .usage = "generate --out FILE [OPTIONS]",
        .about = "Writes the rows that a sweep generates from the same settings, for use in other "
                 "programs. A CSV has the header x1,...,xd,label. Labels are 1 and -1, and every "
                 "value reads back exactly. The same settings give the same file on any machine.",
        .examples = "bench generate --rows 10k --dims 16 --out train.csv --test-out test.csv\n"
                    "bench generate --data margin --test-fraction 0 --format libsvm --out -",
        OPTIONS(options),
        .settings = SX_ONLY(DATA) | SX_ONLY(MEANS) | SX_ONLY(SEPARATION) | SX_ONLY(ROWS) |
                    SX_ONLY(DIMS) | SX_ONLY(NOISE) | SX_ONLY(DENSITY) | SX_ONLY(TEST_FRACTION) |
                    SX_ONLY(SCALE) | SX_ONLY(SEED) | SX_ONLY(ISA) | SX_ONLY(THREADS),
        .purpose = SX_FOR_SWEEP};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    if (!run.paths[TRAINING])
        return usage_error(&syntax, "--out FILE is needed; - is standard output");

    sx_error error;
    sx_status status = generate(&run, &line, &error);
    for (int part = 0; part < PARTS; part++)
        sx_output_abandon(&run.outputs[part]);
    sx_problem_free(&run.problem);
    sx_arena_free(&run.arena);
    return exit_status_unless_interrupted(status, &run.context, &error);
}
