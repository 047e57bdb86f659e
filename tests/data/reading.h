/* What the tests of data files share. */
#ifndef SX_TESTS_DATA_READING_H
#define SX_TESTS_DATA_READING_H

#include <string.h>

#include "data/problem.h"
#include "data/view.h"
#include "support/support.h"

/* All of a file's rows, unscaled unless the options say otherwise. */
static inline sx_data_settings whole_file(const char *path, sx_read_options options) {
    if (options.scale == SX_SCALE_AUTO)
        options.scale = SX_SCALE_NONE;
    return (sx_data_settings){.data = path, .seed = 1, .read = options};
}

static inline sx_problem prepared(sx_data_settings settings, int threads) {
    sx_problem problem;
    sx_error error;
    assert_ok(
        sx_problem_prepare(&settings, NULL, &(sx_context){.threads = threads}, &problem, &error));
    return problem;
}

static inline uint64_t hash_of(sx_data_settings settings, int threads) {
    sx_problem problem = prepared(settings, threads);
    uint64_t hash = problem.data_hash;
    sx_problem_free(&problem);
    return hash;
}

/* The message with which the settings are refused as bad input. */
static inline const char *refusal(sx_data_settings settings, int threads) {
    sx_problem problem;
    sx_error error = {0};
    sx_status status =
        sx_problem_prepare(&settings, NULL, &(sx_context){.threads = threads}, &problem, &error);
    cr_assert_eq(status, SX_ERR_INPUT, "%.200s gave status %d %s",
                 status == SX_OK && problem.schema.column_count ? file_text(settings.data) : "data",
                 status, error.message);
    return text_of("%s", error.message);
}

static inline sx_data_settings file_of(const char *text, sx_read_options options) {
    return whole_file(scratch_file("data.txt", text), options);
}

static inline int sign_of(const sx_data *data, size_t row) {
    return 2 * data->classes[row] - 1;
}

/* Rows as "1 2:+ 3 4:- 5 6:?", with every digit of each value. Many classes go by their names. */
static inline const char *spelled(const sx_data *data) {
    sx_view view = sx_view_of_features(&data->x);
    double *row = SX_NEW(test_arena(), double, view.dims);
    const char *text = "";
    for (size_t i = 0; i < view.rows; i++) {
        sx_view_copy_row(&view, i, row);
        for (size_t j = 0; j < view.dims; j++)
            text = text_of("%s%s%.17g", text, *text ? " " : "", row[j]);
        int32_t id = data->classes[i];
        text = id >= 0 && data->class_count > 2 ? text_of("%s:%s", text, data->class_names[id])
                                                : text_of("%s:%c", text, "?-+"[id + 1]);
    }
    return text;
}

static inline const char *training_rows(sx_data_settings settings) {
    sx_problem problem = prepared(settings, 0);
    const char *text = spelled(&problem.training);
    sx_problem_free(&problem);
    return text;
}

static inline const char *notes_of(sx_data_settings settings) {
    sx_problem problem = prepared(settings, 0);
    const char *text = "";
    for (size_t i = 0; i < problem.reading.notes.count; i++)
        text = text_of("%s%s\n", text, problem.reading.notes.text[i]);
    sx_problem_free(&problem);
    return text;
}

/* The rows of `other`, or the message that refuses it. */
static inline const char *read_like(const char *training, sx_read_options options,
                                    const char *other, sx_read_options other_options) {
    sx_problem problem = prepared(file_of(training, options), 0);
    sx_dataset *dataset = NULL;
    sx_error error;
    sx_status status = sx_read_like(scratch_file("other.txt", other), &problem.schema,
                                    &other_options, NULL, &dataset, &error);
    const char *text =
        status == SX_OK ? spelled(sx_dataset_data(dataset)) : text_of("%s", error.message);
    sx_dataset_free(dataset);
    sx_problem_free(&problem);
    return text;
}

static inline const char *awkward(const char *name) {
    return source_path(text_of("tests/fixtures/awkward/%s", name));
}

#define BYTES(name, literal) scratch_bytes(name, literal, sizeof(literal) - 1)
#define PLAIN ((sx_read_options){0})
#define WITH(...) ((sx_read_options){__VA_ARGS__})

#endif
