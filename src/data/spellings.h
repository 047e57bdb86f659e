/* The different ways in which a file's labels, or a column's words, are written, each with a small
 * number. */
#ifndef SX_DATA_SPELLINGS_H
#define SX_DATA_SPELLINGS_H

#include "base/arena.h"
#include "data/records.h"

typedef uint16_t sx_spelling_id;
enum { SX_MAX_SPELLINGS = UINT16_MAX };

typedef struct {
    sx_field field; /* terminated */
    uint64_t key;
    size_t rows;
} sx_spelling;

/* All zeros is empty. */
typedef struct {
    sx_spelling *items; /* by id, in order of first appearance */
    size_t count, capacity;
    sx_spelling_id *slots; /* a hash table of ids plus one */
    size_t slot_count;
    sx_arena arena; /* for a caller's memory that is to last as long */
} sx_spellings;

/* Counts `rows` more rows with this label. Gives SX_ERR_INPUT when there are too many spellings for
 * them to be classes. */
sx_status sx_spellings_add(sx_spellings *spellings, sx_field label, size_t rows, sx_spelling_id *id,
                           sx_error *error);

void sx_spellings_free(sx_spellings *spellings);

/* Orders labels, quoted or not: numbers first, by value, then words. */
int sx_label_compare(sx_field a, sx_field b);

/* The same order, with ties broken by letter case and by a fraction's closing zeros. */
int sx_label_compare_exactly(sx_field a, sx_field b);

/* Orders words, whatever their letter case and however their accents are composed. */
int sx_word_compare(sx_field a, sx_field b);

/* NaN unless the label is a finite number, with either decimal mark. */
double sx_label_number(sx_field label);

/* The name that has the label's bytes, else equals it, else does so but for a closing full stop;
 * `count` if there is none. `exact` chooses between the two orders above. */
size_t sx_label_find(const char *const *names, size_t count, sx_field label, bool exact);

/* Whether the first label is a word that no other row has, although most classes have many rows. */
bool sx_first_may_be_a_header(const sx_spellings *labels);

#endif
