/* One row of LIBSVM's format, to and from text: some numbers, then index:value pairs. Data files
 * and the support vectors of model files both use it. */
#ifndef IO_ROW_SYNTAX_H
#define IO_ROW_SYNTAX_H

#include "base/text.h"
#include "data/data.h"
#include "io/source.h"

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\v' || c == '\f';
}

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

/* A word ends at a blank, a comment or the end of the line. */
const char *word_end(const char *at);

/* False for a line that is blank or only a comment. */
bool line_has_row(struct line line);

/* Takes the next line that has one. False at the end, or on failure. */
bool next_row_line(csvm_context *context, struct source *source, struct line *line);

/* No line has more pairs than this. */
size_t most_pairs(struct line line);

struct parsed_row {
    double *numbers;
    size_t number_count;
    struct entry *entries; /* room for most_pairs() */
    size_t count;
    const char *fault; /* NULL, or the cause */
    const char *at;    /* the word that is at fault, or NULL for a repeated index */
    int repeated_index;
};

/* Sets `count` and `fault`, and leaves the entries sorted. */
void parse_row(struct line line, struct parsed_row *row);

/* Fails with the cause, unless the line shows a deeper one, and with the word at `at`, if any. */
bool fail_at_word(csvm_context *context, const char *file, struct line line, const char *at,
                  const char *cause);

bool fail_at_parsed_row(csvm_context *context, const char *file, struct line line,
                        const struct parsed_row *row);

/* Each pair with a blank before it. */
void add_pairs(struct text *text, struct row row);

#endif
