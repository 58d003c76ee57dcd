/* What the encoder did to a training frame, and what it could not decide, gathered over all the
 * columns so that each is said once. */
#ifndef FRAME_FINDINGS_H
#define FRAME_FINDINGS_H

#include "frame/frame.h"

enum finding {
    /* The kinds of column. */
    NUMBERS,
    ANGLES,
    TEXT,
    IDENTIFIER,
    EMPTY,
    /* What else is told. */
    TIMES,
    CALENDAR,
    DERIVED,
    WORD_CODES,
    NUMBER_CODES,
    WILD_CELLS,
    SLIPS,
    LOOKALIKES,
    WITH_GAPS,
    FINDINGS
};

struct findings {
    csvm_context *context;
    const csvm_frame *frame;
    struct list lists[FINDINGS];
    size_t skipped, gaps;
    /* The doubts, of which the first gives the message its place. */
    struct text doubts;
    const struct frame_column *doubted;
    size_t doubted_line;
    struct list unexplained; /* columns for which the message has no room */
};

/* Starts a doubt about a column, and returns the text that takes its cause and advice; or NULL, if
 * the message only has room for its name. */
struct text *add_doubt(struct findings *findings, const struct frame_column *cells, size_t line);

/* Fails with all the doubts, if there are any. */
bool raise_doubts(struct findings *findings);

/* Writes the log and the warnings. */
void tell_findings(struct findings *findings, const struct column *label, size_t rows);

void findings_free(struct findings *findings);

#endif
