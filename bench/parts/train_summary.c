/* The summary that `bench train` prints for a person. */
#include <math.h>
#include <string.h>

#include "base/prose.h"
#include "base/text.h"
#include "model/model.h"
#include "parts/train.h"
#include "solvers/solver.h"

enum { MOST_TERMS = 8, MOST_LISTED_ROWS = 10, MARGIN = 11 };

/* The text may hold the user's own, so it is made safe for a terminal. */
static void print_line(training *run, const char *heading, const char *text) {
    const char *safe = sx_printable(&run->arena, text);
    fprintf(run->report, "%-*s%s\n", MARGIN, heading, sx_or_empty(safe));
}

static const char *duration(training *run, double seconds) {
    char text[SX_HUMAN_TEXT];
    return SX_PHRASE(&run->arena, "%s", sx_human_seconds(seconds, text));
}

static const char *label_place(training *run) {
    const sx_schema *schema = &run->problem.schema;
    if (schema->label_column == 0)
        return "";
    const char *name =
        sx_given(schema->label) ? SX_PHRASE(&run->arena, " (%s)", schema->label) : "";
    return SX_PHRASE(&run->arena, "column %zu%s: ", schema->label_column, name);
}

static void print_data(training *run) {
    static const char *const scalings[] = {[SX_SCALE_NONE] = "not scaled",
                                           [SX_SCALE_MINMAX] = "scaled to 0..1 (minmax)",
                                           [SX_SCALE_STANDARD] =
                                               "scaled to mean 0 and variance 1 (standard)"};
    const sx_problem *problem = &run->problem;
    const char *path = run->cell.data.data;
    if (sx_data_kind_of(path) == SX_DATA_FILE)
        print_line(run, "Data",
                   SX_PHRASE(&run->arena, "%s: %s, read in %s",
                             strcmp(path, "-") ? path : "standard input", problem->reading.format,
                             duration(run, run->read_seconds)));
    else
        print_line(run, "Data", SX_PHRASE(&run->arena, "%s, generated", path));

    const char *uses = SX_PHRASE(&run->arena, "%zu to train on", problem->train.rows);
    if (problem->test.rows > 0)
        uses = SX_PHRASE(&run->arena, "%s, %zu to test on%s%s", uses, problem->test.rows,
                         run->cell.data.test ? " from " : "", sx_or_empty(run->cell.data.test));
    print_line(run, "",
               SX_PHRASE(&run->arena, "%s: %s",
                         sx_counted(&run->arena, problem->reading.rows, "row"), uses));
    print_line(run, "",
               SX_PHRASE(&run->arena, "%s, %s",
                         sx_counted(&run->arena, problem->train.dims, "feature"),
                         scalings[problem->schema.scale]));
    for (size_t i = 0; i < problem->reading.notes.count; i++)
        print_line(run, "", problem->reading.notes.text[i]);

    size_t positives = sx_confusion_positives(run->evaluation.train);
    print_line(run, "Label",
               SX_PHRASE(&run->arena, "%spositive %s (%s), negative %s (%s)", label_place(run),
                         problem->schema.positive, sx_counted(&run->arena, positives, "row"),
                         problem->schema.negative,
                         sx_counted(&run->arena, problem->train.rows - positives, "row")));
}

/* The settings that shape the model most, where they apply. */
static const char *main_settings(training *run) {
    static const sx_setting_id shown[] = {SX_SETTING_ORDER, SX_SETTING_RATE,  SX_SETTING_KERNEL,
                                          SX_SETTING_C,     SX_SETTING_GAMMA, SX_SETTING_DEGREE};
    const char *text = run->cell.text[SX_SETTING_ALGORITHM];
    for (size_t i = 0; i < SX_COUNT(shown); i++) {
        const char *value = run->cell.text[shown[i]];
        if (value && shown[i] == SX_SETTING_GAMMA)
            value = SX_PHRASE(&run->arena, "%g", run->model->params.gamma);
        if (value)
            text = SX_PHRASE(&run->arena, "%s, %s = %s", text, sx_settings[shown[i]].name, value);
    }
    return text;
}

static const char *support_vectors(training *run) {
    const sx_model *model = run->model;
    const char *text = sx_counted(&run->arena, model->support_count, "support vector");
    for (size_t s = 0; model->support_count <= MOST_LISTED_ROWS && s < model->support_count; s++)
        text = SX_PHRASE(&run->arena, "%s%s%zu", text, s ? ", " : ": rows ",
                         row_number(run, model->support_rows[s]));
    return text;
}

static void print_fit(training *run) {
    const sx_row *row = &run->row;
    bool dual = sx_has_trait(&run->cell.params, SX_TRAIT_DUAL);
    print_line(run, "Fit", main_settings(run));
    const char *work = sx_counted(&run->arena, run->outcome.updates, dual ? "step" : "update");
    if (run->cell.text[SX_SETTING_MAX_EPOCHS])
        work = SX_PHRASE(&run->arena, "%s in %s", work,
                         sx_counted(&run->arena, run->outcome.epochs, "epoch"));
    const char *ending = row->status == SX_ROW_CONVERGED
                             ? "converged"
                             : SX_PHRASE(&run->arena, "stopped without converging (%s)", row->note);
    print_line(run, "", SX_PHRASE(&run->arena, "%s after %s", ending, work));
    if (dual)
        print_line(
            run, "",
            SX_PHRASE(&run->arena, "objective %.8g, %s", row->objective, support_vectors(run)));
    const char *isa = sx_given(row->isa_used) ? SX_PHRASE(&run->arena, " (%s)", row->isa_used) : "";
    print_line(run, "Time",
               SX_PHRASE(&run->arena, "%s on %s%s, %s", duration(run, run->fit_seconds),
                         run->cell.text[SX_SETTING_BACKEND], isa,
                         sx_counted(&run->arena, (size_t)run->outcome.threads_used, "thread")));
}

