#include "data/sample.h"

#include <strings.h>
#include <utf8proc.h>

#include "data/spellings.h"

enum { MOST_RECORDS = 256, ENOUGH_BYTES = 24 << 10, RECORDS_BEYOND = 3 /* however long */ };

/* The length of the sign of a currency, or of the space between thousands, that starts here. */
static size_t wide_mark(const char *at, size_t left) {
    int32_t code = 0;
    ssize_t length = utf8proc_iterate((const uint8_t *)at, (ssize_t)left, &code);
    utf8proc_category_t kind = utf8proc_category(code);
    bool mark = kind == UTF8PROC_CATEGORY_SC || kind == UTF8PROC_CATEGORY_ZS || code == U'\u2019';
    return mark ? (size_t)length : 0;
}

/* A spreadsheet's error, or a formatted number. A sign after a digit makes a range or a
 * date, as do two points without three digits between them. */
static bool is_formatted(sx_field field) {
    if (field.text[0] == '#' && field.length > 3 && strchr("!?", field.text[field.length - 1]))
        return !memchr(field.text, ' ', field.length);
    bool digit = false;
    for (size_t i = 0, point = SIZE_MAX; i < field.length; i++) {
        char c = field.text[i];
        size_t wide = c & 128 ? wide_mark(field.text + i, field.length - i) : 0;
        if (!wide && !strchr(digit ? "0123456789.,()$%' " : "0123456789.,()$%' +-", c))
            return false;
        if (c == '.' && point != SIZE_MAX && i != point + 4)
            return false;
        point = c == '.' ? i : point;
        digit |= c >= '0' && c <= '9';
        i += wide ? wide - 1 : 0;
    }
    bool quoted = field.text[0] == '\''; /* a category, as Weka writes one */
    return digit && !quoted;
}

sx_field_kind sx_field_kind_of(sx_field field) {
    double value = 0;
    if (sx_field_missing(field))
        return field.length ? SX_ABSENT : SX_EMPTY;
    if (sx_field_number(field, '.', &value) || sx_field_number(field, ',', &value))
        return SX_NUMBER;
    return is_formatted(field) ? SX_FORMATTED : SX_WORD;
}

bool sx_is_label_name(const char *name) {
    return !strcasecmp(name, "label") || !strcasecmp(name, "class") || !strcasecmp(name, "target");
}

bool sx_is_id_name(const char *name) {
    return !strcasecmp(name, "id");
}

bool sx_sample_recurs(const sx_sample *sample, const sx_sampled *record, size_t column) {
    for (const sx_sampled *row = record + 1; row < sample->records + sample->count; row++)
        if (column < row->count &&
            sx_word_compare(row->fields[column], record->fields[column]) == 0)
            return true;
    return false;
}

bool sx_sample_aligned(const sx_sampled *header, const sx_sampled *row) {
    return *header->start == ' ' &&
           (*row->start != ' ' || strcspn(header->start, "\r\n") == strcspn(row->start, "\r\n"));
}

const char *sx_unit_of(sx_field field) {
    enum { LONGEST_UNIT = 8 };
    const char *unit = field.text + (*field.text == '-' || *field.text == '+');
    if (!strspn(unit, "0123456789"))
        return NULL;
    unit += strspn(unit, "0123456789.,");
    unit += *unit == ' ';
    bool plain = *unit && strlen(unit) <= LONGEST_UNIT && !strpbrk(unit, " -:");
    size_t letters = strcspn(unit, "0123456789"); /* a power may follow, as in m2 */
    return plain && letters && strlen(unit + letters) <= 1 ? unit : NULL;
}

static bool keep(const sx_records *records, sx_arena *arena, sx_sampled *kept) {
    sx_field *fields = SX_NEW(arena, sx_field, records->count);
    uint8_t *kinds = SX_NEW(arena, uint8_t, records->count);
    const char *text = sx_arena_text(arena, records->text, records->text_size);
    if (arena->failed)
        return false;
    *kept = (sx_sampled){records->start, records->next, fields, kinds, records->count, 0, 0, 0};
    for (size_t j = 0; j < records->count; text += fields[j++].length + 1) {
        fields[j] = (sx_field){text, records->fields[j].length};
        kinds[j] = (uint8_t)sx_field_kind_of(fields[j]);
        kept->numbers += kinds[j] == SX_NUMBER || kinds[j] == SX_FORMATTED;
        kept->words += kinds[j] == SX_WORD;
        if (kinds[j] != SX_EMPTY)
            kept->width = j + 1;
    }
    return true;
}

static sx_status take(sx_records *records, sx_arena *arena, sx_sample *sample, sx_error *error) {
    const char *start = records->next;
    for (size_t beyond = 0; sample->count < MOST_RECORDS && beyond < RECORDS_BEYOND;) {
        beyond += records->next - start > ENOUGH_BYTES;
        sx_status status = sx_records_next(records, error);
        if (status != SX_OK)
            return status == SX_ERR_INPUT && sample->count > 1 ? SX_OK : status;
        if (!records->count)
            break;
        if (!keep(records, arena, &sample->records[sample->count++]))
            return SX_OUT_OF_MEMORY(error);
    }
    return SX_OK;
}

sx_status sx_sample_take(const sx_source *source, const sx_dialect *dialect, sx_arena *arena,
                         sx_sample *sample, sx_error *error) {
    *sample = (sx_sample){SX_NEW(arena, sx_sampled, MOST_RECORDS), 0};
    if (!sample->records)
        return SX_OUT_OF_MEMORY(error);
    sx_records records;
    sx_records_open(&records, source, dialect);
    sx_status status = take(&records, arena, sample, error);
    sx_records_close(&records);
    return status;
}
