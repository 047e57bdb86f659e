#include "data/labels.h"

#include <math.h>
#include <utf8proc.h>

#include "base/number.h"
#include "data/formats/array.h"
#include "data/formats/formats.h"
#include "data/sample.h"

enum { FEWEST_NAMED_ROWS = 4 }; /* fewer labels may all start differently by chance */

typedef struct {
    const sx_source *source;
    size_t wanted, count;
    sx_spellings *spellings;
    sx_spelling_id *ids;
    sx_header header;
    const char *advice; /* for a count that is wrong */
} label_list;

/* Labels past those wanted are only counted. */
static sx_status add_label(label_list *list, sx_field label, sx_error *error) {
    if (list->count++ >= list->wanted)
        return SX_OK;
    sx_status status =
        sx_spellings_add(list->spellings, label, 1, &list->ids[list->count - 1], error);
    return sx_in_file(list->source->name, status, error);
}

/* `text` has room for a number, and for one byte more than a value has. */
static sx_field spell_value(const sx_array *array, size_t index, char *text) {
    const unsigned char *bytes = array->values + index * array->width;
    if (array->kind == 'S')
        return (sx_field){(const char *)bytes, strnlen((const char *)bytes, array->width)};
    if (array->kind != 'U') {
        double value = sx_array_value(array, index);
        return (sx_field){text, isnan(value) ? 0 : sx_format_double(value, text)};
    }
    size_t length = 0;
    for (size_t at = 0; at < array->width; at += 4) {
        int32_t code = (int32_t)sx_bytes_value(bytes + at, 4, array->big_endian);
        if (!code)
            break;
        length += (size_t)utf8proc_encode_char(code, (uint8_t *)text + length);
    }
    return (sx_field){text, length};
}

/* The labels may stand in one column or in one row. */
static sx_status read_array(label_list *list, sx_error *error) {
    sx_array array;
    SX_TRY(sx_array_open(list->source, &array, error));
    if (array.dims > 1 && array.rows > 1)
        return SX_FAIL(
            error, SX_ERR_INPUT,
            "%s has %zu values a row, and a label is one; for one-hot rows, save y.argmax(1)",
            list->source->name, array.dims);
    char *text = SX_NEW(&list->spellings->arena, char, array.width + SX_NUMBER_TEXT);
    if (!text)
        return SX_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < array.rows * array.dims; i++)
        SX_TRY(add_label(list, sx_field_trimmed(spell_value(&array, i, text)), error));
    return SX_OK;
}

static sx_status count_records(sx_records *records, size_t *count, sx_error *error) {
    const char *start = records->next;
    for (*count = 0;; ++*count) {
        SX_TRY(sx_records_next(records, error));
        if (!records->count)
            break;
    }
    records->next = start;
    return SX_OK;
}

/* With one line too many, the first is a header if it has a word that stands nowhere below, or an
 * unnamed column of row numbers. pandas heads an unnamed column with 0, which may as well be a
 * label: it is a header if `header` says so. Otherwise the count is simply wrong. */
static bool is_header(label_list *list, const sx_sample *sample, size_t column) {
    const sx_sampled *first = sample->records;
    if (first->kinds[0] == SX_EMPTY)
        return true;
    if (strcmp(first->fields[column].text, "0") != 0) {
        list->advice = "; if its first line is a header, name the column label";
        return first->kinds[column] == SX_WORD && !sx_sample_recurs(sample, first, column);
    }
    list->advice = "; if its first line, 0, is the header that pandas writes, set header = yes";
    bool above_words = column < first[1].count && first[1].kinds[column] == SX_WORD;
    return list->header == SX_HEADER_YES ||
           (above_words && !sx_sample_recurs(sample, first, column));
}

/* Whether there are two columns, of which the first has another value in each row. */
static bool has_row_names(const sx_sample *sample) {
    bool named = sample->records[sample->count - 1].count == 2;
    for (size_t i = 1; named && i < sample->count; i++)
        named = !sx_sample_recurs(sample, &sample->records[i], 0);
    return named;
}

