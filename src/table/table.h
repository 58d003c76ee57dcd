/* A table that is being read: its header, the fields that are taken from it, and their cells. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "io/source.h"
#include "table/cell.h"
#include "table/dictionary.h"

static const size_t NO_POSITION = SIZE_MAX, REPEATED = SIZE_MAX - 1;

/* The numbers of a word that is a gap, and of one that a field does not know. */
static const uint32_t GAP_WORD = UINT32_MAX - 1, UNKNOWN_WORD = UINT32_MAX - 2;

/* The first word that a field did not already know. */
struct stranger {
    const char *word;
    size_t line;
};

/* One use of a column. */
struct field {
    struct column column;
    size_t position;    /* in the header */
    struct field *twin; /* the next use of the same column, or NULL */
    bool is_verbatim;   /* its numbers are words too */
    size_t most_words;  /* past which new words are unknown; 0 if it has all its words already */
    struct dictionary dictionary;
    struct stranger stranger;
    size_t longest; /* of the words met that were no gap */
    double *missing_numbers;
    size_t missing_count;
    _Atomic size_t first_marks[MARKS]; /* lines, or 0 */
};

struct table {
    csvm_context *context;
    struct source *source;
    csvm_splitter *split;
    /* The header. */
    char separator[2];
    size_t header_line;
    struct words names;
    size_t named; /* columns up to the last that has a name */
    struct dictionary positions;
    /* The fields. Where `skips_unlabelled`, a row with a gap in the first is all gaps. */
    struct field *fields;
    struct field **field_at; /* by position, or NULL */
    size_t field_count;
    bool skips_unlabelled;
    /* The rows that are not empty. */
    size_t rows, capacity;
    size_t first_width;        /* cells in the first of them */
    size_t totals, total_line; /* rows that start with "Total" or the like, and the last of them */
    union cell *cells;         /* [row][field] */
    size_t *lines;
    struct pool storage;
};

/* Reads up to the first row that has all the names, and at least `fewest` cells. Close the table
 * even if this fails. */
bool table_open(csvm_context *context, struct table *table, struct source *source,
                csvm_splitter *split, struct words needed, size_t fewest);
void table_close(struct table *table);

/* NO_POSITION if the header lacks it. */
size_t table_position(struct table *table, const char *name);
/* Fails instead, with a list of the names that there are; also for a name that is repeated. */
bool table_require(struct table *table, const char *name, size_t *position);

bool table_reserve_fields(struct table *table, size_t most);
/* The field borrows the column's strings. NULL on failure. */
struct field *table_add_field(struct table *table, size_t position, struct column column,
                              size_t most_words);

/* Adds rows until it has `most_rows` or the source ends; or, `as_batch`, until it has some and
 * would have to wait. */
bool table_scan(struct table *table, size_t most_rows, bool as_batch);

static inline union cell *table_cell(const struct table *table, size_t row,
                                     const struct field *field)
{
    return &table->cells[row * table->field_count + (size_t)(field - table->fields)];
}

/* The cell for a word, which the field learns if it may. */
union cell field_word(struct table *table, struct field *field, const char *word, size_t line);
/* Makes words of the field's numbers, for a column of text. */
bool field_spell_numbers(struct table *table, struct field *field);
/* Refuses a decimal comma that might mark thousands. */
bool field_check_marks(const struct table *table, const struct field *field);

/* Fails with the line and the column. */
bool fail_at_cell(const struct table *table, const struct field *field, size_t line,
                  const char *format, ...) PRINTF_LIKE(4);
/* For the field's stranger, which should have been a number or one of its words. */
bool refuse_stranger(const struct table *table, const struct field *field);

/* A list for a message, which is cut short after a few names. Give each name with its count. */
void add_listed(struct text *text, size_t *count, const char *name);
void end_list(struct text *text, size_t count);

#endif
