/* bench predict: label rows with a saved model. */
#include <string.h>

#include "command.h"
#include "model/params.h"
#include "options.h"
#include "parts/predict_output.h"
#include "parts/single_run.h"
#include "separatrix/model_file.h"

typedef struct {
    sx_arena arena;
    sx_context context;
    sx_model *model;
    sx_schema *schema;
    sx_dataset *dataset;
} prediction_run;

static void note_accuracy(const predictions *made, const int32_t *truth) {
    size_t labelled = 0, right = 0;
    for (size_t i = 0; truth && i < made->rows; i++) {
        labelled += truth[i] != SX_NO_CLASS;
        right += truth[i] != SX_NO_CLASS && truth[i] == made->classes[i];
    }
    if (labelled > 0)
        note("accuracy %.2f%% (%zu of %zu%s)", 100 * (double)right / (double)labelled, right,
             labelled, labelled < made->rows ? " labelled rows" : "");
}

/* Not for a perceptron, whose usual end on data that no line separates is its limit. */
static void note_unconverged(const sx_model *model) {
    sx_stop stop = sx_model_stop(model);
    if (sx_has_trait(sx_model_params(model), SX_TRAIT_DUAL) && stop != SX_STOP_CONVERGED &&
        stop != SX_STOP_UNKNOWN)
        note("this model's fit stopped without converging (%s)", sx_stop_names[stop]);
}

static sx_status predict(prediction_run *run, command_line *line, bool with_scores,
                         sx_error *error) {
    sx_cell cell;
    const char *model_path = line->operands[0], *data_path = line->operands[1];
    line->settings[SX_SETTING_DATA] = "-"; /* a file, even if it is named like a generator */
    SX_TRY(cell_from_options(&run->arena, line->settings, SX_FOR_TRAIN, &cell, error));
    SX_TRY(context_for_cell(&cell, &run->context, error));
    SX_TRY(sx_model_load(model_path, &run->model, &run->schema, error));
    note_unconverged(run->model);
    SX_TRY(
        sx_read_like(data_path, run->schema, &cell.data.read, &run->context, &run->dataset, error));
    for (size_t i = 0; sx_dataset_note(run->dataset, i); i++)
        note("%s", sx_dataset_note(run->dataset, i));

    const sx_data *data = sx_dataset_data(run->dataset);
    predictions made;
    SX_TRY(
        predict_rows(&run->arena, run->model, &data->x, with_scores, &run->context, &made, error));
    for (size_t i = 0; i < made.rows; i++)
        if (!sx_dataset_row_usable(run->dataset, i))
            made.classes[i] = SX_NO_CLASS;
    SX_TRY(write_predictions(stdout, &made, run->schema, error));
    fflush(stdout); /* so that the accuracy comes last */
    note_accuracy(&made, data->classes);
    return SX_OK;
}

int command_predict(int argc, char **argv) {
    bool with_scores = false;
    const command_option options[] = {
        {"scores", NULL,
         "add a tab and the decision value, which is above 0 for the positive class; with many "
         "classes, one for each binary fit",
         .flag = &with_scores},
    };
    const command_syntax syntax = {
        .usage = "predict MODEL DATA [OPTIONS]",
        .about = "Prints one line for each row of DATA: its predicted label, spelled as in "
                 "training. MODEL comes from `bench train --model`, and DATA is any file or folder "
                 "that `bench train` reads, or - for standard input. Columns are matched by name "
                 "where both files have names, and scaled as in training. If DATA has labels, the "
                 "accuracy goes to standard error. Missing values are treated as in training "
                 "unless --missing is given; a row that is dropped for one, or is all empty, gets "
                 "an empty line.",
        .examples = "bench train old.csv --model my.model\n"
                    "bench predict my.model new.csv > labels.txt",
        OPTIONS(options),
        .settings = SX_ONLY(LABEL) | SX_ONLY(LABELS) | SX_ONLY(DROP) | SX_ONLY(MISSING) |
                    SX_ONLY(HEADER) | SX_ONLY(DELIMITER) | SX_ONLY(ENCODING) | SX_ONLY(ISA) |
                    SX_ONLY(THREADS),
        .purpose = SX_FOR_TRAIN,
        .least_operands = 2,
        .most_operands = 2};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    if (strcmp(line.operands[0], "-") == 0 && strcmp(line.operands[1], "-") == 0)
        return usage_error(&syntax, "only one of MODEL and DATA can be standard input");

    prediction_run run = {0};
    sx_error error;
    sx_status status = predict(&run, &line, with_scores, &error);
    sx_dataset_free(run.dataset);
    sx_schema_free(run.schema);
    sx_model_free(run.model);
    sx_arena_free(&run.arena);
    return exit_status_unless_interrupted(status, &run.context, &error);
}
