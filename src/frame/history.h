/* The rows of each series in the order of time, in which a forecast looks up what came before a row
 * and what came after. They are found by their time, and never by counting rows. */
#ifndef FRAME_HISTORY_H
#define FRAME_HISTORY_H

#include "frame/expand.h"

struct series {
    const char *name;
    double latest;   /* the time of the newest row that was placed */
    double *records; /* see enum slot in history.c */
    size_t count, capacity;
    bool is_unsorted;
    struct text kept; /* the texts of its newest row, each with its terminator */
};

/* Start with {columns}, and close it afterwards. */
struct history {
    const struct columns *columns;
    struct series *series;
    size_t count;
    bool is_unordered; /* some row has come after a later one of its series */
    struct dictionary names;
    struct lexicon spellings; /* of the series' column, if that is a feature of words */
    const struct words *words;
    struct pool storage;
};

/* Gives the sheet the time and the series of each of the frame's rows. */
bool history_place(csvm_context *context, struct history *history, struct pool *pool,
                   const csvm_frame *frame, struct sheet *sheet);

/* Keeps the placed rows that have a time. Fails if a series has one time twice. */
bool history_add(csvm_context *context, struct history *history, const csvm_frame *frame,
                 const struct sheet *sheet);

/* The median time between two rows of a series, or 0 if there are no two. */
double history_step(csvm_context *context, const struct history *history);

/* Gives the sheet its derived features, counts their gaps, and makes its labels those at each
 * horizon, as far as they are on lines from `first_line` on. */
bool history_derive(csvm_context *context, const struct history *history, struct pool *pool,
                    struct sheet *sheet, size_t first_line);

/* Make a sheet of rows that were kept: those from before `added` whose later labels it has, and the
 * newest of each series. */
bool history_repeats(csvm_context *context, struct history *history, struct pool *pool,
                     const struct sheet *added, struct sheet *sheet);
bool history_newest(csvm_context *context, const struct history *history, struct pool *pool,
                    size_t text_count, struct sheet *sheet);

/* Drops the rows of the sheet's series that no later row can need. */
void history_trim(struct history *history, const struct sheet *sheet);

void history_close(struct history *history);

#endif
