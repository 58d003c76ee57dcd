/* Whole rows of a table, gathered from the lines of a source: a quoted cell may span several. */
#ifndef TABLE_RECORDS_H
#define TABLE_RECORDS_H

#include "base/text.h"
#include "data/columns.h"
#include "io/source.h"

struct record {
    size_t start, line;
    const char *fault; /* of its quotes, or NULL */
    bool is_empty;
};

/* The next line, and the next that is not blank, which both stay in the source. False at the end.
 */
bool peek_any_line(csvm_context *context, struct source *source, struct line *line);
bool peek_line(csvm_context *context, struct source *source, struct line *line);

/* Makes one tab of each run of blanks between a row's cells, in place. Returns its new length. */
size_t blanks_to_tabs(char *row);

/* Adds the next row that is not blank to `text`, with its newline. `separators` are those that it
 * may have. False at the end, or on failure. */
bool next_record(csvm_context *context, struct source *source, const char *separators,
                 struct text *text, struct record *record);

/* The tidied cells of some rows, into `pool`. */
bool split_words(csvm_context *context, struct pool *pool, csvm_splitter *split, const char *text,
                 size_t length, char separator, struct words *words);

/* Fails for a splitter's result other than 0. */
bool check_split(csvm_context *context, int result);

#endif
