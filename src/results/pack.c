/* The layout: a header, then for each column that is not empty its index in one byte
 * and its number or terminated text. */
#include "results/pack.h"

#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "results/columns.h"

typedef struct {
    uint16_t status, column_count;
} header;

/* Counts every byte, and writes them if there is somewhere to. */
typedef struct {
    char *bytes;
    size_t size;
} packer;

static void append(packer *out, const void *bytes, size_t size) {
    if (out->bytes && size > 0)
        memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static size_t pack(const sx_row *row, void *bytes) {
    header head = {(uint16_t)row->status, 0};
    packer out = {bytes, sizeof head};
    for (size_t i = 0, count = sx_column_count(); i < count; i++) {
        sx_column column = sx_column_at(i);
        const char *text = sx_column_holds_text(column) ? sx_held_text(row, column) : NULL;
        double number = sx_column_holds_number(column) ? sx_held_number(row, column) : (double)NAN;
        if (!text && isnan(number))
            continue;
        head.column_count++;
        append(&out, &(unsigned char){(unsigned char)i}, 1);
        if (text)
            append(&out, text, strlen(text) + 1);
        else
            append(&out, &number, sizeof number);
    }
    if (bytes)
        memcpy(bytes, &head, sizeof head);
    return out.size;
}

size_t sx_row_pack(const sx_row *row, void *bytes, size_t capacity) {
    size_t size = pack(row, NULL);
    return size <= capacity ? pack(row, bytes) : size;
}

void sx_row_unpack(sx_row *row, const void *bytes) {
    header head;
    memcpy(&head, bytes, sizeof head);
    const char *at = (const char *)bytes + sizeof head;
    row->status = (sx_row_status)head.status;
    for (size_t i = 0; i < head.column_count; i++) {
        sx_column column = sx_column_at((unsigned char)*at++);
        if (sx_column_holds_text(column)) {
            *sx_text_slot(row, column) = at;
            at += strlen(at) + 1;
        } else {
            memcpy(sx_number_slot(row, column), at, sizeof(double));
            at += sizeof(double);
        }
    }
}
