/* What a column of a training frame turns out to hold. */
#ifndef FRAME_KINDS_H
#define FRAME_KINDS_H

#include "frame/findings.h"
#include "frame/plan.h"
#include "frame/values.h"

/* A column with more distinct words than this is taken for an identifier. */
enum { MOST_CATEGORIES = 10000 };

/* One column, while it is fitted to the rows that training uses. */
struct fitting {
    csvm_context *context;
    struct pool *pool;
    struct findings *findings;
    const struct plan *plan;
    const struct request *request;
    struct selection rows;
    bool is_label;
    /* The results. */
    struct column column;
    enum finding kind;
    const double *values; /* by selected row, unless it is an identifier or empty */
};

/* False on failure. A doubt is no failure yet, and goes to the findings. */
bool fit_column(struct fitting *fitting);

static inline size_t fitting_line(const struct fitting *fitting, size_t at)
{
    return frame_line(fitting->plan->frame, selected(fitting->rows, at));
}

/* ---- The steps that have files of their own ---- */

/* A column's distinct words, as they first appear, without its gaps. */
struct census {
    struct spelling {
        const char *text;
        size_t count, first; /* among the selected rows */
    } * spellings;
    size_t count;
    size_t words, numbers; /* cells */
    bool overflows;        /* it has more than MOST_CATEGORIES, and lists no more */
};

/* With `spells_numbers`, numbers are words too. */
bool take_census(struct fitting *fitting, bool spells_numbers, struct census *census);
/* Gives the column the census's words, but for rare slips of spelling. */
bool choose_words(struct fitting *fitting, const struct census *census);

/* These make gaps of the codes and wild cells among the values, and note the range of the rest. */
bool fit_numbers(struct fitting *fitting);
bool fit_angles(struct fitting *fitting);

#endif
