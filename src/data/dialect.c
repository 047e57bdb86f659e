/* Works out a table's delimiter, where it starts, and its decimal mark, from its first lines. */
#include <string.h>

#include "data/sample.h"

enum { VOTING_LINES = 64, VOTING_BYTES = 2048 /* of each line */ };

/* In order of precedence: a decimal comma splits "1,5;2" as well as the semicolon does. */
static const char delimiters[] = {'\t', ';', ',', '|', ' '};
enum { BLANK = sizeof delimiters - 1 };

static bool is_comment(const char *line) {
    line = sx_skip_blanks(line);
    return line[0] == '#' || line[0] == '%' || (line[0] == '/' && line[1] == '/');
}

/* What a line falls into when it is cut at one delimiter. */
typedef struct {
    size_t fields, numbers, words;
    bool number_run; /* some field is itself several numbers between blanks */
} cut;

static const char *field_end(const char *at, const char *end, char delimiter) {
    for (bool quoted = false; at < end; at++) {
        quoted ^= *at == '"';
        if (!quoted && (delimiter == ' ' ? sx_is_blank(*at) : *at == delimiter))
            break;
    }
    return at;
}

static sx_field unquoted(const char *begin, const char *end) {
    sx_field field = sx_field_trimmed((sx_field){begin, (size_t)(end - begin)});
    if (field.length >= 2 && field.text[0] == '"')
        return (sx_field){field.text + 1, field.length - 2};
    return field;
}

static bool starts_with_two_numbers(sx_field field) {
    const char *end = field.text + field.length, *gap = field_end(field.text, end, ' ');
    const char *second = gap < end ? sx_skip_blanks(gap) : end;
    return second < end && sx_field_kind_of(unquoted(field.text, gap)) == SX_NUMBER &&
           sx_field_kind_of(unquoted(second, field_end(second, end, ' '))) == SX_NUMBER;
}

static cut cut_line(const char *at, const char *end, char delimiter) {
    cut result = {0};
    while (at <= end) {
        const char *stop = field_end(at, end, delimiter);
        sx_field field = unquoted(at, stop);
        sx_field_kind kind = sx_field_kind_of(field);
        result.fields += kind != SX_EMPTY || delimiter != ' ';
        result.numbers += kind == SX_NUMBER;
        result.words += kind > SX_NUMBER;
        result.number_run |= kind > SX_NUMBER && starts_with_two_numbers(field);
        at = stop + 1;
    }
    return result.fields > 1 ? result : (cut){0};
}

/* A line votes for the delimiter that yields the most numbers, with that many votes. Blanks also
 * stand inside fields, so they win only where no other delimiter explains the line. */
static void vote(const char *line, const char *end, size_t votes[]) {
    cut best = {0}, blank = cut_line(line, end, ' ');
    size_t winner = BLANK;
    for (size_t i = 0; i < BLANK; i++) {
        cut other = memchr(line, delimiters[i], (size_t)(end - line))
                        ? cut_line(line, end, delimiters[i])
                        : (cut){0};
        if (other.numbers > best.numbers || (other.fields && !best.fields)) {
            best = other;
            winner = i;
        }
    }
    const char *comma = memchr(line, ',', (size_t)(end - line));
    bool in_number = best.number_run || (comma && comma[1] >= '0' && comma[1] <= '9');
    bool explained = best.fields > (in_number ? 2 : 1);
    if (best.numbers)
        explained = !best.number_run || blank.words > 1 || best.numbers > blank.numbers;
    if (blank.numbers ? !explained : !best.fields) {
        best = blank;
        winner = BLANK;
    }
    /* A line without numbers only settles ties. */
    votes[winner] += best.numbers * VOTING_LINES + (best.fields > 0);
}

static char find_delimiter(const char *at, const char *end) {
    size_t votes[sizeof delimiters] = {0};
    for (size_t lines = 0; lines < VOTING_LINES && at < end;) {
        const char *line_end = sx_line_end(at, end);
        if (line_end > at && !is_comment(at)) {
            vote(at, at + sx_min((size_t)(line_end - at), VOTING_BYTES), votes);
            lines++;
        }
        at = line_end + 1;
    }
    size_t winner = 0;
    for (size_t i = 1; i < sizeof delimiters; i++)
        if (votes[i] > votes[winner])
            winner = i;
    if (!votes[winner])
        return ','; /* a single column */
    return delimiters[winner];
}

/* The record that the lower half of the sample, where titles have ended, most often looks like. */
static const sx_sampled *typical_row(const sx_sample *sample) {
    const sx_sampled *best = NULL, *first = sample->records + sample->count / 2,
                     *end = sample->records + sample->count;
    size_t most = 0;
    for (const sx_sampled *row = first; row < end; row++) {
        size_t alike = 0;
        for (const sx_sampled *other = first; other < end; other++)
            alike += other->width == row->width && other->numbers == row->numbers;
        if (!best || alike > most || (alike == most && row->numbers >= best->numbers)) {
            best = row;
            most = alike;
        }
    }
    return best;
}

static bool a_word_recurs(const sx_sample *sample, const sx_sampled *record) {
    for (size_t j = 0; j < record->count; j++)
        if (record->kinds[j] == SX_WORD && sx_sample_recurs(sample, record, j))
            return true;
    return false;
}

static bool is_row(const sx_sample *sample, const sx_sampled *record, const sx_sampled *typical) {
    const char *text = sx_skip_blanks(record->start);
    if (is_comment(text) && (sx_is_blank(text[1]) || record->words > typical->words))
        return false;
    bool numbered = record->numbers && record->numbers >= typical->numbers;
    if (record->count == typical->count && typical->words &&
        (numbered || a_word_recurs(sample, record)))
        return true; /* though it may have words where most rows have none */
    return record->numbers && record->words <= typical->words &&
           (numbered || record->width == typical->width);
}

