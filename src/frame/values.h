/* From cells to values, by the same rules in training and in prediction. A value is a number, an
 * angle or the number of a word; NaN for a gap; or UNKNOWN for a word that the column lacks. */
#ifndef FRAME_VALUES_H
#define FRAME_VALUES_H

#include "frame/frame.h"

#define UNKNOWN INFINITY

/* Some rows of a frame. */
struct selection {
    const size_t *rows; /* NULL for a run from `first` on */
    size_t count, first;
};

static inline size_t selected(struct selection selection, size_t at)
{
    return selection.rows ? selection.rows[at] : selection.first + at;
}

/* A column's words and codes, ready to be looked up. */
struct decoder {
    const struct column *column;
    struct lexicon words, codes;
    double *code_numbers;
    size_t code_count;
    bool is_format_1; /* among its words, only NA and NaN were gaps */
};

/* It borrows the column. Close it even if this fails. */
bool decoder_open(csvm_context *context, struct decoder *decoder, const struct column *column);
bool decoder_add_code(csvm_context *context, struct decoder *decoder, const char *code);
void decoder_close(struct decoder *decoder);

double decode_word(csvm_context *context, struct decoder *decoder, const struct word *word);

/* The values of the selected cells: the cells themselves if they can serve, and otherwise from
 * `pool`. NULL on failure. */
const double *decode_cells(csvm_context *context, struct pool *pool, struct decoder *decoder,
                           const struct frame_column *cells, struct selection selection);

/* Whether a number is spelled as a code, and stands far enough from the real ones to be one. */
bool is_number_code(double number, double least, double greatest, bool is_repeated);

enum { MOST_NAMED_WORDS = 8 };

/* Says that the words, of which there are some, are no values of the column, and what to give. */
void explain_unknown_words(csvm_context *context, const struct column *column, struct words words,
                           struct text *text);

#endif
