/* The summary that `bench train` prints for a person. */
#include <math.h>
#include <string.h>

#include "base/prose.h"
#include "base/text.h"
#include "data/schema.h"
#include "kernels/score.h"
#include "model/class_weights.h"
#include "model/model.h"
#include "parts/train.h"

enum { MOST_TERMS = 8, MOST_LISTED_ROWS = 10, MOST_LISTED_CLASSES = 4 };

void print_line(training *run, const char *heading, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = sx_arena_vprintf(&run->arena, format, arguments);
    va_end(arguments);
    const char *safe = sx_printable(&run->arena, sx_or_empty(text));
    fprintf(run->report, "%-*s%s\n", SUMMARY_MARGIN, heading, sx_or_empty(safe));
}

static const char *duration(training *run, double seconds) {
    char text[SX_HUMAN_TEXT];
    return SX_PHRASE(&run->arena, "%s", sx_human_seconds(seconds, text));
}

static const char *storage(training *run) {
    const sx_features *x = &run->problem.training.x;
    double share = (double)run->problem.nonzeros / ((double)x->rows * (double)x->dims);
    return x->starts ? SX_PHRASE(&run->arena, "; sparse, %.3g%% non-zero", 100 * share) : "";
}

static void print_data(training *run) {
    static const char *const scalings[] = {[SX_SCALE_NONE] = "not scaled",
                                           [SX_SCALE_MINMAX] = "scaled to 0..1 (minmax)",
                                           [SX_SCALE_STANDARD] =
                                               "scaled to mean 0 and variance 1 (standard)"};
    sx_arena *arena = &run->arena;
    const sx_problem *problem = &run->problem;
    const char *path = run->cell.data.data;
    if (sx_data_kind_of(path) == SX_DATA_FILE)
        print_line(run, "Data", "%s: %s, read in %s", strcmp(path, "-") ? path : "standard input",
                   problem->reading.format, duration(run, run->read_seconds));
    else
        print_line(run, "Data", "%s, generated", path);

    const char *tested = "";
    if (problem->testing.x.rows > 0)
        tested = SX_PHRASE(arena, ", %zu to test on%s%s", problem->testing.x.rows,
                           run->cell.data.test ? " from " : "", sx_or_empty(run->cell.data.test));
    print_line(run, "", "%s: %zu to train on%s", sx_counted(arena, problem->reading.rows, "row"),
               problem->training.x.rows, tested);
    print_line(run, "", "%s, %s%s", sx_counted(arena, problem->training.x.dims, "feature"),
               scalings[problem->schema.scale], storage(run));
    for (size_t i = 0; i < problem->reading.notes.count; i++)
        print_line(run, "", "%s", problem->reading.notes.text[i]);
}

static const char *label_place(training *run) {
    const sx_schema *schema = &run->problem.schema;
    if (schema->label_column == 0)
        return "";
    const char *name =
        sx_given(schema->label) ? SX_PHRASE(&run->arena, " (%s)", schema->label) : "";
    return SX_PHRASE(&run->arena, "column %zu%s: ", schema->label_column, name);
}

static const char *class_with_rows(training *run, size_t c) {
    size_t rows = sx_confusion_class_rows(run->evaluation.train, c);
    return SX_PHRASE(&run->arena, "%s (%s)", class_name(run, c),
                     sx_counted(&run->arena, rows, "row"));
}

static void print_label(training *run) {
    size_t count = run->model->class_count;
    if (count == 2) {
        print_line(run, "Label", "%spositive %s, negative %s", label_place(run),
                   class_with_rows(run, 1), class_with_rows(run, 0));
        return;
    }
    if (count > MOST_LISTED_CLASSES) {
        print_line(run, "Label", "%s%zu classes, from %s to %s", label_place(run), count,
                   class_with_rows(run, 0), class_with_rows(run, count - 1));
        return;
    }
    const char *classes[MOST_LISTED_CLASSES];
    for (size_t c = 0; c < count; c++)
        classes[c] = class_with_rows(run, c);
    print_line(run, "Label", "%s%zu classes", label_place(run), count);
    print_line(run, "", "%s", sx_listed(&run->arena, classes, count));
}