static bool spaces_its_delimiters(const sx_sampled *record, char delimiter) {
    const char *found = memchr(record->start, delimiter, (size_t)(record->next - record->start));
    return found && found[1] == ' ';
}

/* "Sizes, by Kim" above rows whose commas have no space after them. */
static bool is_prose(const sx_sampled *record, const sx_sampled *typical, char delimiter) {
    return spaces_its_delimiters(record, delimiter) && !spaces_its_delimiters(typical, delimiter);
}

/* How surely a record above the rows is their header; 0 if it is not. */
static int header_rank(const sx_sampled *record, const sx_sampled *typical, char delimiter) {
    bool wide_enough = record->words + record->numbers + 1 >= typical->width &&
                       (record->words > 1 || typical->width == 1);
    if (!wide_enough || record->words <= record->numbers ||
        record->words + !typical->numbers <= typical->words)
        return 0;
    /* Between blanks, any title falls into words. */
    if (delimiter == ' ' && record->count != typical->count &&
        (record->count + 1 != typical->count ||
         (*record->start != '"' && !sx_sample_aligned(record, typical))))
        return 0;
    for (size_t j = 0; j < record->count; j++)
        if (sx_is_label_name(record->fields[j].text) || sx_is_id_name(record->fields[j].text))
            return 3;
    return record->width >= typical->width ? 2 : !is_prose(record, typical, delimiter);
}

/* Whatever could be a broken row or header is no title: it must get an error, not be passed over.
 */
static bool is_title(const sx_sampled *record, const sx_sampled *typical, char delimiter) {
    if (is_comment(record->start))
        return true;
    if (delimiter == ' ' || is_prose(record, typical, delimiter))
        return record->kinds[0] == SX_WORD && record->count != typical->count &&
               (typical->kinds[0] != SX_WORD || record->words > typical->words);
    return record->words == 1 && !record->numbers && record->width <= 1 && typical->width > 1;
}

/* NumPy writes the header as the last comment above the rows. */
static bool take_commented_header(const sx_sampled *comment, const sx_sampled *typical,
                                  sx_dialect *dialect) {
    bool mark_apart = dialect->delimiter == ' ' && comment->fields[0].length == 1;
    if (*comment->start != '#' || comment->count - mark_apart != typical->count ||
        comment->numbers >= comment->words - mark_apart)
        return false;
    dialect->start = comment->start + 1;
    dialect->commented = true;
    return true;
}

static void find_start(const sx_sample *sample, const sx_sampled *typical, sx_dialect *dialect) {
    const sx_sampled *record = sample->records, *header = NULL;
    int best = 1;
    for (; record < typical && !is_row(sample, record, typical); record++) {
        int rank = is_comment(record->start) ? 0 : header_rank(record, typical, dialect->delimiter);
        if (rank >= best) {
            header = record;
            best = rank + !typical->numbers; /* rows of words alone would rank as high */
        }
    }
    for (record = sample->records; !header; record++)
        if (record == typical || is_row(sample, record, typical) ||
            !is_title(record, typical, dialect->delimiter)) {
            if (record > sample->records && record->numbers &&
                take_commented_header(record - 1, typical, dialect))
                return;
            header = record;
        }
    dialect->start = header->start;
}

/* "Paris,," may be a title as a spreadsheet pads it, or a row with empty fields. */
static const char *find_row_like(const sx_sample *sample, const sx_sampled *typical,
                                 const sx_dialect *dialect) {
    for (const sx_sampled *record = sample->records; record->start < dialect->start; record++) {
        bool fits = record->count == typical->count && !is_comment(record->start) &&
                    !is_prose(record, typical, dialect->delimiter);
        for (size_t j = 0; fits && j < record->count; j++)
            fits = record->kinds[j] != SX_WORD || typical->kinds[j] != SX_NUMBER;
        if (fits)
            return record->start;
    }
    return NULL;
}

static char find_point(const sx_sample *sample, const char *start) {
    size_t points = 0, commas = 0;
    for (const sx_sampled *row = sample->records; row < sample->records + sample->count; row++)
        for (size_t j = 0; row->start >= start && j < row->count; j++)
            if (row->kinds[j] == SX_NUMBER) {
                points += strchr(row->fields[j].text, '.') != NULL;
                commas += strchr(row->fields[j].text, ',') != NULL;
            }
    return commas > points ? ',' : '.';
}

/* Passes over all but the last of the comments on top, which may be many and hold anything. */
static const char *last_top_comment(const char *at, const char *end) {
    for (const char *last = at;; at = sx_line_end(at, end)) {
        while (at < end && sx_is_line_end(*at))
            at++;
        if (at == end || !is_comment(at) || (at[0] == '#' && !strchr("# \t\r\n", at[1])))
            return last;
        last = at;
    }
}

sx_status sx_dialect_sniff(const sx_source *source, char delimiter, sx_dialect *dialect,
                           sx_error *error) {
    *dialect = (sx_dialect){.delimiter = delimiter,
                            .point = '.',
                            .start = last_top_comment(source->begin, source->end)};
    if (!delimiter)
        dialect->delimiter = find_delimiter(dialect->start, source->end);
    sx_arena arena = {0};
    sx_sample sample;
    sx_status status = sx_sample_take(source, dialect, &arena, &sample, error);
    if (status == SX_OK && sample.count) {
        const sx_sampled *typical = typical_row(&sample);
        find_start(&sample, typical, dialect);
        dialect->row_like = find_row_like(&sample, typical, dialect);
        dialect->point = find_point(&sample, dialect->start);
    }
    sx_arena_free(&arena);
    return status;
}
