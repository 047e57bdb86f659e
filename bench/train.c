/* bench train: fit one model, report on it, and write what was asked for. */
#include "parts/train.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/output.h"
#include "base/path.h"
#include "command.h"
#include "data/overwrite.h"
#include "model/model.h"
#include "options.h"
#include "parts/plot_training.h"
#include "parts/predict_output.h"
#include "parts/single_run.h"
#include "separatrix/model_file.h"
#include "settings/paths.h"
#include "sweep/describe.h"

enum { MODEL, PREDICTIONS, PLOT, OUTPUT_COUNT };

typedef struct {
    const char *outputs[OUTPUT_COUNT]; /* NULL where not wanted */
    bool json, trace, force;
} request;

static bool is_standard(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static sx_status choose_cell(training *run, const request *asked, const char **settings,
                             sx_error *error) {
    const char *backend = settings[SX_SETTING_BACKEND];
    if (asked->trace && backend && !sx_same_word(backend, "reference"))
        note("only the reference backend traces, so that is the one used");
    if (asked->trace)
        settings[SX_SETTING_BACKEND] = "reference";
    settings[SX_SETTING_REPEATS] = "1";
    settings[SX_SETTING_BUDGET] = "none";
    return plan_training(run, settings, error);
}

static sx_status choose_report_stream(training *run, const request *asked, sx_error *error) {
    int claims = asked->json;
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        claims += is_standard(asked->outputs[i]);
    if (claims > 1)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "only one of --json, --model and --predictions can use standard output");
    run->report = claims ? stderr : stdout;
    return SX_OK;
}

static sx_status check_output_names(const training *run, const request *asked, sx_error *error) {
    const sx_data_settings *data = &run->cell.data;
    const char *inputs[] = {data->data, data->read.labels, data->test, data->test_labels};
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        const char *path = asked->outputs[i];
        if (!path)
            continue;
        for (size_t j = 0; j < SX_COUNT(inputs); j++)
            SX_TRY(sx_refuse_overwriting_data(path, inputs[j], error));
        SX_TRY(sx_output_allowed(path, asked->force, NULL, 0, error));
    }
    return asked->outputs[PLOT] ? plot_training_allowed(asked->outputs[PLOT], error) : SX_OK;
}

/* A name for the file that `path` will be, the same however it is spelled. NULL if there is none.
 * The folder must exist. */
static const char *full_name(sx_arena *arena, const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real))
        return sx_arena_printf(arena, "%s", real);
    const char *folder = sx_folder_of(arena, path);
    if (!folder || !realpath(folder, real))
        return NULL;
    return sx_arena_printf(arena, "%s/%s", real, sx_base_name(path));
}

/* Starts each output file and takes it back, so that a long fit is not lost to a folder that
 * cannot be written, or to two outputs that are one file. */
static sx_status try_outputs(sx_arena *arena, const request *asked, sx_error *error) {
    const char *names[OUTPUT_COUNT] = {NULL};
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        const char *path = asked->outputs[i];
        if (!path || sx_output_is_stream(path))
            continue;
        sx_output trial;
        SX_TRY(sx_output_open(&trial, path, asked->force, error));
        sx_output_abandon(&trial);
        names[i] = full_name(arena, path);
        for (size_t j = 0; j < i; j++)
            if (names[i] && names[j] && strcmp(names[i], names[j]) == 0)
                return SX_FAIL(error, SX_ERR_INPUT, "%s is named for two outputs", path);
    }
    return SX_OK;
}

static sx_status read_data(training *run, bool hashed, sx_error *error) {
    double start = sx_now();
    SX_TRY(sx_problem_prepare_unhashed(&run->cell.data, NULL, &run->context, &run->problem, error));
    run->read_seconds = sx_now() - start;
    return hashed ? sx_problem_hash(&run->problem, &run->context, error) : SX_OK;
}

static sx_status fit(training *run, bool trace, sx_error *error) {
    sx_describe_start(&run->row, time(NULL), &run->arena);
    if (trace && run->problem.training.class_count > 2)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "--trace follows a fit of two classes, and this data has %zu: choose two "
                       "with --positive, or --positive and --negative",
                       run->problem.training.class_count);
    SX_TRY(search_grid(run, error));
    start_watching(run, trace);
    double cpu_start = sx_cpu_now();
    run->fit_start = sx_now();
    sx_status status = sx_fit_data(&run->problem.training, &run->cell.params, &run->context,
                                   &run->model, &run->outcome, error);
    run->fit_seconds = sx_now() - run->fit_start;
    double cpu_seconds = sx_cpu_now() - cpu_start;
    stop_watching(run);
    SX_TRY(status);

    run->context.time_limit = 0; /* it is the fit's alone */
    run->evaluation = (sx_evaluation){.problem = &run->problem,
                                      .model = run->model,
                                      .outcome = &run->outcome,
                                      .context = &run->context};
    SX_TRY(sx_evaluate(&run->evaluation, &run->arena, &run->row, error));
    for (size_t f = 0; run->evaluation.stops && f < run->model->fit_count; f++)
        run->model->records[f].stop = run->evaluation.stops[f];
    run->row.cpu_s = cpu_seconds;
    return sx_row_set_samples(&run->row, &run->fit_seconds, 1) ? SX_OK : SX_OUT_OF_MEMORY(error);
}

