#include "data/view.h"

#include <stdlib.h>
#include <string.h>

#include "data/transform.h"

enum { ROWS_PER_SLAB = 1024 };

static bool make_room(struct cursor *cursor, size_t entries)
{
    if (cursor->entries && entries <= cursor->room)
        return true;
    struct entry *block = resize(cursor->context, cursor->entries, 2 * entries, sizeof *block);
    if (block) {
        cursor->entries = block;
        cursor->room = 2 * entries;
    }
    return block != NULL;
}

void cursor_close(struct cursor *cursor)
{
    free(cursor->entries);
    *cursor = (struct cursor){cursor->context};
}

/* A dense array's zeros are left out, and those that compressed rows list are kept. */
static struct row stored_row(const struct view *view, size_t row, struct entry *to)
{
    if (view->rows)
        return view->rows[row];
    size_t start = view->starts ? view->starts[row] : row * view->width;
    size_t end = view->starts ? view->starts[row + 1] : start + view->width;
    size_t count = 0;
    for (size_t at = start; at < end; at++) {
        double value = view->floats ? view->floats[at] : view->doubles[at];
        to[count] =
            (struct entry){(view->starts ? view->columns[at] : (int)(at - start)) + 1, value};
        count += view->starts || value != 0;
    }
    return (struct row){to, count};
}

static struct row widened_row(const struct view *view, struct row row, struct entry *to)
{
    for (size_t i = 0; i < row.count; i++) {
        size_t feature = (size_t)row.entries[i].index - 1;
        double width = feature < view->width_count ? view->widths[feature] : 1;
        to[i] = (struct entry){row.entries[i].index, row.entries[i].value * width};
    }
    return (struct row){to, row.count};
}

struct row view_row(const struct view *view, size_t i, struct cursor *cursor)
{
    size_t stored = view_stored_row(view, i);
    if (view->rows && !view->transform && !view->widths)
        return view->rows[stored];
    size_t length = view_length(view, i);
    if (!make_room(cursor, 2 * length + (view->transform ? view->transform->count : 0)))
        return (struct row){0};
    struct row row = stored_row(view, stored, cursor->entries);
    struct entry *spare = cursor->entries + length;
    if (view->transform)
        row = transform_row(view->transform, row, spare);
    return view->widths ? widened_row(view, row, spare) : row;
}

size_t view_size(const struct view *view)
{
    size_t size = 0;
    for (size_t i = 0; i < view->count; i++)
        size += view_length(view, i);
    return size;
}

static int last_index(const struct view *view, size_t i, int known)
{
    size_t row = view_stored_row(view, i);
    size_t length = view_length(view, i);
    if (length == 0)
        return 0;
    if (view->rows)
        return view->rows[row].entries[length - 1].index;
    if (view->starts)
        return view->columns[view->starts[row + 1] - 1] + 1;
    while (length > (size_t)known && view_value(view, i, length - 1) == 0)
        length--;
    return (int)length;
}

int view_largest_index(const struct view *view)
{
    int largest = 0;
    for (size_t i = 0; i < view->count; i++) {
        int last = last_index(view, i, largest);
        largest = last > largest ? last : largest;
    }
    return largest;
}

static bool own_dense(csvm_context *context, struct pool *pool, struct view *view)
{
    size_t row_bytes = view->width * (view->floats ? sizeof(float) : sizeof(double));
    const char *from = view->floats ? (const void *)view->floats : view->doubles;
    void *copy = pool_take(context, pool, view->count, row_bytes);
    for (size_t i = 0; copy && row_bytes > 0 && i < view->count; i++)
        memcpy((char *)copy + i * row_bytes, from + view_stored_row(view, i) * row_bytes,
               row_bytes);
    *view = (struct view){.count = view->count,
                          .doubles = view->floats ? NULL : copy,
                          .floats = view->floats ? copy : NULL,
                          .width = view->width};
    return copy != NULL;
}

/* The rows are read twice, to count their entries and to copy them, while they are in the cache. */
static void own_slab(struct pool *pool, struct view slab, struct cursor *cursor, struct row *rows)
{
    size_t entries = 0;
    for (size_t i = 0; i < slab.count; i++)
        entries += view_row(&slab, i, cursor).count;
    struct entry *next = pool_take(cursor->context, pool, entries, sizeof *next);
    for (size_t i = 0; context_ok(cursor->context) && i < slab.count; i++) {
        struct row row = view_row(&slab, i, cursor);
        rows[i] = (struct row){next, row.count};
        for (size_t at = 0; at < row.count; at++)
            *next++ = row.entries[at];
    }
}

bool view_own(csvm_context *context, struct pool *pool, struct view *view)
{
    if (view_is_plain_dense(view))
        return own_dense(context, pool, view);
    struct cursor cursor = {context};
    struct row *rows = pool_take(context, pool, view->count, sizeof *rows);
    for (size_t first = 0; context_ok(context) && first < view->count; first += ROWS_PER_SLAB)
        own_slab(pool, view_slice(*view, first, smaller(ROWS_PER_SLAB, view->count - first)),
                 &cursor, rows + first);
    cursor_close(&cursor);
    *view = view_of_rows(rows, view->count);
    return context_ok(context);
}
