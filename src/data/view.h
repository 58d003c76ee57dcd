/* Rows where they lie, in any of the forms that callers have them in. A view owns nothing. It may
 * list only some of the rows, and may transform each one as it is read. */
#ifndef DATA_VIEW_H
#define DATA_VIEW_H

#include "base/memory.h"

/* Laid out as svm_node is, so that the rows of an svm.h caller are used where they lie. */
struct __attribute__((may_alias)) entry {
    int index;
    double value;
};

/* Indices rise, and values are finite, but for the gaps in a table. */
struct row {
    const struct entry *entries;
    size_t count;
};

struct view {
    size_t count;

    /* Lists of entries; or else an array, whose column j is feature j + 1. */
    const struct row *rows;
    const double *doubles;
    const float *floats;
    size_t width;         /* of a dense array */
    const size_t *starts; /* of compressed rows, with the column of each value; NULL if dense */
    const int *columns;
    bool is_kernel; /* a precomputed kernel without serials: a row's serial is its number */

    /* Row i of the view is stored row which[first + i], or first + i if `which` is NULL. */
    const uint32_t *which;
    size_t first;

    const struct transform *transform; /* or NULL */
    const double *widths; /* then feature j + 1 is multiplied by widths[j], for j < width_count */
    size_t width_count;
};

/* Where a row is put together. Start with {context}, and close it afterwards. */
struct cursor {
    csvm_context *context;
    struct entry *entries;
    size_t room;
};

/* The row lasts until the cursor is used again. It is empty if memory runs out. */
struct row view_row(const struct view *view, size_t i, struct cursor *cursor);
void cursor_close(struct cursor *cursor);

static inline struct view view_of_rows(const struct row *rows, size_t count)
{
    return (struct view){.count = count, .rows = rows};
}

/* Some rows of a view that has them all. */
static inline struct view view_select(struct view view, const uint32_t *which, size_t count)
{
    view.which = which;
    view.count = count;
    return view;
}

static inline struct view view_slice(struct view view, size_t first, size_t count)
{
    view.first += first;
    view.count = count;
    return view;
}

static inline size_t view_stored_row(const struct view *view, size_t i)
{
    return view->which ? view->which[view->first + i] : view->first + i;
}

/* Whether the rows are those of a dense array, just as they are stored. */
static inline bool view_is_plain_dense(const struct view *view)
{
    return !view->rows && !view->starts && !view->transform && !view->widths;
}

/* How many values a row stores, and one of them by its position, before any transform. */
static inline size_t view_length(const struct view *view, size_t i)
{
    size_t row = view_stored_row(view, i);
    if (view->rows)
        return view->rows[row].count;
    return view->starts ? view->starts[row + 1] - view->starts[row] : view->width + view->is_kernel;
}

static inline double view_value(const struct view *view, size_t i, size_t position)
{
    size_t row = view_stored_row(view, i);
    if (view->rows)
        return view->rows[row].entries[position].value;
    if (view->is_kernel && position-- == 0)
        return (double)row + 1;
    size_t at = (view->starts ? view->starts[row] : row * view->width) + position;
    return view->floats ? view->floats[at] : view->doubles[at];
}

/* The values that the rows store, in all. */
size_t view_size(const struct view *view);

/* The largest index of a nonzero value of a dense array, or of any entry. */
int view_largest_index(const struct view *view);

/* Points the view at a copy of its rows, as they read, in `pool`. A plain dense array stays one. */
bool view_own(csvm_context *context, struct pool *pool, struct view *view);

#endif
