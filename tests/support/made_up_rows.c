#include "support/made_up_rows.h"

#include <ctype.h>
#include <string.h>

#include "base/hash.h"
#include "results/write.h"
#include "settings/cell.h"

static const char *hash_text(uint64_t hash) {
    char text[SX_HASH_TEXT];
    return text_of("%s", sx_hash_text(hash, text));
}

static sx_cell cell_of(const char *const *texts) {
    sx_error error;
    sx_cell cell;
    assert_ok(sx_cell_from_texts(test_arena(), texts, SX_FOR_SWEEP, &cell, &error));
    return cell;
}

static sx_row *row_of(const char *settings, uint64_t *work) {
    const char *texts[SX_SETTING_COUNT] = {[SX_SETTING_ALGORITHM] = "pla"};
    char *rest = NULL, *copy = sx_arena_text(test_arena(), settings, strlen(settings));
    for (char *name = strtok_r(copy, "= ", &rest); name; name = strtok_r(NULL, "= ", &rest)) {
        sx_setting_id id = sx_setting_find(name);
        cr_assert_lt(id, SX_SETTING_COUNT, "%s", name);
        texts[id] = strtok_r(NULL, " ", &rest);
    }
    sx_cell cell = cell_of(texts);
    sx_row *row = SX_NEW(test_arena(), sx_row, 1);
    *row = sx_row_empty();
    memcpy((void *)row->settings, (const void *)cell.text, sizeof row->settings);
    row->cell = hash_text(sx_cell_id(&cell));
    row->data_hash = hash_text(sx_cell_data_key(&cell));
    row->train_rows = 0.8 * (double)cell.data.rows;
    row->version = "1.0";
    texts[SX_SETTING_BACKEND] = texts[SX_SETTING_ISA] = texts[SX_SETTING_THREADS] = NULL;
    cell = cell_of(texts);
    *work = sx_cell_id(&cell);
    return on_machine(row, "laptop");
}

sx_row *made_up_row(const char *settings, double seconds) {
    static const double wobble[] = {1, 1.01, 0.99, 1.004, 0.996, 1.002, 0.998, 1.008, 0.992};
    uint64_t work;
    sx_row *row = row_of(settings, &work);
    row->status = SX_ROW_CONVERGED;
    row->model_hash = hash_text(work);
    row->train_accuracy = 0.875;
    row->test_accuracy = 0.75;
    row->updates = 12;
    if (row->settings[SX_SETTING_C])
        row->objective = -100;
    double *samples = SX_NEW(test_arena(), double, SX_COUNT(wobble));
    for (size_t i = 0; i < SX_COUNT(wobble); i++)
        samples[i] = seconds * wobble[i];
    cr_assert(sx_row_set_samples(row, samples, SX_COUNT(wobble)));
    return row;
}

sx_row *unfinished_row(const char *settings, sx_row_status status, const char *note) {
    uint64_t work;
    sx_row *row = row_of(settings, &work);
    row->status = status;
    row->note = note;
    return row;
}

sx_row *on_machine(sx_row *row, const char *name) {
    row->machine = name;
    row->cpu = text_of("CPU of %s", name);
    return row;
}

const char *results_file(const char *name, sx_rows rows) {
    const char *path = scratch_path(name);
    FILE *stream = fopen(path, "w");
    cr_assert_not_null(stream);
    sx_results_write(stream, rows);
    cr_assert_eq(fclose(stream), 0);
    return path;
}

sx_rows rows_of(const char *path) {
    static sx_results kept[32];
    static size_t count;
    cr_assert_lt(count, SX_COUNT(kept));
    sx_error error;
    assert_ok(sx_results_read(&path, 1, &kept[count], &error));
    return kept[count++].rows;
}

const char *refusal_of(const char *path) {
    sx_error error;
    sx_results results;
    cr_assert_eq(sx_results_read(&path, 1, &results, &error), SX_ERR_INPUT);
    sx_results_free(&results);
    return text_of("%s", error.message);
}

const char *replaced(const char *text, const char *from, const char *to) {
    cr_assert_not_null(strstr(text, from), "no %s in %s", from, text);
    char *result = SX_ZEROS(test_arena(), char, strlen(text) * (strlen(to) + 1) + 1), *end = result;
    while (*text) {
        if (strncmp(text, from, strlen(from)) == 0) {
            end = stpcpy(end, to);
            text += strlen(from);
        } else {
            *end++ = *text++;
        }
    }
    return result;
}

const char *squeezed(const char *text) {
    char *result = SX_ZEROS(test_arena(), char, strlen(text) + 1), *end = result;
    for (; *text; text++)
        if (!isspace((unsigned char)*text))
            *end++ = *text;
        else if (end > result && end[-1] != ' ')
            *end++ = ' ';
    return result;
}