static sx_status save_predictions(training *run, const char *path, bool force, sx_error *error) {
    const sx_problem *problem = &run->problem;
    if (problem->unlabelled.x.rows == 0)
        note("no row lacks a label, so there are no predictions; to label another file, save a "
             "model with --model and use `bench predict`");
    predictions made;
    SX_TRY(predict_rows(&run->arena, run->model, &problem->unlabelled.x, false, &run->context,
                        &made, error));
    for (size_t i = 0; i < made.rows; i++)
        if (problem->unusable[i])
            made.classes[i] = SX_NO_CLASS;
    sx_output output;
    SX_TRY(sx_output_open(&output, path, force, error));
    sx_status status = write_predictions(output.stream, &made, &problem->schema, error);
    if (status == SX_OK)
        status = sx_output_commit(&output, error);
    sx_output_abandon(&output);
    return status;
}

static sx_status write_outputs(training *run, const request *asked, sx_error *error) {
    const char *const *paths = asked->outputs;
    if (paths[MODEL])
        SX_TRY(sx_model_save(paths[MODEL], run->model, &run->problem.schema, asked->force, error));
    if (paths[PREDICTIONS])
        SX_TRY(save_predictions(run, paths[PREDICTIONS], asked->force, error));
    if (paths[PLOT])
        SX_TRY(plot_training(paths[PLOT], asked->force, sx_base_name(run->cell.data.data),
                             &run->problem, run->model, &run->context, error));
    return SX_OK;
}

/* A script still gets its object, as a sweep would give a row. */
static void print_failure_json(training *run, sx_status status, const sx_error *error) {
    run->row.status = status == SX_ERR_TIMEOUT ? SX_ROW_TIMEOUT : SX_ROW_FAILED;
    run->row.note = error->message;
    print_training_json(run, NULL);
}

static void note_edges(training *run) {
    const char *warnings[] = {edge_warning(run, SX_SETTING_C), edge_warning(run, SX_SETTING_GAMMA)};
    for (size_t i = 0; i < SX_COUNT(warnings); i++)
        if (warnings[i])
            note("%s", warnings[i]);
}

static sx_status train(training *run, const request *asked, const char **settings,
                       sx_error *error) {
    SX_TRY(choose_cell(run, asked, settings, error));
    SX_TRY(choose_report_stream(run, asked, error));
    SX_TRY(check_output_names(run, asked, error));
    SX_TRY(context_for_cell(&run->cell, &run->context, error));
    SX_TRY(read_data(run, asked->json, error));
    SX_TRY(try_outputs(&run->arena, asked, error));
    for (size_t i = 0; asked->json && i < run->problem.reading.notes.count; i++)
        note("%s", run->problem.reading.notes.text[i]);

    sx_status status = fit(run, asked->trace, error);
    if (asked->json && (status == SX_ERR_TIMEOUT || status == SX_ERR_NUMERIC))
        print_failure_json(run, status, error);
    SX_TRY(status);
    if (asked->json)
        note_edges(run);
    /* The files come first: a reader of the summary, such as `head`, may end the program. */
    status = write_outputs(run, asked, error);
    sx_error *unless_failed = status == SX_OK ? error : NULL;
    sx_status printed = asked->json ? print_training_json(run, unless_failed)
                                    : print_training_summary(run, unless_failed);
    return status == SX_OK ? printed : status;
}

static int run_training(const request *asked, const char **settings) {
    training run = {.row = sx_row_empty()};
    sx_error error;
    sx_status status = train(&run, asked, settings, &error);
    sx_model_free(run.model);
    sx_problem_free(&run.problem);
    sx_arena_free(&run.arena);
    return exit_status_unless_interrupted(status, &run.context, &error);
}

int command_train(int argc, char **argv) {
    request asked = {0};
    const command_option options[] = {
        {"model", "FILE", "save the model, for `bench predict`", .text = &asked.outputs[MODEL]},
        {"predictions", "FILE",
         "label the rows whose label is empty, one a line (- is standard "
         "output)",
         .text = &asked.outputs[PREDICTIONS]},
        {"plot", "FILE", "draw the boundary and the error after each update (.svg, .png or .pdf)",
         .text = &asked.outputs[PLOT]},
        {"json", NULL, "print the summary as one JSON object", .flag = &asked.json},
        {"trace", NULL, "print each update; the fit then runs on the reference backend",
         .flag = &asked.trace},
        {"force", NULL, "replace output files that exist", .flag = &asked.force},
    };
    const command_syntax syntax = {
        .usage = "train DATA [OPTIONS]",
        .about = "Fits one model, and says how the data was read, how long the fit took and how "
                 "well it does. DATA is a table, ARFF, LIBSVM text, a NumPy array or IDX images, "
                 "compressed or not; a folder of images; - for standard input; or the name of a "
                 "generator, such as gaussian. The label may have any number of classes.\n"
                 "--C and --gamma take lists and ranges. The best pair is then chosen by "
                 "cross-validation (5 folds, or --folds) and fitted to all the training rows.",
        .examples = "bench train mydata.csv --test-fraction 0.2\n"
                    "bench train mydata.csv --kernel rbf --C 10 --model my.model\n"
                    "bench train mydata.csv --kernel rbf --C '0.1..100 x10' --gamma 0.5,2,8\n"
                    "bench train iris.csv --positive Iris-setosa --algorithm pla --trace",
        OPTIONS(options),
        .settings = SX_ALL_SETTINGS & ~(SX_ONLY(COPIES) | SX_ONLY(REPEATS) | SX_ONLY(BUDGET) |
                                        SX_ONLY(PRECISION) | SX_ONLY(SUSTAIN)),
        .purpose = SX_FOR_TRAIN,
        .most_operands = 1};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    const char **data = &line.settings[SX_SETTING_DATA];
    if (line.operand_count == 1 && !*data)
        *data = line.operands[0];
    else if (line.operand_count == 1)
        return usage_error(&syntax, "give DATA or --data, not both");
    if (!sx_given(*data))
        return usage_error(&syntax, "name the data to train on: bench train DATA");
    return run_training(&asked, line.settings);
}
