/* A file that is being read into a frame. All guessing about text is done here: where the header
 * is, what separates cells, which rows are units or notes, and how numbers mark their fractions. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "frame/frame.h"
#include "table/marks.h"
#include "table/records.h"

/* What the reader keeps for a column, beside the frame's. */
struct field {
    double *cells;
    struct dictionary words; /* the numbers of those in the frame */
    size_t repeats;          /* cells whose word was already there */
    struct marks marks;
};

/* A zeroed table can be closed. */
struct table {
    csvm_context *context;
    struct source *source;
    csvm_splitter *split;
    csvm_frame frame;
    /* The layout. */
    struct text header;
    char separator[2]; /* a tab, for a table that has blanks */
    bool has_blanks;
    char decimal_mark;   /* as given, or 0 */
    size_t width, named; /* the header's cells, and those up to the last that has a name */
    size_t first_width;  /* the first row's cells */
    /* What the caller sets before scanning. */
    unsigned char *needs; /* by position, as enum need */
    bool keeps_empty_rows;
    /* The rows so far. */
    struct field *fields;
    size_t capacity;
    bool has_rows, has_data;       /* the second, once one of them is no row of units */
    size_t empty_rows, empty_line; /* that wait for a row after them, and the first one's line */
    bool follows_gap;
    size_t unit_rows, notes_line;
    size_t totals, total_line; /* rows that start with "Total" or the like, and the last of them */
};

/* Reads up to the first row that has all the names, and at least `fewest` cells, and names the
 * frame's columns after it. Close the table even if this fails. */
bool table_open(csvm_context *context, struct table *table, struct source *source,
                csvm_splitter *split, struct words needed, size_t fewest);
void table_close(struct table *table);

/* Adds rows to the frame until it has `most_rows` or the source ends; or, `as_batch`, until it has
 * some and would have to wait. */
bool table_scan(struct table *table, size_t most_rows, bool as_batch);
void table_forget_rows(struct table *table);

/* Adds the next row of data to `text`, as next_record does, but passes over what is none. */
bool table_next_row(struct table *table, bool waits, struct text *text, struct record *record);
/* Drops the rows of units from the start of the frame. */
void table_drop_units(struct table *table);

/* Gives the frame's columns any doubt about their marks. */
bool table_judge_marks(struct table *table);

#endif