static double percent(size_t part, size_t whole) {
    return 100 * (double)part / (double)whole;
}

/* The baseline always answers the commoner class of the training rows. */
static void print_accuracy(training *run, const char *heading, const char *set,
                           const sx_confusion *counts) {
    size_t rows = sx_confusion_rows(*counts), right = counts->true_positive + counts->true_negative;
    const sx_schema *schema = &run->problem.schema;
    bool mostly_positive =
        2 * sx_confusion_positives(run->evaluation.train) > run->problem.train.rows;
    size_t baseline =
        mostly_positive ? sx_confusion_positives(*counts) : sx_confusion_negatives(*counts);
    print_line(run, heading,
               SX_PHRASE(&run->arena, "%-8s %6.2f%% (%zu of %zu); always answering %s gets %.2f%%",
                         set, percent(right, rows), right, rows,
                         mostly_positive ? schema->positive : schema->negative,
                         percent(baseline, rows)));
}

/* The labels come last on their lines, so that no width of theirs can disturb the columns. */
static void print_confusion(training *run) {
    bool tested = run->problem.test.rows > 0;
    const sx_confusion *counts = tested ? &run->evaluation.test : &run->evaluation.train;
    const sx_schema *schema = &run->problem.schema;
    print_line(run, "Confusion",
               SX_PHRASE(&run->arena, "predicted positive   predicted negative   (%s rows)",
                         tested ? "test" : "training"));
    print_line(run, "",
               SX_PHRASE(&run->arena, "%18zu   %18zu   really %s", counts->true_positive,
                         counts->false_negative, schema->positive));
    print_line(run, "",
               SX_PHRASE(&run->arena, "%18zu   %18zu   really %s", counts->false_positive,
                         counts->true_negative, schema->negative));
}

static const char *feature_name(training *run, size_t j) {
    const sx_schema *schema = &run->problem.schema;
    return schema->names && *schema->names[j] ? schema->names[j]
                                              : SX_PHRASE(&run->arena, "x%zu", j + 1);
}

/* Six, and more where the data is so far from the origin that the terms cancel. */
static int digits_needed(const training *run, double constant) {
    const sx_matrix *data = &run->problem.train;
    double low = (double)INFINITY, high = -low;
    for (size_t i = 0; i < data->rows; i++) {
        double score = 0;
        for (size_t j = 0; j < data->dims; j++)
            score += run->model->weights[j] * data->x[i * data->dims + j];
        low = score < low ? score : low;
        high = score > high ? score : high;
    }
    double lost = high > low ? log10(fabs(constant) / (high - low)) : 0;
    return 6 + (int)fmin(fmax(lost, 0), 11);
}

static const char *with_term(training *run, const char *sum, double value, int digits,
                             const char *name) {
    const char *sign = value < 0 ? (*sum ? " - " : "-") : (*sum ? " + " : "");
    return SX_PHRASE(&run->arena, "%s%s%.*g%s%s", sum, sign, digits, fabs(value),
                     *name ? " * " : "", name);
}

/* Undoes the scaling, so that the boundary is in the file's own units. */
static void print_boundary(training *run) {
    const sx_schema *schema = &run->problem.schema;
    const sx_model *model = run->model;
    if (!model->weights || model->dims > MOST_TERMS)
        return;
    double weights[MOST_TERMS], constant = model->bias;
    for (size_t j = 0; j < model->dims; j++) {
        double divisor = schema->divisor ? schema->divisor[j] : 1;
        weights[j] = divisor != 0 ? model->weights[j] / divisor : 0;
        constant -= schema->offset ? weights[j] * schema->offset[j] : 0;
    }
    int digits = digits_needed(run, constant);
    const char *sum = "";
    for (size_t j = 0; j < model->dims; j++)
        if (weights[j] != 0)
            sum = with_term(run, sum, weights[j], digits, feature_name(run, j));
    if (*sum)
        print_line(run, "Boundary",
                   SX_PHRASE(&run->arena, "%s where %s > 0", schema->positive,
                             constant != 0 ? with_term(run, sum, constant, digits, "") : sum));
    else
        print_line(run, "Boundary",
                   SX_PHRASE(&run->arena, "none: every row is predicted %s",
                             constant > 0 ? schema->positive : schema->negative));
}

sx_status print_training_summary(training *run, sx_error *error) {
    print_data(run);
    print_fit(run);
    print_accuracy(run, "Accuracy", "training", &run->evaluation.train);
    if (run->problem.test.rows > 0)
        print_accuracy(run, "", "test", &run->evaluation.test);
    print_confusion(run);
    print_boundary(run);
    return run->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}
