/* Parsing lines of text on all cores, straight into the matrix. The text is cut at line ends, one
 * chunk to a thread, and each chunk gets a row for every line it has. */
#ifndef SX_DATA_FORMATS_CHUNKS_H
#define SX_DATA_FORMATS_CHUNKS_H

#include "data/classes.h"

enum { SX_RECENT_BITS = 6 };

typedef struct {
    size_t index;
    const char *begin, *end;
    size_t room; /* the most rows it can hold */

    /* A parser writes these: `count` rows, each with the id of its label in `spellings`. */
    double *x;
    sx_spelling_id *ids;
    size_t count;
    /* Sparse rows also have these: `stored` values of at most `value_room`, and where each row ends
     * among them. */
    size_t value_room, stored;
    uint32_t *columns;
    size_t *ends;
    sx_spellings spellings;
    size_t missing;  /* values */
    size_t comments; /* lines between the rows */
    struct {
        uint64_t key; /* a label of up to 7 bytes, and a 1 after it */
        sx_spelling_id id;
    } recent[1 << SX_RECENT_BITS];

    bool badly_cut; /* it failed only because of where it starts or ends */
    sx_status status;
    sx_error error;
} sx_chunk;

typedef struct {
    const sx_request *request;
    const sx_source *source;
    sx_chunk *items;
    size_t count;
    sx_spelling_id *ids;
    bool sparse; /* set it, and each chunk's `value_room`, before parsing */
} sx_chunks;

typedef sx_status (*sx_chunk_job)(void *work, sx_chunk *chunk, sx_error *error);

/* Cuts the text from `begin` on, into one chunk unless `parallel`. No row is shorter than
 * `shortest_row` bytes. The chunks are to be freed whatever happens. */
sx_status sx_chunks_cut(sx_chunks *chunks, const sx_request *request, const sx_source *source,
                        const char *begin, bool parallel, size_t shortest_row, sx_error *error);

/* Runs the job on every chunk, and gives the error that comes first in the text. */
sx_status sx_chunks_run(sx_chunks *chunks, sx_chunk_job job, void *work, sx_error *error);

/* Allocates rows of rows->x.dims values, has `parse` fill them, closes the gaps, and
 * joins the labels in the first chunk's spellings. */
sx_status sx_chunks_parse(sx_chunks *chunks, sx_chunk_job parse, void *work, sx_raw_rows *rows,
                          sx_error *error);

sx_status sx_chunks_classify(sx_chunks *chunks, sx_raw_rows *rows, sx_error *error);

void sx_chunks_free(sx_chunks *chunks);

/* Reads a feature that sx_quick_decimal declined. Returns NULL, or what is wrong with it, to follow
 * the field in a message. A missing value that is allowed is NaN, and is counted. */
const char *sx_read_feature(const sx_request *request, sx_field field, char point, double *value,
                            size_t *missing);

/* Ends the row whose values a parser has just written, from the line at `start`. Eight bytes must
 * be readable at the label. */
static inline sx_status sx_chunk_add_row(sx_chunk *chunk, const sx_source *source,
                                         const char *start, sx_field label, sx_error *error) {
    /* Short labels are known again without a branch on their length, which follows no pattern. */
    uint64_t key = 0, after = (uint64_t)1 << (8 * label.length % 64);
    memcpy(&key, label.text, sizeof key);
    key = (key & (after - 1)) | after;
    size_t slot = key * 0x9E3779B97F4A7C15 >> (64 - SX_RECENT_BITS);
    sx_spelling_id *id = &chunk->ids[chunk->count++];
    if (label.length < sizeof key && chunk->recent[slot].key == key) {
        *id = chunk->recent[slot].id;
        chunk->spellings.items[*id].rows++;
        return SX_OK;
    }
    sx_status status = sx_spellings_add(&chunk->spellings, label, 1, id, error);
    if (status != SX_OK) {
        sx_source_blame(source, start, error);
    } else if (label.length < sizeof key) {
        chunk->recent[slot].key = key;
        chunk->recent[slot].id = *id;
    }
    return status;
}

#endif
