#include "data/settings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "data/records.h"

enum { DEFAULT_ROWS = 400 };

const char *const sx_generator_names[SX_DATA_FILE] = {"gaussian", "margin", "moons",
                                                      "circles",  "xor",    "sparse"};
const char *const sx_missing_names[3] = {"error", "drop", "mean"};
const char *const sx_header_names[3] = {"auto", "yes", "no"};
const char *const sx_scale_names[4] = {"auto", "none", "minmax", "standard"};

sx_data_settings sx_data_settings_default(void) {
    return (sx_data_settings){.data = "gaussian",
                              .seed = 1,
                              .dims = 2,
                              .separation = 2,
                              .density = 0.01,
                              .fold = 1,
                              .test_fraction = 0.2};
}

sx_data_kind sx_data_kind_of(const char *data) {
    sx_data_kind kind = SX_DATA_GAUSSIAN;
    while (sx_given(data) && kind < SX_DATA_FILE && strcasecmp(data, sx_generator_names[kind]) != 0)
        kind++;
    return kind;
}

/* Moves past `mark` and the blanks around it, if it comes next. */
static bool take(const char **text, char mark) {
    const char *at = *text + strspn(*text, " \t");
    if (*at != mark)
        return false;
    *text = at + 1 + strspn(at + 1, " \t");
    return true;
}

/* Reads "(1, 2)" and returns how many values it held, or 0 if it is anything else. */
static size_t take_point(const char **text, double *values) {
    const char *end = *text + strlen(*text);
    size_t count = 0;
    if (!take(text, '('))
        return 0;
    do {
        const char *after = sx_scan_double(*text, end, '.', &values[count]);
        if (!after || !(fabs(values[count++]) <= SX_MAX_MAGNITUDE))
            return 0;
        *text = after;
    } while (take(text, ','));
    return take(text, ')') ? count : 0;
}

sx_status sx_means_parse(sx_arena *arena, const char *text, double **means, size_t *dims,
                         sx_error *error) {
    *means = SX_NEW(arena, double, strlen(text) / 2 + 1);
    if (!*means)
        return SX_OUT_OF_MEMORY(error);
    const char *at = text;
    *dims = take_point(&at, *means);
    size_t second = *dims && take(&at, '/') ? take_point(&at, *means + *dims) : 0;
    if (!second || *at)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "means must be two points such as (-5,0)/(0,5), not \"%.80s\"", text);
    if (second != *dims)
        return SX_FAIL(error, SX_ERR_INPUT,
                       "the two means have %zu and %zu coordinates; give both the same number",
                       *dims, second);
    return SX_OK;
}

static sx_status resolve_means(sx_data_settings *settings, sx_error *error) {
    sx_arena arena = {0};
    double *means = NULL;
    size_t dims = 0;
    sx_status status = sx_means_parse(&arena, settings->means, &means, &dims, error);
    if (status == SX_OK) {
        double squares = 0;
        for (size_t j = 0; j < dims; j++)
            squares += (means[j] - means[dims + j]) * (means[j] - means[dims + j]);
        settings->dims = dims;
        settings->separation = sqrt(squares);
    }
    sx_arena_free(&arena);
    return status;
}

static sx_status resolve_generated(sx_data_settings *settings, sx_data_kind kind, sx_error *error) {
    if (!settings->rows)
        settings->rows = DEFAULT_ROWS;
    if (sx_given(settings->means) && kind != SX_DATA_GAUSSIAN)
        return SX_FAIL(error, SX_ERR_INPUT, "means is for gaussian data; %s takes separation",
                       sx_generator_names[kind]);
    if (sx_given(settings->read.labels))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "labels is for a data file; generated rows have their own");
    if (sx_given(settings->means))
        SX_TRY(resolve_means(settings, error));
    size_t fewest = kind == SX_DATA_GAUSSIAN || kind == SX_DATA_MARGIN ? 1 : 2;
    size_t most = kind == SX_DATA_SPARSE ? SX_MAX_SPARSE_DIMS : SX_MAX_DIMS;
    if (settings->dims < fewest || settings->dims > most)
        return SX_FAIL(error, SX_ERR_INPUT, "dims must be from %zu to %zu for %s data", fewest,
                       most, sx_generator_names[kind]);
    if (kind == SX_DATA_SPARSE && !(settings->density > 0 && settings->density <= 1))
        return SX_FAIL(error, SX_ERR_INPUT,
                       "density is a share of the values, above 0 and at most 1");
    if (!(settings->separation >= 0 && settings->separation <= SX_MAX_MAGNITUDE))
        return SX_FAIL(error, SX_ERR_INPUT, "separation must be from 0 to 1e100");
    if (!(settings->noise >= 0 && settings->noise <= 1))
        return SX_FAIL(error, SX_ERR_INPUT, "noise is a share of the labels, from 0 to 1");
    return SX_OK;
}

static sx_status check_held_out(const sx_data_settings *settings, sx_error *error) {
    if (!(settings->test_fraction >= 0 && settings->test_fraction < 1))
        return SX_FAIL(error, SX_ERR_INPUT, "test_fraction must be at least 0 and below 1");
    if (settings->folds == 1)
        return SX_FAIL(error, SX_ERR_INPUT, "folds must be at least 2");
    if (settings->folds && (settings->fold < 1 || settings->fold > settings->folds))
        return SX_FAIL(error, SX_ERR_INPUT, "fold must be from 1 to %" PRIu64, settings->folds);
    if (settings->folds && sx_given(settings->test))
        return SX_FAIL(error, SX_ERR_INPUT, "folds and test exclude each other; give one of them");
    if (sx_given(settings->test_labels) && !sx_given(settings->test))
        return SX_FAIL(error, SX_ERR_INPUT, "test_labels needs test, the file that it labels");
    return SX_OK;
}

sx_status sx_data_settings_resolve(sx_data_settings *settings, sx_error *error) {
    sx_data_kind kind = sx_data_kind_of(settings->data);
    if (settings->read.scale == SX_SCALE_AUTO)
        settings->read.scale = kind == SX_DATA_FILE ? SX_SCALE_MINMAX : SX_SCALE_NONE;
    if (kind != SX_DATA_FILE)
        SX_TRY(resolve_generated(settings, kind, error));
    if (settings->rows == 1 || settings->rows > SX_MAX_ROWS)
        return SX_FAIL(error, SX_ERR_INPUT, "rows must be from 2 to %zu", SX_MAX_ROWS);
    char delimiter = 0;
    SX_TRY(sx_delimiter_parse(settings->read.delimiter, &delimiter, error));
    return check_held_out(settings, error);
}
