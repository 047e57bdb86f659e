#include "data/sample.h"

#include <strings.h>

enum { MOST_RECORDS = 256, ENOUGH_BYTES = 24 << 10, RECORDS_BEYOND = 3 /* however long */ };

static bool is_garbled(sx_field field) {
    if (field.text[0] == '#' && field.length > 3 && strchr("!?", field.text[field.length - 1]))
        return !memchr(field.text, ' ', field.length);
    bool digit = false;
    for (size_t i = 0; i < field.length; i++) {
        if (!strchr("0123456789.,+-()$%' ", field.text[i]))
            return false;
        digit |= field.text[i] >= '0';
    }
    return digit;
}

sx_field_kind sx_field_kind_of(sx_field field) {
    double value = 0;
    if (sx_field_missing(field))
        return field.length ? SX_ABSENT : SX_EMPTY;
    if (sx_field_number(field, '.', &value) || sx_field_number(field, ',', &value))
        return SX_NUMBER;
    return is_garbled(field) ? SX_GARBLED : SX_WORD;
}

bool sx_is_label_name(const char *name) {
    return !strcasecmp(name, "label") || !strcasecmp(name, "class") || !strcasecmp(name, "target");
}

bool sx_is_id_name(const char *name) {
    return !strcasecmp(name, "id");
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
        kept->numbers += kinds[j] == SX_NUMBER || kinds[j] == SX_GARBLED;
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