/* The settings that shape the model most, where they apply. */
static const char *main_settings(training *run) {
    static const sx_setting_id shown[] = {SX_SETTING_ORDER, SX_SETTING_RATE,  SX_SETTING_KERNEL,
                                          SX_SETTING_C,     SX_SETTING_GAMMA, SX_SETTING_DEGREE};
    const sx_params *params = &run->cell.params;
    const char *text = run->cell.text[SX_SETTING_ALGORITHM];
    for (size_t i = 0; i < SX_COUNT(shown); i++) {
        const char *value = run->cell.text[shown[i]];
        if (value && shown[i] == SX_SETTING_GAMMA && params->gamma <= 0)
            value = SX_PHRASE(&run->arena, "%.7g (%s)", run->model->params.gamma, value);
        if (value)
            text = SX_PHRASE(&run->arena, "%s, %s = %s", text, sx_settings[shown[i]].name, value);
    }
    if (sx_has_trait(params, SX_TRAIT_DUAL) && sx_weighs_classes(params->class_weight))
        text = SX_PHRASE(&run->arena, "%s, class_weight = %s", text, params->class_weight);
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

static void print_binary_fits(training *run) {
    const sx_model *model = run->model;
    size_t converged = 0;
    for (size_t f = 0; f < model->fit_count; f++)
        converged += model->records[f].stop == SX_STOP_CONVERGED;
    print_line(run, "", "%zu binary fits, of %s%s", model->fit_count,
               sx_has_trait(&model->params, SX_TRAIT_DUAL) ? "each pair of classes"
                                                           : "each class against the rest",
               converged < model->fit_count ? SX_PHRASE(&run->arena, "; %zu converged", converged)
                                            : "");
}

static void print_fit(training *run) {
    sx_arena *arena = &run->arena;
    const sx_row *row = &run->row;
    bool dual = sx_has_trait(&run->cell.params, SX_TRAIT_DUAL), many = run->model->fit_count > 1;
    print_line(run, "Fit", "%s", main_settings(run));
    if (many)
        print_binary_fits(run);
    const char *work = sx_counted(arena, run->outcome.updates, dual ? "step" : "update");
    if (run->cell.text[SX_SETTING_MAX_EPOCHS])
        work = SX_PHRASE(arena, "%s in %s", work, sx_counted(arena, run->outcome.epochs, "epoch"));
    const char *ending = row->status == SX_ROW_CONVERGED
                             ? "converged"
                             : SX_PHRASE(arena, "stopped without converging (%s)", row->note);
    print_line(run, "", "%s after %s%s", ending, work, many ? " in all" : "");
    if (dual)
        print_line(run, "", "objective %.8g, %s", row->objective, support_vectors(run));
    print_line(run, "Time", "%s on %s%s, %s", duration(run, run->fit_seconds),
               run->cell.text[SX_SETTING_BACKEND],
               sx_given(row->isa_used) ? SX_PHRASE(arena, " (%s)", row->isa_used) : "",
               sx_counted(arena, (size_t)run->outcome.threads_used, "thread"));
}

/* Six, and more where the data is so far from the origin that the terms cancel. */
static int digits_needed(const training *run, double constant) {
    sx_view view = sx_view_of_features(&run->problem.training.x);
    double low = (double)INFINITY, high = -low, row[MOST_TERMS];
    for (size_t i = 0; i < view.rows; i++) {
        sx_view_copy_row(&view, i, row);
        double score = sx_score(run->model->weights, 0, row, view.dims);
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

/* A category is 1 or 0, which brackets mark: [town=north]. */
static const char *term_name(training *run, size_t j) {
    const sx_schema *schema = &run->problem.schema;
    const char *name = sx_feature_name(schema, j, &run->arena);
    if (schema->categories && schema->categories[j])
        return SX_PHRASE(&run->arena, "[%s]", name);
    return *name ? name : SX_PHRASE(&run->arena, "x%zu", j + 1);
}

/* Undoes the scaling, so that the boundary is in the file's own units. */
static void print_boundary(training *run) {
    const sx_schema *schema = &run->problem.schema;
    const sx_model *model = run->model;
    if (!model->weights || model->fit_count > 1 || model->dims > MOST_TERMS)
        return;
    double weights[MOST_TERMS], constant = model->biases[0];
    for (size_t j = 0; j < model->dims; j++) {
        double divisor = schema->divisor ? schema->divisor[j] : 1;
        weights[j] = divisor != 0 ? model->weights[j] / divisor : 0;
        constant -= schema->offset ? weights[j] * schema->offset[j] : 0;
    }
    int digits = digits_needed(run, constant);
    const char *sum = "";
    for (size_t j = 0; j < model->dims; j++)
        if (weights[j] != 0)
            sum = with_term(run, sum, weights[j], digits, term_name(run, j));
    if (*sum)
        print_line(run, "Boundary", "%s where %s > 0", schema->positive,
                   constant != 0 ? with_term(run, sum, constant, digits, "") : sum);
    else
        print_line(run, "Boundary", "none: every row is predicted %s",
                   class_name(run, constant > 0));
}

sx_status print_training_summary(training *run, sx_error *error) {
    print_data(run);
    print_label(run);
    print_search(run);
    print_fit(run);
    print_quality(run);
    print_boundary(run);
    return run->arena.failed ? SX_OUT_OF_MEMORY(error) : SX_OK;
}