/* The column named like a label, or else the only one besides the rows' names. */
static sx_status find_column(const label_list *list, const sx_sample *sample, size_t *column,
                             sx_error *error) {
    const sx_sampled *first = sample->records;
    for (*column = 0; *column < first->width; ++*column)
        if (sx_is_label_name(first->fields[*column].text))
            return SX_OK;
    *column = first->width - 1;
    if (first->width == 1 ||
        (first->width == 2 && (first->kinds[0] == SX_EMPTY || has_row_names(sample))))
        return SX_OK;
    return SX_FAIL_AT(list->source, first->start, error,
                      "%zu columns, and none is named label, class or target; keep only the labels",
                      first->width);
}

static sx_status read_records(label_list *list, const sx_sample *sample, sx_records *records,
                              sx_error *error) {
    const sx_sampled *first = sample->records;
    size_t column = 0, count = 0;
    SX_TRY(find_column(list, sample, &column, error));
    SX_TRY(count_records(records, &count, error));
    bool named =
        sx_is_label_name(first->fields[column].text) && !sx_sample_recurs(sample, first, column);
    bool header = named || (count == list->wanted + 1 && is_header(list, sample, column));
    /* R's write.table leaves out the header's field above its row names. */
    column += header && first->count == 1 && has_row_names(sample);
    records->next = header ? first->next : records->next;
    for (size_t i = header; i < count; i++) {
        SX_TRY(sx_records_next(records, error));
        SX_TRY(add_label(list, column < records->count ? records->fields[column] : sx_field_of(""),
                         error));
    }
    if (!header && count == list->wanted && sx_first_may_be_a_header(list->spellings))
        return SX_FAIL_AT(list->source, first->start, error,
                          "no other line has this label. If it is a header, one label is lacking: "
                          "write ? for a missing one. If not, add a first line that says label");
    return SX_OK;
}

/* Blanks separate labels that all stand on one line, and a row's name from its label. Elsewhere
 * they belong to a label. */
static sx_status read_text(label_list *list, sx_error *error) {
    sx_arena *arena = &list->spellings->arena;
    sx_dialect dialect;
    sx_sample sample;
    SX_TRY(sx_dialect_sniff(list->source, 0, &dialect, error));
    SX_TRY(sx_sample_take(list->source, &dialect, arena, &sample, error));
    if (sample.count > 1 && dialect.delimiter == ' ' &&
        (sample.count < FEWEST_NAMED_ROWS || !has_row_names(&sample))) {
        SX_TRY(sx_dialect_sniff(list->source, '\t', &dialect, error));
        SX_TRY(sx_sample_take(list->source, &dialect, arena, &sample, error));
    }
    for (size_t j = 0; sample.count == 1 && j < sample.records[0].width; j++)
        SX_TRY(add_label(list, sample.records[0].fields[j], error));
    if (sample.count <= 1)
        return SX_OK;
    sx_records records;
    sx_records_open(&records, list->source, &dialect);
    sx_status status = read_records(list, &sample, &records, error);
    sx_records_close(&records);
    return status;
}

static sx_status read_source(const sx_request *request, sx_source *source, label_list *list,
                             sx_error *error) {
    if (!sx_is_array(source))
        SX_TRY(sx_source_as_data_text(source, request->options.encoding, error));
    SX_TRY(sx_is_array(source) ? read_array(list, error) : read_text(list, error));
    if (list->count != list->wanted)
        return SX_FAIL(error, SX_ERR_INPUT, "%s has %zu label%s for %zu row%s%s", source->name,
                       list->count, sx_plural(list->count), list->wanted, sx_plural(list->wanted),
                       list->count < list->wanted
                           ? "; an empty line is no label, so write ? for a missing one"
                           : list->advice);
    return SX_OK;
}

sx_status sx_read_labels(const sx_request *request, size_t count, sx_spellings *spellings,
                         sx_spelling_id *ids, sx_error *error) {
    sx_source source;
    SX_TRY(sx_source_open(&source, request->options.labels, error));
    sx_status status = read_source(
        request, &source,
        &(label_list){&source, count, 0, spellings, ids, request->options.header, ""}, error);
    sx_source_close(&source);
    return status;
}
