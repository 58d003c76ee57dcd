/* Whole rows of a table, gathered from the lines of a source: a quoted cell may span several. */
#ifndef TABLE_RECORDS_H
#define TABLE_RECORDS_H

#include "base/text.h"
#include "data/columns.h"
#include "io/source.h"

struct record {
    size_t start, line;
    const char *fault; /* of its quotes, or NULL */
};

/* Adds the next row that is not blank to `text`, with its newline. `separators` are those that it
 * may have. False at the end, on failure, or if it may not `wait` for a writer and would have to.
 */
bool next_record(csvm_context *context, struct source *source, const char *separators, bool waits,
                 struct text *text, struct record *record);

/* The tidied cells of some rows, into `pool`. */
bool split_words(csvm_context *context, struct pool *pool, csvm_splitter *split, const char *text,
                 size_t length, char separator, struct words *words);

/* Fails for a splitter's result other than 0. */
bool check_split(csvm_context *context, int result);

#endif
